"""Descent when some points are forbidden, or when the loss has kinks (chapter 5)."""

from collections.abc import Callable, Iterator

import numpy as np

from logitlab.optimize.gradient_descent import scheduled_descent
from logitlab.shapes import Gradient, Vector


def project_onto_ball(z: Vector, radius: float) -> Vector:
    """The nearest point to z, shape (d,), with ‖θ‖ ≤ radius."""
    length = float(np.linalg.norm(z))
    return z if length <= radius else z * (radius / length)


def projected_descent(
    gradient: Gradient, project: Callable[[Vector], Vector], theta: Vector, eta: float
) -> Iterator[Vector]:
    """Step downhill, then go to the nearest allowed point: θ ← P(θ − η ∇L(θ)), θ of shape (d,)."""
    theta = project(theta)
    while True:
        yield theta
        theta = project(theta - eta * gradient(theta))


def subgradient_descent(subgradient: Gradient, theta: Vector, eta: float) -> Iterator[Vector]:
    """θ ← θ − η g / √(k + 1), for any subgradient g at θ, shape (d,), and k = 0, 1, 2, …

    A step can raise the loss, so take the best iterate and not the last.
    """
    return scheduled_descent(subgradient, theta, lambda k: eta / np.sqrt(k + 1))
