"""Turn what users pass into arrays, or say what is wrong with it and where.

Rows and columns are counted from 0. Nothing here changes, or needlessly copies, an input.
"""

import math
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logitlab.fitting.design import Indices
from logitlab.fitting.errors import name_columns
from logitlab.shapes import Vector

Names = list[Any] | None

MAX_CLASSES = 1000
MAX_WEIGHTS = 15_000  # a Hessian this wide fills 1.8 GB
_NUMBER = Real, Decimal, np.bool_
_ADVICE = {
    "text": "Turn it into 0/1 columns, as pandas.get_dummies(X, drop_first=True) does.",
    "dates or times": "Turn them into numbers, such as days since the first.",
    "complex numbers": "Give the real and imaginary parts a column each.",
}
_KINDS = {"U": "text", "S": "text", "T": "text", "M": "dates or times", "m": "dates or times"}
_KINDS["c"] = "complex numbers"


def penalty(name: str, value: Any) -> float:
    """A penalty, which is a finite number that is not negative."""
    if not isinstance(value, float | Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, but it is {value!r}.")
    if value < 0:
        raise ValueError(f"{name} must not be negative, but it is {value}.")
    return float(value)


def features(X: Any) -> tuple[NDArray[Any], Names]:
    """A numeric array of shape (n, d), and the names of its columns if it has them."""
    if hasattr(X, "nnz"):
        raise ValueError("X is sparse, but this estimator needs a dense array: pass X.toarray().")
    names = list(X.columns) if hasattr(X, "columns") and hasattr(X, "shape") else None
    table = _from_pandas(X, names) if names and hasattr(X, "iloc") else _array(X, "X")
    if table.ndim != 2:
        hint = " For one feature, pass np.reshape(X, (-1, 1)); for one row, [X]."
        raise ValueError(
            f"X must be 2-D, with one example a row, but its shape is {table.shape}."
            + hint * (table.ndim == 1)
        )
    if not len(table):
        raise ValueError("X is empty: it has no rows.")
    if table.dtype.kind not in "biuf":
        columns = [_numbers(x, name_columns([j], names)) for j, x in enumerate(table.T)]
        table = np.reshape(columns, table.T.shape).T
    return (table.astype(float) if table.dtype.itemsize > 8 else table), names


def _array(values: Any, name: str) -> NDArray[Any]:
    """Like np.asarray, but masked entries become None and numbers never become text."""
    if type(values) is np.ndarray:
        return values
    if isinstance(values, np.ndarray) and np.ma.is_masked(values):
        return np.array(values.tolist())
    try:
        array = np.asarray(values)
    except ValueError:
        lengths = [np.size(row) for row in values]
        i = next((i for i, length in enumerate(lengths) if length != lengths[0]), 0)
        raise ValueError(
            f"The rows of {name} differ in length: row 0 has {lengths[0]} values "
            f"and row {i} has {lengths[i]}."
        ) from None
    return np.asarray(values, dtype=object) if array.dtype.kind in "US" else array


def _from_pandas(frame: Any, names: Names) -> NDArray[Any]:
    """A data frame's values, with each of pandas' kinds of missing value as NaN."""
    dtypes = list(frame.dtypes)
    if all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes):
        return frame.to_numpy(dtype=np.result_type(*set(dtypes)))
    table = np.empty(frame.shape, order="F")
    for j, dtype in enumerate(dtypes):
        column, place = frame.iloc[:, j], name_columns([j], names)
        if dtype.name == "category":
            raise ValueError(f"X has categories, not numbers, in {place}. {_ADVICE['text']}")
        if dtype.kind in "biuf":
            table[:, j] = column.to_numpy(dtype=float, na_value=np.nan)
        else:
            table[:, j] = _numbers(column.to_numpy(), place)
    return table


def _is_missing(value: Any) -> bool:
    """Is it None, NaN, or pandas' NA or NaT?"""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _numbers(column: NDArray[Any], place: str) -> Vector:
    """One column of Python objects as floats, with NaN for what is missing."""
    numbers = np.full(len(column), np.nan)
    for i, value in enumerate(column):
        if isinstance(value, _NUMBER) and not isinstance(value, np.timedelta64):
            numbers[i] = value
        elif np.ndim(value) or not _is_missing(value):
            dated = hasattr(value, "isoformat") or hasattr(value, "total_seconds")
            kind = _KINDS.get("M" if dated else np.asarray(value).dtype.kind, "other objects")
            raise ValueError(
                f"X must hold numbers, but {place} holds {kind}: row {i} is {str(value)[:40]!r}. "
                + _ADVICE.get(kind, "")
            )
    return numbers


def require_finite(X: NDArray[Any], row_numbers: Indices | range, names: Names) -> None:
    """Name the first NaN or infinity in these rows of X, if there is one."""
    if not (finite := np.isfinite(X)).all():
        i, j = np.argwhere(~finite)[0].tolist()
        what = "a missing value (NaN)" if np.isnan(X[i, j]) else f"an infinite value ({X[i, j]})"
        raise ValueError(
            f"X has {what} in row {row_numbers[i]}, {name_columns([j], names)}. "
            "Fill it in or drop the row."
        )


def require_scores(S: NDArray[Any], row_numbers: range) -> None:
    """Name the first row whose scores, shape (rows, K), have overflowed."""
    if not (finite := np.isfinite(S).all(axis=1)).all():
        raise ValueError(f"Row {row_numbers[finite.argmin()]} of X is too large to score.")


def one_per_row(values: Any, name: str, n: int) -> NDArray[Any]:
    """A flat array of length n, from that or from a single column."""
    array = _array(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        found = "it is None" if values is None else f"its shape is {array.shape}"
        raise ValueError(f"{name} must hold one value for each row of X, but {found}.")
    if len(array) != n:
        raise ValueError(f"The lengths differ: X has {n} rows but {name} has {len(array)}.")
    return array


def frequencies(sample_weight: Any, n: int) -> Vector:
    """The weights as our own array of floats, shape (n,)."""
    given = one_per_row(sample_weight, "sample_weight", n)
    if given.dtype.kind not in "biuf":
        for i, value in enumerate(given):
            if not isinstance(value, _NUMBER):
                raise ValueError(f"sample_weight must hold numbers, but row {i} is {value!r}.")
    weights = given.astype(float)
    if not 0 <= weights.min() <= weights.max() < np.inf:
        i = int(np.argmin((weights >= 0) & (weights < np.inf)))
        what = "negative" if weights[i] < 0 else "infinite" if weights[i] > 0 else "NaN"
        raise ValueError(f"sample_weight is {what} in row {i}. A weight counts copies of a row.")
    if not weights.any():
        raise ValueError("Every sample_weight is zero, which leaves no rows to fit.")
    return weights


def distinct(y: NDArray[Any], rows: Indices | None) -> tuple[NDArray[Any], Indices]:
    """The sorted classes in these rows of y, shape (K,), and each row's place among them."""
    y = y if rows is None else y[rows]
    classes, codes = _encode_objects(y) if y.dtype.kind in "OT" else _encode(y)

    def first_row(k: Any) -> int:
        i = int(np.argmax(codes == k))
        return i if rows is None else int(rows[i])

    for k, label in enumerate(classes[:MAX_CLASSES].tolist()):
        if _is_missing(label):
            raise ValueError(f"y has a missing label (NaN or None) in row {first_row(k)}.")
        if isinstance(label, float | complex) and not (label.imag == 0 == label.real % 1):
            what = "infinite" if abs(label) == math.inf else "continuous"
            raise ValueError(
                f"y must hold class labels, but it is {what}: row {first_row(k)} is {label}. "
                "For a proportion, give a row to each outcome and its count as sample_weight."
            )
    return classes, codes


def labels(y: NDArray[Any], rows: Indices | None) -> tuple[NDArray[Any], Indices]:
    """The same, once we know that there are neither too few classes to fit nor too many."""
    classes, codes = distinct(y, rows)
    if len(classes) == 1:
        among = "" if rows is None else " among the rows with weight"
        raise ValueError(
            f"y has only one class{among}, {classes.tolist()[0]!r}. At least two are needed."
        )
    if len(classes) > min(MAX_CLASSES, max(30, len(codes) // 2)):
        raise ValueError(
            f"y has {len(classes):,} different values in {len(codes):,} rows, so it looks "
            f"continuous. There can be at most {MAX_CLASSES:,} classes, averaging two rows each."
        )
    return classes, codes.astype(np.int8 if len(classes) < 128 else np.int16, copy=False)


def _encode(y: NDArray[Any]) -> tuple[NDArray[Any], Indices]:
    """Like np.unique, but with no sorting when there are just two values."""
    other = y != y[0]
    i = other.argmax()
    if np.count_nonzero(y == y[i]) == np.count_nonzero(other) > 0:
        if y[0] < y[i]:
            return y.take([0, i]), other.view(np.int8)
        return y.take([i, 0]), (~other).view(np.int8)
    classes = np.unique(y)
    return classes, np.searchsorted(classes, y)


def _encode_objects(y: NDArray[Any]) -> tuple[NDArray[Any], Indices]:
    """The same for Python objects, which are slow to sort and may refuse to be compared."""
    values = y.tolist()
    try:
        distinct = set(values)
        missing = [label for label in distinct if _is_missing(label)]
        ordered = missing + sorted(distinct.difference(missing))
    except TypeError:
        kinds = " and ".join(sorted({type(label).__name__ for label in values}))
        raise ValueError(f"y must hold labels of one kind, but it holds {kinds}.") from None
    place = {label: k for k, label in enumerate(ordered)}
    numeric = all(isinstance(label, _NUMBER) for label in ordered)
    classes = np.array(ordered) if numeric else np.fromiter(ordered, dtype=object)
    return classes, np.fromiter(map(place.__getitem__, values), dtype=np.intp)


def require_room(n: int, d: int, K: int, penalised: bool) -> None:
    """Refuse a problem whose Hessian would not fit in memory. It is never wider than n a class."""
    if min(n, d) ** 2 * (K - 1) ** (1 if penalised else 2) > MAX_WEIGHTS**2:
        raise ValueError(
            f"X has {d:,} columns and y has {K} classes, which needs a Hessian of more than "
            f"{MAX_WEIGHTS:,} × {MAX_WEIGHTS:,} numbers. Use fewer columns"
            + (", or add a penalty." if K > 2 and not penalised else ".")
        )


def require_same_columns(d: int, names: Names, fitted_d: int, fitted_names: Names) -> None:
    """Refuse to predict from columns other than those that the model was fitted on."""
    if names is not None and fitted_names is not None and names != fitted_names:
        given, known = set(names), set(fitted_names)
        missing = [j for j, name in enumerate(fitted_names) if name not in given]
        extra = [j for j, name in enumerate(names) if name not in known]
        faults = [f"lacks {name_columns(missing, fitted_names)}"] if missing else []
        faults += [f"has the unknown {name_columns(extra, names)}"] if extra else []
        if faults:
            raise ValueError(f"X {' and '.join(faults)}. Give it the columns used in the fit.")
        if d == fitted_d:
            order = name_columns(range(d), fitted_names)
            raise ValueError(f"X has its columns in another order. The fit had {order}.")
    if d != fitted_d:
        raise ValueError(f"X has {d} columns, but the model was fitted on {fitted_d} features.")
