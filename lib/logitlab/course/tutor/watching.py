"""Run a function once, and keep the value of every expression in it."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from typing import Any, NamedTuple

import numpy as np

MAX_EVENTS = 5_000
MAX_KEPT = 2_000  # entries of one array
_UNWATCHED = ast.JoinedStr, ast.pattern, ast.arguments
_NEVER_ZERO = "exp", "prod", "logistic", "softmax"  # except by underflow
_NO_VALUE = ast.Slice, ast.Starred, ast.Yield, ast.YieldFrom


class Event(NamedTuple):
    node: Any
    value: Any


def is_numeric(value: object) -> bool:
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biuf"
    return isinstance(value, int | float)


def is_read(node: ast.AST) -> bool:
    """As opposed to being assigned to, or deleted."""
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def called(node: object) -> str:
    """The last part of the name of the function, if this is a call."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", "") or getattr(function, "id", "")


def operands(node: Any) -> list[Any]:
    """What an operator or a call works on."""
    if isinstance(node, ast.Call):
        return node.args
    return [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]


class Watch:
    """Execute `self.tree` with `self.hooks` in scope, and then call what it defines."""

    def __init__(self, tree: ast.Module) -> None:
        self.events: list[Event] = []  # the small numerical values, as they were at the time
        self.latest: dict[Any, Any] = {}  # None for an expression that began and did not finish
        self.named: dict[Any, dict[str, Any]] = defaultdict(dict)  # each definition's variables
        self.open: list[Any] = []  # what has begun and not finished, innermost last
        self.last: Any = None  # the expression that finished last
        self.first: dict[
            str, tuple[Any, list[Any]]
        ] = {}  # of a "nan", "inf" or "zero", with operands
        self._nodes: list[Any] = []
        self._home = {part: top for top in tree.body for part in ast.walk(top)}
        self._sources = {
            ast.unparse(part.targets[0]): part.value
            for part in self._home
            if isinstance(part, ast.Assign)
        }
        self.hooks = {"_begin_": self._begin, "_end_": self._end}
        self.tree = ast.fix_missing_locations(self._watched(tree))

    def scope_of(self, node: ast.AST) -> dict[str, Any]:
        """The variables of the definition that this node is in."""
        return self.named[self._home.get(node)]

    def variables(self, at: ast.AST) -> list[Any]:
        """A node for each numerical variable of the definition that this one is in."""
        own = self.scope_of(at)
        nodes = []
        for name in filter(lambda name: is_numeric(own[name]), own):
            nodes.append(ast.copy_location(ast.Name(name, ast.Load()), at))
            self.latest[nodes[-1]] = own[name]
        return nodes

    def like(self, node: ast.Name) -> list[str]:
        """The variables that could have been meant in place of this one."""
        own, value = self.scope_of(node), self.latest.get(node)
        if value is not None and not is_numeric(value) and node.id not in own:
            return []

        def form(x: Any) -> object:
            return np.ndim(x) > 0 if is_numeric(x) else type(x)

        return [n for n in own if n != node.id and (value is None or form(own[n]) == form(value))]

    def entries_like(self, node: ast.Name) -> list[Any]:
        """Expressions such as path[k], elsewhere in its definition, that could stand for it."""

        def form(x: Any) -> object:
            return is_numeric(x) and (np.shape(x), np.asarray(x).dtype.kind)

        return list(
            {
                ast.unparse(other): other
                for other, value in self.latest.items()
                if isinstance(other, ast.Subscript)
                and self._home.get(other) is self._home.get(node)
                and form(value) == form(self.latest[node])
                and node not in ast.walk(other)
            }.values()
        )

    def lengths(self, at: ast.AST) -> list[Any]:
        """One array of each length."""
        arrays = [v for v in self.variables(at) if np.ndim(self.latest[v])]
        return list({len(self.latest[v]): v for v in arrays[::-1]}.values())

    def receiver(self, node: Any) -> Any:
        """The x of x.f(), if it is a number or an array."""
        owner = getattr(getattr(node, "func", None), "value", None)
        return owner if is_numeric(self.latest.get(owner)) else None

    def source(self, node: Any) -> Any:
        """The expression itself or, for a variable, what was assigned to it."""
        return self._sources.get(node.id, node) if isinstance(node, ast.Name) else node

    def _begin(self, number: int) -> tuple[int, Any]:
        self.open.append(node := self._nodes[number])
        self.latest.setdefault(node, None)
        return len(self.open) - 1, node

    def _end(self, begun: tuple[int, Any], value: Any) -> Any:
        depth, node = begun
        del self.open[depth:]
        self.last, self.latest[node] = node, value
        if name := variable(node):
            self.named[self._home[node]][name] = value
        if is_numeric(value):
            if np.size(value) <= MAX_KEPT and len(self.events) < MAX_EVENTS:
                self.events.append(Event(node, copy(value)))
            if isinstance(node, ast.BinOp | ast.Call) and not isinstance(value, int):
                tests: list[tuple[str, Any]] = [("nan", np.isnan), ("inf", np.isinf)]
                tests += [("zero", np.logical_not)] * (called(node) in _NEVER_ZERO)
                for word, test in tests:
                    if word not in self.first and test(value).any() and called(node) != "float":
                        self.first[word] = node, [copy(self.latest.get(n)) for n in operands(node)]
        return value

    def _watched(self, node: Any) -> Any:
        """A copy in which x has become _end_(_begin_(number), x)."""
        if isinstance(node, list):
            return [part for item in node for part in self._with_notes(item)]
        if not isinstance(node, ast.AST) or isinstance(node, _UNWATCHED):
            return node
        new: Any = copy(node)
        for field, value in ast.iter_fields(node):
            setattr(new, field, self._watched(value))
        if isinstance(node, ast.FunctionDef):
            new.body[:0] = self._notes(node.args.args)
        elif isinstance(node, ast.For):
            new.body[:0] = self._notes([node.target])
        is_index = any(isinstance(part, ast.Slice) for part in getattr(node, "elts", []))
        if (
            is_read(node)
            and isinstance(node, ast.expr)
            and not (is_index or isinstance(node, _NO_VALUE))
        ):
            return _hook("_end_", self._begun(node), new)
        return new

    def _with_notes(self, node: Any) -> Iterator[Any]:
        if isinstance(node, ast.stmt):
            yield ast.Expr(self._begun(node))
        yield self._watched(node)
        if isinstance(node, ast.Assign | ast.AugAssign):
            yield from self._notes(node.targets if isinstance(node, ast.Assign) else [node.target])

    def _notes(self, targets: list[Any]) -> list[ast.stmt]:
        """Statements that report what has just been put in these variables."""
        return [
            ast.Expr(_hook("_end_", self._begun(part), ast.Name(name, ast.Load())))
            for target in targets
            for part in ast.walk(target)
            if (name := variable(part))
        ]

    def _begun(self, node: ast.AST) -> ast.expr:
        self._nodes.append(node)
        return _hook("_begin_", ast.Constant(len(self._nodes) - 1))


def variable(node: object) -> str:
    """The name that this node gives a value to, if any."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id
    return node.arg if isinstance(node, ast.arg) else ""


def _hook(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])
