"""Trace a NaN or an infinity in a result back to where it began."""

import ast
from typing import Any

import numpy as np

from logitlab.course.tutor.description import snippet
from logitlab.course.tutor.errors import Cause
from logitlab.course.tutor.watching import Watch, called, is_numeric

NOT_FINITE = "NaN or infinity"


def origin(watch: Watch, word: str) -> Cause:
    """`word` is "nan" or "inf"."""
    node, values = watch.first[word]
    from_infinity = any(is_numeric(x) and np.isinf(x).any() for x in values)
    why = _why(node, word == "nan", from_infinity)
    text = f"{'NaN' if word == 'nan' else 'Infinity'} first appears where {snippet(node)} {why}."
    earlier = "inf" if from_infinity else "zero" if why.endswith(" 0") else ""
    if earlier not in watch.first or (source := watch.first[earlier][0]) is node:
        return NOT_FINITE, text, [node]
    result = "given infinity" if from_infinity else "rounded to 0"
    return NOT_FINITE, f"{text} Before that, {snippet(source)} has {result}.", [source, node]


def _why(node: Any, is_nan: bool, from_infinity: bool) -> str:
    name, op = called(node), getattr(node, "op", None)
    if from_infinity:
        return "multiplies infinity by 0" if isinstance(op, ast.Mult) else "works on infinity"
    if isinstance(op, ast.Div):
        return "divides 0 by 0" if is_nan else "divides by 0"
    if name.startswith(("log", "sqrt")) or (isinstance(op, ast.Pow) and is_nan):
        return f"takes the {name or 'root'} of {'a negative number' if is_nan else '0'}"
    return "has no numbers to work on" if is_nan else "is too large for a float"
