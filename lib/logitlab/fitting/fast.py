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
from logitlab.fitting.discriminant import by_diagonal, by_gram, discriminant
from logitlab.fitting.objective import Objective
from logitlab.optimize.line_search import backtrack
from logitlab.optimize.quasi_newton import curves_up, two_loop
from logitlab.shapes import Vector

EXACT = 2e-6  # the error allowed in any log-odds; a probability moves at most a quarter as much
ROUGH = 0.1  # a sample's answer is about this far from the whole's, so fit it no better
MEMORY = 10  # the (step, change) pairs that L-BFGS keeps
GIVING_UP = np.linalg.LinAlgError, FloatingPointError


def fit_fast(objective: Objective) -> Vector | None:
    """The θ that minimises the objective, or None if this path cannot vouch for one."""
    try:
        return descend(objective, EXACT)[0]
    except GIVING_UP:
        return None


def descend(objective: Objective, tol: float) -> tuple[Vector, Solver]:
    """Step until no log-odds is out by more than tol. Return θ and the last g ↦ H⁻¹g."""
    sample, theta, solve = first_guess(objective)
    g = objective.gradient(theta)
    pairs: list[tuple[Vector, Vector]] = []
    sizes: list[float] = []  # the most that each step has moved a log-odds
    bought, age, drift = 0, 0, np.inf  # Hessians of all the rows; steps and movement since one
    while not is_suspect(objective, theta, bought):
        measure, price = curvature.cheapest(objective, len(sizes) if solve else np.inf)
        # Would we still be short of tol after as many steps as a new Hessian costs?
        if solve is None or (age > price and sizes[-1] * rate(sizes) ** (price + 2) > tol):
            solve, pairs, bought, age = measure(objective, theta), [], bought + 1, 0
            is_exact = measure is curvature.exact
            drift = 0 if is_exact or objective.l2 else np.inf  # as `is_proved` explains
        is_newton = drift < 0.1 and is_exact  # the Hessian is still right, and needs no pairs
        p = -solve(g) if is_newton else -two_loop(g, pairs, rescaled(solve, pairs))
        ruler = objective if drift < 1 else sample
        sizes.append(ruler.largest_change(p))
        rest = rate(sizes) if is_newton else still_to_come(sizes)
        # A sample can miss the row that moves the most, so all of them have the last word.
        if sizes[-1] * rest < tol and (
            ruler is objective or objective.largest_change(p) * rest < tol
        ):
            # A tiny step with a recent Hessian is its own proof.
            if tol > EXACT or drift < 1 or is_proved(objective, sample, theta):
                return theta + p, solve
            solve, sizes = None, sizes[:-1]  # our curvature has missed something
            continue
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


def still_to_come(sizes: list[float]) -> float:
    """ρ + ρ² + … times the last step. L-BFGS steps shrink unevenly, so take the slower of two ρ."""
    rho = max(rate(sizes), rate(sizes[:-1]))
    return rho / max(1 - rho, 0.1)


def rescaled(solve: Solver, pairs: list[tuple[Vector, Vector]]) -> Solver:
    """An old Hessian has the right shape but the wrong size. The last step shows by how much."""
    if not pairs:
        return solve
    step, change = pairs[-1]
    gamma = step @ change / (change @ solve(change))
    if 0.5 < gamma < 2:  # one direction may be this far out when the rest are right
        return solve
    return lambda g: gamma * solve(g)


def first_guess(objective: Objective) -> tuple[Objective, Vector, Solver | None]:
    """Some rows to stand in for all, a θ to start from, and the curvature there if it is dear."""
    design = objective.design
    # Independent columns need no Hessian. That is worth a look if there are many, and if a
    # sample would be too short to measure them well.
    if design.d > 80 and 10 < design.n / design.d < 500 and (regress := by_diagonal(objective)):
        return sampling.few(objective), *discriminant(objective, regress)
    sample = sampling.tenth(objective)
    if sample is not objective:
        with suppress(*GIVING_UP):  # a sample can be separated, or dependent, when the whole is not
            theta, solve = descend(sample, ROUGH)
            measure, price = curvature.cheapest(sample)
            if price * sample.design.n < 2 * design.n:  # under two passes
                solve = measure(sample, theta)
            if objective.loss(theta) < 1.5 * objective.null_loss:
                return sample, theta, solve
    theta, solve = discriminant(objective, by_gram(objective))
    is_dear = curvature.cheapest(objective, np.inf)[1] > curvature.CHEAP
    return sample, theta, solve if is_dear else None


def is_proved(objective: Objective, sample: Objective, theta: Vector) -> bool:
    """Could a few rows alone cancel what is left of the gradient, and hardly move?

    A Newton step with their Hessian does just that. If it moves no log-odds by 1, every
    residual keeps its sign, and separated data have no such residuals with Zᵀ(y − μ) = 0.
    A Hessian that can be inverted also shows that no columns are dependent.
    """
    g = objective.gradient(theta)
    # A penalty guarantees one minimum, so then a rough Hessian will do to show that we are there.
    measure = curvature.cheapest(objective)[0] if objective.l2 else curvature.exact
    for witness in dict.fromkeys([sampling.few(sample), sample]):
        with suppress(np.linalg.LinAlgError):
            p = measure(witness, theta)(g)
            if witness.largest_change(p) < min(50 * EXACT, 0.5 / witness.thinning):
                return True
    return False
