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
        return _sum_to_zero(p.reshape(objective.shape))

    return solve_all


def exact(objective: Objective, theta: Vector) -> Solver:
    """g ↦ H⁻¹g."""
    return for_all_classes(objective, inverse(free_hessian(objective, theta)).dot)


def class_by_class(objective: Objective, theta: Vector) -> Solver:
    """Roughly g ↦ H⁻¹g for softmax, from K small Hessians in place of one K times as wide."""
    B = inverse(objective.class_hessians(theta) + objective.ridge)
    return lambda g: _sum_to_zero((B @ g.reshape(objective.shape).T[:, :, None])[:, :, 0].T)


def cheapest(objective: Objective, steps_so_far: int = 0) -> tuple[Measure, int]:
    """A way to measure the curvature, and about how many passes over the rows it costs.

    A Hessian takes d² operations a row where a pass takes d, but they are much faster ones.
    """
    d, K = objective.design.d, objective.K
    copying = 3 if objective.design.slices[1:] else 0  # one block's Z and slopes are at hand
    if K == 2:
        return exact, d // 32 + copying
    # A large softmax makes do with blocks, until its steps have cost two whole Hessians.
    if d * K > 100 and (steps_so_far < d * K // 6 or d * K > 10_000):
        return class_by_class, d // 8 + copying
    return exact, d * K // 24 + copying


def _sum_to_zero(W: Matrix) -> Vector:
    return (W - W.mean(axis=1, keepdims=True)).ravel()
