"""The process in which a student's code runs. It is told the inputs, never what is expected.

It reads a JSON list of jobs, and writes one line of JSON, [name, outcomes], for each group.
If it is stopped or crashes, its standard error says where.
"""

import __future__

import faulthandler
import json
import os
import pkgutil
import random
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import Any, TextIO, TypedDict

import numpy as np

from logitlab.course.marking.calling import call, summarise
from logitlab.course.marking.key import Outcome
from logitlab.course.marking.values import Plain

IMPORT_SECONDS = 30  # a first import of a large library can be slow, and is not the answer's fault
STALL = 6  # an answer that waits, and so uses no processor, gets this many times its allowance
MEMORY_BYTES = 2 * 1024**3
FILE_NAME = "<statement {}>"


class Step(TypedDict):
    source: str
    line: int
    is_import: bool


class Job(TypedDict):
    name: str
    steps: list[Step]
    groups: list[list[Plain]]
    take: int | None
    forbidden: list[str]
    seconds: float


def quote_line(steps: list[Step], frames: list[tuple[str, int]]) -> str:
    """The first of these (file name, line number) pairs that is in the student's code."""
    files = {FILE_NAME.format(index): step for index, step in enumerate(steps)}
    for file, number in frames:
        if file in files:
            lines = files[file]["source"].rstrip().split("\n")
            number = min(number, len(lines))
            text = lines[number - 1].strip()[:200]
            return f"line {files[file]['line'] + number - 1} of its cell, `{text}`"
    return ""


class _Inert:
    """Stands in for IPython, so that a magic or a shell command inside a function does nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


class _Watched:
    """A forbidden function, which notes any call that the student's own code makes to it."""

    def __init__(self, name: str, function: Any, calls: list[str]) -> None:
        self._name, self._function, self._calls = name, function, calls

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if sys._getframe(1).f_code.co_filename.startswith("<statement"):
            self._calls.append(self._name)
        return self._function(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._function, name)


def _watch(job: Job, calls: list[str], undo: ExitStack) -> None:
    imports = " ".join(step["source"] for step in job["steps"] if "import" in step["source"])
    for name in job["forbidden"]:
        if name.partition(".")[0] in imports:  # or else it is out of reach, and slow to load
            home, _, attribute = name.rpartition(".")
            with suppress(ImportError):
                module = pkgutil.resolve_name(home)
                function = getattr(module, attribute)
                undo.callback(setattr, module, attribute, function)
                setattr(module, attribute, _Watched(name, function, calls))


def _attempt(job: Job, log: TextIO) -> Iterator[list[Outcome]]:
    def allow(seconds: float) -> None:
        if sys.platform != "win32":  # count processor time, which a busy machine cannot use up
            signal.setitimer(signal.ITIMER_PROF, seconds)
            seconds *= STALL
        faulthandler.dump_traceback_later(seconds, exit=True, file=log)

    def locate(error: BaseException) -> Outcome:
        frames = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno or 1))
        return summarise(error) | {"line": quote_line(job["steps"], frames[::-1])}

    def explain(error: BaseException) -> Outcome:
        """A missing name is better explained by the statement that should have defined it."""
        return failures[-1] if failures and isinstance(error, NameError) else locate(error)

    def answer(*arguments: Any) -> Any:
        if job["name"] not in scope:
            raise NameError(f"name {job['name']!r} is not defined")
        return scope[job["name"]](*arguments)

    scope: dict[str, Any] = {"__name__": "__main__", "get_ipython": _Inert, "display": print}
    failures: list[Outcome] = []
    calls: list[str] = []
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 (marking twice must give the same marks)
    with ExitStack() as undo:
        undo.callback(scope.clear)  # or the memory that one answer hoards would starve the next
        allow(IMPORT_SECONDS)
        _watch(job, calls, undo)
        for index, step in enumerate(job["steps"]):
            allow(IMPORT_SECONDS if step["is_import"] else job["seconds"])
            try:
                flags = __future__.annotations.compiler_flag
                exec(compile(step["source"], FILE_NAME.format(index), "exec", flags), scope)
            except BaseException as error:
                failures.append(locate(error))
        for group in job["groups"]:
            calls.clear()
            allow(job["seconds"])
            outcomes = [call(answer, inputs, job["take"], explain) for inputs in group]
            yield [Outcome(forbidden=calls[0])] * len(group) if calls else outcomes


def main() -> None:
    jobs: list[Job] = json.load(sys.stdin)
    # Keep the real streams for ourselves; whatever the answers write to them goes nowhere.
    results, log = os.fdopen(os.dup(1), "w"), os.fdopen(os.dup(2), "w")
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    faulthandler.enable(log)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGPROF, log, chain=True)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a stricter limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    os._exit = sys.exit  # type: ignore[assignment]  # so that the feedback can give the line
    print("ready", file=results, flush=True)
    for job in jobs:
        for outcomes in _attempt(job, log):
            print(json.dumps([job["name"], outcomes]), file=results, flush=True)


if __name__ == "__main__":
    leave = os._exit
    main()
    leave(0)  # without waiting for any thread that an answer left running
