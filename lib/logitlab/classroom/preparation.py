"""Find a problem set, and draw its hidden inputs from the instructor's own seed."""

import secrets
from pathlib import Path

from logitlab.classroom.scheme import Scheme
from logitlab.course import BOOK, CourseError
from logitlab.course.authoring.problem_set import ANSWER_PROMPT, ProblemSet
from logitlab.course.authoring.proof import task_faults
from logitlab.course.exercise import Exercise
from logitlab.course.marking.key import Task

SEED_FILE = "seed.txt"
DRAWS = 10


def find_set(name: str) -> ProblemSet:
    """The set in this file, or else the one in solutions/ with this number or name."""
    if Path(name).suffix == ".py":
        return ProblemSet(Path(name))
    prefix = f"{name:0>2}_" if name.isdigit() else name
    sets = {p.stem: p for root in (BOOK, Path.cwd()) for p in root.glob("solutions/*.py")}
    found = [name] if name in sets else [stem for stem in sets if stem.startswith(prefix)]
    if len(found) != 1:
        choices = ", ".join(sorted(found or sets)) or "those in a clone of logitlab's repository"
        raise CourseError(
            f"{name!r} does not name one problem set. "
            f"Give the path of your own set's .py file, or choose from {choices}."
        )
    return ProblemSet(sets[found[0]])


def secret_seed(output: Path) -> int:
    """The seed that this folder was graded with, or else this user's, made on first use."""
    path = output / SEED_FILE
    if not path.exists():
        path = Path.home() / ".logitlab" / SEED_FILE
    if not path.exists():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.write_text(f"{secrets.randbits(128)}\n", encoding="utf-8")
    text = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not (text.isdecimal() and int(text)):
        raise CourseError(
            f"{path} should hold the seed of the hidden inputs, a whole number above 0. "
            "Restore it, or delete it to draw new inputs."
        )
    return int(text)


def make_scheme(problems: ProblemSet, seed: int) -> Scheme:
    visible = problems.key()
    hidden = visible.copy()
    hidden["tasks"] = [_fair_task(e, number, seed) for number, e in problems.exercises.items()]
    solved, blank = problems.notebook_cells(solved=True), problems.notebook_cells(solved=False)
    return Scheme(
        visible=visible,
        hidden=hidden,
        solved=[cell.source for cell in solved if cell.cell_type == "code"],
        handout=[cell.source for cell in blank if cell.cell_type == "markdown"],
        prompts={q["number"]: ANSWER_PROMPT.format(q["number"]) for q in visible["questions"]},
    )


def _fair_task(exercise: Exercise, number: str, seed: int) -> Task:
    """An unlucky draw could fail a right answer, so prove each draw before using it."""
    for draw in range(DRAWS):
        task = exercise.record(number, seed + draw)
        if not (fault := next(task_faults(exercise, task), None)):
            return task
    raise CourseError(f"{number} {exercise.name} does not mark fairly on new inputs: {fault}")
