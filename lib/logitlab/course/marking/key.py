"""A key: the recorded inputs and outputs that mark a problem set. It holds no solution code."""

from typing import TypedDict

from logitlab.course.marking.values import Plain

FORMAT = 2


class Outcome(TypedDict, total=False):
    """What came of one call: a value, an error, or the reason why it was stopped."""

    value: Plain
    error: str
    stopped: str
    forbidden: str  # the library function that it called to do the work
    line: str  # where in the student's code the error or the stop came
    changed: list[str]  # the arguments that it altered
    printed: str


class Group(TypedDict):
    """Inputs that earn their points together. An exercise's first group is the ordinary one."""

    about: str
    hint: str  # for an answer that fails here, in no way that is known
    points: float
    rtol: float
    atol: float
    megabytes: float | None  # the most that one call may hold at once
    inputs: list[Plain]
    expected: list[Plain]


class Mistake(TypedDict):
    hint: str
    see: str
    outcomes: list[list[Outcome]]  # by group, then by input


class Milestone(TypedDict):
    """A named value on the solution's way to its result."""

    name: str
    about: str
    values: list[list[Plain]]  # by ordinary input, and then in the order that they were set


class Task(TypedDict):
    """One autograded exercise, with all that marking it needs."""

    number: str
    name: str
    points: float
    see: str
    starter: str
    given: list[str]  # the imports and helpers that were handed out, a statement each
    forbidden: list[str]
    take: int | None
    conditions: str | None
    groups: list[Group]
    mistakes: list[Mistake]
    milestones: list[Milestone]
    hints: list[str]
    sections: dict[str, list[str]]  # for each that a hint names, its title and its chapter's file


class Question(TypedDict):
    """One written question, which a person marks."""

    number: str
    title: str
    points: float


class Key(TypedDict):
    format: int
    name: str
    title: str
    tasks: list[Task]
    questions: list[Question]
