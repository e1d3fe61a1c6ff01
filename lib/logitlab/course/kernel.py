"""What a running notebook can tell us: its live functions, its past cells, and its file."""

import inspect
import os
import re
import sys
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from logitlab.course import CourseError, say
from logitlab.course.files import as_python, declared_set, read_cells
from logitlab.course.marking.key import Task
from logitlab.course.marking.readings import Reading, is_starter
from logitlab.course.marking.statements import Statement, parse
from logitlab.course.tutor.verdict import NOT_ATTEMPTED, Verdict


class Kernel:
    def __init__(self, scope: dict[str, Any], problem_set: str, folder: Path) -> None:
        self.scope, self._set, self._folder = scope, problem_set, folder

    def readings(self, task: Task) -> list[Reading]:
        """There is one way to read a live function, with nothing to run first."""
        name, scope = task["name"], self.scope
        definition = self._text_of(name)
        if name not in scope or (definition and is_starter(definition, task)):
            return []
        reads, waiting = set[str](), [definition]
        while waiting:
            if statement := waiting.pop():
                waiting += map(self._text_of, statement.reads - reads)
                reads |= statement.reads
        own = scope.keys() & (definition.reads if definition else ())
        variables = {n for n in own if not (callable(scope[n]) or inspect.ismodule(scope[n]))}
        helpers = list(filter(None, map(self._text_of, sorted(reads))))
        return [Reading(task, definition, [], frozenset(reads), frozenset(variables), helpers)]

    def _text_of(self, name: str) -> Statement | None:
        function = self.scope.get(name)
        if inspect.isfunction(function) and function.__globals__ is self.scope:
            with suppress(OSError, IndexError):
                lines, first = inspect.getsourcelines(function)
                return replace(parse(textwrap.dedent("".join(lines)))[0], line=first)
        return None

    def explain(self, verdict: Verdict, task: Task) -> Verdict:
        """If a cell has not taken effect, say which. Past cells are read for this, never run."""
        if verdict.passed:
            return verdict
        missing = re.search(r"NameError: name '(\w+)' is not defined", verdict.evidence)
        name = missing[1] if missing else verdict.name
        live = self._text_of(name)
        cell, meant = next(self._meant_to_bind(name, task), ([], None))
        if meant is None or (live and live.form == meant.form):
            return verdict
        why = next(filter(None, map(_why_it_fails, cell)), "")
        if missing:
            hint = f"`{meant.source.splitlines()[0]}` should define {name}, but has not done so. "
            return replace(verdict, hint=hint + (why or "Run its cell, and then check."), see="")
        if name not in self.scope or (verdict.label == NOT_ATTEMPTED and not verdict.evidence):
            if live and not is_starter(live, task):
                return verdict
            hint = "Your answer is in the notebook, but this kernel does not hold it. "
            why = why or "Run its cell, as you must after a restart, and mend any error there."
            return replace(verdict, hint=hint + why)
        if live and why:
            return replace(verdict, doubt=f"This is an older version of your answer. {why}")
        return verdict

    def _meant_to_bind(self, name: str, task: Task) -> Iterator[tuple[list[Statement], Statement]]:
        """Statements that bind the name, each with its cell, and the most recent first."""
        for source in self._sources(task):
            if name in source:
                cell = parse(as_python(source))
                yield from (
                    (cell, s) for s in cell[::-1] if name in s.binds and not is_starter(s, task)
                )

    def _sources(self, task: Task) -> Iterator[str]:
        yield from self.scope.get("_ih", [])[::-1]
        with suppress(CourseError, OSError):
            if path := self.saved_file():
                yield from (cell.source for cell in read_cells(path)[::-1] if cell.kind == "code")
        yield from task["given"]

    def show(self, text: str, html: str) -> None:
        """Give a notebook both forms, and a terminal the text."""
        shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
        if shell and hasattr(shell, "kernel"):
            shell.display_pub.publish({"text/plain": text, "text/html": html})
        else:
            say(text)

    def saved_file(self) -> Path | None:
        """The file that JupyterLab, VS Code or Python names; or the set's last saved notebook."""
        names = [self.scope.get(n) for n in ("__vsc_ipynb_file__", "__session__", "__file__")]
        for name in filter(None, [*names, os.environ.get("JPY_SESSION_NAME")]):
            if (path := self._folder / Path(name).name).is_file():
                return path
        paths = sorted(self._folder.glob("*.ipynb"), key=os.path.getmtime, reverse=True)
        for path in paths:
            with suppress(CourseError):
                if declared_set(read_cells(path)) == self._set:
                    return path
        return None


def _why_it_fails(statement: Statement) -> str:
    """The faults that can be seen without running anything."""
    if statement.node is None:
        return f"Python cannot read its cell, from line {statement.line} on."
    if (package := statement.package) and not find_spec(package):
        return (
            f"`{statement.source}` fails, because {package} is not installed here. "
            "The exercises need only what their first cell imports."
        )
    return ""
