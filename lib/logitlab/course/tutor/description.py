"""Put inputs and outputs into words short enough to read."""

import ast
from typing import Any

import numpy as np

from logitlab.course.marking.values import Plain, as_array, decode
from logitlab.course.tutor.watching import is_numeric

MAX_SHOWN = 12


def show(value: Plain) -> str:
    """An output, abridged if it is long."""
    array = as_array(value)
    if array is not None and array.size > MAX_SHOWN:
        start = ", ".join(f"{x + 0:.6g}" for x in array.ravel()[:3])
        return f"an array of shape {array.shape} that starts {start}"
    if isinstance(value, list):
        more = ", …" if len(value) > MAX_SHOWN else ""
        return f"[{', '.join(map(show, value[:MAX_SHOWN]))}{more}]"
    return f"{value + 0:.6g}" if isinstance(value, float) else repr(value)[:200]


def show_inputs(inputs: Plain) -> str:
    """The arguments of one call: in full where they are small, so that a student can retry them."""
    return ", ".join(_argument(name, data) for name, data in inputs.items() if name[0] != "_")


def _argument(name: str, data: Plain) -> str:
    match data:
        case {"code": expression, "constants": {"dict": constants}}:
            where = f" with {show_inputs(constants)}" if constants else ""
            return f"{name} = ({expression}{where})"
        case {"array": items, "shape": shape}:
            small = np.prod(shape) <= MAX_SHOWN
            return f"{name} = {show(items)}" if small else f"{name} of shape {tuple(shape)}"
    return f"{name} = {show(decode(data))}"


def contrast(got: Plain, expected: Plain, rtol: float, atol: float) -> str:
    """What was returned beside what was expected, pointing to the difference if it is hidden."""
    text = f"you returned {show(got)}; expected {show(expected)}."
    a, b = as_array(got), as_array(expected)
    if a is not None and b is not None and a.shape == b.shape and a.size > 4:
        with np.errstate(all="ignore"):
            wrong = np.argwhere(~np.isclose(a, b, rtol, atol, equal_nan=True))
        if len(wrong) and wrong[0].any():
            at = tuple(wrong[0].tolist())
            text += f" They first differ at {list(at)}: {a[at]:.9g} against {b[at]:.9g}."
    return text


def snippet(node: ast.AST) -> str:
    text = ast.unparse(node).replace("`", "'")
    return f"`{text}`" if len(text) < 50 else f"`{text[:45]}…`"


def describe(node: ast.AST, value: Any) -> str:
    """What kind of thing an expression came to."""
    if isinstance(value, np.ndarray) and value.ndim:
        return f"{snippet(node)} has shape {value.shape}"
    if is_numeric(value):
        kind = f"the {'float' if np.asarray(value).dtype.kind == 'f' else 'integer'} {value:.6g}"
    elif isinstance(value, list | tuple):
        kind = f"a {type(value).__name__} of length {len(value)}"
    else:
        kind = "a function" if callable(value) else f"of type {type(value).__name__}"
    return f"{snippet(node)} is {kind}"
