"""Copy the chapters and problem sets out of the installed package, into a folder to work in."""

import shutil
from pathlib import Path

from logitlab.course import BOOK, CourseError
from logitlab.course.authoring.notebooks import worked_in


def init(folder: Path) -> None:
    """Fill the folder, or bring it up to date. A notebook that has been worked in is kept."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder, which need not exist yet.")
    if folder.resolve() == BOOK.resolve():
        raise CourseError(f"{folder} is where the book is copied from. Name another folder.")
    copied = 0
    for source in sorted([*BOOK.glob("notebooks/*.ipynb"), *BOOK.glob("exercises/*.ipynb")]):
        name = source.relative_to(BOOK)
        kept = worked_in(folder / name)
        if kept:
            print(f"Kept your {name.as_posix()}. For a fresh copy, rename it and run this again.")
        else:
            _copy(name, folder)
            copied += 1
            if worked_in(source):
                print(f"The copy of {name.as_posix()} holds the work that was saved in {source}.")
        # A notebook that is kept needs the key that came with it, not a later edition's.
        key = name.parent / "keys" / f"{name.stem}.json"
        if (BOOK / key).exists() and not (kept and (folder / key).exists()):
            _copy(key, folder)
    print(
        f"Copied {copied} notebooks to {folder}. In that folder,\n"
        "  jupyter lab    opens the book; begin in notebooks/\n"
        "  pytest         marks what you have saved in exercises/"
    )


def _copy(name: Path, folder: Path) -> None:
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(BOOK / name, folder / name)
