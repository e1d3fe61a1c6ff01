"""`logitlab sweep`: make the tutor's edits to right answers, to find inputs that are too regular.

An edited answer that still earns full marks is either as good as the original, or wrong in a way
that no input shows. To tell which, it is tried on inputs that have been drawn afresh and shaken.
"""

import ast
from collections.abc import Iterator
from copy import deepcopy
from difflib import ndiff
from typing import Any, NamedTuple

import numpy as np

from logitlab.course import say
from logitlab.course.authoring.problem_set import PUBLIC_SEED, Part, ProblemSet
from logitlab.course.authoring.recording import trial, trials_of
from logitlab.course.exercise import Answer, Exercise
from logitlab.course.marking.calling import quietly
from logitlab.course.marking.key import Task
from logitlab.course.marking.scoring import alike
from logitlab.course.marking.values import Plain, decode, encode, numbers_in
from logitlab.course.tutor.description import show_inputs
from logitlab.course.tutor.edits import rounds
from logitlab.course.tutor.edits.trees import NUMPY
from logitlab.course.tutor.study import MAX_SIZE
from logitlab.course.tutor.trials import Case, Limits, Trials
from logitlab.course.tutor.watching import Watch

DRAWS = 12


class Survivor(NamedTuple):
    change: str  # the lines that differ
    fails_on: Plain  # an input that tells it from the original, or None


def sweep(problems: ProblemSet, everything: bool) -> None:
    for part, exercise in problems.exercises:
        with quietly():
            count, survivors = mutate(part, exercise)
        wrong = [s for s in survivors if s.fails_on]
        say(
            f"{part.number} {exercise.name}: {count} edits, {len(survivors)} earn full marks, "
            f"{len(wrong)} of those fail on other inputs"
        )
        for change, inputs in survivors if everything else wrong:
            say(change, *[f"    fails for {show_inputs(inputs)}"] if inputs else [])


def mutate(part: Part, exercise: Exercise) -> tuple[int, list[Survivor]]:
    """How many edits were tried, and those that the inputs let through."""
    task, count, survivors = part.task(PUBLIC_SEED, advice=False), 0, {}
    if min(case.size for case in trials_of(exercise.solution, task).cases(0)) > MAX_SIZE:
        return 0, []
    task["groups"].append(_others(part, exercise))
    for function in exercise.solution, *exercise.alternatives:
        trials = trials_of(function, task)
        *marked, others = map(trials.cases, range(len(task["groups"])))
        cases = sorted((case for group in marked for case in group), key=lambda case: case.size)
        watch, limits = Watch(trials.tree), {}
        watched, plain = trials.define(watch), trials.define()
        for case in cases + others:
            trials.run(plain, case)
            limits[case] = trials.used.times(5)
        for case in cases[::-1]:
            trials.run(watched, case)
        before = ast.unparse(trials.tree)
        for edit in (edit for edits in rounds(trials.tree, watch) for edit in edits):
            count += 1
            with edit.made():
                mutant = trials.define()
                if mutant and not _first_failure(trials, mutant, cases, limits):
                    failure = _first_failure(trials, mutant, others, limits)
                    inputs = failure and task["groups"][-1]["inputs"][failure.number]
                    survivors[_difference(before, ast.unparse(trials.tree))] = inputs
    return count, [Survivor(*pair) for pair in survivors.items()]


def _first_failure(
    trials: Trials, mutant: Answer, cases: list[Case], limits: dict[Case, Limits]
) -> Case | None:
    return next((c for c in cases if not trials.passes(trials.run(mutant, c, limits[c]), c)), None)


def _difference(before: str, after: str) -> str:
    lines = ndiff(before.split("\n"), after.replace(NUMPY, "np").split("\n"))
    return "\n".join(f"  {line[0]} {line[1:].strip()}" for line in lines if line[0] in "+-")


def _others(part: Part, exercise: Exercise) -> Any:
    """A group of new ordinary inputs, on each of which all the right answers agree."""
    rng = np.random.default_rng(0)
    tasks = [part.task(PUBLIC_SEED + 1 + draw, advice=False) for draw in range(DRAWS)]
    task = deepcopy(tasks[0])
    drawn = [inputs for other in tasks for inputs in other["groups"][0]["inputs"]]
    if not exercise.test:  # conditions may lean on the very pattern that shaking would spoil
        drawn += [{name: _shaken(x, rng) for name, x in inputs.items()} for inputs in 2 * drawn]
    task["groups"] = [group := task["groups"][0]]
    group["inputs"] = drawn
    group["inputs"], group["expected"] = map(list, zip(*_agreed(exercise, task), strict=True))
    return group


def _agreed(exercise: Exercise, task: Task) -> Iterator[tuple[Plain, Plain]]:
    (group,) = task["groups"]
    runs = [trial(f, task).observed[0] for f in (exercise.solution, *exercise.alternatives)]
    for inputs, first, *rest in zip(group["inputs"], *runs, strict=True):
        finite = "value" in first and np.isfinite(numbers_in(first["value"])).all()
        if finite and all(alike(first, other, group) for other in rest):
            yield inputs, first["value"]


def _shaken(data: Plain, rng: np.random.Generator) -> Plain:
    """Rescale a number. Rescale an array of measurements too, and perhaps change its sign."""
    if isinstance(data, float):
        return round(data * rng.choice([0.4, 1, 1, 1.7]), 9)
    value = decode(data) if isinstance(data, dict) and "array" in data else None
    if value is None or value.dtype.kind != "f" or np.isin(value, [-1, 0, 1]).all():
        return data
    shaken = value * rng.choice([-2, -1, 0.3, 1, 1, 2])
    if value.ndim == 2 and (value[:, 0] == 1).all():
        shaken[:, 0] = 1  # a column of ones
    return encode(shaken)
