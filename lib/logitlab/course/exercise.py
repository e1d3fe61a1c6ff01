"""Declaring an exercise: its solution, inputs and known mistakes (see docs/exercises.md)."""

import ast
import inspect
import re
import textwrap
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from logitlab.course import CourseError
from logitlab.course.marking.calling import call, summarise
from logitlab.course.marking.key import Group, Outcome, Task
from logitlab.course.marking.values import Code, Plain, encode
from logitlab.course.tutor.review import observe

__all__ = ["Code", "Exercise", "Written"]

Answer = Callable[..., Any]
Cases = Callable[[np.random.Generator], Iterable[dict[str, Any]]]


class InputGroup(NamedTuple):
    cases: Cases
    about: str
    points: int
    rtol: float
    atol: float


class KnownMistake(NamedTuple):
    function: Answer
    hint: str
    see: str


@dataclass
class Written:
    """A question that is answered in words and marked by a person."""

    points: int
    minutes: int


@dataclass
class Exercise:
    """An autograded exercise. Its methods are decorators, which add the parts one at a time."""

    solution: Answer
    points: int
    minutes: int
    level: Literal["warm-up", "core", "challenge"]
    see: str  # the section to reread when the mistake is not a known one
    forbid: Iterable[str] = ()  # dotted names of the functions that would do the work
    take: int | None = None  # how many iterates to compare, if the answer yields them
    rtol: float = 1e-6
    atol: float = 1e-9

    ordinary: Cases | None = field(default=None, init=False)
    hard: list[InputGroup] = field(default_factory=list, init=False)
    mistakes: list[KnownMistake] = field(default_factory=list, init=False)
    alternatives: list[Answer] = field(default_factory=list, init=False)
    bug: Answer | None = field(default=None, init=False)
    test: Answer | None = field(default=None, init=False)

    def inputs(self, cases: Cases) -> None:
        """Ordinary inputs: given a random generator, yield a dict of arguments for each call."""
        self.ordinary = cases

    def extremes(
        self, about: str, points: int, rtol: float | None = None, atol: float | None = None
    ) -> Callable[[Cases], None]:
        """Hard inputs, worth some of the points. `about` completes "but not with …"."""
        tolerances = self.rtol if rtol is None else rtol, self.atol if atol is None else atol
        return lambda cases: self.hard.append(InputGroup(cases, about, points, *tolerances))

    def mistake(self, hint: str, see: str) -> Callable[[Answer], None]:
        """A wrong answer that learners really give, and what to say to them."""
        return lambda function: self.mistakes.append(KnownMistake(function, hint, see))

    def planted_bug(self, hint: str, see: str) -> Callable[[Answer], None]:
        """A mistake that is handed out to be mended, in place of an empty function."""

        def plant(function: Answer) -> None:
            self.bug = function
            self.mistake(hint, see)(function)

        return plant

    def alternative(self, function: Answer) -> None:
        """A correct answer, written differently from the solution."""
        self.alternatives.append(function)

    def conditions(self, function: Answer) -> None:
        """For when many answers are right: (answer, *inputs) ↦ {requirement: whether it is met}.

        Students can read this function. It may use np, datasets and what it imports itself.
        """
        self.test = function

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def starter(self) -> str:
        """The solution's signature and docstring, above the planted bug or a blank."""
        head = _split(source_of(self.solution, self.name))[0]
        blank = "    raise NotImplementedError  # Replace this line with your answer."
        return f"{head}\n{_split(source_of(self.bug, self.name))[1] if self.bug else blank}"

    def record(self, number: str, seed: int) -> Task:
        """Draw inputs, and note what the solution and each mistake make of them."""
        if self.ordinary is None:
            raise CourseError(f"{self.name} has no inputs.")
        points = self.points - sum(group.points for group in self.hard)
        if points <= 0:
            raise CourseError(f"The extremes of {self.name} leave no points for ordinary input.")
        ordinary = InputGroup(self.ordinary, "ordinary input", points, self.rtol, self.atol)
        rng = np.random.default_rng([seed, zlib.crc32(self.name.encode())])
        task = Task(
            number=number,
            name=self.name,
            points=self.points,
            see=self.see,
            starter=self.starter,
            forbidden=list(self.forbid),
            take=self.take,
            conditions=source_of(self.test, "conditions") if self.test else None,
            groups=[self._draw(group, rng) for group in [ordinary, *self.hard]],
            mistakes=[],
        )
        solved = observe(task, outcomes_of(self.solution, task))
        for group, outcomes in zip(task["groups"], solved, strict=True):
            group["expected"] = [self._accept(outcome) for outcome in outcomes]
        for function, hint, see in self.mistakes:
            wrong = observe(task, outcomes_of(function, task))
            task["mistakes"].append({"hint": hint, "see": see, "outcomes": wrong})
        return task

    def _draw(self, group: InputGroup, rng: np.random.Generator) -> Group:
        parameters = list(inspect.signature(self.solution).parameters)
        cases = list(group.cases(rng))
        if not cases or any([n for n in case if n[0] != "_"] != parameters for case in cases):
            raise CourseError(f"The inputs of {self.name} must give {parameters}, in that order.")
        return Group(
            about=group.about,
            points=group.points,
            rtol=group.rtol,
            atol=group.atol,
            inputs=[{name: encode(value) for name, value in case.items()} for case in cases],
            expected=[],
        )

    def _accept(self, outcome: Outcome) -> Plain:
        value = outcome.get("value")
        if value is None or "changed" in outcome or (self.test and not all(value.values())):
            raise CourseError(f"The solution to {self.name} fails on its own inputs: {outcome}")
        return value


def outcomes_of(function: Answer, task: Task) -> list[list[Outcome]]:
    """Run an author's function, which is trusted, in this process."""
    return [
        [call(function, inputs, task["take"], summarise) for inputs in group["inputs"]]
        for group in task["groups"]
    ]


def source_of(function: Answer, name: str) -> str:
    """A function's text under a new name, without its decorators."""
    text = textwrap.dedent(inspect.getsource(function))
    lines = text.rstrip().split("\n")[ast.parse(text).body[0].lineno - 1 :]
    return re.sub(r"def \w+", f"def {name}", "\n".join(lines), count=1)


def _split(source: str) -> tuple[str, str]:
    """A function's signature and docstring, and then its body."""
    node = ast.parse(source).body[0]
    assert isinstance(node, ast.FunctionDef)
    lines, first = source.split("\n"), node.body[0]
    cut = first.end_lineno if ast.get_docstring(node) else first.lineno - 1
    # Comments above an undocumented body belong to the body, and could give it away.
    while cut and lines[cut - 1].lstrip().startswith("#"):
        cut -= 1
    return "\n".join(lines[:cut]), "\n".join(lines[cut:])
