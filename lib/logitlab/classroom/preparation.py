"""Find a problem set, and draw its hidden inputs from the instructor's own seed."""

import secrets
from pathlib import Path

from logitlab.classroom.hidden import draw
from logitlab.classroom.scheme import Scheme
from logitlab.course import BOOK, CourseError
from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.exercise import Written
from logitlab.course.files import as_python
from logitlab.course.marking.readings import Submission
from logitlab.course.marking.statements import Cell

SEED_FILE = "seed.txt"
NOTEBOOK_NAMES = {"check", "display", "get_ipython"}  # which a lent solution does without


def find_set(name: str) -> ProblemSet:
    """The set in this file, or else the one in solutions/ with this number or name."""
    if Path(name).suffix.lower() == ".py":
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


def make_scheme(problems: ProblemSet, seed: int, search: bool = True) -> Scheme:
    key = problems.key()
    solved = [as_python(c.source) for c in problems.cells(solved=True) if c.kind == "code"]
    submission = Submission(list(map(Cell, solved)), key["tasks"])
    programs = {task["name"]: submission.readings(task)[0].program for task in key["tasks"]}
    written = [part for part in problems.parts if isinstance(part.item, Written)]
    return Scheme(
        visible=key,
        hidden={exercise.name: draw(part, seed) for part, exercise in problems.exercises},
        solved=solved,
        solutions={
            name: "\n".join(s.source for s, _ in program if not s.reads & NOTEBOOK_NAMES)
            for name, program in programs.items()
        },
        search=search,
        handout=[cell.source for cell in problems.cells(solved=False)],
        questions={part.number: _text(part.blank, model=False) for part in written},
        models={part.number: _text(part.solved, model=True) for part in written},
    )


def _text(cells: list[Cell], model: bool) -> str:
    """A written question as it was set, or else its model answer."""
    prose = [c for c in cells if c.kind == "markdown" and not c.source.startswith("**Your answer")]
    return "\n\n".join(
        c.source for c in prose if ("solution" in c.metadata.get("tags", [])) == model
    )
