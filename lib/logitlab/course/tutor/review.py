"""From a notebook's answers to their verdicts: the one path for `check`, pytest and a class."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from difflib import get_close_matches
from functools import cache

from logitlab.course.marking.jobs import Runner
from logitlab.course.marking.key import Key, Task
from logitlab.course.marking.readings import MAX_READINGS, Reading, Submission
from logitlab.course.marking.scoring import Attempt, attempts, best
from logitlab.course.marking.statements import Cell
from logitlab.course.tutor.advice import advise
from logitlab.course.tutor.pointing import pointed
from logitlab.course.tutor.verdict import (
    BLANK_HINT,
    CALLS_FAILING,
    NOT_ATTEMPTED,
    ONLY_VISIBLE,
    Verdict,
)

# Errors that say more about where the code was run than about the code.
_ELSEWHERE = "NameError|ModuleNotFoundError|ImportError|FileNotFoundError|PermissionError|That line"


def mark(
    key: Key,
    cells: list[Cell],
    run: Runner,
    names: Collection[str] | None = None,
    search: bool = True,
) -> list[Verdict]:
    """Mark the named exercises, or all of them, from a saved notebook's cells."""
    submission = Submission(cells, key["tasks"])
    found = examine(key, submission.readings, lambda readings: attempts(readings, run), names)
    marked = [with_doubt(v, submission) for v in verdicts(key, found, names)]
    return pointed(marked, found, run) if search else marked


def examine(
    key: Key,
    readings_of: Callable[[Task], list[Reading]],
    attempt_all: Callable[[list[Reading]], list[Attempt]],
    names: Collection[str] | None = None,
) -> dict[str, Attempt]:
    """The best attempt at each of these exercises, and at any other that they call."""
    tasks = {task["name"]: task for task in key["tasks"]}
    readings = cache(lambda name: readings_of(tasks[name]))
    wanted = set(tasks if names is None else names)
    wanted = wanted.union(*(r.reads for name in wanted for r in readings(name)))
    return best([readings(name) for name in tasks if name in wanted], attempt_all)


def verdicts(
    key: Key, found: dict[str, Attempt], names: Collection[str] | None = None
) -> list[Verdict]:
    said = {
        task["name"]: advise(found[task["name"]]) if task["name"] in found else _blank(task)
        for task in key["tasks"]
    }
    return [
        _pointing_back(verdict, [said[n] for n in said if n in found[name].reading.reads - {name}])
        if name in found
        else verdict
        for name, verdict in said.items()
        if names is None or name in names
    ]


def _blank(task: Task) -> Verdict:
    return Verdict(task["number"], task["name"], 0, task["points"], NOT_ATTEMPTED, hint=BLANK_HINT)


def _pointing_back(verdict: Verdict, called: list[Verdict]) -> Verdict:
    """If a failing answer calls another that fails, its own symptoms prove nothing."""
    # One that fails only at the extremes cannot explain a failure on ordinary input.
    suspects = [v for v in called if not v.passed and (verdict.score or not v.score)]
    culprits = [f"{v.name} ({v.number})" for v in suspects]
    if verdict.passed or verdict.label == ONLY_VISIBLE or not culprits:
        return verdict
    hint = f"It calls {' and '.join(culprits)}, which does not pass. The fault may lie there."
    return replace(verdict, label=CALLS_FAILING, hint=hint, see="")


def with_doubt(verdict: Verdict, submission: Submission) -> Verdict:
    """Say so if the answer may have done better in the student's own kernel."""
    if verdict.passed or verdict.label == ONLY_VISIBLE:
        return verdict
    headline = rf"(?m)^[^○]\S* \S+ {verdict.name}   (\d{{1,4}}(?:\.\d+)?)/{verdict.points:g}$"
    shown = [float(n) for cell in submission.cells for n in re.findall(headline, cell.printed)]
    if max(shown, default=0) > verdict.score:
        doubt = f"The notebook's own output shows {max(shown):g}/{verdict.points:g} for it."
        doubt += " Something that it used then may have been changed or deleted since."
    elif verdict.hint == BLANK_HINT and (near := _misnamed(verdict.name, submission)):
        doubt = f"There is a function called {near}, but the name must be {verdict.name}."
    elif not shown and re.search(rf"(?m)^({_ELSEWHERE})\b", verdict.evidence):
        doubt = "It may have worked where it was written, with a cell, file or package now missing."
    elif len(submission.readings(submission.tasks[verdict.name])) >= MAX_READINGS:
        doubt = "The notebook holds too many versions of it, or of what it uses, to try them all."
    else:
        return verdict
    return replace(verdict, doubt=doubt)


def _misnamed(name: str, submission: Submission) -> str:
    defined = {n for s in submission.statements if s.source.startswith("def") for n in s.binds}
    return "".join(get_close_matches(name, defined - submission.tasks.keys(), 1, 0.85))
