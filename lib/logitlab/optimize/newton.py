"""Newton-Raphson: for roots, for critical points, and damped (chapter 4)."""

from collections.abc import Iterator

import numpy as np

from logitlab.optimize.line_search import backtrack
from logitlab.shapes import Gradient, Hessian, Loss, Scalar, Vector


def newton_root(f: Scalar, slope: Scalar, theta: float) -> Iterator[float]:
    """Slide down the tangent of f to zero: θ ← θ − f(θ) / f′(θ)."""
    while True:
        yield theta
        theta = theta - f(theta) / slope(theta)


def newton(gradient: Gradient, hessian: Hessian, theta: Vector) -> Iterator[Vector]:
    """Jump to where the fitted quadratic is flat: θ ← θ − H⁻¹∇L(θ), H of shape (d, d)."""
    while True:
        yield theta
        theta = theta - np.linalg.solve(hessian(theta), gradient(theta))


def damped_newton(
    loss: Loss, gradient: Gradient, hessian: Hessian, theta: Vector
) -> Iterator[Vector]:
    """Go as much of the Newton step as lowers L: θ ← θ + ηp, where Hp = −∇L(θ)."""
    while True:
        yield theta
        g = gradient(theta)
        p = np.linalg.solve(hessian(theta), -g)
        if g @ p > 0:  # negative curvature has turned the step uphill
            p = -p
        theta = theta + backtrack(loss, theta, p, g) * p
