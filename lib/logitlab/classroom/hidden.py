"""Hidden inputs. They are there to catch hard-coding, and must not fail a method that works.

So an answer is held to looser tolerances than on the visible inputs, and a miss is never decisive:
it is tried on further draws. It loses a group only if it gets one of the cases wrong on every draw
or, for ordinary input, if it gets most of them wrong.
"""

import random
from contextlib import suppress
from dataclasses import replace
from statistics import fmean

from logitlab.course import CourseError
from logitlab.course.authoring.problem_set import Part
from logitlab.course.marking.jobs import Runner
from logitlab.course.marking.key import Task
from logitlab.course.marking.scoring import Attempt, attempts

DRAWS = 6
LOOSER = 100  # times the tolerances, though a relative one is not taken past LOOSEST
LOOSEST = 0.01


def draw(part: Part, seed: int) -> list[Task]:
    """The exercise on new inputs, several times over."""
    tasks: list[Task] = []
    for number in range(2 * DRAWS):
        if len(tasks) < DRAWS:
            with suppress(CourseError):  # a draw can be too hard even for the solution
                tasks.append(_eased(part.task(seed + number, advice=False), seed))
    if len(tasks) < DRAWS:
        raise CourseError(f"The solution to {part.number} fails on most new inputs.")
    return tasks


def _eased(task: Task, seed: int) -> Task:
    for group in task["groups"]:
        group["rtol"] = max(min(LOOSER * group["rtol"], LOOSEST), 2 * group["rtol"])
        group["atol"] = max(min(LOOSER * group["atol"], LOOSEST), 2 * group["atol"])
        for cases in group["inputs"], group["expected"]:
            random.Random(seed).shuffle(cases)  # or answers could be recited in order
        for inputs in group["inputs"]:
            inputs |= {"_hidden": True} if "_hidden" in inputs else {}
    return task


def vetted(
    visible: list[Attempt], hidden: dict[str, list[Task]], run: Runner, lent: dict[str, str]
) -> list[Attempt]:
    """The same attempts, less the points of any group whose results are hard-coded."""
    records = [_Record(attempt) for attempt in visible]
    waiting = [record for record in records if record.visible.score]
    for number in range(DRAWS):
        readings = (record.visible.reading for record in waiting)
        anew = [replace(r, task=hidden[r.task["name"]][number]) for r in readings]
        for record, attempt in zip(waiting, attempts(anew, run, lent), strict=True):
            record.add(attempt)
        waiting = [record for record in waiting if not record.cleared()]
    return [replace(record.visible, copied=record.copied()) for record in records]


class _Record:
    """For each group that an answer passes, and each case in it: was it right on each new input?"""

    def __init__(self, visible: Attempt) -> None:
        self.visible = visible
        self.groups: dict[int, dict[int, list[bool]]] = {
            index: {} for index, failed in enumerate(visible.failures) if not failed
        }

    def add(self, hidden: Attempt) -> None:
        for index, cases in self.groups.items():
            seen = self.visible.reading.task["groups"][index]["inputs"]
            for case, inputs in enumerate(hidden.reading.task["groups"][index]["inputs"]):
                if inputs not in seen:
                    cases.setdefault(case, []).append(case not in hidden.failures[index])

    def cleared(self) -> bool:
        sound = all(cases and _share(cases) >= 3 / 4 for cases in self.groups.values())
        return sound and not self.copied()

    def copied(self) -> frozenset[int]:
        return frozenset(
            index
            for index, cases in self.groups.items()
            if not all(map(any, cases.values())) or (cases and not index and _share(cases) < 1 / 2)
        )


def _share(cases: dict[int, list[bool]]) -> float:
    return fmean(right for tries in cases.values() for right in tries)
