"""Keeping rows back, so that a model is judged on data it has not seen (chapter 11).

A split is a pair of arrays of row numbers: those to fit on, and those to judge on.
"""

from collections.abc import Callable, Iterable
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from logitlab.shapes import Matrix, Vector

Split: TypeAlias = tuple[NDArray[np.intp], NDArray[np.intp]]
Model = TypeVar("Model")


def train_test_split(n: int, test_fraction: float, rng: np.random.Generator) -> Split:
    """Shuffle the row numbers 0, …, n − 1, and keep that fraction of them back."""
    test, train = np.split(rng.permutation(n), [round(test_fraction * n)])
    return train, test


def folds(y: NDArray[np.generic], k: int, rng: np.random.Generator) -> list[Split]:
    """k splits that keep each row back once, with each class in y, shape (n,), spread evenly."""
    rows = rng.permutation(len(y))
    rows = rows[np.argsort(y[rows], kind="stable")]
    fold = np.arange(len(y)) % k  # deal the rows out like cards, one class after another
    return [(rows[fold != j], rows[fold == j]) for j in range(k)]


def cross_validate(
    fit: Callable[[Matrix, Vector], Model],
    score: Callable[[Model, Matrix, Vector], float],
    X: Matrix,
    y: Vector,
    splits: Iterable[Split],
) -> Vector:
    """For each split, fit(X, y) on the training rows and score(model, X, y) on the others."""
    return np.array([score(fit(X[train], y[train]), X[test], y[test]) for train, test in splits])
