"""Try a student's code, as it stands or edited, on recorded inputs. Nothing here can run away.

Work is counted and not timed, so that the same answer always gets the same reply.
"""

import __future__

import ast
import sys
from contextlib import suppress
from copy import copy
from functools import partial
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from logitlab.course.marking.calling import call, summarise
from logitlab.course.marking.jobs import calls_of
from logitlab.course.marking.key import Outcome, Task
from logitlab.course.marking.scoring import MISSHAPEN, alike, conditions_source
from logitlab.course.marking.values import Plain, decode, first_items, plain, with_arrays
from logitlab.course.tutor.edits.trees import NUMPY
from logitlab.course.tutor.watching import Watch

FILE = "<the tutor's copy>"
# Units of work, each a microsecond or two: to compile a node, to set up a call of the answer, to
# run one of its lines or enter a function, and to pass over its input.
PER_NODE, PER_CALL, PER_STEP, ENTRIES_PER_UNIT = 1.5, 100, 1.6, 20
_LAZY_HINTS = __future__.annotations.compiler_flag


class Case(NamedTuple):
    group: int
    number: int
    size: int  # how many numbers go in


class Limits(NamedTuple):
    steps: float = 100_000  # in one call; the solutions take under 10,000
    memory: float = 100e6  # bytes in one variable

    def times(self, factor: float) -> "Limits":
        """Room for an edit to do somewhat more than this."""
        steps, memory = 1_000 + factor * self.steps, 30_000 + factor * self.memory
        return Limits(*map(min, Limits(), (steps, memory)))


class Runaway(BaseException):
    """The code has gone past its limits. `except Exception` does not catch this."""


class Trials:
    def __init__(self, sources: list[str], task: Task, scope: dict[str, Any]) -> None:
        """`sources` define the answer and its helpers, and `scope` holds all else that they use."""
        self.task, self.work, self.used = task, 0.0, Limits()
        self.tree = ast.Module([ast.parse(source).body[0] for source in sources], [])
        parts: list[Any] = list(ast.walk(self.tree))
        for part in parts:
            if isinstance(part, ast.ExceptHandler) and not part.type:  # it would catch Runaway
                part.type = ast.copy_location(ast.Name("Exception", ast.Load()), part)
        self._size = len(parts)
        read = {part.id for part in parts if isinstance(part, ast.Name)}
        # An edit must not write into the notebook's own variables.
        self._data = {
            n: scope[n] for n in read if isinstance(scope.get(n), np.ndarray | list | dict)
        }
        self._scope = scope | {NUMPY: np}
        self._calls = calls_of(task)
        self._meets: dict[str, Any] = {}
        exec(conditions_source(task), self._meets)

    def cases(self, group: int) -> list[Case]:
        def size(inputs: Plain) -> int:
            return sum(getattr(decode(value), "size", 1) for value in inputs.values())

        return [Case(group, i, size(x)) for i, x in enumerate(self._calls[group]["inputs"])]

    def define(self, watch: Watch | None = None) -> Any:
        """The answer as the tree now stands, or None if that is not Python."""
        self.work += PER_NODE * self._size
        self._scope |= {name: copy(value) for name, value in self._data.items()}
        self._scope |= watch.hooks if watch else {}
        with suppress(Exception):
            exec(
                compile(watch.tree if watch else self.tree, FILE, "exec", _LAZY_HINTS), self._scope
            )
            return self._scope[self.task["name"]]
        return None

    def run(self, function: Any, case: Case, limits: Limits | None = None) -> Outcome:
        """What the marking would observe."""
        self.error: BaseException | None = None
        inputs = self._calls[case.group]["inputs"][case.number]
        outcome = call(
            partial(self._counted, function, limits or Limits()), inputs, None, None, self._note
        )
        self.work += PER_CALL + self.used.steps * (PER_STEP + case.size / 2_000)
        self.work += case.size / ENTRIES_PER_UNIT
        if self.task["conditions"] and outcome.get("value") is not None:
            given = self.task["groups"][case.group]["inputs"][case.number]
            meets = partial(self._meets["meets"], with_arrays(outcome["value"]))
            used = self.used
            met = call(partial(self._counted, meets, Limits()), given, None, None)
            outcome["value"] = met.get("value", MISSHAPEN)
            self.work, self.used = self.work + PER_CALL + self.used.steps, used
        return outcome

    def expected(self, case: Case) -> Plain:
        return self.task["groups"][case.group]["expected"][case.number]

    def agree(self, a: Outcome, b: Outcome, case: Case) -> bool:
        return alike(a, b, self.task["groups"][case.group])

    def passes(self, outcome: Outcome, case: Case) -> bool:
        return self.agree(outcome, {"value": self.expected(case)}, case)

    def _note(self, error: BaseException) -> Outcome:
        self.error = error
        return summarise(error)

    def _counted(self, function: Any, limits: Limits, *arguments: Any) -> Plain:
        steps = largest = line = 0

        def count(frame: FrameType, *_: object) -> Any:
            nonlocal steps, largest, line
            steps += 1
            ours = frame.f_code.co_filename == FILE  # any other function counts once a call
            if ours:
                before, line = line, frame.f_lineno or 0
                if line <= before:  # a loop has turned, and something may be doubling each time
                    largest = max([largest, *map(sys.getsizeof, frame.f_locals.values())])
            if steps > limits.steps or largest > limits.memory:
                raise Runaway
            return count if ours else None

        tracer = sys.gettrace()
        sys.settrace(count)
        try:
            return plain(first_items(function(*arguments), self.task["take"]))
        finally:
            sys.settrace(tracer)
            self.used = Limits(steps, largest)
