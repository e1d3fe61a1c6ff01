"""Checking answers from inside a notebook."""

import sys
from collections.abc import Callable
from pathlib import Path

from logitlab.course import CourseError
from logitlab.course.marking.key import find_key
from logitlab.course.marking.submission import read_cells
from logitlab.course.tutor.review import Verdict, mark, total


class Checker:
    """Marks the cells that have been run, just as pytest marks the cells that were saved."""

    def __init__(self, problem_set: str) -> None:
        self._name, self._folder = problem_set, Path.cwd()
        self._notebook = sys._getframe(1).f_globals

    def __call__(self, answer: str | Callable[..., object]) -> None:
        """Check one exercise, given its function or that function's name."""
        print(*self._mark(answer if isinstance(answer, str) else answer.__name__))

    def score(self) -> None:
        """Show the marks so far."""
        verdicts = self._mark()
        print(*(v.headline for v in verdicts), f"Score: {total(verdicts)}", sep="\n")

    def passed(self, *answers: str) -> bool:
        """Are these answers ready to be put to work? If not, say which are still to do."""
        waiting = [f"{v.number} {v.name}" for v in self._mark(*answers) if not v.passed]
        if waiting:
            print(f"This cell will run once you have passed {', '.join(waiting)}.")
        return not waiting

    def _mark(self, *names: str) -> list[Verdict]:
        key = find_key(self._name, self._folder)
        known = [task["name"] for task in key["tasks"]]
        if unknown := set(names) - set(known):
            raise CourseError(f"No exercise is called {min(unknown)}. Try {', '.join(known)}.")
        # IPython keeps the text of every cell that was run; an exported script has its file.
        shell = self._notebook.get("_ih")
        cells = list(shell) if shell else read_cells(Path(self._notebook["__file__"]))
        return mark(key, cells, names or None)
