"""One file in solutions/: an opening, some parts that each stand alone, and a closing."""

import linecache
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from logitlab.course import BOOK, CourseError
from logitlab.course.authoring.percent import read_percent
from logitlab.course.authoring.recording import milestones, record, starter, trial
from logitlab.course.exercise import Exercise, Written
from logitlab.course.marking.key import FORMAT, Key, Task
from logitlab.course.marking.statements import Cell, Statement, parse
from logitlab.course.marking.writing import ANSWER_BLANK, ANSWER_PROMPT

PUBLIC_SEED = 0


@dataclass(frozen=True)
class Part:
    """An exercise or a written question, with all that it needs to be set on its own."""

    number: str
    title: str
    item: Exercise | Written
    given: list[str]  # the set's imports, and the helpers that are handed out above its check
    blank: list[Cell]  # from its heading on, as students get it
    solved: list[Cell]

    def task(self, seed: int, advice: bool = True) -> Task:
        assert isinstance(self.item, Exercise)
        task = record(self.item, self.number, self.given, seed)
        if not advice:
            return task
        named = [self.item.see, *(mistake.see for mistake in self.item.mistakes)]
        task["sections"] = {see: _sections()[see] for see in named if see in _sections()}
        task["milestones"] = milestones(self.item, task)
        for function, hint, see in self.item.mistakes:
            attempt = trial(function, task)
            # A mistake is told from the others by the first group that it fails.
            first = next((i for i, failed in enumerate(attempt.failures) if failed), 0)
            outcomes = attempt.observed[: first + 1]
            task["mistakes"].append({"hint": hint, "see": see, "outcomes": outcomes})
        return task


class ProblemSet:
    def __init__(self, path: Path) -> None:
        self.name, self.source = path.stem, read_percent(path)
        _refuse_leaks(self.source, path)
        declared = _declarations(self.source, path)
        self.title = self.source[0].source.partition("\n")[0].lstrip("# ")
        self._starters = {i.name: starter(i) for *_, i in declared if isinstance(i, Exercise)}
        starts = [heading for heading, _, _ in declared]
        later = list(enumerate(self.source))[declared[-1][1] :]
        end = next((i for i, cell in later if cell.source.startswith("## ")), len(self.source))
        self._opening, self._closing = self.source[: starts[0]], self.source[end:]
        stops = [*starts[1:], end]
        self.parts = [self._part(*d, stop) for d, stop in zip(declared, stops, strict=True)]

    @property
    def exercises(self) -> list[tuple[Part, Exercise]]:
        return [(part, part.item) for part in self.parts if isinstance(part.item, Exercise)]

    def key(self) -> Key:
        return {
            "format": FORMAT,
            "name": self.name,
            "title": self.title,
            "tasks": [part.task(PUBLIC_SEED) for part, _ in self.exercises],
            "questions": [
                {"number": p.number, "title": p.title, "points": p.item.points}
                for p in self.parts
                if isinstance(p.item, Written)
            ],
        }

    def cells(self, solved: bool) -> list[Cell]:
        """The worked solution, or the students' copy."""
        parts = [cell for part in self.parts for cell in (part.solved if solved else part.blank)]
        return [*self._shown(self._opening, solved), *parts, *self._shown(self._closing, solved)]

    def _part(self, start: int, grading: int, item: Exercise | Written, stop: int) -> Part:
        heading = _heading(self.source[start])
        assert heading
        number, title = heading.groups()
        cells = self.source[start:stop]
        prose = " ".join(c.source for c in self._shown(cells, False) if c.kind == "markdown")
        text = cells[0].source.replace(heading[0], f"{heading[0]}\n\n{_facts(item, prose)}", 1)
        cells[0] = replace(cells[0], source=text)

        def version(solved: bool) -> list[Cell]:
            if isinstance(item, Exercise):
                cells[grading - start] = Cell(f'check("{item.name}")')
            else:
                blank = "" if solved else f"\n\n{ANSWER_BLANK}"
                cells[grading - start] = Cell(ANSWER_PROMPT.format(number) + blank, "markdown")
            return self._shown(cells, solved)

        given = [s for s in self._public(self.source) if s.is_import]
        given += [s for s in self._public(self.source[:grading]) if s.binds and not s.is_import]
        sources = list(dict.fromkeys(statement.source for statement in given))
        return Part(number, title, item, sources, version(False), version(True))

    def _public(self, cells: list[Cell]) -> list[Statement]:
        """The code that students are handed, apart from the answers' cells and the checker."""
        code = (c for c in self._shown(cells, False) if c.kind == "code")
        statements = (
            s for c in code if c.source not in self._starters.values() for s in _parsed(c)
        )
        return [s for s in statements if s.node and not {"Checker", "check"} & (s.binds | s.reads)]

    def _shown(self, cells: list[Cell], solved: bool) -> list[Cell]:
        """Without the grading cells and, for students, without anything that gives an answer."""
        cells = [cell for cell in cells if not _tagged(cell, "grading")]
        return cells if solved else [self._blanked(c) for c in cells if not _tagged(c, "solution")]

    def _blanked(self, cell: Cell) -> Cell:
        defs = (s for s in _parsed(cell) if re.match(r"def |@", s.source))
        names = [name for s in defs for name in s.binds if name in self._starters]
        return replace(cell, source=self._starters[names[0]]) if names else cell


@cache
def _sections() -> dict[str, list[str]]:
    """Each section of the book: its title, and the name of its chapter's file."""
    paths = [*BOOK.glob("lectures/*.md")] or BOOK.glob("notebooks/*.ipynb")  # a wheel has these
    heading = re.compile(r'(?m)^(?: *")?## (\w+\.\d+) ([^\n"\\]+)')
    texts = ((path.stem, path.read_text(encoding="utf-8")) for path in paths)
    return {see: [title, name] for name, text in texts for see, title in heading.findall(text)}


def _declarations(cells: list[Cell], path: Path) -> list[tuple[int, int, Exercise | Written]]:
    """Run the file as far as its last grading cell. Gives each item, below its heading and cell."""
    graded = [index for index, cell in enumerate(cells) if _tagged(cell, "grading")]
    scope: dict[str, Any] = {"__name__": path.stem}
    found: list[tuple[int, int, Exercise | Written]] = []
    heading = None
    for index, cell in enumerate(cells[: max(graded, default=-1) + 1]):
        if cell.kind != "code":
            heading = index if _heading(cell) else heading
            continue
        file = f"{path}, cell {index + 1}"
        linecache.cache[file] = (0, None, f"{cell.source}\n".splitlines(True), file)
        exec(compile(cell.source, file, "exec", dont_inherit=True), scope)
        for item in list(scope.values()):
            if isinstance(item, Exercise | Written) and all(item is not old for *_, old in found):
                if heading is None:
                    raise CourseError(f"{file} needs a heading such as '## 8.1 Title' above it.")
                found.append((heading, index, item))
                heading = None
    if not found:
        raise CourseError(f'{path.name} has no cell with tags=["grading"] that declares anything.')
    return found


def _refuse_leaks(cells: list[Cell], path: Path) -> None:
    """A forgotten tag must stop the build, or students would be handed the answers."""
    parts = "inputs|extremes|mistake|planted_bug|alternative|conditions"
    private = rf"\b(Exercise|Written)\(|^@\w+\.({parts})\b"
    for index, cell in enumerate(cells, start=1):
        if cell.kind == "code":
            tag, needed = "grading", re.search(private, cell.source, re.MULTILINE)
        else:
            tag, needed = "solution", re.match(r"[#*\s]*Solution\b", cell.source)
        if needed and not _tagged(cell, tag):
            raise CourseError(f'Cell {index} of {path.name} needs tags=["{tag}"].')


def _facts(item: Exercise | Written, prose: str) -> str:
    """The line below a heading. It states any ban that the prose does not."""
    kind, bans = (item.level, item.forbid) if isinstance(item, Exercise) else ("written", ())
    names = [name.rpartition(".")[2] for name in bans]
    unsaid = [f"`{name}`" for name in names if not re.search(rf"[`.]{name}`", prose)]
    ban = f" · without calling the library's {' or '.join(unsaid)}" if unsaid else ""
    return f"*{kind.capitalize()} · {item.points:g} points · about {item.minutes} minutes{ban}*"


def _heading(cell: Cell) -> re.Match[str] | None:
    return re.search(r"(?m)^## (\w+\.\d+) (.*)", cell.source)


def _tagged(cell: Cell, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def _parsed(cell: Cell) -> list[Statement]:
    return parse(cell.source) if cell.kind == "code" else []
