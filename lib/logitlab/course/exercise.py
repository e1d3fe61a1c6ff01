"""Declaring an exercise: its solution, inputs and known mistakes (see docs/exercises.md)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from logitlab.course.marking.values import Code

__all__ = ["Code", "Exercise", "Written"]

Answer = Callable[..., Any]
Cases = Callable[[np.random.Generator], Iterable[dict[str, Any]]]


class InputGroup(NamedTuple):
    cases: Cases
    about: str
    points: float
    rtol: float
    atol: float
    megabytes: float | None = None
    hint: str = ""


class KnownMistake(NamedTuple):
    function: Answer
    hint: str
    see: str


@dataclass
class Written:
    """A question that is answered in words and marked by a person."""

    points: float
    minutes: int


@dataclass
class Exercise:
    """An autograded exercise. Its methods are decorators, which add the parts one at a time."""

    solution: Answer
    points: float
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
    steps: list[str] = field(default_factory=list, init=False)
    worked: dict[str, Any] = field(default_factory=dict, init=False)
    named: dict[str, str] = field(default_factory=dict, init=False)

    def inputs(self, cases: Cases) -> None:
        """Ordinary inputs: given a random generator, yield a dict of arguments for each call."""
        self.ordinary = cases

    def extremes(
        self,
        about: str,
        points: float,
        rtol: float | None = None,
        atol: float | None = None,
        megabytes: float | None = None,
        hint: str = "",
    ) -> Callable[[Cases], None]:
        """Hard inputs, worth some of the points. `about` completes "but not with …".

        `megabytes` is the most that a call may hold at once, beyond its arguments. `hint` is for
        an answer that fails here in no known way.
        """
        limits = self.rtol if rtol is None else rtol, self.atol if atol is None else atol, megabytes
        return lambda cases: self.hard.append(InputGroup(cases, about, points, *limits, hint))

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

    def hints(
        self, question: str, plan: str, worked: str, case: dict[str, Any] | None = None
    ) -> None:
        """Help by steps. `case` gives the arguments that the last one works with, to be checked."""
        self.steps, self.worked = [question, plan, worked], case or {}

    def milestones(self, /, **variables: str) -> None:
        """Variables of the solution, in order, each with words for it: m="the row weights"."""
        self.named = variables

    @property
    def name(self) -> str:
        return self.solution.__name__
