"""Logistic regression: the model, its loss and their derivatives (chapters 6 to 8).

X has shape (n, d) and w (d,). The labels y, in {0, 1}, and the scores s = Xw are (n,).
"""

import numpy as np

from logitlab.shapes import Matrix, Vector


def logistic(s: Vector) -> Vector:
    """μ = 1 / (1 + e⁻ˢ) = eˢ / (1 + eˢ), in whichever form cannot overflow."""
    return np.exp(np.minimum(s, 0)) / (1 + np.exp(-np.abs(s)))


def logit(mu: Vector) -> Vector:
    """s = log(μ / (1 − μ)), the log-odds: the inverse of the logistic function."""
    return np.log(mu) - np.log1p(-mu)


def capped_odds(s: Vector) -> Vector:
    """eˢ, but never above e⁴⁰, where float64 can no longer tell it from 1 + eˢ (chapter 12)."""
    return np.exp(np.minimum(s, 40.0))


def softplus(s: Vector, odds: Vector | None = None) -> Vector:
    """log(1 + eˢ), the same as np.logaddexp(0, s). Pass capped_odds(s) if it is at hand."""
    logs: Vector = np.log1p(capped_odds(s) if odds is None else odds)
    return np.maximum(logs, s)


def cross_entropy(s: Vector, y: Vector) -> Vector:
    """−y log μ − (1 − y) log(1 − μ) for each row, straight from the score."""
    return y * softplus(-s) + (1 - y) * softplus(s)


def residual(s: Vector, y: Vector) -> Vector:
    """y − μ, written as y(1 − μ) − (1 − y)μ so that it survives μ rounding to 1."""
    return y * logistic(-s) - (1 - y) * logistic(s)


def variance(s: Vector) -> Vector:
    """μ(1 − μ): the variance of a label, and the slope of the logistic function."""
    return logistic(s) * logistic(-s)


def loss(w: Vector, X: Matrix, y: Vector) -> float:
    """L(w) = the sum of the cross-entropies, which is minus the log-likelihood."""
    return float(np.sum(cross_entropy(X @ w, y)))


def gradient(w: Vector, X: Matrix, y: Vector) -> Vector:
    """∇L(w) = Xᵀ(μ − y), shape (d,)."""
    return X.T @ -residual(X @ w, y)


def hessian(w: Vector, X: Matrix) -> Matrix:
    """∇²L(w) = XᵀMX with M = diag(μ(1 − μ)), shape (d, d)."""
    return (X.T * variance(X @ w)) @ X


def standard_errors(H: Matrix) -> Vector:
    """√diag(H⁻¹), shape (d,), from the Hessian H at the fitted weights."""
    return np.sqrt(np.diag(np.linalg.solve(H, np.eye(len(H)))))
