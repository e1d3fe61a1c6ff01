"""What differs between two classes and many: the loss of a row, and its derivatives.

Binary scores have shape (n,) and softmax scores (n, K). A row's slope is the derivative
of its loss with respect to its scores, μ − y or p − y: minus the residual.
"""

import numpy as np

from logitlab.fitting.design import BLOCK, Indices, Mask
from logitlab.models import logistic, softmax
from logitlab.shapes import Matrix, Vector

Losses = Vector | None  # one for each row, if they were asked for


def gram(Z: Matrix, m: Vector) -> Matrix:
    """ZᵀMZ as AᵀA with A = √M Z. BLAS sees the symmetry, and does half the work."""
    if Z.size > BLOCK // 8 and len(Z) > 2048:  # halves keep A in the processor's nearest cache
        half = len(Z) // 2
        return gram(Z[:half], m[:half]) + gram(Z[half:], m[half:])
    return squared((Z.T * np.sqrt(m)).T)


def squared(A: Matrix) -> Matrix:
    """AᵀA, shape (d, d).

    If d is small, BLAS's threads spend longer waiting for each other than multiplying.
    So we add it up over runs of rows that are too short for BLAS to share out.
    """
    n, d = A.shape
    run = 400_000 // (d * d + 1)
    if not 128 < run < n:
        return A.T.dot(A)
    rest, runs = A[: n % run], A[n % run :].reshape(n // run, run, d)
    return rest.T @ rest + (runs.swapaxes(1, 2) @ runs).sum(axis=0)


class Binary:
    """Labels y in {0, 1}, and one weight vector."""

    def __init__(self, y: Indices) -> None:
        self.flip = 1 - 2 * y.astype(np.int8, copy=False)

    def loss_and_slope(self, s: Vector, part: slice, with_loss: bool) -> tuple[Losses, Vector]:
        """Flip the scores where y = 1, and every row's cross-entropy is log(1 + eᵗ)."""
        flip = self.flip[part].astype(float)
        t = flip * s
        odds = logistic.capped_odds(t)
        return logistic.softplus(t, odds) if with_loss else None, flip * odds / (1.0 + odds)

    @staticmethod
    def variance(slope: Vector) -> Vector:
        """μ(1 − μ) with no further exp, because |μ − y| is either μ or 1 − μ."""
        miss = np.abs(slope)
        return miss * np.abs(1.0 - miss)  # a sum of rivals can round to just over 1

    def hessian(
        self, Z: Matrix, slope: Vector, part: slice, weights: Vector | None, free: Mask | None
    ) -> Matrix:
        """ZᵀMZ, for the free weights or for all."""
        m = self.variance(slope)
        if weights is not None:
            m *= weights
        if free is None:
            return gram(Z, m)
        # Copying most of the columns would take longer than leaving the rest in.
        return gram(Z, m)[free][:, free] if 3 * free.sum() > 2 * len(free) else gram(Z.T[free].T, m)

    @staticmethod
    def largest(change: Vector) -> float:
        """The largest change in any row's log-odds."""
        return float(np.abs(change).max())


class Softmax:
    """Labels y in {0, …, K − 1}, and a weight vector for each class."""

    variance = staticmethod(Binary.variance)  # p(1 − p), class by class

    def __init__(self, y: Indices) -> None:
        self.y = y

    def loss_and_slope(self, S: Matrix, part: slice, with_loss: bool) -> tuple[Losses, Matrix]:
        """Find 1 − p for the true class by adding up its rivals, as p itself may round to 1."""
        P, n = np.asfortranarray(softmax.softmax(S)), len(S)
        entries = P.ravel(order="F")  # the same numbers in one line, which is quicker to index
        true = np.arange(n) + n * self.y[part].astype(np.intp)
        hit = entries[true]
        entries[true] = 0
        miss = P.sum(axis=1)
        entries[true] = -miss
        if not with_loss:
            return None, P
        losses = np.log1p(miss / hit)  # −log p
        if hit.min() < 1e-300:
            own = S.ravel(order="F")[true]
            losses = np.where(hit < 1e-300, softmax.log_sum_exp(S) - own, losses)
        return losses, P

    def hessian(
        self, Z: Matrix, slope: Matrix, part: slice, weights: Vector | None, free: Mask | None
    ) -> Matrix:
        """Σ zzᵀ ⊗ (diag p − ppᵀ) for the free entries of W.ravel(), or for all."""
        (n, d), K = Z.shape, slope.shape[1]
        column, k = np.divmod(np.arange(d * K) if free is None else np.flatnonzero(free), K)
        weights = np.ones(n) if weights is None else weights
        P = slope.T.copy()
        P[self.y[part], np.arange(n)] += 1
        P = np.maximum(P, 0) * np.sqrt(weights)
        H = np.zeros((len(k), len(k)))
        for rows in np.array_split(np.arange(n), 1 + n // max(BLOCK // 4 // len(k), 512)):
            A = Z.T[column, rows[0] : rows[-1] + 1]
            A *= P[k, rows[0] : rows[-1] + 1]
            H -= squared(A.T)  # right between different classes
        m = self.variance(slope)
        for c in range(K):
            own = np.flatnonzero(k == c)
            H[own[:, None], own] = gram(Z.T[column[own]].T, m[:, c] * weights)
        return H

    @staticmethod
    def largest(change: Matrix) -> float:
        """The largest change in any row's log-odds between any two classes."""
        return float((change.max(axis=1) - change.min(axis=1)).max())


def class_grams(Z: Matrix, slope: Matrix, weights: Vector | None) -> Matrix:
    """Roughly ZᵀMZ for each class, with M = diag(p(1 − p)), shape (K, d, d).

    In a good fit, most rows are sure that they are not in a class, and add next to nothing.
    If we round all those up to one small variance, a single ZᵀZ serves every class.
    """
    M = Softmax.variance(slope).T
    weights = np.ones(len(Z)) if weights is None else weights
    floor = 0.03 * M.mean(axis=1)
    unsure = floor[:, None] < M
    if unsure.mean() > 0.5:
        return np.array([gram(Z, m * weights) for m in M])
    H = floor[:, None, None] * gram(Z, weights)
    for k, rows in enumerate(unsure):
        H[k] += gram(Z.T.compress(rows, axis=1).T, ((M[k] - floor[k]) * weights)[rows])
    return H
