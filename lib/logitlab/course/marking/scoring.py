"""Does it pass? Outcomes are compared with the key here, well away from the student's code."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from logitlab.course.marking.jobs import Calls, Job, Outcomes, Runner, answer_job, make_job
from logitlab.course.marking.key import Group, Outcome, Task
from logitlab.course.marking.readings import Reading
from logitlab.course.marking.statements import parse
from logitlab.course.marking.values import encode, same, with_arrays

MISSHAPEN = {"it has the form that the exercise asks for": False}
_MEETS = """
import numpy as np
from logitlab import datasets
{}
def meets(*arguments):
    return {{text: bool(holds) for text, holds in conditions(*arguments).items()}}
"""


@dataclass
class Attempt:
    """What came of one reading of an answer."""

    reading: Reading
    outcomes: Outcomes
    observed: Outcomes  # what is compared: the outcomes, or the conditions that each one meets
    copied: frozenset[int] = frozenset()  # groups that it passes only on the inputs it has seen

    @cached_property
    def failures(self) -> list[list[int]]:
        """The inputs that it fails on, by group."""
        return [
            [case for case, got in enumerate(outcomes) if not passes(got, group, case)]
            for group, outcomes in zip(self.reading.task["groups"], self.observed, strict=True)
        ]

    @property
    def forbidden(self) -> Outcome | None:
        return next((o for group in self.outcomes for o in group if "forbidden" in o), None)

    @property
    def score(self) -> float:
        """The extremes count only if ordinary input passes."""
        groups = self.reading.task["groups"]
        lost = {index for index, failed in enumerate(self.failures) if failed} | self.copied
        if 0 in lost or self.forbidden:
            return 0
        return round(self.reading.task["points"] - sum(groups[i]["points"] for i in lost), 9)


def best(
    readings: Iterable[list[Reading]], attempt_all: Callable[[list[Reading]], list[Attempt]]
) -> dict[str, Attempt]:
    """Each answer's best attempt. Its other readings are run only if the likeliest falls short."""
    each = list(filter(None, readings))
    firsts = attempt_all([first for first, *_ in each])
    found = {a.reading.task["name"]: a for a in firsts}
    short = [r for r, a in zip(each, firsts, strict=True) if a.score < a.reading.task["points"]]
    for other in attempt_all([reading for _, *others in short for reading in others]):
        name = other.reading.task["name"]
        found[name] = max(found[name], other, key=lambda a: a.score)
    return found


def attempts(
    readings: list[Reading], run: Runner, lent: dict[str, str] | None = None
) -> list[Attempt]:
    outcomes = run([answer_job(reading, lent or {}) for reading in readings])
    observed = observe([reading.task for reading in readings], outcomes, run)
    return [Attempt(*parts) for parts in zip(readings, outcomes, observed, strict=True)]


def observe(tasks: list[Task], outcomes: list[Outcomes], run: Runner) -> list[Outcomes]:
    """Where many answers are right, replace each value by the conditions that it meets.

    A stray value can make the conditions run for ever, so they too are a job for the runner.
    """
    pairs = list(zip(tasks, outcomes, strict=True))
    met = iter(run([_conditions_job(*pair) for pair in pairs if pair[0]["conditions"]]))
    return [_with_conditions(got, next(met)) if task["conditions"] else got for task, got in pairs]


def _conditions_job(task: Task, outcomes: Outcomes) -> Job:
    groups = [
        Calls(
            inputs=[
                {"the answer": encode(with_arrays(outcome.get("value"))), **inputs}
                for outcome, inputs in zip(results, group["inputs"], strict=True)
            ],
            megabytes=None,
        )
        for results, group in zip(outcomes, task["groups"], strict=True)
    ]
    return make_job("meets", [(s, "any") for s in parse(conditions_source(task))], groups)


def conditions_source(task: Task) -> str:
    """Code that defines `meets(answer, *inputs)`."""
    return _MEETS.format(task["conditions"] or "")


def _with_conditions(outcomes: Outcomes, met: Outcomes) -> Outcomes:
    return [
        [
            got if got.get("value") is None else got | {"value": found.get("value", MISSHAPEN)}
            for got, found in zip(*pair, strict=True)
        ]
        for pair in zip(outcomes, met, strict=True)
    ]


def passes(outcome: Outcome, group: Group, case: int) -> bool:
    return alike(outcome, {"value": group["expected"][case]}, group)


def alike(a: Outcome, b: Outcome, group: Group) -> bool:
    return all(
        a.get(field) == b.get(field) for field in ("error", "stopped", "forbidden", "changed")
    ) and same(a.get("value"), b.get("value"), group["rtol"], group["atol"])
