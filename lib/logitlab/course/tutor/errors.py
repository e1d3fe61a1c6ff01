"""Exceptions in plain words, with the shapes that the operands really had."""

import ast
import re
from difflib import get_close_matches
from typing import Any

import numpy as np

from logitlab.course.tutor.description import describe, snippet
from logitlab.course.tutor.watching import Watch, called, is_numeric, operands

Cause = tuple[str, str, list[Any]]  # a name to count it by, what to say, and the nodes to point at

# A name to count it by, a pattern for the exception, and what to say. The first that fits is used.
# The words in braces describe the operands (see _facts), or the {latest} value to be worked out.
ERRORS = [
    (
        "^ for a power",
        "bitwise_xor|for \\^",
        "In Python `^` works on bits. A power is written `**`.",
    ),
    (
        "a function that is not called",
        "'(builtin_function_or_method|function|method)'(?! object is not sub)|ufunc' (and|has)",
        "Here {all}. A function gives its value only when it is called, with round brackets.",
    ),
    (
        "square brackets for a call",
        "(method|function|ufunc)' object is not subscriptable",
        "Here {first}. A call takes round brackets, and square ones pick entries.",
    ),
    (
        "a call of something that is no function",
        "object is not callable",
        "Round brackets after it mean a call, but {function}. A product needs its `*`, and picking "
        "an entry needs square brackets.",
    ),
    (
        "max or min on arrays",
        "^(max|min) .*truth value of an array",
        "Python's own `{name}` picks one of its arguments whole, but {arrays}. `np.{name}imum` "
        "compares entry by entry.",
    ),
    (
        "and, or or not on arrays",
        "^(BoolOp|UnaryOp|Compare) .*truth value of an array",
        "`and`, `or`, `not` and `a < b < c` need a single True or False, but {latest}. To combine "
        "tests entry by entry, use `&`, `|` and `~`, with brackets round each test.",
    ),
    (
        "if on an array",
        "truth value of an (empty )?array",
        "A condition must be a single True or False, but {latest}. If each entry should take its "
        "own branch, that is a job for `np.where`. If it is one question about the whole array, "
        "ask that question.",
    ),
    (
        "a math function on an array",
        "^math.*(arrays can be converted|must be real number)",
        "The `math` module takes one number at a time, but {arrays}. NumPy's functions take "
        "arrays.",
    ),
    (
        "pieces without their brackets",
        "^(concatenate|.stack|column_stack|array) .*TypeError",
        "`np.{name}` takes all its pieces as one argument, in a list.",
    ),
    (
        "split for uneven pieces",
        "equal division",
        "`np.split` makes only pieces of equal length. NumPy has a relative of it that does not "
        "mind.",
    ),
    (
        "an array for one number",
        "arrays can be converted|doesn't define __round__",
        "One number is needed here, but {arrays}.",
    ),
    (
        "max for maximum",
        "^a?(max|min) .*(AxisError|integer)",
        "`np.{name}` looks along one array, and takes its second argument for an axis. "
        "`np.{name}imum` compares two things entry by entry.",
    ),
    (
        "a shape without its brackets",
        "^(zeros|ones|empty) .*data type",
        "`np.{name}` takes the whole shape as one argument, so a matrix needs a second pair of "
        "brackets.",
    ),
    (
        "a list for an array",
        "'(list|tuple)' (and|object has no attribute)|and '(list|tuple)'|multiply sequence|"
        "concatenate list|unary -: 'list|list indices .* not (tuple|list)",
        "Here {all}. Arithmetic and NumPy's methods need an array, which `np.array` makes from a "
        "list.",
    ),
    (
        "shapes that do not meet in a product",
        "matmul|not aligned",
        "Here {all}. In a matrix product, the last length on the left must equal the first on the "
        "right.",
    ),
    (
        "shapes that do not match",
        "operands could not be broadcast|non-broadcastable",
        "Here {all}. To combine arrays entry by entry, NumPy lines up their shapes from the right, "
        "and each pair of lengths must be equal or hold a 1.",
    ),
    (
        "a value that does not fit its place",
        "could not broadcast input|setting an array element with a sequence\\.$|cannot assign",
        "Here {latest}, which does not fit the entries that it is assigned to.",
    ),
    (
        "pieces that do not join",
        "inhomogeneous|concatenat|all the input array",
        "These pieces have shapes that do not join into one array: {all}. A single number has no "
        "axis to join along.",
    ),
    (
        "a fraction for a count or an index",
        "cannot be interpreted as an integer|indices must be|valid indices|used as indices",
        "Counts and indices must be integers, but {inexact}. `/` always gives a float, and labels "
        "are often stored as floats.",
    ),
    (
        "an index out of range",
        "out of (bounds|range)|too many indices|boolean index did not match|index to scalar",
        "Here {all}. Indices start at 0 and stop one short of the length, one for each axis.",
    ),
    (
        "one number for an array",
        "not (iterable|subscriptable)|has no len|unsized|0-d array|'(float|int)' object has no",
        "Here {all}, which has no entries to go through.",
    ),
    (
        "a pair that does not unpack",
        "to unpack|cannot unpack",
        "Count the names on the left: {latest}.",
    ),
    (
        "an array of integers",
        "Cannot cast ufunc",
        "This writes fractions into an array of integers. Make a new array, or start with floats.",
    ),
    (
        "a matrix that cannot be solved with",
        "LinAlgError|^solve .*mismatch",
        "Here {all}. `{name}` needs a square matrix, and a solve or an inverse needs one with "
        "independent columns. Is this the matrix in your formula?",
    ),
    (
        "the wrong arguments",
        "positional argument|keyword argument",
        "This call does not have the arguments that the function takes. Look at its definition.",
    ),
    (
        "a division by zero",
        "ZeroDivisionError",
        "Here {second}. Which input leads to that, and what should happen then?",
    ),
    (
        "a number out of range",
        "math domain error|math range error|OverflowError|expected a (positive|nonnegative)",
        "Here {all}, which is outside what this function can take.",
    ),
    (
        "nothing to choose from",
        "empty sequence|iterable argument is empty|zero-size",
        "Here {all}.",
    ),
    (
        "an array for a list",
        "ndarray' object has no attribute '(append|index|count|extend|pop)",
        "Here {first}, and only a list has that method.",
    ),
]
# These errors may be set off far from their cause, so an edit elsewhere is worth looking for.
SYMPTOMS = re.compile(
    "shapes|fit|join|index|array for|for an array|unpack|solved|if on|no value|^$"
)
# No section of the book helps with these.
OF_PYTHON = re.compile("name|import|call|brackets|None|list|power|function|maximum|split|on arrays")
CHANGE_IN_PLACE = {
    "sort",
    "append",
    "extend",
    "reverse",
    "shuffle",
    "fill_diagonal",
    "fill",
    "insert",
}


def explain(error: BaseException, watch: Watch) -> Cause:
    node = watch.open[-1]
    parts = _parts(node, watch)
    if "NoneType" in str(error) and (found := why_none([*parts, watch.last], watch)):
        return found
    if called(node) in ("solve", "inv", "dot") and any(callable(watch.latest[p]) for p in parts):
        error = TypeError("a 'function' is no array")  # NumPy takes it for an array with no axes
    name = ast.unparse(node.func) if isinstance(node, ast.Call) else type(node).__name__
    summary = f"{name.removeprefix('np.').removeprefix('linalg.')} {type(error).__name__}: {error}"
    for kind, pattern, text in ERRORS:
        if re.search(pattern, summary):
            return kind, text.format(**_facts(node, parts, watch)), [node]
    if isinstance(error, AttributeError) and isinstance(node, ast.Attribute):
        near = get_close_matches(node.attr, dir(watch.latest[node.value]), 1, 0.75)
        text = f"{snippet(node.value)} has nothing called `{node.attr}`."
        return "a misspelt name", text + "".join(f" Did you mean `{n}`?" for n in near), [node]
    return "", "", [node]


def why_none(nodes: list[Any], watch: Watch) -> Cause | None:
    """The call that gave None, if one of these expressions holds what it gave."""
    for node in nodes:
        source = watch.source(node)
        if watch.latest.get(node, 0) is None and isinstance(source, ast.Call):
            in_place = called(source) in CHANGE_IN_PLACE
            why = "does its work in place" if in_place else "reaches no `return` on this input"
            text = f"{snippet(source)} gives back None, because it {why}."
            return "a result of None", text, [source]
    return None


def _parts(node: Any, watch: Watch) -> list[Any]:
    """What it was working on, with any list, tuple or slice opened out."""
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        watch.latest[node.target] = watch.scope_of(node).get(node.target.id)
    parts = [watch.receiver(node)]
    for part in operands(node):
        is_bundle = isinstance(part, ast.Slice | ast.Tuple | ast.List)
        parts += operands(part) if is_bundle and not isinstance(node, ast.BinOp) else [part]
    return [part for part in parts if part in watch.latest]


def _facts(node: Any, parts: list[Any], watch: Watch) -> dict[str, str]:
    def these(*nodes: Any) -> str:
        telling = [n for n in nodes if not isinstance(n, ast.Constant)] or nodes or [watch.last]
        return " and ".join(describe(n, watch.latest.get(n)) for n in telling[:3])

    values = {part: watch.latest[part] for part in parts}
    floats = [p for p, x in values.items() if is_numeric(x) and np.asarray(x).dtype.kind == "f"]
    return dict(
        all=these(*parts),
        first=these(*parts[:1]),
        second=these(*parts[1:2]),
        arrays=these(*(p for p, x in values.items() if isinstance(x, np.ndarray | list))),
        inexact=these(*floats[-1:]),
        latest=these(),
        function=these(getattr(node, "func", watch.last)),
        name=called(node),
    )
