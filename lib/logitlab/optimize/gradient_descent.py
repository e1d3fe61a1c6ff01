"""Gradient descent, with three ways to choose the step size (chapter 2)."""

from collections.abc import Callable, Iterator
from itertools import count

from logitlab.optimize.line_search import backtrack
from logitlab.shapes import Gradient, Loss, Vector


def gradient_descent(gradient: Gradient, theta: Vector, eta: float) -> Iterator[Vector]:
    """Step downhill: θ ← θ − η ∇L(θ), for θ of shape (d,)."""
    while True:
        yield theta
        theta = theta - eta * gradient(theta)


def scheduled_descent(
    gradient: Gradient, theta: Vector, eta: Callable[[int], float]
) -> Iterator[Vector]:
    """Step downhill by a timetable: θ ← θ − η(k) ∇L(θ), for k = 0, 1, 2, …"""
    for k in count():
        yield theta
        theta = theta - eta(k) * gradient(theta)


def backtracking_descent(
    loss: Loss, gradient: Gradient, theta: Vector, eta: float = 1.0
) -> Iterator[Vector]:
    """Step downhill by the first of η, η/2, η/4, … that lowers L enough."""
    step = eta
    while True:
        yield theta
        g = gradient(theta)
        # Near the bottom, rounding would hide an overshoot, so there the step only shrinks.
        near_bottom = step * (g @ g) < 1e-10 * abs(loss(theta))
        step = backtrack(loss, theta, -g, g, step if near_bottom else eta)
        theta = theta - step * g
