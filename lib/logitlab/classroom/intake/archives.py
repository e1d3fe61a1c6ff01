"""List the files that were handed in, and unpack zips without trusting them."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from logitlab.course import CourseError

WORK = (".ipynb", ".py", ".zip")
LITTER = {"__MACOSX", "__pycache__", "site-packages", "Thumbs.db", "desktop.ini"}
MAX_ENTRIES = 200_000
MAX_CLASS_BYTES = 10_000_000_000
MAX_STUDENT_BYTES = 500_000_000
MAX_RATIO = 100  # notebooks pack to about a fifth of their size


class File(NamedTuple):
    parts: tuple[str, ...]  # its name as handed in
    path: Path | None  # where it can be read; None for a folder, or a kind that is never read
    size: int = 0

    @property
    def name(self) -> str:
        return "/".join(self.parts)


def _litter(name: str) -> bool:
    return name.startswith(".") or name in LITTER


def _is_work(name: str) -> bool:
    # Some browsers add .json or .txt to a notebook as they save it.
    return name.lower().removesuffix(".json").removesuffix(".txt").endswith(WORK)


def walk(folder: Path, skip: Path | None = None) -> Iterator[File]:
    """A folder's contents. A link inside a student's folder could lead to the solutions."""
    for entry in sorted(folder.iterdir()):
        if _litter(entry.name) or entry.resolve() == skip:
            continue
        if not entry.is_dir():
            yield File(
                (entry.name,), entry if _is_work(entry.name) else None, entry.lstat().st_size
            )
            continue
        yield File((entry.name, ""), None)
        for parent, folders, names in os.walk(entry):
            folders[:] = sorted(name for name in folders if not _litter(name))
            for path in (Path(parent, name) for name in sorted(names) if not _litter(name)):
                readable = _is_work(path.name) and path.is_file() and not path.is_symlink()
                parts = path.relative_to(folder).parts
                yield File(parts, path if readable else None, path.lstat().st_size)


def unzip(archive: Path, name: str, into: Path, max_bytes: int) -> list[File]:
    """A zip's contents. They are stored under numbers, so no name in it can choose a place."""
    max_bytes = min(max_bytes, MAX_STUDENT_BYTES + MAX_RATIO * archive.stat().st_size)
    try:
        with zipfile.ZipFile(archive) as opened:
            if len(opened.infolist()) > MAX_ENTRIES:
                raise CourseError(f"{name} holds over {MAX_ENTRIES:,} files, so it is refused.")
            members = [(_parts(member, name), member) for member in opened.infolist()]
            members = [(p, m) for p, m in members if p and not any(map(_litter, p))]
            if sum(m.file_size for p, m in members if _is_work(p[-1])) > max_bytes:
                limit = f"{max_bytes / 1e6:,.0f} MB"
                raise CourseError(f"{name} would unpack to over {limit}, so it is refused.")
            files = []
            for index, (parts, member) in enumerate(members):
                path = None
                if _is_work(parts[-1]):
                    path = into / f"{index}{PureWindowsPath(parts[-1]).suffix}"
                    _extract(opened, member, path)
                files.append(File(parts, path, member.file_size))
            return files
    except (zipfile.BadZipFile, UnicodeError, NotImplementedError) as error:
        raise CourseError(f"{name} is damaged, or is not a zip file ({error}).") from error


def _parts(member: zipfile.ZipInfo, archive: str) -> tuple[str, ...]:
    path = PureWindowsPath(member.filename)  # which splits at both kinds of slash
    if path.root or ".." in path.parts:
        raise CourseError(f"{archive} is refused: {member.filename!r} points outside it.")
    return (*path.parts, "") if member.is_dir() and path.parts else path.parts


def _extract(opened: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> None:
    """A member that cannot be unpacked leaves an empty file, which is then reported as damaged."""
    with path.open("wb") as target:
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return  # the rarer methods can swell without limit in memory
        try:
            with opened.open(member) as source:
                shutil.copyfileobj(source, target)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
            target.truncate(0)
