"""Write results into a folder, so that no file is ever half written and no edit is ever lost."""

import hashlib
import json
import time
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

LEDGER = ".digests.json"  # what the last run wrote, by which an edit is noticed


def replace_files(folder: Path, files: Iterable[tuple[str, bytes]]) -> Path | None:
    """Replace the last run's files with these. Gives the place where edited ones were put."""
    try:
        old = dict(json.loads((folder / LEDGER).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        old = {}
    new, aside = {}, None
    with TemporaryDirectory(prefix=".staging-", dir=folder) as staging:
        for index, (name, content) in enumerate(files):
            Path(staging, str(index)).write_bytes(content)
            new[name] = _digest(content)
        for name in old | new:
            path = folder / name
            if not path.is_file():
                continue
            if _digest(path.read_bytes()) in (old.get(name), new.get(name)):
                if name not in new:
                    path.unlink()
            elif name in new:
                aside = aside or Path(mkdtemp("", time.strftime("edited-%Y-%m-%d-"), folder))
                (aside / name).parent.mkdir(exist_ok=True)
                path.rename(aside / name)
        for index, name in enumerate(new):
            (folder / name).parent.mkdir(exist_ok=True)
            Path(staging, str(index)).replace(folder / name)
    write_whole(folder / LEDGER, json.dumps(new).encode())
    return aside


def write_whole(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
