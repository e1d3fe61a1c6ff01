"""Inputs and outputs as plain JSON data, so that marking never has to trust a student's objects."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, SupportsFloat, TypeAlias

import numpy as np
from numpy.typing import NDArray

from logitlab import datasets

Plain: TypeAlias = Any  # None, a number, a string, or a list or dict of those
MAX_ITEMS = 100_000


class Code:
    """An input that is made by evaluating an expression: a function, or something large.

    For example Code("lambda t: t**2 - a", a=2.0). Students can read the expression.
    """

    def __init__(self, expression: str, **constants: object) -> None:
        ast.parse(expression, mode="eval")
        self.expression, self.constants = expression, constants


def encode(value: object) -> Plain:
    """An input as JSON data, from which `decode` rebuilds it with the same types."""
    if isinstance(value, Code):
        return {"code": value.expression, "constants": encode(value.constants)}
    if isinstance(value, np.ndarray):
        return {"array": value.tolist(), "dtype": value.dtype.str, "shape": list(value.shape)}
    if isinstance(value, dict):
        return {"dict": {name: encode(item) for name, item in value.items()}}
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if isinstance(value, list):
        return [encode(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def decode(data: Plain) -> Any:
    """A fresh copy of an encoded input."""
    match data:
        case {"code": expression, "constants": constants}:
            return eval(expression, {"np": np, "datasets": datasets} | decode(constants))
        case {"array": items, "dtype": dtype, "shape": shape}:
            return np.array(items, dtype).reshape(shape)
        case {"dict": items}:
            return {name: decode(item) for name, item in items.items()}
        case {"tuple": items}:
            return tuple(map(decode, items))
        case list():
            return [decode(item) for item in data]
    return data


def plain(value: Any) -> Plain:
    """An output as JSON data. Arrays, tuples, lists and generators all become lists."""
    if isinstance(value, float):
        return float(value)  # NumPy's own would compare with a list entry by entry
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(name): plain(item) for name, item in value.items()}
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.size > MAX_ITEMS:
            raise ValueError(f"the result has shape {array.shape}, which is far too large")
        if array.dtype.kind == "f":
            return array.astype(float).tolist()
        return array.tolist() if array.dtype.kind in "biu" else plain(array.tolist())
    if isinstance(value, Iterable):
        items = list(islice(value, MAX_ITEMS + 1))
        if len(items) > MAX_ITEMS:
            raise ValueError(f"the result has more than {MAX_ITEMS:,} items")
        return [plain(item) for item in items]
    return float(value) if isinstance(value, SupportsFloat) else f"<{type(value).__name__}>"


def first_items(value: Any, count: int | None) -> Any:
    """The start of an endless stream, for an exercise that asks for one."""
    return list(islice(value, count)) if count and isinstance(value, Iterator | list) else value


def as_array(value: Plain) -> NDArray[np.float64] | None:
    """The value as floats, if it is a number or a rectangular block of numbers."""
    try:
        array = np.array(value)
    except ValueError:  # ragged
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def numbers_in(value: Plain) -> NDArray[np.float64]:
    """Every number in the value, in one row."""
    array = as_array(value)
    if array is not None:
        return array.ravel()
    items = list(value.values()) if isinstance(value, dict) else value
    return np.concatenate([[], *map(numbers_in, items if isinstance(items, list) else [])])


def with_arrays(value: Plain) -> Any:
    """The value with each block of numbers as an array."""
    if not isinstance(value, list):
        return value
    array = as_array(value)
    return [with_arrays(item) for item in value] if array is None else array


def same(a: Plain, b: Plain, rtol: float, atol: float) -> bool:
    """Do two plain values have the same form and, within tolerance, the same contents?"""
    x, y = as_array(a), as_array(b)
    if x is not None and y is not None:
        if x.shape != y.shape:
            return False
        with np.errstate(all="ignore"):  # np.allclose, at a fifth of its cost on a few numbers
            close = (abs(x - y) <= atol + rtol * abs(y)) & np.isfinite(y)
            return bool((close | (x == y) | ((x != x) & (y != y))).all())
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(same(*pair, rtol, atol) for pair in zip(a, b, strict=True))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[name], b[name], rtol, atol) for name in a)
    return bool(a == b)
