"""Put a built site in the user's folder, replacing only what an earlier run put there."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from logitlab.course import CourseError

RECORD = ".published.json"  # the name and digest of every file that was delivered


def deliver(built: Path, out: Path) -> None:
    new = {p.relative_to(built).as_posix(): _digest(p) for p in built.rglob("*") if p.is_file()}
    refuse_to_overwrite(out, [name for name in new if _digest(out / name) != new[name]])
    for name in _ours(out) - set(new):
        (out / name).unlink()
    for name in new:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(built / name, out / name)
    (out / RECORD).write_text(json.dumps(new, indent=0, sort_keys=True), encoding="utf-8")


def refuse_to_overwrite(out: Path, names: Iterable[str]) -> None:
    if out.exists() and not out.is_dir():
        raise CourseError(f"{out} is a file. Name a folder, which need not exist yet.")
    if theirs := sorted({name for name in names if (out / name).exists()} - _ours(out)):
        raise CourseError(
            f"Refusing to overwrite {', '.join(theirs)} in {out}, which someone else wrote or "
            "changed. Move what is in the way, or publish to another folder."
        )


def _ours(out: Path) -> set[str]:
    """The files that are still just as they were delivered."""
    try:
        record = json.loads((out / RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        return set()
    return {name for name, digest in record.items() if _digest(out / name) == digest}


def _digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
