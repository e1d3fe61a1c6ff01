"""The fast path: as few passes over X as will do (chapter 12).

1. Fit a tenth of the rows, roughly. That gives a start near the answer, and a Hessian.
2. Take L-BFGS steps on all the rows, with that Hessian as the first guess at the curvature.
3. Pay for a Hessian of all the rows only when progress is slow enough to be worth it.
4. Finish with a cheap proof that the minimum exists and that we are at it.

Small data skip the sample and find every Hessian worth its price, which is plain Newton.
On anything unusual this path gives up, and leaves the problem to the careful one.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from logitlab.fitting import curvature, sampling
from logitlab.fitting.curvature import Solver
from logitlab.fitting.objective import Objective
from logitlab.optimize.line_search import backtrack
from logitlab.optimize.quasi_newton import curves_up, two_loop
from logitlab.shapes import Vector

EXACT = 1e-6  # the error allowed in any log-odds; a probability moves a quarter as much
ROUGH = 0.1  # a sample is further than this from the whole, so fit it no better
SLOW = 0.05  # progress is slow if a step is more than this fraction of the one before
MEMORY = 20


def fit_fast(objective: Objective) -> Vector | None:
    """The θ that minimises the objective, or None if this path cannot vouch for one."""
    try:
        sample = sample_of(objective)
        theta, solve = warm_start(objective, sample)
        for here, p, error, fresh in descend(objective, sample, theta, solve):
            if error < EXACT and (fresh or is_proved(objective, sample, here)):
                return here + p
    except (np.linalg.LinAlgError, FloatingPointError):
        pass
    return None


def sample_of(objective: Objective) -> Objective:
    """A tenth of the rows, but at least ten for each column. All of them, if that saves little."""
    n, d, K = objective.design.n, objective.design.d, objective.K
    size = max(n // 10, 10 * d * (1 if K == 2 else K), 1000)
    return sampling.draw(objective, size) if 3 * size < n else objective


def warm_start(objective: Objective, sample: Objective) -> tuple[Vector, Solver | None]:
    """A rough fit to the sample, and its curvature there. Failing that, a cold start."""
    if sample is not objective:
        try:
            smaller = sample_of(sample)
            for theta, p, error, _ in descend(sample, smaller, *warm_start(sample, smaller)):
                if error < ROUGH:
                    theta = theta + p
                    if objective.loss(theta) < 1.5 * objective.null_loss():
                        return theta, measure_curvature(sample, theta)
                    break
        except (np.linalg.LinAlgError, FloatingPointError):
            pass  # a sample can be separated, or dependent, when the whole is not
    return objective.start(), None


def descend(
    objective: Objective, sample: Objective, theta: Vector, solve: Solver | None
) -> Iterator[tuple[Vector, Vector, float, bool]]:
    """L-BFGS from a measured Hessian, which is measured again when that is worth its price.

    Yields θ, the next step p, the error expected in the log-odds after that step, and
    whether p is a true Newton step.
    """
    pairs: list[tuple[Vector, Vector]] = []
    price, age, last, ratio = hessian_price(objective), 0, np.inf, 0.0
    hessians_left = 40 if objective.l2 else 16  # separated data would go on for ever
    g = objective.gradient(theta)
    for _ in range(500):
        if solve is None or (age >= price and (ratio > SLOW or sample is objective)):
            if not hessians_left:
                return
            solve, pairs, age = measure_curvature(objective, theta), [], 0
            hessians_left -= 1
            fresh = not is_by_class(objective)
        else:
            fresh = False
        p = -two_loop(g, pairs, rescaled(solve, pairs))
        change = (objective if fresh else sample).largest_change(p)
        ratio = change / last if last else 0.0
        yield theta, p, change * (min(ratio, 1) if last < np.inf else 1), fresh
        step = backtrack(objective.loss, theta, p, g) * p
        theta, old_g, age, last = theta + step, g, age + 1, change
        g = objective.gradient(theta)
        if curves_up(step, g - old_g):
            pairs = [*pairs, (step, g - old_g)][-MEMORY:]


def rescaled(solve: Solver, pairs: list[tuple[Vector, Vector]]) -> Solver:
    """An old Hessian has the right shape but the wrong size. The last step shows by how much."""
    if not pairs:
        return solve
    step, change = pairs[-1]
    gamma = step @ change / (change @ solve(change))
    return lambda g: gamma * solve(g)


def is_by_class(objective: Objective) -> bool:
    """Is this a softmax whose whole Hessian would cost far more than its K blocks?"""
    return objective.K > 2 and objective.design.d * objective.K > 100


def measure_curvature(objective: Objective, theta: Vector) -> Solver:
    """g ↦ H⁻¹g, or near enough to steer by."""
    method = curvature.class_by_class if is_by_class(objective) else curvature.exact
    return method(objective, theta)


def hessian_price(objective: Objective) -> int:
    """About how many passes a Hessian costs: d² operations a row against d, but faster ones."""
    return objective.design.d // (8 if is_by_class(objective) else 32)


def is_proved(objective: Objective, sample: Objective, theta: Vector) -> bool:
    """Could a few rows alone cancel what is left of the gradient, and hardly move?

    A Newton step with their Hessian does just that. If it moves no log-odds by 1, every
    residual keeps its sign, and separated data have no such residuals with Zᵀ(y − μ) = 0.
    A Hessian that can be inverted also shows that no columns are dependent.
    """
    g = objective.gradient(theta)
    method = partial(measure_curvature if objective.l2 else curvature.exact, theta=theta)
    size = max(3 * len(theta), 500)
    few = sampling.draw(sample, size) if 2 * size < sample.design.n else sample
    for witness in dict.fromkeys([few, sample, objective]):
        try:
            change = witness.largest_change(method(witness)(g))
        except np.linalg.LinAlgError:
            if witness is objective:
                raise
            continue
        if change < min(1e-3, 0.5 / witness.thinning):
            return True
    raise FloatingPointError("the steps died out before the minimum")
