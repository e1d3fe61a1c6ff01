"""A student's own copy of the book: making it, and bringing it up to date without losing work."""

import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

from logitlab.course import BOOK, CourseError, say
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
            say(f"Kept your {name.as_posix()}. For a fresh copy, rename it and run this again.")
        else:
            _copy(name, folder)
            copied += 1
            if worked_in(source):
                say(f"The copy of {name.as_posix()} holds the work that was saved in {source}.")
        # A notebook that is kept needs the key that came with it, not a later edition's.
        key = name.parent / "keys" / f"{name.stem}.json"
        if (BOOK / key).exists() and not (kept and (folder / key).exists()):
            _copy(key, folder)
    say(
        f"Copied {copied} notebooks to {folder}. In that folder,\n"
        "  jupyter lab      opens the book; begin in notebooks/\n"
        "  logitlab mark    marks what you have saved in exercises/"
    )


def update(clone: Path) -> None:
    """Pull the newest edition. Git would object to every notebook that has been saved."""
    git = ["git", "-C", str(clone)]
    if not ((clone / ".git").exists() and shutil.which("git")):
        raise CourseError(
            f"Updating needs git, and {clone} to be a clone of logitlab's repository."
        )
    listing = [*git, "ls-files", "-z", "--modified", "notebooks/*.ipynb", "exercises/*.ipynb"]
    names = subprocess.check_output(listing, encoding="utf-8").split("\0")[:-1]
    saved = {clone / name: clone / f"{name}.mine" for name in names if (clone / name).exists()}
    for left in clone.glob("*/*.ipynb.mine"):
        raise CourseError(f"An update was cut short, and left your work in {left}. Rename it.")
    with ExitStack() as afterwards:
        for path, aside in saved.items():
            path.rename(aside)
            afterwards.callback(_put_back, aside, path)
        if subprocess.call([*git, "pull", "--ff-only", "--no-rebase"]):
            raise CourseError("Nothing has changed. Git's reason is above.")


def _put_back(aside: Path, path: Path) -> None:
    """A notebook that was only opened gives way to a new edition. One with work in it does not."""
    if path.exists() and not worked_in(aside):
        aside.unlink()
        return
    if path.exists():
        say(f"Kept your {path.name}. For its new edition, rename it and run the build command.")
    aside.replace(path)


def _copy(name: Path, folder: Path) -> None:
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(BOOK / name, folder / name)
