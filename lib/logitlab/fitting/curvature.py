"""From a gradient to a Newton step, g ↦ H⁻¹g (chapters 4 and 12).

Adding one vector to every class changes no probability, so the softmax Hessian is singular.
We hold the commonest class still, solve for the others, and then shift all K steps to sum
to zero. That shift is the one that the L2 penalty prefers.
"""

from collections.abc import Callable

import numpy as np

from logitlab.fitting.design import Mask
from logitlab.fitting.inverse import Solver, inverse
from logitlab.fitting.objective import Objective
from logitlab.shapes import Matrix, Vector

Measure = Callable[[Objective, Vector], Solver]

CHEAP = 8  # an exact Hessian at the start saves about this many passes


def free_entries(objective: Objective) -> Mask | None:
    """Which entries of θ to solve for. None means all."""
    if objective.K == 2:
        return None
    return np.arange(objective.design.d * objective.K) % objective.K != objective.counts.argmax()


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
    design, H, sizes = objective.design, free_hessian(objective, theta), None
    if design.in_place and not objective.l2:
        # `Uncopied` rounds at the size of a column's centre, however little curvature it has left.
        offsets = np.repeat(np.append(0, design.centre), objective.K - 1)
        sizes = np.maximum(H.diagonal(), 1e-4 * objective.total * offsets**2)
    return for_all_classes(objective, inverse(H, sizes))


def class_by_class(objective: Objective, theta: Vector) -> Solver:
    """Roughly g ↦ H⁻¹g for softmax, from K small Hessians in place of one K times as wide."""
    solvers = [inverse(H + objective.ridge) for H in objective.class_hessians(theta)]
    K = objective.K  # class k owns every Kth entry of g
    return lambda g: sum_to_zero(np.transpose([solvers[k](g[k::K]) for k in range(K)]))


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


def finest(objective: Objective) -> tuple[Measure, float]:
    """The most exact measure that there is room for, and its price."""
    return cheapest(objective, steps_so_far=np.inf)


def _cost(n: int, d: int) -> float:
    """Weight n rows, multiply them into a d × d matrix, and invert it. BLAS is quick at n d²."""
    return 3 * n * d + n * d**2 / 25 + d**3 / 8 + 30 * d**2 + 50_000


def sum_to_zero(W: Matrix) -> Vector:
    return (W - W.sum(axis=1, keepdims=True) / W.shape[1]).ravel()
