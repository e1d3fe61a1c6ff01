"""Show that a problem set marks fairly, before any student meets it."""

from collections.abc import Iterable, Iterator

from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.exercise import Exercise, outcomes_of, source_of
from logitlab.course.marking.key import Task
from logitlab.course.tutor.review import NOT_ATTEMPTED, judge, mark


def faults(problems: ProblemSet, seeds: Iterable[int]) -> Iterator[str]:
    """Every way in which the set would give a wrong mark or a wrong hint."""
    yield from _notebook_faults(problems)
    for seed in seeds:
        for number, exercise in problems.exercises.items():
            for fault in task_faults(exercise, exercise.record(number, seed)):
                yield f"{number} {exercise.name}, seed {seed}: {fault}"


def task_faults(exercise: Exercise, task: Task) -> Iterator[str]:
    """Right answers must earn everything; each mistake must lose marks and get its own hint."""
    for function in [exercise.solution, *exercise.alternatives]:
        verdict = judge(task, outcomes_of(function, task))
        if not verdict.passed:
            yield f"a correct answer is refused.\n{verdict}"
    for function, hint, _ in exercise.mistakes:
        verdict = judge(task, outcomes_of(function, task))
        if verdict.hint != hint:
            yield f"the mistake with the hint {hint!r} is not told apart.\n{verdict}"
        if function is exercise.bug and verdict.score:
            yield "the planted bug earns marks."


def _notebook_faults(problems: ProblemSet) -> Iterator[str]:
    """Mark whole notebooks as a student's would be, which also tries the forbidden names."""
    key = problems.key()
    blank, solved = (
        [cell.source for cell in problems.notebook_cells(solved) if cell.cell_type == "code"]
        for solved in (False, True)
    )
    for verdict in mark(key, blank):
        if verdict.label != NOT_ATTEMPTED:
            yield f"the blank notebook is not marked as blank.\n{verdict}"
    exercises = problems.exercises.values()
    others = [source_of(e.alternatives[0], e.name) for e in exercises if e.alternatives]
    for cells in solved, solved + others:
        for verdict in mark(key, cells):
            if not verdict.passed:
                yield f"a solved notebook is refused.\n{verdict}"
