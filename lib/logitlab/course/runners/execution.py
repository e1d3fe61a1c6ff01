"""Carry out one job in this process. The runners differ only in how they keep it to its time."""

import __future__

import builtins
import linecache
import math
import random
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import numpy.random

from logitlab.course.marking.calling import call, quietly, summarise
from logitlab.course.marking.jobs import Calls, Job, Step
from logitlab.course.marking.key import Outcome
from logitlab.course.runners.bans import Bans
from logitlab.course.tutor.study import study

IMPORT_SECONDS = 30  # a first import of a large library can be slow, and is not the answer's fault
STALL = 6  # code that waits, and so uses no processor, gets this many times its allowance
FILE_NAME = "<statement {}>"
STILL_RUNNING = "was still running after {:g} seconds"
_MISSING = "FileNotFoundError", "PermissionError", "OSError", "ModuleNotFoundError"

Scope = dict[str, Any]
Timer = Callable[[float, Callable[[], Any]], Any]  # does some work, within so many seconds


class Overtime(KeyboardInterrupt):
    """A timer may raise this in code that has had its time."""


class _Inert:
    """Stands in for IPython and `check`, so that a magic or a shell command does nothing."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: name == "passed" or None


def execute(job: Job, timer: Timer, live: Scope | None = None) -> Iterator[int | list[Outcome]]:
    """Yield each step's number as it starts, and then each group's outcomes.

    Steps are run in a new scope. A job with none calls a function that is already in `live`.
    """
    with ExitStack() as undo:
        scope = _new_scope(undo) if live is None or job["steps"] else live
        _seed(undo)
        undo.callback(setattr, builtins, "input", input)
        builtins.input = _no_input
        run = _Run(job, scope, timer)
        timer(IMPORT_SECONDS, lambda: run.bans.watch(undo))
        left: Outcome | None = None  # the failure that ended the current cell
        for index, step in enumerate(job["steps"]):
            before = job["steps"][index - 1]
            if step["cell"] != before["cell"] or step["line"] < before["line"]:
                left = None
            excused = left and step["despite"] == "ours" and left["error"].startswith(_MISSING)
            if left and step["despite"] != "any" and not excused:
                run.unbound |= dict.fromkeys(step["binds"], left)
                continue
            yield index
            if failure := run.step(index):
                run.unbound |= dict.fromkeys(step["binds"], failure)
                left = failure
        for name, source in job["lent"].items():
            own: Scope = {}  # where none of the student's names can disturb it
            timer(IMPORT_SECONDS, partial(exec, source, own))
            scope[name] = own[name]
        yield len(job["steps"])
        yield from map(run.group, job["groups"])


class _Run:
    def __init__(self, job: Job, scope: Scope, timer: Timer) -> None:
        self.job, self.scope, self.timer = job, scope, timer
        self.bans = Bans(job, scope)
        self.unbound: dict[str, Outcome] = {}  # for each name, the failure that left it undefined

    def step(self, index: int) -> Outcome | None:
        """Run one statement, and give its failure if it has one."""
        step, file = self.job["steps"][index], FILE_NAME.format(index)
        seconds = IMPORT_SECONDS if step["is_import"] else self.job["seconds"]
        trouble = step["trouble"]
        try:
            if not trouble:
                with quietly():
                    # A function's type hints need no import. A dataclass reads its own.
                    lazy = __future__.annotations.compiler_flag * step["source"].startswith("def")
                    code = compile(step["source"], file, "exec", lazy, dont_inherit=True)
                    self.timer(seconds, partial(exec, code, self.scope))
                return None
        except Overtime:
            trouble = STILL_RUNNING.format(seconds)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return self.explain(error)
        return Outcome(error=f"That line {trouble}.", line=quote(self.job["steps"], file, 1))

    def group(self, calls: Calls) -> list[Outcome]:
        def answer(*arguments: Any) -> Any:
            return eval(self.job["name"], self.scope)(*arguments)

        def work() -> list[Outcome]:
            if brief := self.job["study"]:
                return [call(partial(study, brief, self.scope), {}, None, None)]
            take, megabytes = self.job["take"], calls["megabytes"]
            return [call(answer, case, take, megabytes, self.explain) for case in calls["inputs"]]

        self.bans.called.clear()
        try:
            outcomes = self.timer(self.job["seconds"], work)
        except Overtime as error:
            why = STILL_RUNNING.format(self.job["seconds"])
            return [Outcome(stopped=why, line=self.locate(error))] * len(calls["inputs"])
        if self.bans.called:
            return [Outcome(forbidden=self.bans.called[0])] * len(outcomes)
        return outcomes

    def explain(self, error: BaseException) -> Outcome:
        """A missing name is better explained by the statement that should have defined it."""
        if isinstance(error, NameError) and error.name in self.unbound:
            return self.unbound[error.name].copy()
        return summarise(error) | {"line": self.locate(error)}

    def locate(self, error: BaseException) -> str:
        """The innermost line of the student's own that was running."""
        frames = traceback.walk_tb(error.__traceback__)
        places = [(f.f_code.co_filename, n) for f, n in frames if f.f_globals is self.scope]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1))
        return next(filter(None, (quote(self.job["steps"], *at) for at in places[::-1])), "")


def quote(steps: list[Step], file: str, number: int) -> str:
    """A line of a step, or of a cell that the kernel remembers."""
    index = re.fullmatch(FILE_NAME.format(r"(\d{1,9})"), file)
    step = steps[int(index[1])] if index and int(index[1]) < len(steps) else None
    if step:
        lines = step["source"].rstrip().split("\n")
        number = min(number, len(lines))
        text, number = lines[number - 1], number + step["line"] - 1
    else:
        text = "" if steps else linecache.getline(file, number)
    return f"line {number} of its cell, `{text.strip()[:200]}`" if text else ""


def _new_scope(undo: ExitStack) -> Scope:
    scope = {"__name__": "__main__", **dict.fromkeys(["display", "get_ipython", "check"], _Inert())}
    undo.callback(scope.clear)  # or the memory that one answer hoards would starve the next
    for module in np, np.linalg, np.random, math:  # after a slip such as `np.random.seed = 0`
        undo.callback(vars(module).update, vars(module).copy())
    return scope


def _seed(undo: ExitStack) -> None:
    """Marking twice must give the same marks, and leave a kernel's random numbers as they were."""
    legacy = np.random.mtrand._rand  # the generator behind np.random.rand and its like
    undo.callback(legacy.set_state, legacy.get_state())
    undo.callback(random.setstate, random.getstate())
    legacy.seed(0)
    random.seed(0)


def _no_input(prompt: object = "", /) -> str:
    raise EOFError("nobody is there to answer input(). Use the function's arguments")
