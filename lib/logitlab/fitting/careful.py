"""Newton's method with an exact Hessian at every step, for problems near the edge of float64."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from logitlab.fitting import curvature
from logitlab.fitting.objective import Objective
from logitlab.optimize.line_search import backtrack
from logitlab.optimize.run import NotConvergedError
from logitlab.shapes import Loss, Matrix, Vector

Proposal = Callable[[Vector], tuple[Vector, Vector]]  # θ ↦ a step p, and the slope of L along it

MAX_STEPS = 1000  # a step adds about 1 to a far row's score, and e⁻ˢ underflows at s = 745


class Step(NamedTuple):
    """A full step p from θ, before any line search."""

    theta: Vector
    p: Vector
    change: float  # the most that it moves any log-odds
    fall: float  # the Newton decrement −gᵀp, as a fraction of L
    stalled: int  # how many steps ago that last reached a new low


def damped_solve(H: Matrix, g: Vector) -> Vector:
    """H⁻¹g, with just enough added to the diagonal to outweigh the rounding in a singular H."""
    size = np.sqrt(np.maximum(H.diagonal(), 1e-300))
    H, g = H / size / size[:, None], g / size
    for damping in 1e-15, 1e-13, 1e-10, 1e-5, 1:
        H.flat[:: len(H) + 1] += damping
        try:
            p = np.linalg.solve(H, g)
        except np.linalg.LinAlgError:
            continue
        if g @ p >= 0:
            return p / size
    raise FloatingPointError("the Hessian is beyond the range of float64")


def newton_step(objective: Objective, theta: Vector) -> tuple[Vector, Vector]:
    """p = −H⁻¹g, and g."""
    g = objective.gradient(theta)
    solve = partial(damped_solve, curvature.free_hessian(objective, theta))
    return -curvature.for_all_classes(objective, solve)(g), g


def steps(objective: Objective, theta: Vector, propose: Proposal, loss: Loss) -> Iterator[Step]:
    """Propose a step, show it, and take as much of it as is safe. Fail if no one calls a halt."""
    stalled, least = 0, np.inf
    with suppress(FloatingPointError):
        for _ in range(MAX_STEPS):
            p, g = propose(theta)
            change, fall = objective.largest_change(p), float(-g @ p)
            least, stalled = (fall, 0) if fall < 0.9 * least else (least, stalled + 1)
            yield Step(theta, p, change, fall / loss(theta), stalled)
            if stalled > 100:
                break
            # A short step barely alters the curvature, so it is safe however noisy L may be.
            theta = theta + (p if change < 0.1 else backtrack(loss, theta, p, g) * p)
    raise NotConvergedError(
        "The fit did not converge: these data need more digits than float64 has. "
        "Look for extreme values or weights, or nearly identical columns, or use a larger l2."
    )


def settle(objective: Objective, theta: Vector, propose: Proposal, loss: Loss) -> Vector:
    """Step until no row's log-odds moves, or only rounding moves it.

    A tiny fall in L is not enough: one far row can hold Newton to a crawl for dozens of
    steps. But in a crawl the falls keep shrinking, and in rounding noise they do not.
    """
    last = 0.0
    for step in steps(objective, theta, propose, loss):
        is_noise = step.stalled > 12 and (step.fall < 1e-15 or step.change < 1e-5)
        if step.change < 1e-7 or step.change**2 < 1e-7 * last or is_noise:
            break  # the next step, at the same rate of shrinking, would change nothing
        last = min(step.change, 1)
    return step.theta + step.p if step.change < 0.1 else step.theta


def fit_carefully(objective: Objective) -> Vector:
    """The θ that minimises the objective, which is known to exist."""
    return settle(objective, objective.start(), partial(newton_step, objective), objective.loss)
