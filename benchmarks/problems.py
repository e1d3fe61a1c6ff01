"""The data that the benchmarks fit. All but the two real sets are drawn from a seed."""

from collections.abc import Callable
from functools import partial

import numpy as np

from logitlab import datasets
from logitlab.models.features import standardise
from logitlab.models.softmax import softmax

Data = tuple[np.ndarray, np.ndarray]


def draw_labels(S: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A class for each row of scores, shape (n, K)."""
    return (softmax(S).cumsum(axis=1)[:, :-1] < rng.random((len(S), 1))).sum(axis=1)


def in_raw_units(X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Spread the columns' scales over four powers of ten, and move them off zero."""
    d = X.shape[1]
    X += rng.uniform(0, 5, d)
    X *= 10 ** rng.uniform(-1, 3, d)
    return X


def gaussian(n: int, d: int, raw: bool, seed: int, K: int = 2) -> Data:
    """Independent standard normal columns, which suit L-BFGS best, or raw correlated ones."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, d))
    if raw:  # neighbouring columns have a correlation of 0.8
        X = X @ np.linalg.cholesky(0.8 ** np.abs(np.arange(d) - np.arange(d)[:, None])).T
    y = draw_labels(X @ rng.standard_normal((d, K)) / np.sqrt(d), rng)
    return (in_raw_units(X, rng) if raw else X), y


def rare_and_sorted(n: int, raw: bool, seed: int) -> Data:
    """Ten measurements and a 41-level category with a long tail; 1% of labels are 1, and last."""
    rng = np.random.default_rng(seed)
    X, _ = gaussian(n, 10, raw, seed + 1)
    share = np.arange(1.0, 42) ** -2
    level = rng.choice(41, n, p=share / share.sum())
    s = standardise(X) @ rng.normal(0, 0.3, 10) + rng.normal(0, 0.5, 41)[level] - 5
    y = draw_labels(np.column_stack([0 * s, s]), rng)
    y[np.unique(level, return_index=True)[1]] = 1  # a level with no 1 would be separated
    X = np.column_stack([X, level[:, None] == np.arange(1, 41)])
    order = np.argsort(y, kind="stable")
    return (X if raw else standardise(X))[order], y[order]


def real(name: str, raw: bool, seed: int) -> Data:
    """One of the book's data sets."""
    data = datasets.load(name)
    return (data.X if raw else standardise(data.X)), data.y


# Each name has a function of (raw, seed), and its penalties. The real sets are separated.
SHAPES: dict[str, tuple[Callable[..., Data], tuple[float, ...]]] = {
    "300 × 5": (partial(gaussian, 300, 5), (0, 1)),
    "breast cancer, 569 × 30": (partial(real, "breast_cancer"), (1,)),
    "10,000 × 20": (partial(gaussian, 10_000, 20), (0, 1)),
    "1,000,000 × 20": (partial(gaussian, 1_000_000, 20), (0, 1)),
    "500,000 × 50": (partial(gaussian, 500_000, 50), (0, 1)),
    "20,000 × 500": (partial(gaussian, 20_000, 500), (0, 1)),
    "rare, sorted, 250,000 × 50": (partial(rare_and_sorted, 250_000), (0, 1)),
    "digits, 1,797 × 64, 10 classes": (partial(real, "digits"), (1,)),
    "100,000 × 50, 10 classes": (partial(gaussian, 100_000, 50, K=10), (0, 1)),
}
