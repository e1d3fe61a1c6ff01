"""Cells as statements: where each one stands, and which of the notebook's names it uses."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
ANY_NAME = "*"  # what `from numpy import *` binds, for all that its text shows
_BIND_ANY_NAME = {"exec", "eval", "globals", "locals", "vars"}
_MAX_PIECES = 20


@dataclass
class Cell:
    source: str
    kind: str = "code"
    metadata: dict[str, Any] = field(default_factory=dict)
    count: int | None = None  # the number in its prompt, if it has been run
    raised: bool = False  # whether that run ended in an error
    printed: str = ""
    pictures: dict[str, str] = field(default_factory=dict)  # attached or drawn, as data: addresses


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement."""

    source: str
    cell: int
    line: int  # where it starts in that cell
    column: int
    node: ast.stmt | None  # None if it has a syntax error
    binds: frozenset[str]
    reads: frozenset[str] = frozenset()
    alters: frozenset[str] = frozenset()  # by `global`, by `a[i] = …` or by `a.b = …`

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_function(self) -> bool:
        value = self.node.value if isinstance(self.node, ast.Assign) else self.node
        return isinstance(value, ast.FunctionDef | ast.Lambda)

    @property
    def package(self) -> str:
        """The one that it imports from, if any."""
        found = re.match(r"\w+\s+(\w+)", self.source) if self.is_import else None
        return found[1] if found else ""

    @property
    def is_plain(self) -> bool:
        """Does it only give names to things that no later call can change?"""
        match self.node:
            case ast.FunctionDef(args=arguments, decorator_list=[]):
                defaults = filter(None, [*arguments.defaults, *arguments.kw_defaults])
                return all(map(_is_literal, defaults))
            case ast.Assign([ast.Name()], value):
                return _is_literal(value)
            case None:
                return True  # it can do nothing but fail
        return self.is_import

    @cached_property
    def form(self) -> str:
        """The same for two statements that differ only in layout and comments."""
        return ast.dump(self.node) if self.node else self.source


@lru_cache(maxsize=256)  # most of a class's cells are as they were handed out
def parse(source: str, cell: int = 0) -> list[Statement]:
    """A cell's statements. A syntax error spoils only the one that it is in."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the parser warns of things like "\mu" in a label
        source = source.replace("\r\n", "\n").replace("\r", "\n")
        with suppress(*UNREADABLE):
            return _parse(source, cell, 1)
        return list(_salvage(source, cell))


def _salvage(source: str, cell: int) -> Iterator[Statement]:
    pieces = re.split(r"(?m)^(?=[\w@%!])(?!(?:else|elif|except|finally)\b)", source)
    start, line = 0, 1
    while start < len(pieces):
        # A decorator or a long string makes one statement of several pieces.
        for stop in range(start + 1, min(start + _MAX_PIECES, len(pieces)) + 1):
            with suppress(*UNREADABLE):
                yield from _parse("".join(pieces[start:stop]), cell, line)
                break
        else:
            stop = start + 1
            names = re.findall(r"\A(?:def\s+|class\s+|(?=\w+\s*=))(\w+)", pieces[start])
            yield Statement(pieces[start], cell, line, 0, None, frozenset(names))
        line += sum(piece.count("\n") for piece in pieces[start:stop])
        start = stop


def _parse(code: str, cell: int, line: int) -> list[Statement]:
    statements, lines = [], code.encode().split(b"\n")  # the parser counts columns in bytes
    for node in ast.parse(code).body:
        first = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])
        own = lines[first - 1 : node.end_lineno]
        own[-1] = own[-1][: node.end_col_offset]
        column = len(own[0][: node.col_offset].decode())
        source = b"\n".join(own).decode()[column:]
        statements.append(
            Statement(source, cell, line + first - 1, column, node, *_names(source, node))
        )
    return statements


def _names(source: str, node: ast.stmt) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """The global names that a statement binds, reads and alters."""
    scopes = [symtable.symtable(source, "<cell>", "exec")]
    binds = {s.get_name() for s in scopes[0].get_symbols() if s.is_assigned() or s.is_imported()}
    for scope in scopes:
        scopes += scope.get_children()
    symbols = [s for scope in scopes for s in scope.get_symbols() if s.is_global()]
    reads = {s.get_name() for s in symbols if s.is_referenced() or s.is_declared_global()}
    alters = {s.get_name() for s in symbols if s.is_declared_global()}
    for part in ast.walk(node):
        if isinstance(part, ast.Subscript | ast.Attribute) and not isinstance(part.ctx, ast.Load):
            while isinstance(part, ast.Subscript | ast.Attribute):
                part = part.value
            alters |= {getattr(part, "id", "")} & reads
        elif isinstance(part, ast.alias) and part.name == ANY_NAME:
            alters.add(ANY_NAME)
    if reads & _BIND_ANY_NAME:
        alters.add(ANY_NAME)
    return frozenset(binds), frozenset(reads), frozenset(alters)


def _is_literal(node: ast.expr) -> bool:
    """Numbers, strings, tuples of them and lambdas, but no list, which a later line could fill."""
    if isinstance(node, ast.Lambda):
        return not (node.args.defaults or node.args.kw_defaults)
    parts = ast.Constant, ast.Tuple, ast.UnaryOp, ast.BinOp
    return all(isinstance(n, parts) for n in ast.walk(node) if isinstance(n, ast.expr))
