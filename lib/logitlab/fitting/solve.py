"""Choose the route from checked data to fitted weights."""

from typing import NamedTuple

import numpy as np

from logitlab.fitting.careful import fit_carefully
from logitlab.fitting.columns import Columns, examine, is_extreme, scaled
from logitlab.fitting.design import Design
from logitlab.fitting.fast import fit_fast
from logitlab.fitting.lasso import fit_lasso
from logitlab.fitting.objective import Objective
from logitlab.fitting.separation import Separation, find_separation
from logitlab.shapes import Matrix, Vector


class Solution(NamedTuple):
    """θ in the coordinates of its objective, and W, the same weights on [1, X − centre]."""

    objective: Objective
    theta: Vector
    W: Matrix
    offset: float  # how much of the scores the intercept must cancel, if X is not centred
    columns: Columns | None = None


def solve(objective: Objective, l1: float, start: Vector | None = None) -> Solution | Separation:
    """Minimise the objective plus l1 ‖w‖₁, or show that it has no minimum.

    `start` is the θ of a fit with another l1 > 0. It is of no use if l1 = 0.
    """
    design, l2 = objective.design, objective.l2
    if l1:
        if is_extreme(design):
            objective = objective.on(scaled(design))
        return _solution(objective, fit_lasso(objective, l1, start))
    if l2 and design.d > design.n:
        return _solve_wide(objective)
    if design.d <= design.n and (theta := fit_fast(objective)) is not None:
        solution = _solution(objective, theta)
        if solution.offset < 1e11:  # or a column that is constant but for rounding has been used
            return solution

    columns = examine(design, largest_first=l2 > 0)
    objective = objective.on(columns.coordinates(l2 * design.n / objective.total))
    theta = fit_fast(objective) if columns.were_the_trouble else None
    if theta is None:
        if not l2 and (separation := find_separation(columns, objective.y, objective.K)):
            return separation
        theta = fit_carefully(objective)
    return _solution(objective, theta, columns)


def _solution(objective: Objective, theta: Vector, columns: Columns | None = None) -> Solution:
    W = objective.design.unscaled(theta.reshape(objective.shape))
    return Solution(objective, theta, W, (abs(objective.design.centre) @ abs(W[1:])).max(), columns)


def _solve_wide(objective: Objective) -> Solution | Separation:
    """With more columns than rows, solve for n − 1 weights in place of d.

    At the minimum l2 w = Xᵀ(y − μ), with residuals that sum to zero. So w is a combination
    of differences between rows, and an orthonormal basis Q of those leaves ‖w‖ alone.
    """
    design = objective.design
    X = design.raw(slice(None)) - design.centre
    order = np.argsort(-np.abs(X).max(axis=0))  # largest first keeps the small columns' digits
    Q = np.empty((X.shape[1], len(X) - 1))
    Q[order] = np.linalg.qr((X[1:] - X[0]).T[order])[0]
    narrow = solve(objective.on(Design.centred(X @ Q, None)), 0.0)
    assert isinstance(narrow, Solution)
    intercept = narrow.W[0] - narrow.objective.design.centre @ narrow.W[1:]
    return _solution(objective, np.concatenate([[intercept], Q @ narrow.W[1:]]).ravel())
