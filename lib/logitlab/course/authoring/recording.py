"""From a declared exercise to its part of a key: draw inputs, and note what comes of them."""

import ast
import inspect
import re
import textwrap
import zlib

import numpy as np

from logitlab.course import CourseError
from logitlab.course.exercise import Answer, Exercise, InputGroup
from logitlab.course.marking.calling import call
from logitlab.course.marking.jobs import calls_of
from logitlab.course.marking.key import Group, Milestone, Task
from logitlab.course.marking.readings import Reading
from logitlab.course.marking.scoring import Attempt, observe
from logitlab.course.marking.values import encode
from logitlab.course.runners.inline import run_inline
from logitlab.course.tutor.milestones import values_of
from logitlab.course.tutor.trials import Trials
from logitlab.course.tutor.watching import Watch


def record(exercise: Exercise, number: str, given: list[str], seed: int) -> Task:
    """The task with inputs from this seed, and what the solution makes of them."""
    name = exercise.name
    if exercise.ordinary is None:
        raise CourseError(f"{name} has no inputs.")
    points = exercise.points - sum(group.points for group in exercise.hard)
    if points <= 0:
        raise CourseError(f"The extremes of {name} leave no points for ordinary input.")
    ordinary = InputGroup(exercise.ordinary, "ordinary input", points, exercise.rtol, exercise.atol)
    rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
    task = Task(
        number=number,
        name=name,
        points=exercise.points,
        see=exercise.see,
        starter=starter(exercise),
        given=given,
        forbidden=list(exercise.forbid),
        take=exercise.take,
        conditions=source_of(exercise.test, "conditions") if exercise.test else None,
        groups=[_draw(exercise, group, rng) for group in [ordinary, *exercise.hard]],
        mistakes=[],
        milestones=[],
        hints=exercise.steps,
        sections={},
    )
    for group, outcomes in zip(
        task["groups"], trial(exercise.solution, task).observed, strict=True
    ):
        for outcome in outcomes:
            value = outcome.get("value")
            if value is None or "changed" in outcome or (exercise.test and not all(value.values())):
                raise CourseError(f"The solution to {name} fails on its own inputs: {outcome}")
            group["expected"].append(value)
    return task


def milestones(exercise: Exercise, task: Task) -> list[Milestone]:
    """What the solution's named variables hold, on each ordinary input."""
    found = [Milestone(name=n, about=about, values=[]) for n, about in exercise.named.items()]
    trials = trials_of(exercise.solution, task)
    for case in trials.cases(0) if found else []:
        watch = Watch(trials.tree)
        trials.run(trials.define(watch), case)
        for milestone in found:
            milestone["values"].append(values_of(milestone["name"], watch))
    if unset := [m["name"] for m in found if not any(m["values"])]:
        raise CourseError(f"The solution to {exercise.name} puts no numbers in {unset[0]}.")
    return found


def trials_of(function: Answer, task: Task) -> Trials:
    return Trials([source_of(function, task["name"])], task, function.__globals__)


def trial(function: Answer, task: Task) -> Attempt:
    """Put one of the author's own functions to the task."""
    outcomes = [
        [call(function, inputs, task["take"], calls["megabytes"]) for inputs in calls["inputs"]]
        for calls in calls_of(task)
    ]
    return Attempt(Reading(task, None), outcomes, observe([task], [outcomes], run_inline)[0])


def _draw(exercise: Exercise, group: InputGroup, rng: np.random.Generator) -> Group:
    parameters = list(inspect.signature(exercise.solution).parameters)
    cases = list(group.cases(rng))
    if not cases or any([n for n in case if n[0] != "_"] != parameters for case in cases):
        raise CourseError(f"The inputs of {exercise.name} must give {parameters}, in that order.")
    return Group(
        about=group.about,
        hint=group.hint,
        points=group.points,
        rtol=group.rtol,
        atol=group.atol,
        megabytes=group.megabytes,
        inputs=[{name: encode(value) for name, value in case.items()} for case in cases],
        expected=[],
    )


def starter(exercise: Exercise) -> str:
    """The solution's signature and docstring, above the planted bug or a blank."""
    head = _split(source_of(exercise.solution, exercise.name))[0]
    if exercise.bug:
        return f"{head}\n{_split(source_of(exercise.bug, exercise.name))[1]}"
    return f"{head}\n    raise NotImplementedError  # Replace this line with your answer."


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
