"""Checking answers from inside a notebook."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from logitlab.course import CourseError, say
from logitlab.course.files import find_key, read_cells
from logitlab.course.kernel import Kernel
from logitlab.course.marking.key import Key
from logitlab.course.marking.scoring import attempts
from logitlab.course.marking.writing import unanswered
from logitlab.course.runners.inline import run_inline
from logitlab.course.runners.process import ProcessRunner
from logitlab.course.tutor.review import examine, mark, verdicts
from logitlab.course.tutor.verdict import Verdict, score_sheet, total


class Interrupted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        return ["The check was interrupted, so nothing was marked."]


@contextmanager
def _briefly() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted from None


class Checker:
    """Marks the functions that are live in the notebook that makes it."""

    def __init__(self, problem_set: str) -> None:
        self._name, self._folder = problem_set, Path.cwd()
        self._kernel = Kernel(sys._getframe(1).f_globals, problem_set, self._folder)

    @_briefly()
    def __call__(self, answer: str | Callable[..., object]) -> None:
        """Check one exercise, given its function or that function's name."""
        if not isinstance(answer, str):
            names = (task["name"] for task in self._key()["tasks"])
            answer = next(
                (n for n in names if self._kernel.scope.get(n) is answer), answer.__name__
            )
        say(*self._mark(answer))

    @_briefly()
    def score(self) -> None:
        """Show the marks so far, and whether the saved file earns them too."""
        key, live, path = self._key(), self._mark(), self._kernel.saved_file()
        if path is None:
            say(*score_sheet(live, []), "No saved copy was found here. Save one, and hand it in.")
            return
        cells = read_cells(path)
        say(*score_sheet(live, unanswered(key, cells)), "")
        saved = mark(key, cells, ProcessRunner())
        say(f"Hand in {path.name}. As last saved, it earns {total(saved)}.")
        if short := [s for s, v in zip(saved, live, strict=True) if s.score < v.score]:
            say("Save it, and run this cell again. If it still earns less, this is why:", *short)

    @_briefly()
    def passed(self, *answers: str) -> bool:
        """Are these answers ready to be put to work? If not, say which are still to do."""
        waiting = [f"{v.number} {v.name}" for v in self._mark(*answers) if not v.passed]
        if waiting:
            say(f"This cell will run once you have passed {', '.join(waiting)}.")
        return not waiting

    def _key(self) -> Key:
        return find_key(self._name, self._folder)

    def _mark(self, *names: str) -> list[Verdict]:
        key, kernel = self._key(), self._kernel
        tasks = {task["name"]: task for task in key["tasks"]}
        if unknown := set(names) - set(tasks):
            raise CourseError(f"No exercise is called {min(unknown)}. Try {', '.join(tasks)}.")
        run = partial(run_inline, live=kernel.scope)
        found = examine(key, kernel.readings, partial(attempts, run=run), names or None)
        return [kernel.explain(v, tasks[v.name]) for v in verdicts(key, found, names or None)]
