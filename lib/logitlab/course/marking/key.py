"""A key: the recorded inputs and outputs that mark a problem set. It holds no solution code."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from logitlab.course import BOOK, CourseError
from logitlab.course.marking.values import Plain

FORMAT = 1


class Outcome(TypedDict, total=False):
    """What came of one call: a value, an error, or the reason why it was stopped."""

    value: Plain
    error: str
    stopped: str
    forbidden: str  # the library function that it called to do the work
    line: str  # where in the student's code the error or the stop came
    changed: list[str]  # the arguments that it altered
    printed: str


class Group(TypedDict):
    """Inputs that earn their points together. An exercise's first group is the ordinary one."""

    about: str
    points: int
    rtol: float
    atol: float
    inputs: list[Plain]
    expected: list[Plain]


class Mistake(TypedDict):
    hint: str
    see: str
    outcomes: list[list[Outcome]]  # by group, then by input


class Task(TypedDict):
    """One autograded exercise."""

    number: str
    name: str
    points: int
    see: str
    starter: str
    forbidden: list[str]
    take: int | None
    conditions: str | None
    groups: list[Group]
    mistakes: list[Mistake]


class Question(TypedDict):
    """One written question, which a person marks."""

    number: str
    title: str
    points: int


class Key(TypedDict):
    format: int
    name: str
    title: str
    tasks: list[Task]
    questions: list[Question]
    closing_imports: list[str]  # those that the set itself makes below its last exercise


def read_key(path: Path) -> Key:
    try:
        key = json.loads(path.read_bytes())
    except ValueError as error:
        raise CourseError(f"{path} is damaged ({error}). Get a fresh copy of it.") from error
    if key["format"] > FORMAT:
        raise CourseError(f"{path} was made by a newer logitlab. Upgrade, then try again.")
    return key


def key_paths(folder: Path) -> dict[str, Path]:
    """The keys by name: the book's own, overridden by any in keys/ beside the notebook."""
    places = BOOK / "exercises" / "keys", folder / "keys"
    return {path.stem: path for place in places for path in sorted(place.glob("*.json"))}


def find_key(name: str, folder: Path) -> Key:
    paths = key_paths(folder)
    if name not in paths:
        raise CourseError(
            f"There is no key for the problem set {name!r}. "
            f"Keep the keys folder that came with the notebook in {folder}."
        )
    return read_key(paths[name])


def declared_set(cells: Iterable[str]) -> str | None:
    """The problem set that a notebook's set-up cell names, if that cell is still there."""
    found = re.search(r"""^check = Checker\(["']([^"']+)["']\)""", "\n".join(cells), re.MULTILINE)
    return found[1] if found else None


def recognise(cells: list[str], folder: Path) -> Key | None:
    """The key for these cells: the set that they name, or else the one they answer most of."""
    if name := declared_set(cells):
        return find_key(name, folder)
    keys = map(read_key, key_paths(folder).values())
    best = max(keys, key=lambda key: answered(key, cells), default=None)
    return best if best and answered(best, cells) else None


def answered(key: Key, cells: list[str]) -> int:
    """How many of the set's functions these cells define."""
    defined = set(re.findall(r"^(?:def +)?(\w+) *[(=]", "\n".join(cells), re.MULTILINE))
    return sum(task["name"] in defined for task in key["tasks"])
