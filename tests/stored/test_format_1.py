"""What users stored in format 1 still opens: a key, a worked notebook and a grade folder."""

import json
import shutil
from pathlib import Path

import pytest

from class_helpers import grade, rows, write
from logitlab.course.authoring.notebooks import worked_in
from logitlab.course.files import read_cells, read_key, recognise
from set_8 import KEY, ROOT, SOLVED, marked

STORED = Path(__file__).with_name("format_1")
NOTEBOOK = STORED / "exercises" / "03_spread.ipynb"


@pytest.mark.parametrize("first_cell", [0, 2], ids=["whole", "without its imports"])
def test_a_private_key_marks_its_notebook(first_cell):
    cells = read_cells(NOTEBOOK)
    verdicts = marked(cells[first_cell:], key=recognise(cells, NOTEBOOK.parent))
    assert [verdict.score for verdict in verdicts] == [0, 3, 1]
    assert verdicts[0].hint == "You took away the total."
    assert worked_in(NOTEBOOK)


def test_a_key_to_one_of_the_books_sets_gains_its_imports(tmp_path):
    old = json.loads(json.dumps(KEY)) | {"format": 1, "closing_imports": []}
    for task in old["tasks"]:
        del task["given"]
    (tmp_path / "old.json").write_text(json.dumps(old))
    assert all(v.passed for v in marked(SOLVED[1:], key=read_key(tmp_path / "old.json")))


def regrade(folder, change=lambda text: text):
    out = shutil.copytree(STORED / "results", folder / "out")
    text = change(NOTEBOOK.read_text(encoding="utf-8"))
    work = write(folder / "in", {f"{name}.ipynb": text for name in ["Zoë", "late", "set by hand"]})
    assert grade(folder, work) == 0
    return out


def test_a_grade_folder_opens_with_its_seed_marks_comments_and_overrides(tmp_path, capsys):
    out, old = regrade(tmp_path), STORED / "results"
    assert (out / "seed.txt").read_bytes() == (old / "seed.txt").read_bytes()
    assert rows(out / "grades.csv") == rows(old / "grades.csv")
    for name, row in rows(old / "written.csv").items():
        assert row.items() <= rows(out / "written.csv")[name].items()
    totals = {name: row["total"] for name, row in rows(out / "final.csv").items()}
    assert totals == {"Zoë": "6.5", "late": "4", "set by hand": "9"}
    assert "Seen, in person" in (out / "feedback" / "set by hand.html").read_text("utf-8")
    assert not list(out.glob("edited-*"))
    assert "Look again" not in capsys.readouterr().out


def test_work_that_has_changed_since_such_a_folder_was_marked_is_named(tmp_path, capsys):
    regrade(tmp_path, lambda text: text.replace("cannot cancel", "all count"))
    said = capsys.readouterr().out
    assert "set by hand (override changed since marked); Zoë (3.4 changed since marked)" in said


def test_the_books_sets_are_out_of_the_same_totals():
    keys = map(read_key, sorted(ROOT.glob("exercises/keys/*.json")))
    points = ["".join(str(task["points"]) for task in key["tasks"]) for key in keys]
    assert (
        " ".join(points)
        == "324345 23444 233335 22445 233455 333345 233335 33445 23345 33345 333446 34345"
    )
