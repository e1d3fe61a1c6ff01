"""Every notebook runs from a clean kernel with no warning, and says what its cells show."""

import re
from functools import cache
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from logitlab.course.authoring.notebooks import lecture_cells, problem_cells
from logitlab.course.authoring.problem_set import ProblemSet

ROOT = Path(__file__).parents[1]
PAGES = sorted(path.stem for path in ROOT.glob("lectures/*.md"))
CHAPTERS = [name for name in PAGES if name[:2].isdigit() and int(name[:2])]
SETS = sorted(path.stem for path in ROOT.glob("solutions/*.py"))
# A warning in a kernel reaches a cell's output; this one is about the test's own event loop.
pytestmark = pytest.mark.filterwarnings("ignore:Proactor event loop:RuntimeWarning")


def together(names):
    """Send a chapter's tests to one process, so that it is run once."""
    return [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in names]


def execute(cells, folder):
    """These are made afresh from the sources, since a student may have edited the copies."""
    notebook = nbformat.v4.new_notebook(cells=cells)
    place = {"metadata": {"path": ROOT / folder}}
    NotebookClient(notebook, timeout=120, kernel_name="python3", resources=place).execute()
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    return cells


@cache
def executed(name):
    return execute(lecture_cells(ROOT / "lectures" / f"{name}.md"), "notebooks")


def shows(cell, kind):
    return any(kind in output.get("data", {}) for output in cell.get("outputs", []))


def printed(cells):
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return "\n".join(o.get("text") or o.data.get("text/plain", "") for o in outputs)


def prose(cells):
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


@pytest.mark.slow
@pytest.mark.parametrize("name", together(PAGES))
def test_decimals_in_the_prose_come_from_a_cell(name):
    cells = executed(name)
    shown = printed(cells) + "\n".join(c.source for c in cells if c.cell_type == "code")
    numbers = [float(n) for n in re.findall(r"\d*\.?\d+(?:e[-+]?\d+)?", shown)]
    text = re.sub(r"(?i)(§|figures? |exercises? |## )\d+\.\d+", "", prose(cells))
    for claim in re.findall(r"(?<![\d.])\d+\.\d\d+", text):
        half_a_digit = 0.5001 * 10 ** -len(claim.partition(".")[2])
        assert any(abs(n - float(claim)) <= half_a_digit for n in numbers), claim


@pytest.mark.slow
@pytest.mark.parametrize("name", together(CHAPTERS))
def test_a_chapter_has_its_figures_captions_and_slides(name):
    cells, chapter = executed(name), int(name[:2])
    figures = [index for index, cell in enumerate(cells) if shows(cell, "image/png")]
    assert len(figures) >= 4
    for count, index in enumerate(figures, start=1):
        assert cells[index + 1].source.startswith(f"*Figure {chapter}.{count}. ")
    assert any(shows(cell, "application/vnd.jupyter.widget-view+json") for cell in cells)
    assert any("show_source(" in cell.source for cell in cells)
    titles = [cell.metadata.slide for cell in cells if cell.metadata.get("slide", "+") != "+"]
    assert 15 <= len(set(titles)) == len(titles) < 30
    sections = re.findall(r"(?m)^## (\d+\.\d+) ", prose(cells))
    assert sections == [f"{chapter}.{k + 1}" for k in range(len(sections))]
    assert f"(../exercises/{name}.ipynb)" in prose(cells)


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_a_problem_set_runs_blank_and_solved(name):
    problems = ProblemSet(ROOT / "solutions" / f"{name}.py")
    points = sum(exercise.points for _, exercise in problems.exercises)
    blank = execute(problem_cells(problems, solved=False), "exercises")
    assert printed(blank).count("Not attempted") == len(problems.exercises)
    assert f"Score: 0/{points}" in printed(blank)
    solved = execute(problem_cells(problems, solved=True), "exercises")
    assert f"Score: {points}/{points}" in printed(solved)
    assert any(shows(cell, "image/png") for cell in solved)


@pytest.mark.parametrize(
    "source", [*ROOT.glob("lectures/*.md"), *ROOT.glob("solutions/*.py")], ids=lambda p: p.name
)
def test_links_and_section_references_lead_somewhere(source):
    book = "\n".join(p.read_text(encoding="utf-8") for p in ROOT.glob("lectures/*.md"))
    text = source.read_text(encoding="utf-8")
    assert set(re.findall(r"§(\w+\.\d+)", text)) <= set(re.findall(r"(?m)^## (\w+\.\d+) ", book))
    # Judged by the sources, since a student may have renamed the notebooks.
    home = "notebooks" if source.suffix == ".md" else "exercises"
    for folder, name in re.findall(r"\]\((?:\.\./(\w+)/)?(\w+)\.ipynb\)", text):
        assert name in {"notebooks": PAGES, "exercises": SETS}[folder or home]
