"""Newton's method with no Hessian: learn the curvature from the gradients (chapter 4).

A step in θ and the change that it causes in ∇L obey H · step ≈ change. So an estimate
B of H⁻¹ should obey the secant equation, B · change = step. All vectors have shape (d,).
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from logitlab.optimize.line_search import backtrack
from logitlab.shapes import Gradient, Loss, Matrix, Vector


def bfgs_update(inverse: Matrix, step: Vector, change: Vector) -> Matrix:
    """The least change to B, shape (d, d), that obeys the secant equation.

    B ← VᵀBV + ρ step stepᵀ, where V = I − ρ change stepᵀ and ρ = 1 / stepᵀchange.
    """
    rho = 1 / (step @ change)
    BV = inverse - rho * np.outer(inverse @ change, step)
    return BV + rho * np.outer(step, step - change @ BV)


def bfgs(loss: Loss, gradient: Gradient, theta: Vector) -> Iterator[Vector]:
    """Step along p = −B ∇L(θ), and let each step improve the estimate B of H⁻¹."""
    inverse: Matrix = np.eye(len(theta))
    g = gradient(theta)
    while True:
        yield theta
        p = -inverse @ g
        step = backtrack(loss, theta, p, g) * p
        theta, g, old_g = theta + step, gradient(theta + step), g
        if curves_up(step, g - old_g):
            inverse = bfgs_update(inverse, step, g - old_g)


def curves_up(step: Vector, change: Vector) -> bool:
    """Is stepᵀchange > 0, by more than underflow? Only then does B stay positive definite."""
    return bool(step @ change > 1e-150)


def two_loop(
    g: Vector, pairs: Sequence[tuple[Vector, Vector]], guess: Callable[[Vector], Vector]
) -> Vector:
    """Bg without B, where B is a first guess at H⁻¹ updated by each (step, change) in turn."""
    alphas = []
    for step, change in reversed(pairs):
        alphas.append(step @ g / (step @ change))
        g = g - alphas[-1] * change
    p = guess(g)
    for step, change in pairs:
        p = p + (alphas.pop() - change @ p / (step @ change)) * step
    return p


def lbfgs(loss: Loss, gradient: Gradient, theta: Vector, memory: int = 10) -> Iterator[Vector]:
    """BFGS that keeps its last few (step, change) pairs in place of a d × d matrix."""
    pairs: list[tuple[Vector, Vector]] = []
    g, gamma = gradient(theta), 1.0
    while True:
        yield theta
        p = -two_loop(g, pairs, guess=partial(np.multiply, gamma))
        step = backtrack(loss, theta, p, g) * p
        theta, g, old_g = theta + step, gradient(theta + step), g
        if curves_up(step, change := g - old_g):
            pairs = [*pairs, (step, change)][-memory:]
            gamma = float(step @ change / (change @ change))  # the first guess is γI
        else:
            pairs = []  # what was learnt elsewhere does not hold here
