"""One file in solutions/, and the three things made from it: a key and two notebooks."""

import ast
import linecache
import re
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from logitlab.course import CourseError
from logitlab.course.exercise import Exercise, Written
from logitlab.course.marking.key import FORMAT, Key
from logitlab.course.marking.submission import Submission

PUBLIC_SEED = 0
ANSWER_PROMPT = "**Your answer to {}:**"
ANSWER_BLANK = "*Double-click here, and write in place of this line.*"


@dataclass(frozen=True)
class Part:
    """An exercise or a written question, and where its cells are."""

    number: str
    title: str
    item: Exercise | Written
    heading: int
    grading: int


class ProblemSet:
    def __init__(self, path: Path) -> None:
        self.name = path.stem
        self.cells: list[NotebookNode] = jupytext.read(path, fmt="py:percent").cells
        self.parts = self._load(path)
        self.title = self.cells[0].source.partition("\n")[0].lstrip("# ")

    @property
    def exercises(self) -> dict[str, Exercise]:
        """The autograded exercises, by number."""
        return {p.number: p.item for p in self.parts if isinstance(p.item, Exercise)}

    def key(self, seed: int = PUBLIC_SEED) -> Key:
        closing = [c.source for c in self.cells[self.parts[-1].grading :] if _public_code(c)]
        return {
            "format": FORMAT,
            "name": self.name,
            "title": self.title,
            "tasks": [exercise.record(n, seed) for n, exercise in self.exercises.items()],
            "questions": [
                {"number": p.number, "title": p.title, "points": p.item.points}
                for p in self.parts
                if isinstance(p.item, Written)
            ],
            "closing_imports": [s.source for s in Submission(closing).statements if s.is_import],
        }

    def notebook_cells(self, solved: bool) -> list[NotebookNode]:
        """The cells of the worked solution, or of the students' copy."""
        cells = deepcopy(self.cells)
        for part in self.parts:
            item = part.item
            kind = item.level if isinstance(item, Exercise) else "written"
            facts = f"*{kind.capitalize()} · {item.points} points · about {item.minutes} minutes*"
            cells[part.heading].source = re.sub(
                rf"(?m)^## {re.escape(part.number)} .*",
                rf"\g<0>\n\n{facts}",
                cells[part.heading].source,
            )
            if isinstance(item, Written):
                prompt = ANSWER_PROMPT.format(part.number)
                text = prompt if solved else f"{prompt}\n\n{ANSWER_BLANK}"
                cells[part.grading] = new_markdown_cell(text)
                continue
            cells[part.grading] = new_code_cell(f'check("{item.name}")')
            if not solved:
                for cell in cells:
                    if cell.cell_type == "code" and _defines(cell.source, item.name):
                        cell.source = item.starter
        return [
            cell
            for cell in cells
            if not _tagged(cell, "grading") and (solved or not _tagged(cell, "solution"))
        ]

    def _load(self, path: Path) -> list[Part]:
        """Run the file as far as its last grading cell, and collect what those cells declare."""
        graded = [index for index, cell in enumerate(self.cells) if _tagged(cell, "grading")]
        if not graded:
            raise CourseError(f'{path.name} has no cell with tags=["grading"].')
        self._refuse_leaks(path)
        scope: dict[str, Any] = {"__name__": self.name}
        parts: list[Part] = []
        heading = None
        for index, cell in enumerate(self.cells[: graded[-1] + 1]):
            if cell.cell_type == "markdown":
                if found := re.search(r"(?m)^## (\w+\.\d+) (.*)", cell.source):
                    heading = found[1], found[2], index
                continue
            file = f"{path}, cell {index + 1}"
            linecache.cache[file] = (0, None, f"{cell.source}\n".splitlines(True), file)
            exec(compile(cell.source, file, "exec", dont_inherit=True), scope)
            for item in list(scope.values()):
                if isinstance(item, Exercise | Written) and all(item is not p.item for p in parts):
                    if heading is None:
                        raise CourseError(
                            f"{file} needs a heading such as '## 8.1 Title' above it."
                        )
                    parts.append(Part(heading[0], heading[1], item, heading[2], index))
                    heading = None
        return parts

    def _refuse_leaks(self, path: Path) -> None:
        """A forgotten tag must stop the build, or students would be handed the answers."""
        parts = "inputs|extremes|mistake|planted_bug|alternative|conditions"
        private = rf"\b(Exercise|Written)\(|^@\w+\.({parts})\b"
        for index, cell in enumerate(self.cells, start=1):
            if cell.cell_type == "code":
                tag, needed = "grading", re.search(private, cell.source, re.MULTILINE)
            else:
                tag, needed = "solution", re.match(r"[#*\s]*Solution\b", cell.source)
            if needed and not _tagged(cell, tag):
                raise CourseError(f'Cell {index} of {path.name} needs tags=["{tag}"].')


def _tagged(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def _public_code(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and not (_tagged(cell, "grading") or _tagged(cell, "solution"))


def _defines(code: str, name: str) -> bool:
    return any(isinstance(n, ast.FunctionDef) and n.name == name for n in ast.parse(code).body)
