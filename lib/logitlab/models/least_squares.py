"""Least squares, plain and weighted. X has shape (n, d), y (n,) and w (d,)."""

import numpy as np

from logitlab.shapes import Matrix, Vector


def loss(w: Vector, X: Matrix, y: Vector) -> float:
    """L(w) = ½ ‖Xw − y‖²."""
    return float(np.sum((X @ w - y) ** 2) / 2)


def gradient(w: Vector, X: Matrix, y: Vector) -> Vector:
    """∇L(w) = Xᵀ(Xw − y), shape (d,)."""
    return X.T @ (X @ w - y)


def least_squares(X: Matrix, y: Vector) -> Vector:
    """Minimise ½ ‖Xw − y‖² by solving the normal equations XᵀXw = Xᵀy."""
    return np.linalg.solve(X.T @ X, X.T @ y)


def weighted_least_squares(X: Matrix, m: Vector, *, mb: Vector) -> Vector:
    """Minimise ½ Σ mᵢ(xᵢᵀw − bᵢ)² by solving XᵀMXw = XᵀMb, with M = diag(m).

    The targets come already weighted, as mb = m * b of shape (n,), because that
    product can be finite when b is not.
    """
    return np.linalg.solve((X.T * m) @ X, X.T @ mb)
