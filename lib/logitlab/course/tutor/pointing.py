"""Have a wrong answer studied, and put what is found into its verdict. No mark changes here."""

import ast
from contextlib import suppress
from dataclasses import replace

from logitlab.course.marking.jobs import Calls, Job, Runner, Study, make_job
from logitlab.course.marking.scoring import Attempt
from logitlab.course.marking.statements import Statement
from logitlab.course.tutor.advice import shown_case
from logitlab.course.tutor.slips import MECHANICAL, SLIPS
from logitlab.course.tutor.study import Finding, Mend, Span
from logitlab.course.tutor.verdict import (
    CALLS_FAILING,
    KNOWN_MISTAKE,
    NOT_ATTEMPTED,
    ONLY_VISIBLE,
    Place,
    Verdict,
)

SECONDS = 10.0  # only for an edit that stalls inside NumPy; the search has its own count of trials
MAX_CHARACTERS = 10_000  # of an answer and its helpers; the longest solution has 700
MAX_PLACES = 3
MAX_NOTE = 600
_EXPLAINED = NOT_ATTEMPTED, ONLY_VISIBLE, CALLS_FAILING, "calls the library", "out of memory"
_VAGUE = "wrong result", "raises an error", "NaN or infinity", "does not finish", "wrong shape"


def pointed(verdicts: list[Verdict], found: dict[str, Attempt], run: Runner) -> list[Verdict]:
    wanted = [v for v in verdicts if v.name in found and _worth_study(v, found[v.name])]
    reports = run([_job(verdict, found[verdict.name]) for verdict in wanted])
    better = {}
    for verdict, report in zip(wanted, reports, strict=True):
        # The answer's own code ran beside the search, and may have written anything in its name.
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            better[verdict.name] = _told(verdict, found[verdict.name], report[0][0]["value"])
    return [better.get(verdict.name, verdict) for verdict in verdicts]


def _code(attempt: Attempt) -> list[Statement]:
    definition = attempt.reading.definition
    return [*attempt.reading.helpers, definition] if definition else []


def _worth_study(verdict: Verdict, attempt: Attempt) -> bool:
    code = _code(attempt)
    if verdict.passed or verdict.label in _EXPLAINED or verdict.label.startswith("leans"):
        return False
    if not code or not all(s.node for s in code) or sum(len(s.source) for s in code) > MAX_CHARACTERS:
        return False
    if verdict.label == "does not finish":  # any other way of not finishing would only happen again
        loops = any(isinstance(n, ast.While) for s in code if s.node for n in ast.walk(s.node))
        return loops and "still running" in verdict.hint
    return True


def _job(verdict: Verdict, attempt: Attempt) -> Job:
    reading = attempt.reading
    job = make_job(verdict.name, reading.program, [Calls(inputs=[{}], megabytes=None)])
    job["study"] = Study(
        task=reading.task,
        sources=[statement.source for statement in _code(attempt)],
        case=shown_case(attempt),
        known=verdict.label == KNOWN_MISTAKE,
        stopped=verdict.label == "does not finish",
    )
    job["seconds"] = SECONDS
    return job


def _told(verdict: Verdict, attempt: Attempt, finding: Finding) -> Verdict:
    code, known = _code(attempt), verdict.label == KNOWN_MISTAKE
    if "cause" in finding:
        kind, text, span = finding["cause"]
        hint = verdict.hint if known else ""
        places = (_place(span, code),)
        verdict = replace(verdict, note=_text(text), places=places, hint=hint, slip=_text(kind)[:50])
    elif not known:
        verdict = replace(verdict, note=_text(finding.get("progress", "")))
    kind, places = _agreed(finding.get("mends", []), code)
    if not places:
        return verdict

    name, hint = SLIPS.get(kind, ("one small slip", "One small change here would mend it."))
    if "first" in finding:
        first, spans = finding["first"]
        both = sorted([(_place(spans[0], code), SLIPS[first][1]), (places[0], hint if kind else "")])
        hint = "There are two slips."
        hint += "".join(f" Line {place.line}: {text}" for place, text in both if text)
        return replace(verdict, places=tuple(p for p, _ in both), hint=hint, slip="two slips at once")
    if len(places) > 1:
        repeated = any(len(spans) > 1 for _, spans in finding["mends"][:1])
        where = "It is the same slip in each place." if repeated else "A change to any one of these lines would mend it."
        hint = f"{hint} {where}" if kind else where
    if "leaves" in finding:
        left = attempt.reading.task["mistakes"][finding["leaves"]]
        hint = f"There are two slips. {hint if kind else ''} With that mended, one is left: {left['hint']}"
        return replace(verdict, places=places, hint=hint, see=left["see"], slip="two slips at once")
    if known and kind not in MECHANICAL:
        return replace(verdict, places=places, slip=name)
    if known:
        return replace(verdict, places=places, hint=hint, slip=name, label="wrong result", see=attempt.reading.task["see"])
    if verdict.label not in _VAGUE:  # what is plain from the outputs still holds
        hint = verdict.hint
    if "cause" in finding and verdict.slip == name:
        hint = ""
    return replace(verdict, places=places, hint=hint, slip=name)


def _agreed(mends: list[Mend], code: list[Statement]) -> tuple[str, tuple[Place, ...]]:
    """The kind of slip and its place, or as much of those as all the mends agree on."""
    if not mends:
        return "", ()
    order = list(SLIPS)
    mends = [m for m in mends if len(m[1]) == 1] or mends[:1]
    mends.sort(key=lambda mend: (order.index(mend[0]), mend[1][0][3] - mend[1][0][2]))
    kind, best = mends[0]
    if len(best) > 1:
        return kind, tuple(sorted({_place(span, code) for span in best}))[:MAX_PLACES]
    lines: dict[tuple[int, int], Mend] = {}
    for mend in mends:
        lines.setdefault((mend[1][0][0], mend[1][0][1]), mend)
    if len(lines) > MAX_PLACES:
        return "", ()
    places = tuple(sorted(_place(spans[0], code) for _, spans in lines.values()))
    return kind if all(k == kind for k, _ in lines.values()) else "", places


def _place(span: Span, code: list[Statement]) -> Place:
    index, line, start, stop = span
    statement = code[index]
    text = statement.source.split("\n")[line - 1]
    start, stop = (len(text.encode()[:at].decode(errors="ignore")) for at in (start, stop))
    indent = len(text) - len(text.lstrip())
    inside = "" if statement is code[-1] else min(statement.binds, default="")
    return Place(inside, statement.line + line - 1, text.strip()[:300], start - indent, min(stop, 300) - indent)


def _text(text: str) -> str:
    return "".join(filter(str.isprintable, text[:MAX_NOTE]))
