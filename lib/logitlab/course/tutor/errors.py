"""Exceptions in plain words, with the shapes that the operands really had."""

import ast
import builtins
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import numpy as np

from logitlab.course.marking.key import Task
from logitlab.course.marking.statements import parse
from logitlab.course.tutor.watching import Watch, called, is_numeric, operands

# A name to count it by, a pattern for the exception, and what to say. The first that fits is used.
# {0} and {1} are the operands, {all} is all of them, and {tested} is what was worked out last.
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
        "Here {0}. A call takes round brackets, and square ones pick entries.",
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
        "`and`, `or`, `not` and `a < b < c` need a single True or False, but {tested}. To combine "
        "tests entry by entry, use `&`, `|` and `~`, with brackets round each test.",
    ),
    (
        "if on an array",
        "truth value of an (empty )?array",
        "A condition must be a single True or False, but {tested}. If each entry should take its "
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
        "np.split for uneven pieces",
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
        "np.max for np.maximum",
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
        "Here {value}, which does not fit the entries that it is assigned to.",
    ),
    (
        "pieces that do not join",
        "inhomogeneous|concatenat|all the input array",
        "These pieces have shapes that do not join into one array: {pieces}. A single number has no "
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
        "Count the names on the left: {tested}.",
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
        "Here {1}. Which input leads to that, and what should happen then?",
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
        "Here {0}, and only a list has that method.",
    ),
]
# These errors may be set off far from their cause, so an edit elsewhere is worth looking for.
SYMPTOMS = re.compile(
    "shapes|fit|join|index|array for|for an array|unpack|solved|if on|no value|^$"
)
# No section of the book helps with these.
OF_PYTHON = re.compile("name|import|call|brackets|None|list|power|function|np\\.|on arrays")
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
IMPORTS = {
    "np": "import numpy as np",
    **{name: f"import {name}" for name in ["numpy", "math", "itertools", "scipy"]},
    **{name: f"from itertools import {name}" for name in ["islice", "count", "product"]},
}


def explain(
    error: BaseException, watch: Watch, task: Task, scope: dict[str, Any]
) -> tuple[str, str, Any]:
    """The kind of error, what to say of it, and the node to point at."""
    node = watch.open[-1]
    parts = _parts(node, watch)
    if isinstance(error, NameError):
        return *_unknown(node, error, watch, task, scope), node
    if "NoneType" in str(error) and (found := why_none([*parts, watch.last], watch)):
        return found
    if any(callable(watch.latest[part]) for part in parts) and called(node) in (
        "solve",
        "inv",
        "dot",
    ):
        error = TypeError("a 'function' is no array")
    name = ast.unparse(node.func) if isinstance(node, ast.Call) else type(node).__name__
    summary = f"{name.removeprefix('np.').removeprefix('linalg.')} {type(error).__name__}: {error}"
    for kind, pattern, text in ERRORS:
        if re.search(pattern, summary):
            said = [_describe(part, watch) for part in parts] or [_describe(watch.last, watch)]
            return kind, text.format(*said, *said, **_facts(node, parts, watch)), node
    if isinstance(error, AttributeError) and isinstance(node, ast.Attribute):
        near = get_close_matches(node.attr, dir(watch.latest[node.value]), 1, 0.75)
        text = f"`{_text(node.value)}` has nothing called `{node.attr}`."
        return "a misspelt name", text + "".join(f" Did you mean `{n}`?" for n in near), node
    return "", "", node


def why_none(nodes: list[Any], watch: Watch) -> tuple[str, str, Any] | None:
    """The call that gave None, if one of these expressions holds what it gave."""
    for node in nodes:
        source = watch.source(node)
        if watch.latest.get(node, 0) is None and isinstance(source, ast.Call):
            in_place = called(source) in CHANGE_IN_PLACE
            why = "does its work in place" if in_place else "reaches no `return` on this input"
            return (
                "a result of None",
                f"`{_text(source)}` gives back None, because it {why}.",
                source,
            )
    return None


def _parts(node: Any, watch: Watch) -> list[Any]:
    if isinstance(node, ast.Call) and is_numeric(
        watch.latest.get(getattr(node.func, "value", None))
    ):
        return [node.func.value, *node.args]  # type: ignore[attr-defined]
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        watch.latest[node.target] = watch.scope_of(node).get(node.target.id)
    parts = [
        p
        for part in operands(node)
        for p in (
            part.elts
            if node is not part and isinstance(node, ast.Subscript) and isinstance(part, ast.Tuple)
            else [part]
        )
    ]
    return [part for part in parts if part in watch.latest]


def _facts(node: Any, parts: list[Any], watch: Watch) -> dict[str, str]:
    def these(nodes: Iterator[Any] | list[Any]) -> str:
        chosen = (
            [n for n in nodes if not isinstance(n, ast.Constant)][:3] or parts[:3] or [watch.last]
        )
        return " and ".join(_describe(part, watch) for part in chosen)

    def inexact(part: Any) -> bool:
        return is_numeric(value := watch.latest.get(part)) and np.asarray(value).dtype.kind == "f"

    inside = [
        p
        for part in operands(node)
        for p in (operands(part) if isinstance(part, ast.Slice | ast.Tuple | ast.List) else [part])
    ]
    return dict(
        all=these(parts),
        arrays=these(p for p in parts if isinstance(watch.latest[p], np.ndarray | list)),
        inexact=these(list(filter(inexact, inside))[-1:]),
        pieces=these(inside),
        tested=these([watch.last]),
        value=these([getattr(node, "value", watch.last)]),
        function=these([getattr(node, "func", watch.last)]),
        name=called(node),
    )


def _describe(node: Any, watch: Watch) -> str:
    value = watch.latest.get(node)
    if isinstance(value, np.ndarray) and value.ndim:
        what = f"has shape {value.shape}"
    elif is_numeric(value):
        what = f"is the {'integer' if np.asarray(value).dtype.kind != 'f' else 'float'} {value:.6g}"
    elif isinstance(value, list | tuple):
        what = f"is a {type(value).__name__} of length {len(value)}"
    else:
        what = (
            "is a function"
            if callable(value)
            else "is None"
            if value is None
            else f"is a {type(value).__name__}"
        )
    return f"`{_text(node)}` {what}"


def _text(node: ast.AST) -> str:
    text = ast.unparse(node).replace("`", "'")
    return text if len(text) < 50 else f"{text[:45]}…"


def _unknown(
    node: Any, error: NameError, watch: Watch, task: Task, scope: dict[str, Any]
) -> tuple[str, str]:
    found = re.search(r"'(\w+)'", str(error))
    name = found[1] if found else ""
    if isinstance(error, UnboundLocalError):
        return (
            "a variable with no value yet",
            f"`{name}` is used before any line has given it a value, at least for this input.",
        )
    handed_out = [
        s
        for s in task["given"]
        if re.search(rf"(?s)^(from|import) .*\b{name}\b(?![.\w]| import)", s)
    ]
    line = next(iter(handed_out), IMPORTS.get(name)) or _from_library(name, task)
    if line:
        return "a missing import", f"`{name}` has not been imported. Run `{line}` first."
    own = [*watch.scope_of(node), *scope]
    own += [bound for source in task["given"] for bound in sorted(parse(source)[0].binds)]
    if near := get_close_matches(name.lower(), {n.lower() for n in own if n[0] != "_"}, 1, 0.7):
        meant = next(n for n in own if n.lower() == near[0])
        return "a misspelt name", f"Nothing is called `{name}`. Did you mean `{meant}`?"
    if len(name) > 1 and callable(vars(np).get(name)):
        return "a missing import", f"`{name}` belongs to NumPy, so write `np.{name}`."
    near = get_close_matches(name, dir(builtins), 1, 0.75)
    text = f"Nothing is called `{name}`. It is not an argument, and no line has defined it."
    return "an undefined name", text + "".join(f" Did you mean `{n}`?" for n in near)


def _from_library(name: str, task: Task) -> str:
    """The import for one of the book's formulas, unless the exercise is to write that formula."""
    from logitlab.models import features, least_squares, logistic, softmax

    for module in features, logistic, softmax, least_squares:
        path = f"{module.__name__}.{name}"
        is_own = getattr(vars(module).get(name), "__module__", "") == module.__name__
        if is_own and path not in task["forbidden"] and name not in ("gradient", "hessian", "loss"):
            return f"from {module.__name__} import {name}"
    return ""


def not_finite(watch: Watch, word: str) -> tuple[str, list[Any]]:
    """How the first NaN or infinity came about, and where."""
    node, values = watch.first[word]
    numbers = [np.asarray(value, float) for value in values if is_numeric(value)]
    name, op = called(node), getattr(node, "op", None)
    from_infinity = any(np.isinf(x).any() for x in numbers)
    if isinstance(op, ast.Div):
        why = (
            "divides infinity by infinity"
            if from_infinity
            else f"divides {'0 ' * (word == 'nan')}by 0"
        )
    elif name.startswith("log") or name == "sqrt" or (isinstance(op, ast.Pow) and word == "nan"):
        why = f"takes the {name or 'root'} of {'a negative number' if word == 'nan' else '0'}"
    elif from_infinity:
        why = (
            "multiplies infinity by 0"
            if isinstance(op, ast.Mult | ast.MatMult)
            else "meets infinity"
        )
    else:
        why = "is too large for a float" if word == "inf" else "has no numbers to work on"
    text = f"{'NaN' if word == 'nan' else 'Infinity'} first appears where `{_text(node)}` {why}."
    earlier = "inf" if from_infinity else "zero" if why.endswith(" 0") else ""
    if earlier not in watch.first or (source := watch.first[earlier][0]) is node:
        return text, [node]
    result = "given infinity" if from_infinity else "rounded to 0"
    return f"{text} Before that, `{_text(source)}` has {result}.", [source, node]
