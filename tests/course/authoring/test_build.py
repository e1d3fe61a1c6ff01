import re
from pathlib import Path

import jupytext
import nbformat
import pytest

from logitlab.cli import main
from logitlab.course.authoring.percent import read_percent
from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.authoring.proof import faults
from logitlab.course.files import read_cells, recognise

ROOT = Path(__file__).parents[3]
GUIDE = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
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


@pytest.mark.parametrize("edition", ["the same", "older"])
def test_a_clean_copy_disturbs_no_other_notebook(book, edition):
    def resave(path, change):
        notebook = nbformat.read(path, 4)
        change(notebook)
        nbformat.write(notebook, path)
        return path.read_bytes()

    (book / "lectures/14_more.md").write_text("# More\n")
    assert main(["build"]) == 0
    opened, worked = book / "notebooks/14_more.ipynb", book / "exercises/13_odds.ipynb"
    before = [
        resave(opened, lambda notebook: notebook.metadata.language_info.update(version="3.13")),
        resave(worked, lambda notebook: notebook.cells.append(nbformat.v4.new_code_cell("1"))),
    ]
    if edition == "older":
        rewrite_set(book, "Even odds", "Evens")
    (book / "notebooks/13_odds.ipynb").unlink()
    assert main(["build"]) == 0
    assert (book / "notebooks/13_odds.ipynb").exists()
    assert [opened.read_bytes(), worked.read_bytes()] == before


def test_a_new_slide_title_is_built(book):
    for title in "First", "Second":
        (book / "lectures/13_odds.md").write_text(f'```python slide="{title}"\n1\n```\n')
        assert main(["build"]) == main(["build", "--check"]) == 0


def test_a_ban_that_the_prose_leaves_out_is_stated(book):
    path = rewrite_set(book, 'level="warm-up"', 'level="warm-up", forbid=["numpy.divide"]')
    assert "without calling the library's `divide`" in ProblemSet(path).parts[0].blank[0].source


def test_the_percent_format_is_read_as_jupytext_reads_it(tmp_path):
    path = tmp_path / "odd.py"
    header = "# ---\n# jupyter:\n#   jupytext:\n#     formats: py:percent\n# ---\n\n"
    more = [
        '# %% A title [markdown] tags=["solution", "b"]\n# One\n#\n#     two',
        '# %% [md]\n"""\nQuoted\n"""',
        "# %% [raw]\n# Raw",
        "# %%\n# %%time\n# %matplotlib inline\n# !pip list\n# A comment\nx = 1",
        "#%%\ny = 2",
        "# %%\n",
    ]
    path.write_text(header + "\n\n".join([EXAMPLE, *more]), encoding="utf-8", newline="\r\n")
    for source in path, *ROOT.glob("solutions/*.py"):
        theirs = jupytext.read(source, fmt="py:percent").cells
        assert [(c.kind, c.source, c.metadata.get("tags")) for c in read_percent(source)] == [
            (c.cell_type, c.source.rstrip(), c.metadata.get("tags")) for c in theirs
        ]


@pytest.mark.parametrize("tag", ["grading", "solution"])
def test_a_forgotten_tag_stops_the_build(book, tag, capsys):
    text = EXAMPLE.replace(f' tags=["{tag}"]', "", 1)
    (book / "solutions/13_odds.py").write_text(text, encoding="utf-8")
    assert main(["build"]) == 1
    assert f'needs tags=["{tag}"]' in capsys.readouterr().err


def test_an_unknown_chapter_is_named(book, capsys):
    assert main(["build", "7"]) == 1
    assert "'07'" in capsys.readouterr().err
