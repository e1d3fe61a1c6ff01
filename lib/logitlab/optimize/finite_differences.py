"""Derivatives by nudging, to check those worked out by hand (chapter 1)."""

from collections.abc import Callable

import numpy as np

from logitlab.shapes import Gradient, Hessian, Loss, Vector


def central_difference(
    f: Callable[[Vector], float | Vector], theta: Vector, h: float = 1e-6
) -> Vector:
    """∂f/∂θⱼ ≈ (f(θ + h eⱼ) − f(θ − h eⱼ)) / 2h, with one entry or row for each j.

    For a loss that is the gradient, shape (d,); for a gradient, the Hessian, (d, d).
    """
    nudges = h * np.eye(len(theta))
    return np.array([(f(theta + e) - f(theta - e)) / (2 * h) for e in nudges])


def gradient_error(loss: Loss, gradient: Gradient, theta: Vector, h: float = 1e-6) -> float:
    """How far ∇L(θ) is from finite differences of L: near 0 if right, at most 1.

    Check away from a minimum, where the gradient is more than rounding error.
    """
    return _relative_gap(gradient(theta), central_difference(loss, theta, h))


def hessian_error(gradient: Gradient, hessian: Hessian, theta: Vector, h: float = 1e-6) -> float:
    """How far ∇²L(θ) is from finite differences of ∇L: near 0 if right, at most 1."""
    return _relative_gap(hessian(theta), central_difference(gradient, theta, h))


def _relative_gap(claimed: Vector, measured: Vector) -> float:
    """‖a − b‖ / (‖a‖ + ‖b‖)."""
    if np.shape(claimed) != measured.shape:
        raise ValueError(f"The derivative has shape {np.shape(claimed)}, not {measured.shape}.")
    size = np.linalg.norm(claimed) + np.linalg.norm(measured)
    return float(np.linalg.norm(claimed - measured) / size) if size else 0.0
