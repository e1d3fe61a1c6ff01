"""How far did they get? Compare the values in a student's run with the solution's named ones."""

import ast
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from logitlab.course.marking.key import Milestone
from logitlab.course.marking.values import Plain, plain, same
from logitlab.course.tutor.watching import Watch, variable

TURNS = 3  # how many of a variable's values are recorded, if it is set in a loop
NEAR = 0.2  # of its length
TOLERANCE = 1e-6, 1e-10


def values_of(name: str, watch: Watch) -> list[Plain]:
    """The first few values that a variable was given."""
    return [plain(e.value) for e in watch.events if variable(e.node) == name][:TURNS]


class Progress(NamedTuple):
    right: list[str]  # variables that hold one of the milestones
    missing: str  # a sentence on the first milestone after those
    suspects: list[Any]  # the variable that seems to be meant for it, if any


def progress(milestones: list[Milestone], case: int, watch: Watch) -> Progress:
    history: dict[Any, list[Any]] = defaultdict(list)
    for node, value in watch.events:
        if not isinstance(node, ast.arg):
            history[node].append(value)
    right, missing, suspects = list[str](), "", list[Any]()
    for milestone in milestones:
        wanted, about = milestone["values"][case], milestone["about"]
        holders = [_holders(value, history) for value in wanted]
        if wanted and all(holders):
            right += [
                variable(n) for n in holders[0] if variable(n) and all(n in h for h in holders)
            ][:1]
            missing, suspects = "", []  # they have got past it by some other road
        elif not wanted or missing:
            continue
        elif holders[0]:
            missing = f"You have {about} right at first, but not on a later turn."
            suspects = list(filter(variable, holders[0]))[:1]
        elif not all(_holders((-1 * np.array(value)).tolist(), history) for value in wanted):
            missing = f"One way there goes through {about}, and no value here matches that."
            suspects = _near(milestone["name"], wanted[0], history)
    return Progress(list(dict.fromkeys(right)), missing, suspects)


def _near(name: str, wanted: Plain, history: dict[Any, list[Any]]) -> list[Any]:
    """The first variable with the solution's own name for it, or else with nearly its value."""
    target = np.array(wanted, float)

    def nearly(value: Any) -> bool:
        alike = target.size > 1 and np.shape(value) == target.shape
        return alike and bool(np.linalg.norm(value - target) < NEAR * np.linalg.norm(target))

    named = [node for node in history if variable(node) == name]
    return (named or [n for n, values in history.items() if variable(n) and nearly(values[0])])[:1]


def _holders(wanted: Plain, history: dict[Any, list[Any]]) -> list[Any]:
    """The nodes that held this value: whole, or an entry or a row on each turn of a loop."""
    shape = np.shape(wanted)

    def holds(values: list[Any]) -> bool:
        whole = (v for v in values[:50] if np.size(v) == np.size(wanted))
        if any(same(np.reshape(v, shape), wanted, *TOLERANCE) for v in whole):
            return True
        rows = values[: shape[0]] if shape else []
        return (
            bool(rows) and np.shape(rows[0]) == shape[1:] and same(plain(rows), wanted, *TOLERANCE)
        )

    return [node for node, values in history.items() if holds(values)]
