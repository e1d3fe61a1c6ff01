"""Write generated files into a user's folder: all of them or none, and never over an edit."""

import hashlib
import json
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from logitlab.course import CourseError


class Ledger:
    """A folder's record of what was last written there, by which an edit is noticed."""

    def __init__(self, folder: Path, name: str) -> None:
        if folder.exists() and not folder.is_dir():
            raise CourseError(f"{folder} is a file. Name a folder, which need not exist yet.")
        self._folder, self._name = folder, name
        try:
            self._digests = dict(json.loads((folder / name).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            self._digests = {}

    def edited(self, name: str, content: bytes | None = None) -> bool:
        """Is there a file of this name that is neither as we left it nor as we would write it?"""
        path = self._folder / name
        if not path.is_file():
            return False
        with _not_in_use(path):
            found = path.read_bytes()
        return found != content and _digest(found) != self._digests.get(name)

    def replace(self, files: Iterable[tuple[str, bytes]]) -> Path | None:
        """Put these in place of the last run's files. Gives the folder where edited ones went."""
        folder, new, edited, aside = self._folder, {}, [], None
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".staging-", dir=folder) as staging, ExitStack() as undo:

            def move(source: Path, target: Path) -> None:
                target.parent.mkdir(parents=True, exist_ok=True)
                with _not_in_use(source):
                    source.rename(target)
                undo.callback(target.rename, source)

            for index, (name, content) in enumerate(files):
                Path(staging, str(index)).write_bytes(content)
                new[name] = _digest(content)
                edited += [name] if self.edited(name, content) else []
            if edited:
                aside = Path(mkdtemp("", time.strftime("edited-%Y-%m-%d-"), folder))
                for name in edited:
                    move(folder / name, aside / name)
            for index, name in enumerate(self._digests | new):
                if (folder / name).is_file() and (name in new or not self.edited(name)):
                    move(folder / name, Path(staging, f"old {index}"))
            for index, name in enumerate(new):
                move(Path(staging, str(index)), folder / name)
            write_whole(folder / self._name, json.dumps(new).encode())
            undo.pop_all()
        return aside


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".staging-", dir=path.parent) as staging, _not_in_use(path):
        Path(staging, path.name).write_bytes(content)
        Path(staging, path.name).replace(path)


@contextmanager
def _not_in_use(path: Path) -> Iterator[None]:
    """Windows will not replace a file that another program has open."""
    try:
        yield
    except PermissionError as error:
        raise CourseError(
            f"{path} cannot be replaced, so the folder is left as it was. "
            "If it is open in Excel or another program, close it and run this again."
        ) from error


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
