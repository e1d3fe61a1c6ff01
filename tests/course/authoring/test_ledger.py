import sys
from pathlib import Path

import pytest

from logitlab.course import CourseError
from logitlab.course.authoring.ledger import Ledger

OLD = [("feedback/a.html", b"a"), ("report.html", b"old"), ("grades.csv", b"old")]


def replace(folder, files):
    return Ledger(folder, ".digests.json").replace(files)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_interrupted_run_leaves_the_last_results_whole(tmp_path):
    def interrupted():
        yield "grades.csv", b"new"
        raise KeyboardInterrupt

    replace(tmp_path, OLD)
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        replace(tmp_path, interrupted())
    assert contents(tmp_path) == before
    assert replace(tmp_path, [("grades.csv", b"new")]) is None
    assert not (tmp_path / "feedback" / "a.html").exists()


def test_a_file_that_is_open_elsewhere_leaves_the_last_results_whole(tmp_path, monkeypatch):
    def rename(path, target, rename=Path.rename):
        if path.name == "grades.csv":
            raise PermissionError
        return rename(path, target)

    replace(tmp_path, OLD)
    (tmp_path / "report.html").write_bytes(b"edited")
    before = contents(tmp_path)
    if sys.platform != "win32":  # where an open file really cannot be renamed
        monkeypatch.setattr(Path, "rename", rename)
    with (tmp_path / "grades.csv").open(), pytest.raises(CourseError, match=r"grades\.csv.*Excel"):
        replace(tmp_path, [(name, b"new") for name, _ in OLD])
    assert contents(tmp_path) == before
