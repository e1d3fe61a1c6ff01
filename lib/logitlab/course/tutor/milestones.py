"""How far did they get? Compare the values in a student's run with the solution's named ones."""

import ast
from collections import defaultdict
from typing import Any

import numpy as np

from logitlab.course.marking.key import Milestone
from logitlab.course.marking.values import Plain, plain, same
from logitlab.course.tutor.watching import Watch, variable

TURNS = 3  # how many of a variable's values are recorded, if it is set in a loop
TOLERANCE = 1e-6, 1e-10


def values_of(name: str, watch: Watch) -> list[Plain]:
    """The first few values that a variable was given."""
    return [plain(e.value) for e in watch.events if variable(e.node) == name][:TURNS]


def progress(milestones: list[Milestone], case: int, watch: Watch) -> tuple[list[str], str]:
    """The variables that are right, and a sentence on the first thing after them that is not."""
    history: dict[Any, list[Any]] = defaultdict(list)
    for node, value in watch.events:
        if not isinstance(node, ast.arg):
            history[node].append(value)
    right, missing = [], ""
    for milestone in milestones:
        wanted = milestone["values"][case]
        holders = [_holders(value, history) for value in wanted]
        if wanted and all(holders):
            names = [
                variable(n) for n in holders[-1] if variable(n) and all(n in h for h in holders)
            ]
            right += names[:1]
            missing = ""  # they have got past it by some other road
        elif wanted and not missing:
            opposite = all(_holders((-1 * np.array(value)).tolist(), history) for value in wanted)
            if holders[0]:
                missing = f"You have {milestone['about']} right at first, but not on a later turn."
            elif not opposite:
                missing = (
                    f"One way there goes through {milestone['about']}, which nothing here holds."
                )
    return list(dict.fromkeys(right)), missing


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
