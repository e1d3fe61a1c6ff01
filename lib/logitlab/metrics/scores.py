"""How good are these predictions? (chapter 11)

The labels y have shape (n,), and always come first.
"""

import numpy as np
from numpy.typing import NDArray

from logitlab.shapes import Matrix, Vector


def accuracy(y: NDArray[np.generic], predicted: NDArray[np.generic]) -> float:
    """The fraction of rows whose predicted label, shape (n,), is the true one."""
    return float(np.mean(y == predicted))


def confusion_matrix(y: NDArray[np.generic], predicted: NDArray[np.generic]) -> NDArray[np.int_]:
    """Entry (j, k) counts the rows of class j predicted as k, with the classes in sorted order."""
    classes = np.union1d(y, predicted)
    return (y == classes[:, None]).astype(int) @ (predicted[:, None] == classes)


def log_loss(y: Vector, mu: Vector | Matrix) -> float:
    """The mean of −log(the probability given to the true label). Certain and wrong costs ∞.

    mu is P(y = 1), shape (n,), or has shape (n, K) for labels 0, 1, …, K − 1.
    """
    table = np.column_stack([1 - mu, mu]) if mu.ndim == 1 else mu
    with np.errstate(divide="ignore"):
        return float(np.mean(-np.log(table[np.arange(len(y)), y.astype(int)])))


def roc_curve(y: Vector, s: Vector) -> tuple[Vector, Vector]:
    """The false and true positive rates of the rule s ≥ t, as t falls from ∞ through each score.

    y is in {0, 1} and s has shape (n,). Rows with the same score cross the threshold together.
    """
    _, place = np.unique(-s, return_inverse=True)
    false = np.cumsum(np.bincount(place + 1, weights=1 - y))
    true = np.cumsum(np.bincount(place + 1, weights=y))
    return false / false[-1], true / true[-1]


def auc(y: Vector, s: Vector) -> float:
    """The area under the ROC curve: the chance that a 1 outscores a 0, a tie counting ½."""
    false, true = roc_curve(y, s)
    return float(np.diff(false) @ (true[:-1] + true[1:]) / 2)


def calibration(y: Vector, mu: Vector, bins: int = 10) -> tuple[Vector, Vector, NDArray[np.intp]]:
    """Group the rows by quantiles of μ, and give each group's mean μ, mean y and size.

    Equal μ stay together, so ties can leave fewer groups than bins.
    """
    edges = np.quantile(mu, np.arange(1, bins) / bins)
    _, group, size = np.unique(np.searchsorted(edges, mu), return_inverse=True, return_counts=True)
    return np.bincount(group, weights=mu) / size, np.bincount(group, weights=y) / size, size
