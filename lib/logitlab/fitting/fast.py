"""The fast path: as few passes over X as will do (chapter 12).

1. Fit a tenth of the rows, roughly. That gives a start near the answer, and a Hessian.
2. Take L-BFGS steps on all the rows, with that Hessian as the first guess at the curvature.
3. Pay for a Hessian of all the rows only when it would save more passes than it costs.
4. Finish with a cheap proof that the minimum exists and that we are at it.

Small data need no sample and their Hessians are cheap, so for them this is Newton's method.
Many uncorrelated columns need no sample either, because a diagonal serves as their Hessian.
On anything unusual the path gives up, and leaves the problem to the careful one.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from logitlab.fitting import curvature, sampling
from logitlab.fitting.columns import scaled
from logitlab.fitting.design import MANY
from logitlab.fitting.discriminant import by_diagonal, by_gram, discriminant, flattened
from logitlab.fitting.guide import Guide
from logitlab.fitting.inverse import Solver
from logitlab.fitting.objective import Objective
from logitlab.optimize.line_search import backtrack
from logitlab.shapes import Loss, Vector

EXACT = 2e-6  # the error allowed in any log-odds; a probability moves at most a quarter as much
ROUGH = 0.1  # a sample's answer is about this far from the whole's, so fit it no better
GIVING_UP = np.linalg.LinAlgError, FloatingPointError


def fit_fast(objective: Objective) -> Vector | None:
    """The θ that minimises the objective, or None if this path cannot vouch for one."""
    try:
        return descend(objective, EXACT)[0]
    except GIVING_UP:
        return None


def descend(objective: Objective, tol: float) -> tuple[Vector, Solver | None]:
    """Step until no log-odds is out by more than tol. Return θ and the last g ↦ H⁻¹g."""
    sample, theta, solve = first_guess(objective)
    guide = Guide(objective, solve, tol)
    g, has_minimum = objective.gradient(theta), objective.l2 > 0
    while guide.bought <= 40:
        if not has_minimum and is_suspect(guide, theta):
            has_minimum = a_sample_overlaps(objective)
            if not has_minimum:
                break
        p = guide.propose(theta, g)
        ruler = objective if guide.is_witness() else sample
        size = ruler.largest_change(p)
        rest = guide.still_to_come(size)
        if size * rest < tol and ruler is not objective:
            size = objective.largest_change(p)  # a sample can miss the row that moves the most
        if not size * rest < tol:
            eta = how_far(guide, theta, p, g, size)
            step = eta * p
            theta, g, old_g = theta + step, objective.gradient(theta + step, with_loss=False), g
            guide.learn(step, g - old_g, size, eta)
        elif tol == ROUGH or guide.is_witness() or is_proved(objective, sample, theta, p):
            return theta + p, guide.solve
        else:
            guide.solve = None  # it has missed something, so buy a Hessian of all the rows
    raise FloatingPointError("the steps are not settling")


def how_far(guide: Guide, theta: Vector, p: Vector, g: Vector, size: float) -> float:
    """The step size η. The less that p moves the log-odds, the less checking it needs."""
    if size < 1 and guide.is_newton():
        return 1.0  # the curvature cannot change enough on the way to send L up
    loss = guide.objective.loss if size > 1 else trapezium(guide.objective, theta, g)
    return backtrack(loss, theta, p, g)


def trapezium(objective: Objective, theta: Vector, g: Vector) -> Loss:
    """L near θ, but for a constant, from the gradients at both ends of a step. It takes no logs."""

    def loss(new: Vector) -> float:
        mean_gradient = (g + objective.gradient(new, with_loss=False)) / 2
        # A constant of L's own size lets the line search allow for rounding as it usually does.
        return objective.null_loss + float(mean_gradient @ (new - theta))

    return loss


def is_suspect(guide: Guide, theta: Vector) -> bool:
    """Separated data would go on for ever. Many Hessians are a sign, and so are long steps
    that gain next to nothing, or that go on when the fit is nearly perfect.
    """
    objective, sizes = guide.objective, guide.sizes
    if len(sizes) > 4 and min(sizes[-5:]) > 0.3 and guide.pairs:
        step, change = guide.pairs[-1]
        if step @ change < 1e-4 * objective.total / objective.design.n:
            return True
    if sizes and sizes[-1] > 1 and objective.loss(theta) < 0.02 * objective.null_loss:
        return True
    return guide.bought > 15


def a_sample_overlaps(objective: Objective) -> bool:
    """Far rows make long steps too. But if a few rows have one minimum, so has the table."""
    sample = sampling.few(objective, per_weight=10)  # far fewer would be separated by chance
    if sample is objective:
        return False
    # A row's length has no bearing on separation, so bring the far ones in.
    level = replace(scaled(sample.design), unit_rows=True)
    return fit_fast(sample.on(level)) is not None


def first_guess(objective: Objective) -> tuple[Objective, Vector, Solver | None]:
    """Some rows to stand in for all, a θ to start from, and the curvature there if it is dear."""
    design = objective.design
    solve: Solver | None
    # Uncorrelated columns need no Hessian. That is worth a look if there are many, and if a
    # sample would be too short to measure them well.
    if design.d > MANY and 10 < design.n / design.d < 500 and (regress := by_diagonal(objective)):
        sample = sampling.few(objective)
        theta, solve = discriminant(objective, regress)
        return sample, theta, flattened(solve, sample, theta)
    sample = sampling.tenth(objective)
    if sample is not objective:
        with suppress(*GIVING_UP):  # a sample can be separated, or dependent, when the whole is not
            theta, solve = descend(sample, ROUGH)
            for measure, price in curvature.finest(sample), curvature.cheapest(sample):
                if price * sample.design.n < 2 * design.n:  # the best that costs under two passes
                    solve = measure(sample, theta)
                    break
            if objective.loss(theta) < 1.5 * objective.null_loss:
                return sample, theta, solve
    theta, solve = discriminant(objective, by_gram(objective))
    is_dear = curvature.finest(objective)[1] > curvature.CHEAP
    return sample, theta, flattened(solve, sample, theta) if is_dear else None


def is_proved(objective: Objective, sample: Objective, theta: Vector, p: Vector) -> bool:
    """Could a few rows alone cancel what is left of the gradient, with a step not unlike our p?

    A Newton step with their Hessian does just that. If it moves no log-odds by 1, every
    residual keeps its sign, and separated data have no such residuals with Zᵀ(y − μ) = 0.
    A Hessian that can be inverted also shows that no columns are dependent. And a step far
    longer than p shows that our own Hessian has overlooked a direction that is nearly flat.
    """
    g, few = objective.gradient(theta, with_loss=False), sampling.few(sample)
    # A penalty guarantees one minimum, so then a rough Hessian will do to show that we are there.
    measure = curvature.cheapest(objective)[0] if objective.l2 else curvature.exact
    for witness in dict.fromkeys([few, sample]):
        with suppress(np.linalg.LinAlgError):
            q = measure(witness, theta)(g)
            is_short = witness.largest_change(q) < 0.5 / witness.thinning
            if is_short and few.largest_term(q) <= 20 * few.largest_term(p):
                return True
    return False
