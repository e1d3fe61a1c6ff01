"""Show that a problem set marks fairly, before any student meets it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.authoring.recording import source_of, trial
from logitlab.course.exercise import Exercise
from logitlab.course.files import as_python
from logitlab.course.marking.key import Task
from logitlab.course.marking.statements import Cell
from logitlab.course.marking.values import decode, encode, first_items, numbers_in, plain
from logitlab.course.runners.inline import run_inline
from logitlab.course.tutor.advice import advise
from logitlab.course.tutor.review import mark
from logitlab.course.tutor.verdict import NOT_ATTEMPTED


def faults(problems: ProblemSet, seeds: Iterable[int]) -> Iterator[str]:
    """Every way in which the set would give a wrong mark or a wrong hint."""
    yield from _notebook_faults(problems)
    for part, exercise in problems.exercises:
        if missing := _unreached(exercise):
            yield f"{part.number} {exercise.name}: the worked case never arrives at {missing}."
    for seed in seeds:
        for part, exercise in problems.exercises:
            for fault in task_faults(exercise, part.task(seed)):
                yield f"{part.number} {exercise.name}, seed {seed}: {fault}"


def task_faults(exercise: Exercise, task: Task) -> Iterator[str]:
    """Right answers must earn everything; each mistake must lose marks and get its own hint."""
    for function in [exercise.solution, *exercise.alternatives]:
        verdict = advise(trial(function, task))
        if not verdict.passed:
            yield f"a correct answer is refused.\n{verdict}"
    for function, hint, _ in exercise.mistakes:
        verdict = advise(trial(function, task))
        if verdict.hint != hint:
            yield f"the mistake with the hint {hint!r} is not told apart.\n{verdict}"
        if function is exercise.bug and verdict.score:
            yield "the planted bug earns marks."


def _unreached(exercise: Exercise) -> str:
    """What the solution makes of the worked case, if the last hint does not say so too."""
    if not exercise.worked:
        return ""
    case = (
        np.array(x) if isinstance(x, list) else decode(encode(x)) for x in exercise.worked.values()
    )
    result, text = (
        plain(first_items(exercise.solution(*case), exercise.take and 2)),
        exercise.steps[-1],
    )
    if isinstance(result, str):
        return result * (result not in text)
    said = [float(n) for n in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]
    last = numbers_in(result[-1] if exercise.take else result)
    return ", ".join(f"{x:.4g}" for x in last if not np.isclose(x, said, 0, 6e-4).any())


def _notebook_faults(problems: ProblemSet) -> Iterator[str]:
    """Mark whole notebooks as a student's would be, which also tries the forbidden names."""
    key = problems.key()
    blank, solved = (
        [replace(c, source=as_python(c.source)) for c in problems.cells(solved) if c.kind == "code"]
        for solved in (False, True)
    )
    for verdict in mark(key, blank, run_inline):
        if verdict.label != NOT_ATTEMPTED:
            yield f"the blank notebook is not marked as blank.\n{verdict}"
    refused = mark(key, solved, run_inline)
    for _, exercise in problems.exercises:
        for function in exercise.alternatives:
            cells = [*blank, Cell(source_of(function, exercise.name))]
            refused += mark(key, cells, run_inline, [exercise.name])
    yield from (f"a solved notebook is refused.\n{v}" for v in refused if not v.passed)
