"""Generate notebooks/ from lectures/, and exercises/ from solutions/."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from logitlab.course import CourseError, say
from logitlab.course.authoring.ledger import write_whole
from logitlab.course.authoring.notebooks import (
    lecture_cells,
    notebook_text,
    problem_cells,
    worked_in,
)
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
    stale = {path: text for path, text in _generated(root, chapters) if not _current(path, text)}
    names = {path: path.relative_to(root).as_posix() for path in stale}
    if check and stale:
        raise CourseError(f"Out of date: {', '.join(names.values())}. Run `logitlab build`.")
    kept, restored = [], False
    for path, text in stale.items():
        if path.suffix == ".ipynb" and _same_edition(path, text):
            continue
        if path.suffix == ".ipynb" and worked_in(path):
            kept.append(names[path])
            continue
        restored |= path.suffix == ".ipynb" and not path.exists()
        write_whole(path, text.encode())
        say(f"wrote {names[path]}")
    advice = "For a fresh copy, rename or move yours and build again."
    if kept and not restored:  # whoever wanted only a clean copy of some other notebook has it
        raise CourseError(
            f"Refusing to overwrite {', '.join(kept)}, which someone has worked in. {advice}"
        )
    say(f"Kept your {', '.join(kept)}. {advice}" if kept else "The generated files are up to date.")


def _same_edition(path: Path, text: str) -> bool:
    """Did it begin as this very notebook? Then opening it, or working in it, is no fault."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        old, new = json.loads(path.read_bytes()), json.loads(text)
        if old["metadata"]["logitlab"] == new["metadata"]["logitlab"]:
            # The seal does not cover slide titles, which an author may have changed.
            cells = zip(old["cells"], new["cells"], strict=True)
            return worked_in(path) or all(
                a["metadata"] | b["metadata"] == a["metadata"] for a, b in cells
            )
    return False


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
            yield folder / f"{name}.ipynb", notebook_text(problem_cells(problems, solved=False))


def _current(path: Path, text: str) -> bool:
    try:
        old, new = json.loads(path.read_bytes()), json.loads(text)
    except (FileNotFoundError, ValueError):
        return False
    # The last digits in a key depend on the processor that recorded it.
    return old == new or (path.suffix == ".json" and same(old, new, rtol=1e-7, atol=1e-10))
