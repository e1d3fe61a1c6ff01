"""Lets pytest grade a saved problem set: one test for each exercise, and a score.

pytest loads this for every project, so the checker is imported only when there is work for it.
"""

from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from logitlab.course import CourseError

if TYPE_CHECKING:
    from logitlab.course.tutor.verdict import Verdict

_MARKED = pytest.StashKey[dict["ProblemSetFile", list["Verdict"]]]()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() == ".ipynb":
        return ProblemSetFile.from_parent(parent, path=file_path)
    if file_path.suffix != ".py" and file_path.suffix.lower() == ".py":  # which pytest passes over
        return _script(file_path, parent) if parent.session.isinitpath(file_path) else None
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> Any:
    """Claim a problem set exported as a script, or pytest would import it and run every cell."""
    if any(fnmatch(module_path.name, name) for name in parent.config.getini("python_files")):
        return None
    return _script(module_path, parent)


def _script(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    from logitlab.course.files import read_cells, recognise

    try:
        ours = recognise(read_cells(path), path.parent)
    except CourseError:
        return None
    return ProblemSetFile.from_parent(parent, path=path) if ours else None


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    for file, verdicts in config.stash.get(_MARKED, {}).items():
        from logitlab.course.marking.writing import unanswered
        from logitlab.course.tutor.verdict import score_sheet

        terminalreporter.section(file.nodeid or file.path.name)
        for line in score_sheet(verdicts, unanswered(file.key, file.cells)):
            terminalreporter.line(line, bold=line.startswith("Score"))


class ProblemSetFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from logitlab.course.files import declared_set, read_cells, recognise

        asked_for = self.session.isinitpath(self.path)
        try:
            self.cells = read_cells(self.path)
            if not (asked_for or declared_set(self.cells)):
                return  # some other notebook that happens to be in the folder
            key = recognise(self.cells, self.path.parent)
        except CourseError as error:
            raise self.CollectError(str(error)) from error
        if key is None:
            raise self.CollectError(f"{self.path.name} answers no problem set that logitlab knows.")
        self.key = key
        for task in key["tasks"]:
            yield ExerciseItem.from_parent(self, name=f"{task['number']}-{task['name']}")

    @cached_property
    def verdicts(self) -> dict[str, "Verdict"]:
        """The selected exercises are marked together, which takes one process and not five."""
        from logitlab.course.runners.process import ProcessRunner
        from logitlab.course.tutor.review import mark

        names = [item.name.partition("-")[2] for item in self.session.items if item.parent is self]
        return {
            f"{v.number}-{v.name}": v for v in mark(self.key, self.cells, ProcessRunner(), names)
        }


class ExerciseItem(pytest.Item):
    parent: ProblemSetFile

    def runtest(self) -> None:
        verdict = self.parent.verdicts[self.name]
        self.config.stash.setdefault(_MARKED, {}).setdefault(self.parent, []).append(verdict)
        self.user_properties += [("score", verdict.score), ("max_score", verdict.points)]
        if not verdict.passed:
            raise CourseError(verdict)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, CourseError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name.replace("-", " ")
