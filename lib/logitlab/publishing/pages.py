"""A page of the book: its cells, the slides among them and, once it has run, their outputs."""

import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from nbformat import NotebookNode
from traitlets.config import Config

from logitlab.course import CourseError
from logitlab.course.authoring.notebooks import lecture_cells

CAPTION = re.compile(r"\*(Figure \w+\.\d+\.)\s+(.+?)\*[ \t]*(?:\n\s*\n|\s*\Z)", re.DOTALL)
# A projector has more pixels than a notebook's column does.
SHARPER = "--IPKernelApp.exec_lines=import logitlab.plots.canvas; logitlab.plots.canvas.DPI = 216"


@dataclass
class Slide:
    title: str
    section: str
    cells: list[NotebookNode]
    notes: list[NotebookNode] = field(default_factory=list)


@dataclass
class Page:
    name: str
    title: str
    cells: list[NotebookNode]
    slides: list[Slide]


def read_pages(root: Path) -> list[Page]:
    pages = []
    for path in sorted(root.glob("lectures/*.md")):
        cells = lecture_cells(path)
        title = re.match(r"# (.+)", cells[0].source) if cells else None
        if not title:
            raise CourseError(f"{path.name} must begin with a title, such as '# 8. IRLS'.")
        pages.append(Page(path.stem, title[1], cells, _slides(cells, path)))
    if not pages:
        raise CourseError(f"There is nothing to publish: {root / 'lectures'} holds no chapter.")
    return pages


def _slides(cells: list[NotebookNode], path: Path) -> list[Slide]:
    """Prose is the notes of the slide before it or, if it opens a section, of the one after."""
    slides: list[Slide] = []
    section = ""
    opening: list[NotebookNode] = []
    notes = opening
    for cell in cells:
        title = cell.metadata.get("slide")
        if title == "+":
            if not slides:
                raise CourseError(f'{path.name} has slide="+" before its first slide.')
            slides[-1].cells.append(cell)
        elif title:
            if any(slide.title == title for slide in slides):
                raise CourseError(f"{path.name} has two slides called {title!r}.")
            notes, opening = opening, []
            slides.append(Slide(title, section, [cell], notes))
        elif cell.cell_type == "code":
            notes.append(cell)
        else:
            for text in re.split(r"(?m)^(?=## )", cell.source):
                if heading := re.match(r"## (.+)", text):
                    section, notes = heading[1], opening
                notes.append(nbformat.v4.new_markdown_cell(re.sub(r"\A##? .+", "", text)))
    if slides:
        slides[-1].notes += opening
    return slides


def run(page: Page) -> None:
    """Fill in the outputs, and tell each cell that draws a figure what its caption is."""
    notebook = nbformat.v4.new_notebook()
    notebook.cells = page.cells
    client = NotebookClient(
        notebook,
        timeout=300,
        kernel_name="python3",
        extra_arguments=[SHARPER],
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            client.execute(cwd=scratch)
        except CellExecutionError as error:
            raise CourseError(f"{page.name} stopped at {error.ename}: {error.evalue}") from error
        except CellTimeoutError as error:
            raise CourseError(f"{page.name} did not finish. {error}") from error
    for cell, following in zip(page.cells, [*page.cells[1:], None], strict=True):
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise CourseError(f"{page.name} gave a warning: {output.text.strip()}")
            if png := picture(output):
                caption = CAPTION.match(following.source) if following else None
                if not caption:
                    raise CourseError(
                        f"A figure in {page.name} has no caption. Put a paragraph such as "
                        f"'*Figure 8.2. What to see.*' after this cell:\n{cell.source}"
                    )
                cell.metadata["caption"] = {"label": caption[1], "text": caption[2]}
                # With no kernel behind it, a moving figure is its starting picture.
                output.data = {"image/png": png}


def picture(output: NotebookNode) -> str | None:
    """The output's PNG, in base 64, if it has one."""
    return output.get("data", {}).get("image/png")


def alt_text(cell: NotebookNode) -> str:
    """The figure's caption on one line, without the marks that are meant for the eye."""
    return " ".join(re.sub(r"[$`\\]|\*\*", "", cell.metadata.caption.text).split())
