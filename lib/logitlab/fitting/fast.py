"""The fast path: as few passes over X as will do (chapter 12).

1. Fit a tenth of the rows, roughly. That gives a start near the answer, and a Hessian.
2. Take L-BFGS steps on all the rows, with that Hessian as the first guess at the curvature.
3. Pay for a Hessian of all the rows only when it would save more passes than it costs.
4. Finish with a cheap proof that the minimum exists and that we are at it.

Small data need no sample and their Hessians are cheap, so for them this is Newton's method.
On anything unusual the path gives up, and leaves the problem to the careful one.
"""

from contextlib import suppress

import numpy as np

from logitlab.fitting import curvature, sampling
from logitlab.fitting.curvature import Solver
from logitlab.fitting.objective import Objective
from logitlab.optimize.line_search import backtrack
from logitlab.optimize.quasi_newton import curves_up, two_loop
from logitlab.shapes import Vector

EXACT = 2e-6  # the error allowed in any log-odds; a probability moves at most a quarter as much
ROUGH = 0.1  # a sample's answer is about this far from the whole's, so fit it no better
MEMORY = 20  # the (step, change) pairs that L-BFGS keeps
GIVING_UP = np.linalg.LinAlgError, FloatingPointError


def fit_fast(objective: Objective) -> Vector | None:
    """The θ that minimises the objective, or None if this path cannot vouch for one."""
    try:
        return descend(objective, EXACT)[0]
    except GIVING_UP:
        return None


def descend(objective: Objective, tol: float) -> tuple[Vector, Solver]:
    """Step until no log-odds is out by more than tol. Return θ and the last g ↦ H⁻¹g."""
    sample = sampling.tenth(objective)
    theta, solve = first_guess(objective, sample)
    g = objective.gradient(theta)
    pairs: list[tuple[Vector, Vector]] = []
    sizes: list[float] = []  # the most that each step has moved a log-odds
    bought, age, drift = 0, 0, np.inf  # Hessians of all the rows; steps and movement since one
    while not is_suspect(objective, theta, bought):
        measure, price = curvature.cheapest(objective, steps_so_far=len(sizes))
        # Would we still be short of tol after as many steps as a new Hessian costs?
        if solve is None or (age > price and sizes[-1] * rate(sizes) ** (price + 2) > tol):
            solve, pairs, bought, age = measure(objective, theta), [], bought + 1, 0
            drift = 0 if measure is curvature.exact else np.inf
        is_newton = drift < 0.1  # the Hessian is still right, and needs no help from the pairs
        p = -solve(g) if is_newton else -two_loop(g, pairs, rescaled(solve, pairs))
        sizes.append((objective if is_newton else sample).largest_change(p))
        # Newton's steps shrink ever faster. Others shrink unevenly, so trust the slower of two.
        shrink = rate(sizes) if is_newton else max(rate(sizes), rate(sizes[:-1]))
        if sizes[-1] * shrink < tol:
            if tol == EXACT and not is_newton:  # a tiny Newton step is its own proof
                prove(objective, sample, theta)
            return theta + p, solve
        step = backtrack(objective.loss, theta, p, g) * p
        theta, age, drift = theta + step, age + 1, drift + sizes[-1]
        g, old_g = objective.gradient(theta), g
        if curves_up(step, change := g - old_g):
            pairs = [*pairs, (step, change)][-MEMORY:]
    raise FloatingPointError("the steps are not settling")


def is_suspect(objective: Objective, theta: Vector, hessians: int) -> bool:
    """Separated data would go on for ever. Too many Hessians, or too good a fit, is a sign."""
    if objective.l2:
        return hessians > 40
    return hessians > 15 or objective.loss(theta) < 0.02 * objective.null_loss


def rate(sizes: list[float]) -> float:
    """The factor by which the steps last shrank. Those above 1 say nothing about the end."""
    return min(sizes[-1] / min(sizes[-2], 1), 1) if len(sizes) > 1 else 1


def rescaled(solve: Solver, pairs: list[tuple[Vector, Vector]]) -> Solver:
    """An old Hessian has the right shape but the wrong size. The last step shows by how much."""
    if not pairs:
        return solve
    step, change = pairs[-1]
    gamma = step @ change / (change @ solve(change))
    return lambda g: gamma * solve(g)


def first_guess(objective: Objective, sample: Objective) -> tuple[Vector, Solver | None]:
    """A θ to start from, and the curvature near it if that is already known."""
    if sample is not objective:
        with suppress(*GIVING_UP):  # a sample can be separated, or dependent, when the whole is not
            theta, solve = descend(sample, ROUGH)
            measure, price = curvature.cheapest(sample)
            if price * sample.design.n < 2 * objective.design.n:  # under two passes
                solve = measure(sample, theta)
            if objective.loss(theta) < 1.5 * objective.null_loss:
                return theta, solve
    if objective.K > 2:
        return objective.start(), None
    theta, solve = discriminant(objective)
    return theta, solve if curvature.cheapest(objective)[1] > 1 else None


def discriminant(objective: Objective) -> tuple[Vector, Solver]:
    """Linear discriminant analysis (chapter 6), for the price of one Newton step.

    From the intercept alone, that step is least squares. It points the right way but falls
    short: for Gaussian classes by a factor 1 − R², where R² is the variance it explains.
    """
    theta, (n0, n1) = objective.start(), objective.counts
    g = objective.gradient(theta)
    solve = curvature.exact(objective, theta)
    p = -solve(g)
    explained = -g @ p  # n R²
    p[0] -= explained * (1 / n1 - 1 / n0) / 2  # pivot midway between the classes' mean scores
    guess = theta + p / (1 - explained / (n0 + n1))
    return guess if objective.loss(guess) < objective.null_loss else theta, solve


def prove(objective: Objective, sample: Objective, theta: Vector) -> None:
    """Show that a few rows alone could cancel what is left of the gradient, and hardly move.

    A Newton step with their Hessian does just that. If it moves no log-odds by 1, every
    residual keeps its sign, and separated data have no such residuals with Zᵀ(y − μ) = 0.
    A Hessian that can be inverted also shows that no columns are dependent.
    """
    g = objective.gradient(theta)
    # A penalty guarantees one minimum, so then a rough Hessian will do to show that we are there.
    measure = curvature.cheapest(objective)[0] if objective.l2 else curvature.exact
    few = sampling.draw(sample, max(2 * len(theta), 500))
    for witness in dict.fromkeys([few, sample, objective]):
        with suppress(np.linalg.LinAlgError):
            p = measure(witness, theta)(g)
            if witness.largest_change(p) < min(1e-3, 0.5 / witness.thinning):
                return
    raise FloatingPointError("the steps died out before the minimum")
