"""Sort a folder, or a course platform's download, into each student's files."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path, PurePath

from logitlab.classroom.intake.archives import MAX_CLASS_BYTES, File, unzip, walk
from logitlab.course import CourseError

PLATFORMS = [
    re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_"),  # Moodle
    re.compile(r".+_.+_attempt_(?P<attempt>\d{4}(-\d\d){5})"),  # Blackboard
    re.compile(  # Canvas
        r"(LATE_)?(?P<name>[^_]*)(_LATE|_late)?_(?P<id>[1-9]\d*)_([1-9]\d*_.|(link|text)\.html$)"
    ),
]
PAPERWORK = (".csv", ".xlsx", ".txt", ".md")  # loose files that are the instructor's own


@dataclass
class Handin:
    student: str
    id: str = ""  # the platform's number for the student
    attempt: str = ""
    files: list[File] = field(default_factory=list)


def collect(source: Path, scratch: Path, output: Path) -> list[Handin]:
    """Every student's latest attempt, in order of name."""
    if source.is_dir():
        files = list(walk(source, skip=output.resolve()))
    elif not source.exists():
        raise CourseError(f"There is no folder or zip file called {source}.")
    elif source.suffix.lower() in (".ipynb", ".py"):
        files = [File((source.name,), source)]
    else:
        files = unzip(source, source.name, scratch, MAX_CLASS_BYTES)
    files = _unwrapped(files, zipped=not source.is_dir())
    attempts: dict[tuple[str, str], Handin] = {}
    for file, found in zip(files, _owners(files), strict=True):
        if found:
            attempts.setdefault((found.student, found.attempt), found).files.append(file)
    latest = {student: attempts[student, attempt] for student, attempt in sorted(attempts)}
    if not any(file.path for handin in latest.values() for file in handin.files):
        raise CourseError(f"There is no notebook or .py file in {source}.")
    return sorted(latest.values(), key=lambda handin: handin.student.casefold())


def _unwrapped(files: list[File], zipped: bool) -> list[File]:
    """Step inside the one folder that holds the whole class, as zipping a folder leaves it."""
    tops = {file.parts[0] for file in files}
    inside = [File(file.parts[1:], file.path) for file in files if any(file.parts[1:])]
    names = {file.parts[0] for file in inside}
    if len(tops) != 1 or _on_platform(*tops):
        return files
    return inside if any(map(_on_platform, names)) or (zipped and len(names) > 1) else files


def _on_platform(name: str) -> re.Match[str] | None:
    return next(filter(None, (platform.match(name) for platform in PLATFORMS)), None)


def _owners(files: list[File]) -> list[Handin | None]:
    names = [_tidy(file.parts[0]) for file in files]
    # Blackboard joins the assignment and the username with the same _ that either may contain.
    heads = {n.partition("_attempt_")[0] for n in names if PLATFORMS[1].match(n)}
    shared = _common_start(heads)
    owners: list[Handin | None] = []
    for file, name in zip(files, names, strict=True):
        match, in_folder = _on_platform(name), len(file.parts) > 1
        if match and (match.re is PLATFORMS[0] or not in_folder):
            if match.re is PLATFORMS[1]:
                username = name.partition("_attempt_")[0].removeprefix(shared)
                owners.append(Handin(username, attempt=match["attempt"]))
            else:
                owners.append(Handin(f"{match['name']}_{match['id']}", match["id"]))
        elif in_folder:
            owners.append(Handin(name))
        elif name.lower().endswith(PAPERWORK) and not file.path:
            owners.append(None)
        else:
            owners.append(Handin(PurePath(name).stem.removesuffix(".ipynb")))
    return owners


def _common_start(heads: set[str]) -> str:
    """The words that all these names start with, leaving each name at least one of its own."""
    columns = zip(*(head.split("_")[:-1] for head in heads), strict=False)
    return "".join(f"{words[0]}_" for words in takewhile(lambda c: len(set(c)) == 1, columns))


def _tidy(name: str) -> str:
    """macOS spells accents apart from their letters, and a Linux name need not be text at all."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
