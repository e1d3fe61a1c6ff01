"""Generated notebooks: the same bytes every time, and sealed so that work in one is noticed."""

import hashlib
import json
from collections import Counter
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from logitlab.course.authoring.problem_set import ProblemSet

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def lecture_cells(path: Path) -> list[NotebookNode]:
    """A chapter's cells. slide="Title" starts a slide, and slide="+" adds to it."""
    cells = jupytext.read(path, fmt="md").cells
    for cell in cells:
        title = cell.metadata.get("slide")
        role = "-" if title == "+" else "slide"
        if title is None:
            role = "notes" if cell.cell_type == "markdown" else "skip"
        else:
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "slide"]
        cell.metadata["slideshow"] = {"slide_type": role}
    return cells


def problem_cells(problems: ProblemSet, solved: bool) -> list[NotebookNode]:
    makers = {"code": new_code_cell, "markdown": new_markdown_cell, "raw": new_raw_cell}
    return [makers[c.kind](c.source, metadata=dict(c.metadata)) for c in problems.cells(solved)]


def notebook_text(cells: list[NotebookNode]) -> str:
    """The .ipynb file. A cell's id comes from its text, so an edit changes no other cell."""
    seen: Counter[str] = Counter()
    for cell in cells:
        seen[cell.source] += 1
        cell.id = _digest([cell.source, seen[cell.source]])[:8]
        for layout in "lines_to_next_cell", "lines_to_end_of_cell_marker", "region_name":
            cell.metadata.pop(layout, None)
    metadata = {
        "kernelspec": KERNEL,
        "language_info": {"name": "python"},
        "logitlab": {"seal": _seal(cells)},
    }
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=metadata)) + "\n"


def worked_in(path: Path) -> bool:
    """Would replacing this file lose anything: an edit, an output, or a notebook not ours?"""
    try:
        notebook = json.loads(path.read_bytes())
        cells, seal = notebook["cells"], notebook["metadata"]["logitlab"]["seal"]
        return seal != _seal(cells) or any(cell.get("outputs") for cell in cells)
    except FileNotFoundError:
        return False
    except (ValueError, KeyError, TypeError):
        return True


def _seal(cells: list[Any]) -> str:
    return _digest([[cell["cell_type"], "".join(cell["source"])] for cell in cells])[:16]


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
