"""Newton's method with an exact Hessian at every step, for problems near the edge of float64."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from logitlab.fitting import curvature
from logitlab.fitting.objective import Objective
from logitlab.optimize.line_search import backtrack
from logitlab.optimize.run import NotConvergedError
from logitlab.shapes import Matrix, Vector

Steps = Iterator[tuple[Vector, Vector, float]]  # θ, the full step p, and the fall in L it promises

MAX_STEPS = 1500  # a step adds about 1 to a far row's score, and e⁻ˢ underflows at s = 745


def damped_solve(H: Matrix, g: Vector) -> Vector:
    """H⁻¹g, with just enough added to the diagonal to outweigh the rounding in a singular H."""
    size = np.sqrt(np.maximum(H.diagonal(), 1e-300))
    H, g = H / size / size[:, None], g / size
    for damping in 1e-15, 1e-13, 1e-11:
        try:
            p = np.linalg.solve(H + damping * np.eye(len(H)), g)
        except np.linalg.LinAlgError:
            continue
        if g @ p >= 0:
            return p / size
    raise FloatingPointError("the Hessian is beyond the range of float64")


def newton_steps(objective: Objective, theta: Vector) -> Steps:
    """Damped Newton, showing each full step before the line search shortens it."""
    while True:
        g = objective.gradient(theta)
        solve = partial(damped_solve, curvature.free_hessian(objective, theta))
        p = -curvature.for_all_classes(objective, solve)(g)
        yield theta, p, float(-g @ p)
        theta = theta + backtrack(objective.loss, theta, p, g) * p


def settle(objective: Objective, steps: Steps, loss: Callable[[Vector], float]) -> Vector:
    """Follow the steps until no row's log-odds moves, or only rounding moves it.

    A tiny fall in L is not enough: one far row can hold Newton to a crawl for dozens of steps.
    """
    least, stalled = np.inf, 0
    try:
        for theta, p, fall in islice(steps, MAX_STEPS):
            if objective.largest_change(p) < 1e-7:
                return theta + p
            least, stalled = (fall, 0) if fall < 0.9 * least else (least, stalled + 1)
            if stalled >= 12 and fall <= 1e-15 * loss(theta):
                return theta
    except FloatingPointError:
        pass
    raise NotConvergedError(
        "The fit did not converge: these data need more digits than float64 has. "
        "Look for extreme values or nearly identical columns, or use a larger l2."
    )
