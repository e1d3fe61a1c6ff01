"""Have a wrong answer studied, and put what is found into its verdict. No mark changes here."""

import ast
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from logitlab.course import CourseError
from logitlab.course.marking.jobs import Calls, Job, Runner, Study, make_job
from logitlab.course.marking.key import Task
from logitlab.course.marking.scoring import Attempt
from logitlab.course.marking.statements import Statement, parse
from logitlab.course.tutor.advice import shown_case
from logitlab.course.tutor.errors import OF_PYTHON
from logitlab.course.tutor.slips import MECHANICAL, SLIPS, TELLTALE
from logitlab.course.tutor.study import Finding, Mend, Span
from logitlab.course.tutor.verdict import (
    CALLS_FAILING,
    KNOWN_MISTAKE,
    LEANING,
    NOT_ATTEMPTED,
    ONLY_VISIBLE,
    UNRECOGNISED,
    VAGUE,
    Place,
    Verdict,
)

SECONDS = 10.0  # only for an edit that stalls inside NumPy; the search has its own count of trials
MAX_CHARACTERS = 10_000  # of an answer and its helpers; the longest solution has 700
MAX_PLACES = 3
MAX_NOTE = 600
_EXPLAINED = (
    NOT_ATTEMPTED,
    LEANING,
    ONLY_VISIBLE,
    CALLS_FAILING,
    "calls the library",
    "out of memory",
)
TWO = "two slips at once"


def pointed(verdicts: list[Verdict], found: dict[str, Attempt], run: Runner) -> list[Verdict]:
    code = {name: _code(attempt, found) for name, attempt in found.items()}
    wanted = [v for v in verdicts if _worth_study(v, code.get(v.name, []))]
    try:
        reports = run([_job(v, found[v.name], code[v.name]) for v in wanted])
    except CourseError:  # the runner has given up on this notebook, but its marks are settled
        return verdicts
    better = {}
    for verdict, report in zip(wanted, reports, strict=True):
        name = verdict.name
        # The answer's own code ran beside the search, and may have written anything in its name.
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            better[name] = _told(
                verdict, found[name].reading.task, code[name], report[0][0]["value"]
            )
    return [better.get(verdict.name, verdict) for verdict in verdicts]


def _code(attempt: Attempt, answers: Collection[str]) -> list[Statement]:
    """What may be at fault: not a helper that was handed out, nor an answer with its own check."""
    reading = attempt.reading
    given = {parse(source)[0].form for source in reading.task["given"]}
    own = [s for s in reading.helpers if s.form not in given and s.binds.isdisjoint(answers)]
    return [*own, reading.definition] if reading.definition else []


def _worth_study(verdict: Verdict, code: list[Statement]) -> bool:
    if verdict.passed or verdict.label in _EXPLAINED:
        return False
    if verdict.label == "raises an error" and verdict.hint and not verdict.see:
        return False  # the cause is known to lie elsewhere in the notebook
    if not 0 < sum(len(s.source) for s in code) <= MAX_CHARACTERS or not code[-1].node:
        return False
    if verdict.label == "does not finish":  # any other way of not finishing would only happen again
        loops = any(isinstance(n, ast.While) for s in code if s.node for n in ast.walk(s.node))
        return loops and "still running" in verdict.hint
    return True


def _job(verdict: Verdict, attempt: Attempt, code: list[Statement]) -> Job:
    reading, (group, case) = attempt.reading, shown_case(attempt)
    job = make_job(verdict.name, reading.program, [Calls(inputs=[{}], megabytes=None)])
    job["study"] = Study(
        task=reading.task,
        sources=[statement.source for statement in code],
        case=(group, case),
        outcome=attempt.outcomes[group][case],
        known=verdict.label == KNOWN_MISTAKE,
    )
    job["seconds"] = SECONDS
    return job


def _told(verdict: Verdict, task: Task, code: list[Statement], finding: Finding) -> Verdict:
    known, before = verdict.label == KNOWN_MISTAKE, verdict
    if "cause" in finding:
        slip, text, spans = finding["cause"]
        said_better = verdict.label in ("NaN or infinity", "no return") and not verdict.score
        hint = "" if said_better else verdict.hint
        verdict = replace(verdict, note=_text(text), places=_places(spans, code), hint=hint)
        see = "" if OF_PYTHON.search(slip) and not known else verdict.see
        verdict = replace(verdict, slip=_text(slip)[:50], see=see)
    right, missing, suspects = finding.get("progress", ([], "", []))
    kind, places, repeated = _agreed(finding.get("mends", []), code)
    # Beside a hint that already tells the story, a choice of lines would only distract.
    told = verdict.score or (known and kind not in MECHANICAL)
    if not places or (len(places) > 1 and not repeated and told):
        note = verdict.note or f"{_praise(right)} {_text(missing)}".strip()
        return replace(verdict, note=note, places=verdict.places or _places(suspects, code))

    slip, hint = SLIPS.get(kind, ("one small slip", ""))
    if "first" in finding:
        first, spans = finding["first"]
        both = [(_place(spans[0], code), SLIPS[first][1]), (places[0], hint)]
        said = dict.fromkeys(text for _, text in sorted(both) if text)
        choice = " For one of them there is a choice of lines." * (len(places) > 1 and not repeated)
        slip, places = TWO, tuple(sorted({both[0][0], *places}))
        numbered = (f"({n}) {text}" for n, text in enumerate(said, start=1))
        hint = (
            " ".join(["It takes two changes to mend this.", *(numbered if len(said) > 1 else said)])
            + choice
        )
    elif "leaves" in finding:
        left = task["mistakes"][finding["leaves"]]
        slip, hint = TWO, f"There are two slips, and this is one. {hint} The other: {left['hint']}"
        verdict = replace(verdict, see=left["see"])
    elif known and kind in MECHANICAL:
        verdict = replace(verdict, label=UNRECOGNISED, see=task["see"])
    elif verdict.label not in VAGUE:  # what the outputs show is true, and more particular
        hint = before.hint
    if len(places) > 1 and not repeated and slip != TWO:
        hint += " A change to any one of these lines would mend it."
    note = _praise([name for name in right if not any(p.text.startswith(name) for p in places)])
    if verdict.label == "raises an error" and kind != "whole":
        note = verdict.note
    elif verdict.label in ("wrong shape", "does not finish") and not verdict.score:
        note = before.hint
    return replace(verdict, note=note, places=places, slip=slip, hint=" ".join(hint.split()))


def _praise(variables: list[str]) -> str:
    *others, last = [f"`{_text(name)}`" for name in variables[:5]] or [""]
    if others:
        return f"Your {', '.join(others)} and {last} are right."
    return last and f"Your {last} is right."


def _agreed(mends: list[Mend], code: list[Statement]) -> tuple[str, tuple[Place, ...], bool]:
    """As much as the mends agree on: a kind of slip, its places, and whether it is in them all."""
    order = list(SLIPS)

    def plainest(mend: Mend) -> tuple[int, ...]:
        kind, spans = mend
        width = spans[0][3] - spans[0][2]  # narrow is best, but a letter or two shows too little
        return len(spans) > 1, order.index(kind), width < 3, width

    mends = [mend for mend in mends if mend[0] in TELLTALE] or mends
    lines: dict[tuple[int, ...], Mend] = {}
    for kind, spans in sorted(mends, key=plainest):
        if len(spans) == 1:
            lines.setdefault(tuple(spans[0][:2]), (kind, spans))
        elif not lines:
            return kind, _places(spans, code), True
    kinds = {kind for kind, _ in lines.values()}
    spans = [spans[0] for _, spans in lines.values()] if len(lines) <= MAX_PLACES else []
    return kinds.pop() if len(kinds) == 1 else "", _places(spans, code), False


def _places(spans: list[Span], code: list[Statement]) -> tuple[Place, ...]:
    """One for each line, which covers all that is marked there."""
    lines: dict[tuple[str, int], Place] = {}
    for place in sorted(_place(span, code) for span in spans):
        first = lines.setdefault(place[:2], place)
        lines[place[:2]] = first._replace(stop=max(first.stop, place.stop))
    return tuple(lines.values())[:MAX_PLACES]


def _place(span: Span, code: list[Statement]) -> Place:
    index, line, start, stop = span
    statement = code[index]
    text = statement.source.split("\n")[line - 1]
    start, stop = (len(text.encode()[:at].decode(errors="ignore")) for at in (start, stop))
    indent = len(text) - len(text.lstrip())
    inside = "" if statement is code[-1] else min(statement.binds, default="")
    return Place(
        inside,
        statement.line + line - 1,
        text.strip()[:300],
        start - indent,
        min(stop, 300) - indent,
    )


def _text(text: str) -> str:
    return "".join(filter(str.isprintable, text[:MAX_NOTE]))
