"""Sort a folder, or a course platform's download, into each student's files."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePath

from logitlab.classroom.intake.archives import MAX_CLASS_BYTES, File, unzip, walk
from logitlab.classroom.platforms import Handin, blackboard, canvas, moodle
from logitlab.course import CourseError

PAPERWORK = (".csv", ".xlsx", ".txt", ".md")  # loose files that are the instructor's own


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
    for file, owner in zip(files, _owners(files), strict=True):
        if owner:
            handin = attempts.setdefault((owner.student, owner.attempt), owner)
            handin.files.append(file)
            handin.late = handin.late or owner.late
    latest = {student: attempts[student, attempt] for student, attempt in sorted(attempts)}
    if not any(file.path for handin in latest.values() for file in handin.files):
        raise CourseError(f"There is no notebook or .py file in {source}.")
    return sorted(latest.values(), key=lambda handin: handin.student.casefold())


def _unwrapped(files: list[File], zipped: bool) -> list[File]:
    """Step inside the one folder that holds the whole class, as zipping a folder leaves it."""
    tops = {file.parts[0] for file in files}
    inside = [file._replace(parts=file.parts[1:]) for file in files if any(file.parts[1:])]
    names = {file.parts[0] for file in inside}
    if len(tops) != 1 or _on_platform(*tops):
        return files
    return inside if any(map(_on_platform, names)) or (zipped and len(names) > 1) else files


def _on_platform(name: str) -> bool:
    return any(platform.FILE.match(name) for platform in (moodle, blackboard, canvas))


def _owners(files: list[File]) -> Iterator[Handin | None]:
    names = [_tidy(file.parts[0]) for file in files]
    loose = [name for file, name in zip(files, names, strict=True) if len(file.parts) == 1]
    named = canvas.owners(loose) | blackboard.owners(loose)
    for file, name in zip(files, names, strict=True):
        if owner := moodle.owner(name):
            yield owner
        elif len(file.parts) > 1:
            yield Handin(name)
        elif owner := named.get(name):
            yield owner
        elif name.lower().endswith(PAPERWORK) and not file.path:
            yield None
        else:
            yield Handin(PurePath(name).stem.removesuffix(".ipynb"))


def _tidy(name: str) -> str:
    """macOS spells accents apart from their letters, and a Linux name need not be text at all."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
