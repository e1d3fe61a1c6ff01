"""Iteratively reweighted least squares: Newton's method for logistic regression (chapter 8)."""

from collections.abc import Iterator

from logitlab.models.least_squares import weighted_least_squares
from logitlab.models.logistic import residual, variance
from logitlab.shapes import Matrix, Vector


def irls(X: Matrix, y: Vector, w: Vector) -> Iterator[Vector]:
    """Refit w ← (XᵀMX)⁻¹XᵀMb to the working response b = s + M⁻¹(y − μ).

    X has shape (n, d), y (n,) and w (d,).
    """
    while True:
        yield w
        s = X @ w
        m = variance(s)
        mb = m * s + residual(s, y)  # Mb = Ms + (y − μ) needs no division
        w = weighted_least_squares(X, m, mb=mb)
