"""Linear discriminant analysis: a generative route to the logistic model (chapter 6).

A row of X, shape (n, d), is x = (1, z). Within class k, z is normal with centre cₖ and a
covariance Σ that both classes share. The labels y, shape (n,), must include a 0 and a 1.
"""

import numpy as np

from logitlab.shapes import Matrix, Vector


def class_moments(X: Matrix, y: Vector) -> tuple[Vector, Vector, Matrix]:
    """The likeliest centres c₀ and c₁, shape (d − 1,), and Σ, shape (d − 1, d − 1)."""
    Z = X[:, 1:]
    c0, c1 = Z[y == 0].mean(axis=0), Z[y == 1].mean(axis=0)
    misses = Z - np.where(y[:, None] == 1, c1, c0)
    return c0, c1, misses.T @ misses / len(y)


def lda(X: Matrix, y: Vector) -> Vector:
    """w = (w₀, v), shape (d,), with v = Σ⁻¹(c₁ − c₀) and w₀ = log(π/(1 − π)) − ½ vᵀ(c₀ + c₁)."""
    c0, c1, Sigma = class_moments(X, y)
    pi = y.mean()
    v = np.linalg.solve(Sigma, c1 - c0)
    return np.append(np.log(pi / (1 - pi)) - v @ (c0 + c1) / 2, v)
