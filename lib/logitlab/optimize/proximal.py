"""Descent on a smooth loss plus a penalty R with a kink (chapter 5)."""

from collections.abc import Callable, Iterator

import numpy as np

from logitlab.shapes import Gradient, Vector


def soft_threshold(z: Vector, t: float | Vector) -> Vector:
    """argmin ½(θ − z)² + t|θ|, entry by entry: move z by t towards zero, and stop there."""
    return z - np.clip(z, -t, t)


def proximal_descent(
    gradient: Gradient, prox: Callable[[Vector, float], Vector], theta: Vector, eta: float
) -> Iterator[Vector]:
    """Step downhill on L, then let R pull: θ ← prox(θ − η ∇L(θ), η), for θ of shape (d,).

    prox(z, η) = argmin ½‖θ − z‖² + η R(θ). For R = λ‖θ‖₁ it is soft_threshold(z, ηλ).
    """
    while True:
        yield theta
        theta = prox(theta - eta * gradient(theta), eta)
