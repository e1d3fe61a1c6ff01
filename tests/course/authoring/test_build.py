import re
from pathlib import Path

import nbformat
import pytest

from logitlab.cli import main
from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.authoring.proof import faults
from logitlab.course.files import read_cells, recognise

GUIDE = (Path(__file__).parents[3] / "docs" / "exercises.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1]


@pytest.fixture
def book(tmp_path, monkeypatch):
    """A built book of one page and the guide's example problem set."""
    for name, text in ("lectures/13_odds.md", "# Odds\n"), ("solutions/13_odds.py", EXAMPLE):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert main(["build"]) == 0
    return tmp_path


def rewrite_set(book, old, new):
    assert old in EXAMPLE
    (book / "solutions/13_odds.py").write_text(EXAMPLE.replace(old, new), encoding="utf-8")
    return book / "solutions/13_odds.py"


def test_the_guides_example_is_a_fair_private_set(book):
    assert not list(faults(ProblemSet(book / "solutions/13_odds.py"), range(5)))
    cells = read_cells(book / "exercises/13_odds.ipynb")
    assert recognise(cells, book / "exercises")["name"] == "13_odds"
    assert "1 - p" not in "".join(cell.source for cell in cells)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("np.reciprocal(1 - p) - 1", "p", "a correct answer is refused"),
        ("(1 - p) / p", "p / (1 - p)", "not told apart"),
        ("import numpy as np\n", "", "a solved notebook is refused"),
    ],
)
def test_the_proof_finds_an_unfair_set(book, old, new, words):
    path = rewrite_set(book, old, new)
    text = path.read_text(encoding="utf-8").replace(
        "exercise = ", "import numpy as np\nexercise = "
    )
    path.write_text(text, encoding="utf-8")
    assert words in "".join(faults(ProblemSet(path), range(1)))


def test_check_notices_a_changed_source_and_build_catches_up(book, capsys):
    assert main(["build", "--check"]) == 0
    (book / "lectures/13_odds.md").write_text("# Evens\n")
    assert main(["build", "--check"]) == 1
    assert "notebooks/13_odds.ipynb" in capsys.readouterr().err
    assert main(["build", "13"]) == main(["build", "--check"]) == 0


@pytest.mark.parametrize("work", ["edit", "new cell", "output", "damage"])
def test_a_notebook_that_was_worked_in_is_never_overwritten(book, work, capsys):
    path = book / "exercises/13_odds.ipynb"
    notebook = nbformat.read(path, 4)
    if work == "edit":
        notebook.cells[-1].source = "One half."
    elif work == "new cell":
        notebook.cells.append(nbformat.v4.new_code_cell("1"))
    elif work == "output":
        notebook.cells[1].outputs = [nbformat.v4.new_output("stream", text="1")]
    path.write_text(nbformat.writes(notebook)[: 99 if work == "damage" else None], encoding="utf-8")
    before = path.read_bytes()
    rewrite_set(book, "Even odds", "Evens")
    assert main(["build"]) == 1
    assert "Refusing to overwrite exercises/13_odds.ipynb" in capsys.readouterr().err
    assert path.read_bytes() == before


@pytest.mark.parametrize("tag", ["grading", "solution"])
def test_a_forgotten_tag_stops_the_build(book, tag, capsys):
    text = EXAMPLE.replace(f' tags=["{tag}"]', "", 1)
    (book / "solutions/13_odds.py").write_text(text, encoding="utf-8")
    assert main(["build"]) == 1
    assert f'needs tags=["{tag}"]' in capsys.readouterr().err


def test_an_unknown_chapter_is_named(book, capsys):
    assert main(["build", "7"]) == 1
    assert "'07'" in capsys.readouterr().err
