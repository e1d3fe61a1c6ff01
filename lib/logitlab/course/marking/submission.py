"""Read a student's cells, and pick out the statements that one answer needs.

Only those statements are ever run, so a stray cell can cost neither marks nor time.
"""

import ast
import json
import re
import symtable
import tokenize
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from logitlab.course import CourseError

MAX_FILE_BYTES = 100_000_000
MAX_CODE_CHARACTERS = 1_000_000
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def read_cells(path: Path, kind: str = "code") -> list[str]:
    """The code (or Markdown) cells of a notebook, or of a script exported from one."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise CourseError(f"{path.name} is over 100 MB. Clear its outputs and save it again.")
    try:
        if path.suffix.lower() == ".py":
            with tokenize.open(path) as file:
                text = file.read()
            cells = re.split(r"^# ?(?:In ?\[|%%).*\n", text, flags=re.MULTILINE)
            cells = cells if kind == "code" else []
        else:
            notebook = json.loads(path.read_bytes())
            cells = ["".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == kind]
    except (*_UNREADABLE, KeyError, TypeError) as error:
        raise CourseError(
            f"{path.name} is damaged, or is not a notebook ({type(error).__name__}: {error})."
        ) from error
    if kind == "code" and sum(map(len, cells)) > MAX_CODE_CHARACTERS:
        raise CourseError(f"{path.name} holds over {MAX_CODE_CHARACTERS:,} characters of code.")
    return cells


@dataclass(frozen=True)
class Statement:
    """One top-level statement, and the global names that it writes and reads."""

    source: str
    line: int  # where it starts in its cell
    node: ast.stmt | None  # None if it has a syntax error
    binds: frozenset[str]
    alters: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def replaces(self) -> bool:
        """Is it sure to make earlier values of the names that it binds irrelevant?"""
        if self.node is None:
            return self.source.startswith("def")
        return isinstance(self.node, (*_DEFINITIONS, ast.Assign))


class Submission:
    """The statements of some cells, in order."""

    def __init__(self, cells: list[str], first: Collection[str] = ()) -> None:
        """`first` is code that was handed out, and must not displace a student's own names."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the parser warns of things like "\mu" in a label
            self.statements = [statement for cell in cells for statement in _parse_cell(cell)]
        self.statements.sort(key=lambda statement: statement.source not in first)
        modules = {name for s in self.statements if s.is_import for name in s.binds}
        self._writers: dict[str, list[int]] = {}
        for index, statement in enumerate(self.statements):
            # plt.plot(...) looks like table.append(...), but no answer depends on it.
            for name in statement.binds | (statement.alters - modules):
                self._writers.setdefault(name, []).append(index)

    def definitions(self, name: str) -> list[Statement]:
        """Every statement that binds the name. The last one counts."""
        writers = (self.statements[index] for index in self._writers.get(name, []))
        return [statement for statement in writers if name in statement.binds]

    def needed_by(self, answer: str) -> list[Statement]:
        """The statements that give the name its final value, and all that those rely on."""
        end = len(self.statements)
        needed = set(self._writers.get("*", []))
        wanted, seen = [(answer, end)], set()  # each is a name, and the moment it is looked up
        while wanted:
            name, moment = lookup = wanted.pop()
            if lookup in seen:
                continue
            seen.add(lookup)
            for index in reversed([i for i in self._writers.get(name, []) if i < moment]):
                statement = self.statements[index]
                needed.add(index)
                # A function looks its names up when it is called; other code does so at once.
                moments = {index, moment, end} if _defers(statement.node) else {index}
                wanted += [(read, when) for read in statement.reads for when in moments]
                if statement.replaces and name in statement.binds:
                    break
        return [self.statements[index] for index in sorted(needed)]


def _defers(node: ast.stmt | None) -> bool:
    return node is not None and any(
        isinstance(n, (*_DEFINITIONS, ast.Lambda)) for n in ast.walk(node)
    )


def _parse_cell(cell: str) -> list[Statement]:
    cell = cell.replace("\r\n", "\n")
    with suppress(*_UNREADABLE):
        return _parse(cell)
    if re.search(r"^\s*(\w+\s*=\s*)?[%!?]|\?$|\A\s+\S", cell, re.MULTILINE):
        # Imported late because it is slow to load and most cells are plain Python.
        from IPython.core.inputtransformer2 import TransformerManager

        with suppress(*_UNREADABLE):
            cell = TransformerManager().transform_cell(cell)
            return _parse(cell)
    return list(_salvage(cell))


def _salvage(cell: str) -> Iterator[Statement]:
    """Parse a cell piece by piece, so that a syntax error spoils only its own statement."""
    pieces = re.split(r"^(?=[\w@%!])(?!(?:else|elif|except|finally)\b)", cell, flags=re.MULTILINE)
    start, line = 0, 1
    while start < len(pieces):
        # A decorator or a long string makes one statement of several pieces.
        for stop in range(start + 1, min(start + 20, len(pieces)) + 1):
            with suppress(*_UNREADABLE):
                yield from _parse("".join(pieces[start:stop]), line)
                break
        else:
            stop = start + 1
            names = re.findall(r"\A(?:def\s+|class\s+|(?=\w+\s*=))(\w+)", pieces[start])
            yield Statement(pieces[start], line, None, frozenset(names))
        line += sum(piece.count("\n") for piece in pieces[start:stop])
        start = stop


def _parse(code: str, line: int = 1) -> list[Statement]:
    statements, lines = [], code.split("\n")
    for node in ast.parse(code).body:
        if body := _timed_code(node):
            statements += _parse_cell(body)
            continue
        first = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])
        source = "\n".join(lines[first - 1 : node.end_lineno])
        if ";" in source and not hasattr(node, "body"):  # it may share its line with another
            source = ast.unparse(node)
        binds, alters = frozenset(_bound(node)), frozenset(_altered(node))
        reads = frozenset(_read(symtable.symtable(source, "<cell>", "exec")))
        statements.append(Statement(source, line + first - 1, node, binds, alters, reads))
    return statements


def _timed_code(node: ast.stmt) -> str | None:
    """The Python inside a %time, %%time or %%capture, as IPython rewrites it."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
                [ast.Constant("time" | "capture" | "prun"), *_, ast.Constant(str(body))],
            )
        ):
            return body
    return None


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, _DEFINITIONS + _SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _top_level(child)


def _bound(statement: ast.stmt) -> Iterator[str]:
    for node in _top_level(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.alias(name, nickname):
                yield nickname or name.partition(".")[0]


def _altered(statement: ast.stmt) -> Iterator[str]:
    """Names whose objects it may change, as table[0] = 1 and table.append(1) do."""
    for node in _top_level(statement):
        match node:
            case (
                ast.Subscript(target, ctx=ast.Store())
                | ast.Attribute(target, ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(target)))
            ):
                while isinstance(target, ast.Subscript | ast.Attribute):
                    target = target.value
                if isinstance(target, ast.Name):
                    yield target.id


def _read(scope: symtable.SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_referenced() and symbol.is_global():
            yield symbol.get_name()
    for inner in scope.get_children():
        yield from _read(inner)
