"""The mistakes that can be made on any exercise. Each is named only when the evidence fits it."""

import ast
import re
from typing import NamedTuple

import numpy as np

from logitlab.course.marking.key import Group, Outcome
from logitlab.course.marking.readings import Reading
from logitlab.course.marking.values import Plain, as_array, same
from logitlab.course.tutor.verdict import LEANING


class Diagnosis(NamedTuple):
    label: str  # a few words, by which a class's mistakes can be counted
    hint: str  # shows no input or output, so it is safe to give for hidden ones


def misbehaviour(outcome: Outcome) -> Diagnosis | None:
    """What went wrong with a call, whatever it should have returned."""
    if name := outcome.get("forbidden"):
        return Diagnosis(
            "calls the library",
            f"It calls {name}, which does the very work that this exercise asks of you, "
            "so it earns no marks. Write that part yourself.",
        )
    if "stopped" in outcome:
        return Diagnosis("does not finish", f"It {outcome['stopped']}.")
    if "error" in outcome:
        if "MemoryError" in outcome["error"].partition(":")[0]:
            hint = "It asks for far more memory than the job needs."
            if shape := re.search(r"shape (\(\d{4,9}, \d{4,9}\))", outcome["error"]):
                hint += (
                    f" That line builds a table of shape {shape[1]}, with an entry for each pair"
                )
                hint += " of rows. How much of it do you use, and can you get that part without it?"
            return Diagnosis("out of memory", hint)
        return Diagnosis("raises an error", "")
    if names := outcome.get("changed"):
        return Diagnosis(
            "changes its arguments",
            f"It changes the caller's {' and '.join(names)}. Lines like `a -= b` and `a[i] = b` "
            "write into the array that you were lent; make a new one instead.",
        )
    if outcome.get("value") is None:
        return Diagnosis(
            "no return", "It gives back None. Is a `return` missing, or not reached here?"
        )
    return None


def wrong_values(group: Group, got: list[Plain], case: int) -> Diagnosis | None:
    """A pattern that links the values returned to those expected. `case` is one that failed."""
    expected, part = group["expected"], "Your result"
    if as_array(expected[case]) is None and isinstance(expected[case], list):  # several results
        count = len(expected[case])
        if not all(isinstance(v, list) and len(v) == count for v in got + expected):
            return None
        pairs = zip(got[case], expected[case], strict=True)
        if as_array(got[case]) is not None:
            return Diagnosis("wrong shape", f"It gives one result, where {count} are asked for.")
        index = [same(*pair, group["rtol"], group["atol"]) for pair in pairs].index(False)
        got, expected = [v[index] for v in got], [v[index] for v in expected]
        part = f"Result {index + 1} of the {count} that you return"
    a, b = as_array(got[case]), as_array(expected[case])
    if a is None and b is not None and isinstance(got[case], list):
        hint = f"has parts of different shapes. Together they should have the shape {b.shape}."
        return Diagnosis("wrong shape", f"{part} {hint}")
    if a is None or b is None:
        return None
    if a.shape != b.shape:
        return Diagnosis(
            "wrong shape", f"{part} has the wrong shape. {_shape_advice(a, b)}".strip()
        )
    if (~np.isfinite(a) & np.isfinite(b)).any():
        return Diagnosis("NaN or infinity", f"{part} holds NaN or infinity.")
    return _wrong_factor(group, got, expected, part)


def _shape_advice(a: np.ndarray, b: np.ndarray) -> str:
    if b.ndim == 0:
        return "It should be a single number."
    if a.ndim == 0:
        return "It is a single number, but should be an array."
    if b.ndim == 1 and a.shape == b.shape * 2:
        return "It is square. Did a column of shape (n, 1) meet a vector (n,), and broadcast?"
    if a.squeeze().shape == b.squeeze().shape:
        return "An axis of length 1 is extra or missing: (n,) and (n, 1) are different shapes."
    return "Its rows and columns are swapped." if a.shape == b.shape[::-1] else ""


def _wrong_factor(
    group: Group, got: list[Plain], expected: list[Plain], part: str
) -> Diagnosis | None:
    pairs = [(as_array(a), as_array(b)) for a, b in zip(got, expected, strict=True)]
    arrays = [(a, b) for a, b in pairs if a is not None and b is not None and a.shape == b.shape]
    if len(arrays) < len(pairs):
        return None
    mine, right = (np.concatenate([pair[i].ravel() for pair in arrays]) for i in (0, 1))
    telling = np.isfinite(right) & (np.abs(right) > 100 * group["atol"])
    if len(np.unique(right[telling])) < 2:  # a single number is some multiple of any other
        return None

    def fits(factors: list[float]) -> bool:
        return all(
            same(a / factor, b, group["rtol"], group["atol"])
            for (a, b), factor in zip(arrays, factors, strict=True)
        )

    if fits([-1] * len(arrays)):
        return Diagnosis("sign error", f"{part} is exactly minus the right one: a sign error.")
    for name in group["inputs"][0]:
        rows = [_rows(inputs.get(name)) for inputs in group["inputs"]]
        if min(rows) and len(set(rows)) > 1:
            if fits([1 / n for n in rows]):
                hint = f"is the right one divided by len({name}). Did you average, not sum?"
                return Diagnosis("factor of 1/n", f"{part} {hint}")
            if fits(list(rows)):
                hint = f"is the right one times len({name}). Did you sum, not average?"
                return Diagnosis("factor of n", f"{part} {hint}")
    with np.errstate(all="ignore"):
        factor = float(np.median(mine[telling] / right[telling]))
        if np.isfinite(factor) and factor and fits([factor] * len(arrays)):
            hint = f"is always {factor:.6g} times the right one. Look for a constant factor."
            return Diagnosis("constant factor", f"{part} {hint}")
    return None


def _rows(data: Plain) -> int:
    return data["shape"][0] if isinstance(data, dict) and data.get("shape") else 0


def leaning(reading: Reading) -> Diagnosis | None:
    """Does the answer ignore an argument and read a notebook variable?"""
    node = reading.definition and reading.definition.node
    if not isinstance(node, ast.FunctionDef):
        return None
    used = {n.id for n in ast.walk(node) if isinstance(n, ast.Name)}
    ignored = [argument.arg for argument in node.args.args if argument.arg not in used]
    if not (ignored and reading.variables):
        return None
    return Diagnosis(
        LEANING,
        f"It never uses its argument {' or '.join(ignored)}, and reads the notebook variable "
        f"{' and '.join(sorted(reading.variables))}, which stays the same whatever is passed in.",
    )
