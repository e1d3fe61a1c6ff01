"""What users stored in format 1 still opens: a key, a worked notebook and a grade folder."""

import json
import shutil
from pathlib import Path

import pytest

from class_helpers import grade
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


def test_a_grade_folder_is_graded_again_with_its_marks_and_seed(tmp_path):
    out = shutil.copytree(STORED / "results", tmp_path / "out")
    assert grade(tmp_path, NOTEBOOK) == 0
    for name in "grades.csv", "written.csv", "seed.txt":
        assert (out / name).read_bytes() == (STORED / "results" / name).read_bytes()
    assert "<b>6.5</b> out of 10" in (out / "feedback" / "03_spread.html").read_text("utf-8")
    assert not list(out.glob("edited-*"))


def test_the_books_sets_are_out_of_the_same_totals():
    keys = map(read_key, sorted(ROOT.glob("exercises/keys/*.json")))
    points = ["".join(str(task["points"]) for task in key["tasks"]) for key in keys]
    assert (
        " ".join(points)
        == "324345 23444 233335 22445 233455 333345 233335 33445 23345 33345 333446 34345"
    )
