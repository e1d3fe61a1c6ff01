"""`logitlab mark`: the marks for saved notebooks, in a terminal."""

from pathlib import Path

from logitlab.course import BOOK, CourseError, say
from logitlab.course.files import read_cells, recognise
from logitlab.course.marking.writing import unanswered
from logitlab.course.runners.process import ProcessRunner
from logitlab.course.tutor.review import mark
from logitlab.course.tutor.verdict import score_sheet


def report(names: list[str]) -> bool:
    """Say what each notebook earns, and whether that is everything."""
    passed = True
    for path in [path for name in names or [""] for path in _find(name)]:
        cells = read_cells(path)
        if not (key := recognise(cells, path.parent)):
            if names:
                raise CourseError(f"{path.name} answers no problem set that logitlab knows.")
            continue
        verdicts = mark(key, cells, ProcessRunner())
        say(path, *verdicts, *score_sheet(verdicts, unanswered(key, cells))[len(verdicts) :], "")
        passed &= all(verdict.passed for verdict in verdicts)
    return passed


def _find(name: str) -> list[Path]:
    """A file; or what starts with this in the nearest exercises/, so that any folder will do."""
    if Path(name).is_file():
        return [Path(name)]
    here = Path.cwd()
    folder = next((p for p in [here, *here.parents] if (p / "exercises/keys").is_dir()), BOOK)
    start = f"{name:0>2}_" if name.isdigit() else Path(name).name
    if found := [p for p in folder.glob("exercises/*.ipynb") if p.name.startswith(start)]:
        return sorted(found)
    raise CourseError(
        f"There is no file called {name}, and none like it in {folder / 'exercises'}."
    )
