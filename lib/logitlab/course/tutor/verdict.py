"""The marks for one exercise, and what to tell the student."""

import textwrap
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from logitlab.course.marking.key import Question

NOT_ATTEMPTED = "not attempted"
BLANK_HINT = "Not attempted yet. Write your answer in its cell, and run that cell."
KNOWN_MISTAKE = "known mistake"
UNRECOGNISED = "wrong result"
ONLY_VISIBLE = "fails only on hidden inputs"
LEANING = "leans on a notebook variable"
CALLS_FAILING = "calls a failing answer"
VAGUE = UNRECOGNISED, "raises an error", "NaN or infinity", "does not finish", "wrong shape"


class Place(NamedTuple):
    """Part of a line of the student's code."""

    helper: str  # the function that it is in, if that is not the answer
    line: int  # within its cell
    text: str
    start: int
    stop: int

    def __str__(self) -> str:
        return f"{self.text}\n{' ' * self.start}{'^' * (self.stop - self.start)}"


@dataclass(frozen=True)
class Verdict:
    number: str
    name: str
    score: float
    points: float
    label: str = ""  # the kind of failure; empty for a pass
    evidence: str = ""  # a failing input and what came of it
    note: str = ""  # what an error means, or how far the answer got
    places: tuple[Place, ...] = ()
    slip: str = ""  # the kind of slip that was found there
    hint: str = ""
    see: str = ""  # the section to reread
    doubt: str = ""  # why the mark may be too low, so that a person should look
    sections: dict[str, list[str]] = field(default_factory=dict, repr=False)

    @property
    def passed(self) -> bool:
        return self.score >= round(self.points, 9)

    @property
    def headline(self) -> str:
        sign = "✓" if self.passed else "○" if self.label == NOT_ATTEMPTED else "✗"
        return f"{sign} {self.number} {self.name}   {self.score:g}/{self.points:g}"

    @property
    def look(self) -> str:
        """The sentences that lead up to the places."""
        lines = (f"line {p.line}" + f" of `{p.helper}`" * bool(p.helper) for p in self.places)
        look = f"Look at {' and '.join(dict.fromkeys(lines))}:" if self.places else ""
        return f"{self.note} {look}".strip()

    @property
    def reading(self) -> str:
        return f"See {section(self.see, self.sections)}." if self.see else ""

    def details(self) -> str:
        above = [*self.evidence.split("\n"), self.look]
        below = [f"{self.hint} {self.reading}".strip(), self.doubt]
        code = [textwrap.indent(str(place), "    ") for place in self.places]
        lines = [*map(fill, above), *code, *map(fill, below)]
        return textwrap.indent("\n".join(filter(None, lines)), "  ")

    def __str__(self) -> str:
        return f"{self.headline}\n{self.details()}".strip()


def fill(text: str) -> str:
    return textwrap.fill(text, 96)


def section(see: str, sections: dict[str, list[str]]) -> str:
    """Its title, since a bare number could as well be an exercise's."""
    chapter = see.partition(".")[0]
    where = f"chapter {chapter}" if chapter.isdigit() else f"appendix {chapter}"
    return f'"{sections[see][0]}" ({where})' if see in sections else f"§{see}"


def total(verdicts: Collection[Verdict]) -> str:
    return f"{sum(v.score for v in verdicts):g}/{sum(v.points for v in verdicts):g}"


def score_sheet(verdicts: Collection[Verdict], blank: list[Question]) -> list[str]:
    """A line for each exercise, the score, and any written answer that is still to do."""
    lines = [*(verdict.headline for verdict in verdicts), f"Score: {total(verdicts)}"]
    for question in blank:
        number, points = question["number"], question["points"]
        lines.append(f"Your written answer to {number} is blank. It is worth {points:g} more.")
    return lines
