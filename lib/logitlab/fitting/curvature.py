"""From a gradient to a Newton step, g ↦ H⁻¹g (chapters 4 and 12).

Adding one vector to every class changes no probability, so the softmax Hessian is singular.
We hold the commonest class still, solve for the others, and then shift all K steps to sum
to zero. That shift is the one that the L2 penalty prefers.
"""

from collections.abc import Callable

import numpy as np

from logitlab.fitting.design import Mask
from logitlab.fitting.objective import Objective
from logitlab.shapes import Matrix, Vector

Solver = Callable[[Vector], Vector]  # g ↦ H⁻¹g
Measure = Callable[[Objective, Vector], Solver]

MAX_INFLATION = 1e8  # beyond this, H⁻¹ has lost half of its sixteen digits
CHEAP = 8  # an exact Hessian at the start saves about this many passes


def inverse(H: Matrix) -> Matrix:
    """H⁻¹, to use on many gradients. Raises LinAlgError unless it can be trusted.

    Hⱼⱼ(H⁻¹)ⱼⱼ is 1 if column j is unlike the others, and infinite if they add up to it.
    """
    B = np.linalg.inv(H)
    if not np.vdot(H.diagonal(0, -2, -1), abs(B.diagonal(0, -2, -1))) < MAX_INFLATION:
        raise np.linalg.LinAlgError("the columns are nearly dependent")
    return B


def free_entries(objective: Objective) -> Mask | None:
    """Which entries of θ to solve for. None means all."""
    if objective.K == 2:
        return None
    return np.tile(np.arange(objective.K) != objective.counts.argmax(), objective.design.d)


def free_hessian(objective: Objective, theta: Vector) -> Matrix:
    """∇²L(θ) for the free entries, penalty included."""
    H, K = objective.hessian(theta, free_entries(objective)), objective.K
    if objective.l2:
        H += objective.ridge if K == 2 else np.kron(objective.ridge, np.eye(K - 1) - 1 / K)
    return H


def for_all_classes(objective: Objective, solve: Solver) -> Solver:
    """Turn a solver for the free entries into one for the whole of θ."""
    free = free_entries(objective)
    if free is None:
        return solve

    def solve_all(g: Vector) -> Vector:
        p = np.zeros_like(g)
        p[free] = solve(g[free])
        return sum_to_zero(p.reshape(objective.shape))

    return solve_all


def exact(objective: Objective, theta: Vector) -> Solver:
    """g ↦ H⁻¹g. Raises LinAlgError if rounding, in H or in g, could hide a long step."""
    design, B = objective.design, inverse(free_hessian(objective, theta))
    if design.in_place and not objective.l2:
        # `Uncopied` rounds at the size of a column's centre, however little curvature it has left.
        flatness = B.diagonal().reshape(design.d, -1)[1:].max(axis=1) * objective.total
        if (flatness * design.centre**2 > 1e12).any():
            raise np.linalg.LinAlgError("a column's gradient may be lost in rounding")
    return for_all_classes(objective, B.dot)


def class_by_class(objective: Objective, theta: Vector) -> Solver:
    """Roughly g ↦ H⁻¹g for softmax, from K small Hessians in place of one K times as wide."""
    B = inverse(objective.class_hessians(theta) + objective.ridge)
    return lambda g: sum_to_zero((B @ g.reshape(objective.shape).T[:, :, None])[:, :, 0].T)


def cheapest(objective: Objective, steps_so_far: float = 0) -> tuple[Measure, float]:
    """A way to measure the curvature, and about how many passes over the rows it costs.

    The prices are rules of thumb, in units of the time that a pass spends on one number of X.
    """
    n, d, K = objective.design.n, objective.design.d, objective.K
    one_pass = n * (d + 15) * K / 2 + 130_000  # the products, the exps, and Python itself
    copying = 0 if objective.design.stored else 5 * n * d
    if K == 2:
        return exact, (copying + _cost(n, d)) / one_pass
    blocks = (copying + K * _cost(n, d)) / one_pass
    whole = blocks + _cost(n, d * (K - 1)) / one_pass
    # A large softmax makes do with blocks, until its steps have cost two whole Hessians.
    if whole > CHEAP and (steps_so_far < 2 * whole or d * K > 10_000):
        return class_by_class, blocks
    return exact, whole


def _cost(n: int, d: int) -> float:
    """Weight n rows, multiply them into a d × d matrix, and invert it. BLAS is quick at n d²."""
    return 3 * n * d + n * d**2 / 25 + d**3 / 8 + 30 * d**2 + 50_000


def sum_to_zero(W: Matrix) -> Vector:
    return (W - W.mean(axis=1, keepdims=True)).ravel()
