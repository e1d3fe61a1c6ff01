"""Generate notebooks/ from lectures/, and exercises/ from solutions/."""

import json
from collections.abc import Iterator
from pathlib import Path

from logitlab.course import CourseError
from logitlab.course.authoring.notebooks import lecture_cells, notebook_text, worked_in
from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.marking.values import same


def find_root(start: Path) -> Path:
    """The nearest folder, at or above this one, that holds sources."""
    for folder in start, *start.parents:
        if (folder / "lectures").is_dir() or (folder / "solutions").is_dir():
            return folder
    raise CourseError(
        "There is no lectures/ or solutions/ folder here. They come with a clone of logitlab's "
        "repository, not with the installed package; run this command inside one."
    )


def build(root: Path, chapters: list[str], check: bool = False) -> None:
    """Bring the generated files up to date or, with `check`, only say which are not."""
    stale, kept = [], []
    for path, text in _generated(root, chapters):
        name = path.relative_to(root).as_posix()
        if _current(path, text):
            continue
        if check:
            stale.append(name)
        elif path.suffix == ".ipynb" and worked_in(path):
            kept.append(name)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
            print(f"wrote {name}")
    if stale:
        raise CourseError(f"Out of date: {', '.join(stale)}. Run `logitlab build`.")
    if kept:
        raise CourseError(
            f"Refusing to overwrite {', '.join(kept)}, which someone has worked in. "
            "For a fresh copy, rename or move yours and build again."
        )
    print("The generated files are up to date.")


def _generated(root: Path, chapters: list[str]) -> Iterator[tuple[Path, str]]:
    sources = sorted([*root.glob("lectures/*.md"), *root.glob("solutions/*.py")])
    prefixes = tuple(chapter.zfill(2) if chapter.isdigit() else chapter for chapter in chapters)
    for prefix in prefixes:
        if not any(source.stem.startswith(prefix) for source in sources):
            raise CourseError(f"No file in lectures/ or solutions/ starts with {prefix!r}.")
    for source in sources:
        name = source.stem
        if not name.startswith(prefixes or ""):
            continue
        if source.suffix == ".md":
            yield root / "notebooks" / f"{name}.ipynb", notebook_text(lecture_cells(source))
        else:
            problems, folder = ProblemSet(source), root / "exercises"
            yield folder / "keys" / f"{name}.json", json.dumps(problems.key()) + "\n"
            yield folder / f"{name}.ipynb", notebook_text(problems.notebook_cells(solved=False))


def _current(path: Path, text: str) -> bool:
    try:
        old, new = json.loads(path.read_bytes()), json.loads(text)
    except (FileNotFoundError, ValueError):
        return False
    # The last digits in a key depend on the processor that recorded it.
    return old == new or (path.suffix == ".json" and same(old, new, rtol=1e-7, atol=1e-10))
