"""Edits within one line."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from logitlab.course.tutor.edits.trees import Site, altered, fill, match
from logitlab.course.tutor.watching import Watch, called, is_numeric, is_read

Rewrites = Iterator[tuple[str, Any]]  # a kind of slip, and what to put in the expression's place

# The kind of slip, the form that it takes, and what may have been meant.
RULES = [
    ("sign", "A + B", "A - B"),
    ("sign", "A - B", "A + B; B - A"),
    ("sign", "-A", "A"),
    ("denominator", "A / 1 + B", "A / (1 + B)"),
    ("denominator", "A / 1 - B", "A / (1 - B)"),
    ("quotient", "A * B", "A / B; B / A"),
    ("quotient", "A / B", "A * B; B / A"),
    ("product", "A * B", "A @ B; np.outer(A, B)"),
    ("product", "A @ B", "A * B; np.outer(A, B)"),
    ("product", "np.dot(A, B)", "A * B; np.outer(A, B)"),
    ("product", "np.outer(A, B)", "A * B; A @ B"),
    ("product", "A @ B @ C", "A * (B @ C)"),
    ("tolerance", "np.isclose(A, B)", "np.equal(A, B)"),
    ("labels", "A[~B]", "A[B == 0]"),
    ("pair", "A @ B", "B @ A"),
    ("pair", "A if B else C", "C if B else A"),
    ("transpose", "A @ B", "A.T @ B; A @ B.T"),
    ("transpose", "np.dot(A, B)", "A.T @ B; A @ B.T"),
    ("transpose", "A.T", "A"),
    ("inverse", "A ** -1", "np.linalg.inv(A)"),
    ("inverse", "1 / A", "np.linalg.inv(A)"),
    ("join", "[A] + B", "np.append(A, B)"),
    ("join", "A + [B]", "np.append(A, B)"),
    ("mask", "len(A)", "np.sum(A) if A.dtype == bool else None"),
    ("labels", "A[B]", "A[B == 1] if B.ndim else None"),
    ("rounding", "A // B", "A / B; -(-A // B)"),
    ("rounding", "A / B", "A // B"),
    ("rounding", "int(A)", "int(np.ceil(A))"),
    ("rounding", "round(A)", "int(np.ceil(A)); int(A)"),
    ("power", "A ** B", "A; A * B"),
    ("power", "A * 2", "A ** 2"),
    ("power", "np.sqrt(A)", "A"),
    ("power", "np.linalg.norm(A)", "np.linalg.norm(A) ** 2"),
    ("operator", "A + B", "A * B"),
    ("operator", "A * B", "A + B"),
    ("operator", "A - B", "A / B"),
    ("operator", "A / B", "A - B"),
    ("boundary", "A < B", "A <= B"),
    ("boundary", "A <= B", "A < B"),
    ("boundary", "A > B", "A >= B"),
    ("boundary", "A >= B", "A > B"),
    ("test", "A < B", "A > B; A >= B; A != B"),
    ("test", "A <= B", "A >= B; A > B"),
    ("test", "A > B", "A < B; A <= B; A != B"),
    ("test", "A >= B", "A <= B; A < B"),
    ("test", "A == B", "A != B"),
    ("test", "A != B", "A == B"),
    ("test", "not A", "A"),
    ("test", "~A", "A"),
    ("logic", "A and B", "A or B; A & B"),
    ("logic", "A or B", "A and B; A | B"),
    ("logic", "A & B", "A | B"),
    ("logic", "A | B", "A & B"),
    ("count", "range(A)", "range(1, A); range(1, A + 1)"),
    ("count", "range(1, A)", "range(A)"),
    ("range", "range(A, B)", "range(B)"),
    ("sort", "np.sort(A)", "np.sort(A)[::-1]"),
    ("sort", "np.argsort(A)", "np.argsort(A)[::-1]"),
    ("sort", "sorted(A)", "sorted(A)[::-1]"),
    ("sort", "A[::-1]", "A"),
    ("unsorted", "list(A)", "sorted(A)"),
    ("slice", "A[B:]", "A; A[:B]; A[:-B]"),
    ("slice", "A[:B]", "A; A[B:]; A[-B:]"),
    ("slice", "A[:, B:]", "A"),
    ("slice", "A[B]", "A[:, B]"),
    ("slice", "A[:, B]", "A[B]; A[np.arange(len(A)), B]"),
    ("slice", "A[1:]", "A[:, 1:]"),
    ("shape", "A[:, None]", "A; A[None]"),
    ("entrywise", "np.max(A, B)", "np.maximum(A, B)"),
    ("entrywise", "np.min(A, B)", "np.minimum(A, B)"),
    ("entrywise", "max(A, B)", "np.maximum(A, B)"),
    ("entrywise", "min(A, B)", "np.minimum(A, B)"),
]
# Functions that are taken for one another.
FAMILIES = [
    ("average", "sum mean"),
    ("extreme", "max min"),
    ("extreme", "maximum minimum"),
    ("extreme", "argmax argmin"),
    ("logic", "any all"),
    ("rounding", "floor ceil round"),
    ("function", "sum prod cumsum max"),
    ("function", "exp log log2 log10 log1p"),
    ("function", "std var"),
    ("function", "abs sign"),
    ("function", "zeros ones"),
    ("function", "zeros_like ones_like"),
    ("function", "sort argsort"),
    ("function", "max argmax"),
    ("function", "min argmin"),
]
ALONG_AN_AXIS = {"sum", "mean", "max", "min", "std", "var", "cumsum", "norm", "argmax", "argmin"}
# What may have been left out: around any number or array, around an array, and around a whole term.
AROUND_NUMBERS = [
    ("power", "A ** 2; np.sqrt(A)"),
    ("size", "np.abs(A)"),
    ("quotient", "1 / A"),
    ("complement", "1 - A"),
    ("link", "np.exp(A); np.log(A); 1 / (1 + np.exp(-A)); np.log(A / (1 - A))"),
    ("unfinished", "np.sign(A); np.maximum(A, 0)"),
]
AROUND_ARRAYS = [
    ("total", "np.sum(A); np.mean(A); np.max(A); np.sum(A, axis=0)"),
    ("shape", "A[:, None]; A.ravel(); np.diag(A)"),
    ("transpose", "A.T"),
    ("unsorted", "np.sort(A)"),
    ("unnormalised", "A / np.sum(A)"),
    ("slice", "A[1:]; A[:-1]; A[:, 1:]"),
    ("integers", "A.astype(float) if A.dtype.kind == 'i' else None"),
    ("inverse", "np.linalg.inv(A)"),
]
AROUND_TERMS = [("factor", "2 * A; A / 2"), ("term", "A + 1; A - 1")]
TINY = 1e-4  # no formula has so small a constant, except to keep away from 0


def common(site: Site, watch: Watch) -> Rewrites:
    """Something that is there is wrong."""
    node, value = site.node, watch.latest[site.node]
    if isinstance(node, ast.Name):
        for name in watch.like(node):
            # A list might be put inside itself, and NumPy would fill the memory to unpack that.
            if isinstance(site.parent, ast.Return) or type(watch.scope_of(node)[name]) is not list:
                yield "name", altered(node, id=name)
    if not is_read(node):
        return
    source = watch.source(node)
    if called(site.parent) and called(source) and source.args and node not in ast.walk(source):
        yield "transformed", source.args[0]
    for kind, pattern, meant in RULES:
        if found := match(pattern, node):
            yield from _filled([(kind, meant)], node, **found)
    if isinstance(node, ast.BinOp):
        yield from (("brackets", new) for new in _regrouped(node))
        yield from _operands(node, watch)
    elif isinstance(node, ast.Call):
        yield from _calls(node, watch)
    elif isinstance(node, ast.Tuple | ast.List):
        yield from (("pair", altered(node, elts=new)) for new in _swaps(node.elts))
    elif isinstance(node, ast.BoolOp):
        yield from (("extra", part) for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(value, bool):
        yield "test", altered(node, value=not value)
    elif isinstance(node, ast.Constant) and isinstance(value, int | float):
        yield from _numbers(site, value)
    elif isinstance(node, ast.Attribute) and callable(value) and site.key != "func":
        yield "call", fill("A()", node, A=node)
    if _counts(site, value) and not isinstance(node, ast.Constant):
        yield from _filled([("count", "A + 1; A - 1")], node, A=node)
    if is_numeric(value) and _is_term(site):
        yield "sign", fill("-A", node, A=node)
    if isinstance(value, np.ndarray) and (
        site.key == "test" or isinstance(site.parent, ast.BoolOp)
    ):
        yield from _filled([("whole", "np.all(A); np.any(A)")], node, A=node)
    if isinstance(value, np.ndarray) and isinstance(node, ast.Name) and _is_term(site):
        yield "alias", fill("A.copy()", node, A=node)


def omissions(site: Site, watch: Watch) -> Rewrites:
    """Something small is missing."""
    node, value = site.node, watch.latest[site.node]
    if not is_read(node):
        return
    if callable(value) and isinstance(node, ast.Name) and site.key != "func":
        yield from (("call", fill("A(V)", node, A=node, V=v)) for v in watch.variables(node))
    if isinstance(value, list):
        yield from _filled([("list", "np.array(A)"), ("slice", "A[1:]; A[:-1]")], node, A=node)
    if not is_numeric(value) or isinstance(node, ast.Constant) or _counts(site, value):
        return
    is_label = np.ndim(value) and np.asarray(value).dtype.kind != "f"
    around = [("complement", "1 - A")] if is_label else AROUND_NUMBERS
    yield from _filled(around + AROUND_ARRAYS * bool(np.ndim(value)), node, A=node)
    if _is_term(site):
        yield from _filled(AROUND_TERMS, node, A=node)
        for size in watch.lengths(node):
            yield from _filled([("average", "A / len(V); A * len(V)")], node, A=node, V=size)


def far_fetched(site: Site, watch: Watch) -> Rewrites:
    """A whole factor or term is missing, or a variable should stand here."""
    node, value = site.node, watch.latest[site.node]
    if not is_numeric(value) or not is_read(node):
        return
    if isinstance(node, ast.Name):
        yield from (("quantity", entry) for entry in watch.entries_like(node))
    for other in watch.variables(node):
        if _is_term(site):
            rules = [("factor", "A * V; A / V"), ("term", "A + V; A - V")]
            if np.all((watch.latest[other] > 0) & (watch.latest[other] < 1)):
                rules.append(("factor", "A * (1 - V)"))
            yield from _filled(rules, node, A=node, V=other)
            if np.ndim(watch.latest[other]) == 2:
                yield from _filled([("factor", "V @ A; V.T @ A")], node, A=node, V=other)
        if not isinstance(node, ast.Name) and np.shape(watch.latest[other]) == np.shape(value):
            yield "quantity", other
        if isinstance(value, int) and np.ndim(watch.latest[other]):
            yield from _filled([("quantity", "len(V); V.shape[-1]")], node, V=other)


def _filled(rules: list[tuple[str, str]], at: ast.AST, **found: ast.AST) -> Rewrites:
    return ((kind, fill(t, at, **found)) for kind, texts in rules for t in texts.split("; "))


def _is_term(site: Site) -> bool:
    """Is it a whole product, rather than one factor of it? Scaling either comes to the same."""
    product = ast.Mult | ast.MatMult | ast.Div | ast.USub
    inside = isinstance(getattr(site.parent, "op", None), product)
    return not (inside and isinstance(site.parent, ast.expr)) and not isinstance(
        site.parent, ast.Attribute | ast.Subscript | ast.Slice
    )


def _counts(site: Site, value: object) -> bool:
    """Is it an index, the end of a slice, or a count of turns?"""
    is_index = site.key == "slice" or isinstance(site.parent, ast.Slice | ast.Compare)
    in_range = called(site.parent) in ("range", "arange", "islice")
    return isinstance(value, int | np.integer) and (is_index or in_range)


def _numbers(site: Site, value: float) -> Rewrites:
    if getattr(site.parent, "arg", "") == "axis":
        return
    kind = (
        "count" if _counts(site, value) and not isinstance(site.parent, ast.Compare) else "number"
    )
    kind = "entry" if site.key == "slice" else kind
    if 0 < value < 0.1 and isinstance(site.parent, ast.Compare):
        yield "precision", altered(site.node, value=1e-9)
    elif value >= 5 and called(site.parent) == "range":
        yield "precision", altered(site.node, value=4 * value)
    near = [value + 1, value - 1, -1, 0, 1] if isinstance(value, int) else [0.0, 1.0]
    for other in dict.fromkeys(near + [2 * value, 3 * value, value / 2] * (kind == "number")):
        if other != value:
            yield (
                "epsilon" if 0 < value < TINY and not other else kind,
                altered(site.node, value=other),
            )


def _operands(node: ast.BinOp, watch: Watch) -> Rewrites:
    if isinstance(node.op, ast.BitXor):  # ** binds more tightly, so the line must be read again
        new: Any = ast.parse(ast.unparse(node).replace("^", "**"), mode="eval").body
        for part in ast.walk(new):
            ast.copy_location(part, node)
        yield "caret", new
    for kept, dropped in (node.left, node.right), (node.right, node.left):
        value = watch.latest.get(dropped)
        if isinstance(node.op, ast.Add | ast.Sub):
            by_one = isinstance(watch.latest[node], int) and ast.unparse(dropped) == "1"
            yield "epsilon" if _is_tiny(value) else "count" if by_one else "extra", kept
        elif not isinstance(node.op, ast.Pow):
            yield "average" if called(dropped) == "len" else "extra", kept


def _regrouped(node: Any) -> Iterator[ast.expr]:
    """The same operands and operators, with one pair of brackets moved."""

    def join(like: Any, left: Any, right: Any) -> Any:
        return altered(like, left=left, right=right)

    a, b = node.left, node.right
    if isinstance(a, ast.BinOp):
        yield join(a, a.left, join(node, a.right, b))
    if isinstance(b, ast.BinOp):
        yield join(b, join(node, a, b.left), b.right)
    if isinstance(a, ast.BinOp) and isinstance(b, ast.BinOp):
        middle = join(node, a.right, b.left)
        yield join(a, a.left, join(b, middle, b.right))
        yield join(b, join(a, a.left, middle), b.right)
    if isinstance(b, ast.BinOp) and isinstance(c := b.left, ast.BinOp):  # a + b / 2 * h
        yield join(c, join(node, a, c.left), join(b, c.right, b.right))
        yield join(b, join(c, join(node, a, c.left), c.right), b.right)
    if isinstance(a, ast.UnaryOp):
        yield altered(a, operand=join(node, a.operand, b))
    if isinstance(a, ast.Call) and a.args:
        yield altered(a, args=[join(node, a.args[0], b), *a.args[1:]])
    if isinstance(b, ast.Call) and b.args:
        yield altered(b, args=[join(node, a, b.args[0]), *b.args[1:]])


def _calls(node: Any, watch: Watch) -> Rewrites:
    name, function = called(node), node.func
    for kind, family in FAMILIES:
        for other in family.split() if name in family.split() else []:
            if other != name:
                own = isinstance(function, ast.Attribute)
                plain = other if other in ("min", "max", "any", "all") else f"np.{other}"
                new = altered(function, attr=other) if own else fill(plain, node)
                yield kind, altered(node, func=new)
    if ast.unparse(function).startswith("math."):
        yield "entrywise", altered(node, func=fill("np.vectorize(A)", node, A=function))
    yield from (("pair", altered(node, args=new)) for new in _swaps(node.args))
    if is_numeric(watch.latest.get(function)) and len(node.args) == 1:
        yield "times", fill("A * B", node, A=function, B=node.args[0])
    is_method = watch.receiver(node)
    inner = is_method or next(iter(node.args), None)
    if name in ALONG_AN_AXIS and getattr(watch.latest.get(inner), "ndim", 0) > 1:
        yield from (("axis", new) for new in _along_other_axes(node, inner))
    for keyword in node.keywords:
        yield "option", altered(node, keywords=[k for k in node.keywords if k is not keyword])

    if inner is None or isinstance(inner, ast.Starred):
        return

    def around(part: Any) -> Any:
        if is_method:
            return altered(node, func=altered(function, value=part))
        return altered(node, args=[part, *node.args[1:]])

    guards = any(_is_tiny(watch.latest.get(argument)) for argument in node.args)
    twice = called(watch.source(inner)) == name
    yield "epsilon" if guards else "twice" if twice else "needless", inner
    if isinstance(inner, ast.BinOp):
        yield "brackets", altered(inner, left=around(inner.left))
        yield "brackets", altered(inner, right=around(inner.right))
    elif isinstance(inner, ast.UnaryOp):
        yield "brackets", altered(inner, operand=around(inner.operand))
    elif isinstance(inner, ast.Call) and inner.args:
        yield "nesting", altered(inner, args=[around(inner.args[0]), *inner.args[1:]])


def _along_other_axes(node: Any, array: Any) -> Iterator[ast.expr]:
    others = [k for k in node.keywords if k.arg not in ("axis", "keepdims")]
    for axis in "", ", axis=0", ", axis=1", ", axis=1, keepdims=True":
        new = fill(f"np.{called(node).replace('norm', 'linalg.norm')}(A{axis})", node, A=array)
        yield altered(new, keywords=new.keywords + others)


def _swaps(items: list[Any]) -> Iterator[list[Any]]:
    for i, j in combinations(range(min(len(items), 4)), 2):
        yield [items[j] if k == i else items[i] if k == j else x for k, x in enumerate(items)]


def _is_tiny(value: object) -> bool:
    return isinstance(value, float) and 0 < value < TINY
