"""Checking answers from inside a notebook."""

import sys
from collections import Counter, namedtuple
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from logitlab.course import CourseError, say
from logitlab.course.exercise import Answer
from logitlab.course.files import find_key, read_cells
from logitlab.course.kernel import Kernel
from logitlab.course.marking.jobs import calls_of
from logitlab.course.marking.key import Key, Task
from logitlab.course.marking.scoring import Attempt, attempts
from logitlab.course.marking.values import decode
from logitlab.course.marking.writing import unanswered
from logitlab.course.runners.inline import run_inline
from logitlab.course.runners.process import ProcessRunner
from logitlab.course.tutor.advice import shown_case
from logitlab.course.tutor.pointing import pointed
from logitlab.course.tutor.reply import as_html, link, paragraphs, prose
from logitlab.course.tutor.review import examine, mark, verdicts
from logitlab.course.tutor.verdict import Verdict, fill, score_sheet, section, total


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
        self._run = partial(run_inline, live=self._kernel.scope)
        self._hinted = Counter[str]()

    @_briefly()
    def __call__(self, answer: str | Answer) -> None:
        """Check one exercise, given its function or that function's name."""
        key = self._key()
        task = self._task(key, answer)
        name = task["name"]
        (verdict,), found = self._mark(key, name)
        (verdict,) = pointed([verdict], found, self._run)
        say(verdict.headline)
        if not verdict.passed:
            footer = f'`check.hint("{name}")` helps by steps.' * bool(task["hints"])
            if verdict.evidence:
                footer += f' `check.example("{name}")` gives you this input.'
            self._kernel.show(verdict.details(), as_html(verdict, self._chapters(), footer))

    def hint(self, answer: str | Answer) -> None:
        """Go one step further each time: a question, then a plan, then a small case in numbers."""
        task = self._task(self._key(), answer)
        hints, name = task["hints"], task["name"]
        reached = self._hinted[name] = min(self._hinted[name] + 1, len(hints))
        lines = [f"Hint {n} of {len(hints)}. {text}" for n, text in enumerate(hints[:reached], 1)]
        lead = "Run this again for the next hint." if reached < len(hints) else ""
        lead = lead if hints else "No hints were written for this exercise."
        see, sections = task["see"], task["sections"]
        text = [*lines, f"{lead} See {section(see, sections)}.".strip()]
        html = [*map(prose, lines), f"{lead} See {link(see, sections, self._chapters())}."]
        self._kernel.show("\n".join(map(fill, text)), paragraphs(html))

    @_briefly()
    def example(self, answer: str | Answer) -> tuple[Any, ...]:
        """The arguments that `check` shows it failing on, in order and by name, to try by hand."""
        key = self._key()
        task = self._task(key, answer)
        (verdict,), found = self._mark(key, task["name"])
        attempt = found.get(task["name"])
        if attempt and any(attempt.failures):
            group, case = shown_case(attempt)
        else:
            group, case = 0, 0
            say("Nothing has failed, so these are just the first arguments that it is tried on.")
        if verdict.label in ("does not finish", "out of memory"):
            say("Take care: outside `check`, nothing will stop your function on this input.")
        inputs = calls_of(task)[group]["inputs"][case]
        return namedtuple("Arguments", list(inputs))(*map(decode, inputs.values()))

    @_briefly()
    def score(self) -> None:
        """Show the marks so far, and whether the saved file earns them too."""
        key, path = self._key(), self._kernel.saved_file()
        live, _ = self._mark(key)
        if path is None:
            say(*score_sheet(live, []), "No saved copy was found here. Save one, and hand it in.")
            return
        cells = read_cells(path)
        say(*score_sheet(live, unanswered(key, cells)), "")
        saved = mark(key, cells, ProcessRunner(), search=False)
        say(f"Hand in {path.name}. As last saved, it earns {total(saved)}.")
        if short := [s for s, v in zip(saved, live, strict=True) if s.score < v.score]:
            say("Save it, and run this cell again. If it still earns less, this is why:", *short)

    @_briefly()
    def passed(self, *answers: str) -> bool:
        """Are these answers ready to be put to work? If not, say which are still to do."""
        marked, _ = self._mark(self._key(), *answers)
        waiting = [f"{v.number} {v.name}" for v in marked if not v.passed]
        if waiting:
            say(f"This cell will run once you have passed {', '.join(waiting)}.")
        return not waiting

    def _key(self) -> Key:
        return find_key(self._name, self._folder)

    def _task(self, key: Key, answer: str | Answer) -> Task:
        tasks = {task["name"]: task for task in key["tasks"]}
        if not isinstance(answer, str):
            answer = next(
                (n for n in tasks if self._kernel.scope.get(n) is answer), answer.__name__
            )
        if answer not in tasks:
            raise CourseError(f"No exercise is called {answer}. Try {', '.join(tasks)}.")
        return tasks[answer]

    def _chapters(self) -> str | None:
        return "../notebooks" if (self._folder.parent / "notebooks").is_dir() else None

    def _mark(self, key: Key, *answers: str) -> tuple[list[Verdict], dict[str, Attempt]]:
        names = [self._task(key, answer)["name"] for answer in answers] or None
        tasks = {task["name"]: task for task in key["tasks"]}
        found = examine(key, self._kernel.readings, partial(attempts, run=self._run), names)
        return [self._kernel.explain(v, tasks[v.name]) for v in verdicts(key, found, names)], found
