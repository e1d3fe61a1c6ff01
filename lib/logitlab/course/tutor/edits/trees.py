"""Syntax trees: the places in one, edits that can be undone, and patterns to match and fill."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

NUMPY = "_numpy_"  # our own name for it, since the student's np may be missing
Found = dict[str, ast.expr]


class Edit(NamedTuple):
    kind: str  # a key of SLIPS
    marked: list[Any]  # the nodes to point at
    changes: list[tuple[Any, Any, Any]]  # a list and an index or slice, or a node and a field

    @property
    def adds_minus(self) -> bool:
        return isinstance(self.changes[0][2], ast.UnaryOp)

    @staticmethod
    def joined(edits: list["Edit"]) -> "Edit":
        marked = [node for edit in edits for node in edit.marked]
        return Edit(edits[0].kind, marked, [change for edit in edits for change in edit.changes])

    @contextmanager
    def made(self) -> Iterator[None]:
        """Change the tree in place, and then change it back. Copying it would take far longer."""
        old = []
        for holder, key, new in self.changes:
            items = holder if isinstance(holder, list) else vars(holder)
            old.append((items, key, items[key]))
            items[key] = new
        try:
            yield
        finally:
            for items, key, value in old[::-1]:
                items[key] = value


class Site(NamedTuple):
    """An expression, and where it hangs."""

    node: Any
    parent: Any
    holder: Any
    key: str | int

    def edit(self, kind: str, new: ast.AST) -> Edit:
        return Edit(kind, [self.node], [(self.holder, self.key, new)])


def sites(tree: ast.AST) -> Iterator[Site]:
    for parent in ast.walk(tree):
        for field, child in ast.iter_fields(parent):
            if isinstance(child, ast.expr):
                yield Site(child, parent, parent, field)
            elif isinstance(child, list):
                for index, item in enumerate(child):
                    if isinstance(item, ast.expr):
                        yield Site(item, parent, child, index)


def altered(node: Any, **fields: Any) -> Any:
    """A copy that shares its other parts with the original."""
    new = node.__new__(type(node))
    vars(new).update(vars(node), **fields)
    return new


@cache
def _template(text: str) -> Any:
    statement: Any = ast.parse(text.replace("np.", f"{NUMPY}.")).body[0]
    return statement.value if isinstance(statement, ast.Expr) else statement


def _is_blank(node: object) -> bool:
    return isinstance(node, ast.Name) and node.id.isupper()


def fill(template: str, at: Any, /, **found: ast.AST) -> Any:
    """The template's tree, with these parts in place of its capital letters, standing at `at`."""
    position = {name: getattr(at, name) for name in at._attributes}

    def copy(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(copy, node))
        if _is_blank(node):
            return found[node.id]
        if not (isinstance(node, ast.AST) and node._fields):
            return node
        return altered(node, **position, **{f: copy(v) for f, v in ast.iter_fields(node)})

    return copy(_template(template))


def match(pattern: str, node: ast.AST) -> Found | None:
    """What each capital letter in the pattern stands for, if the node has that form."""
    found: Found = {}

    def fits(wanted: Any, given: Any) -> bool:
        if _is_blank(wanted):
            found[wanted.id] = given
            return isinstance(given, ast.expr) and not isinstance(given, ast.Slice | ast.Starred)
        if isinstance(wanted, ast.Name) and wanted.id == NUMPY:
            return isinstance(given, ast.Name)
        if type(wanted) is not type(given):
            return False
        if isinstance(wanted, list):
            return len(wanted) == len(given) and all(map(fits, wanted, given))
        if isinstance(wanted, ast.AST):
            return all(fits(value, getattr(given, f)) for f, value in ast.iter_fields(wanted))
        return bool(wanted == given)

    return found if fits(_template(pattern), node) else None
