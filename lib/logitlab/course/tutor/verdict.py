"""The marks for one exercise, and what to tell the student."""

import textwrap
from collections.abc import Collection
from dataclasses import dataclass

from logitlab.course.marking.key import Question

NOT_ATTEMPTED = "not attempted"
BLANK_HINT = "Not attempted yet. Write your answer in its cell, and run that cell."
KNOWN_MISTAKE = "known mistake"
UNRECOGNISED = "wrong result"
ONLY_VISIBLE = "fails only on hidden inputs"
CALLS_FAILING = "calls a failing answer"


@dataclass(frozen=True)
class Verdict:
    number: str
    name: str
    score: float
    points: float
    label: str = ""  # the kind of mistake; empty for a pass
    evidence: str = ""  # a failing input and what came of it
    hint: str = ""
    see: str = ""  # the section to reread
    doubt: str = ""  # why the mark may be too low, so that a person should look

    @property
    def passed(self) -> bool:
        return self.score >= round(self.points, 9)

    @property
    def headline(self) -> str:
        sign = "✓" if self.passed else "○" if self.label == NOT_ATTEMPTED else "✗"
        return f"{sign} {self.number} {self.name}   {self.score:g}/{self.points:g}"

    def __str__(self) -> str:
        advice = f"{self.hint} See §{self.see}." if self.see else self.hint
        lines = filter(None, [*self.evidence.split("\n"), advice.strip(), self.doubt])
        wrapped = (textwrap.indent(textwrap.fill(line, 96), "  ") for line in lines)
        return "\n".join([self.headline, *wrapped])


def total(verdicts: Collection[Verdict]) -> str:
    return f"{sum(v.score for v in verdicts):g}/{sum(v.points for v in verdicts):g}"


def score_sheet(verdicts: Collection[Verdict], blank: list[Question]) -> list[str]:
    """A line for each exercise, the score, and any written answer that is still to do."""
    lines = [*(verdict.headline for verdict in verdicts), f"Score: {total(verdicts)}"]
    for question in blank:
        number, points = question["number"], question["points"]
        lines.append(f"Your written answer to {number} is blank. It is worth {points:g} more.")
    return lines
