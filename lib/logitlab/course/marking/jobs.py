"""What a runner is asked to do. A job that earns marks holds code and inputs, and no answers."""

from collections.abc import Callable
from typing import TypedDict

from logitlab.course.marking.key import Outcome, Task
from logitlab.course.marking.readings import Despite, Program, Reading
from logitlab.course.marking.values import Plain

SECONDS = 5.0  # for one statement or one group of inputs; a right answer needs a hundredth of this


class Step(TypedDict):
    source: str
    cell: int
    line: int
    despite: Despite
    binds: list[str]
    is_import: bool
    trouble: str  # why it is not to be run again, once it has brought Python down


class Calls(TypedDict):
    inputs: list[Plain]
    megabytes: float | None


class Study(TypedDict):
    """A wrong answer, for the tutor to look into once its mark is settled."""

    task: Task  # as students have it
    sources: list[str]  # the definitions of its helpers, and last its own
    case: tuple[int, int]  # the group and the input that the student is shown
    outcome: Outcome  # what came of that
    known: bool  # whether its outputs are those of a known mistake


class Job(TypedDict):
    """Run the steps, and then call the function of this name, or else study it."""

    name: str
    steps: list[Step]
    lent: dict[str, str]  # code for functions that take the place of the student's own
    groups: list[Calls]
    take: int | None
    forbidden: list[str]
    seconds: float
    study: Study | None


Outcomes = list[list[Outcome]]  # by group, then by input
Runner = Callable[[list[Job]], list[Outcomes]]


def answer_job(reading: Reading, lent: dict[str, str]) -> Job:
    task = reading.task
    job = make_job(task["name"], reading.program, calls_of(task))
    job.update({"lent": lent, "take": task["take"], "forbidden": task["forbidden"]})
    return job


def calls_of(task: Task) -> list[Calls]:
    """Inputs named _x are for the conditions alone."""
    return [
        Calls(
            inputs=[{n: x for n, x in case.items() if n[0] != "_"} for case in group["inputs"]],
            megabytes=group["megabytes"],
        )
        for group in task["groups"]
    ]


def make_job(name: str, program: Program, groups: list[Calls]) -> Job:
    steps = [
        Step(
            source=s.source,
            cell=s.cell,
            line=s.line,
            despite=despite,
            binds=sorted(s.binds),
            is_import=s.is_import,
            trouble="",
        )
        for s, despite in program
    ]
    return Job(
        name=name,
        steps=steps,
        lent={},
        groups=groups,
        take=None,
        forbidden=[],
        seconds=SECONDS,
        study=None,
    )
