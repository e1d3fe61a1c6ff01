"""The L1 penalty, by proximal Newton steps (chapters 5 and 9).

Each step minimises Newton's quadratic plus the penalty itself, kink and all, so weights
land on exactly zero. Only the weights that are not zero, or want to leave it, take part.
"""

from contextlib import suppress

import numpy as np

from logitlab.fitting import sampling
from logitlab.fitting.careful import damped_solve, settle, steps
from logitlab.fitting.design import Mask
from logitlab.fitting.fast import ROUGH
from logitlab.fitting.objective import Objective
from logitlab.models import penalties
from logitlab.optimize.proximal import soft_threshold
from logitlab.optimize.run import NotConvergedError
from logitlab.shapes import Matrix, Vector

SLACK = 1 + 1e-10  # a slope must beat the penalty by more than rounding to free a weight


def fit_lasso(objective: Objective, l1: float, start: Vector | None = None) -> Vector:
    """The θ that minimises the objective plus l1 ‖w‖₁."""
    lasso = Lasso(objective, l1)
    return settle(objective, lasso.start() if start is None else start, lasso.propose, lasso.loss)


class Lasso:
    """As on the fast path, a sample gives the start, and the Hessian for as long as that works."""

    def __init__(self, objective: Objective, l1: float) -> None:
        self.objective, self.l1 = objective, l1
        self.sample, self.last_fall = sampling.tenth(objective), np.inf
        self.units = objective.design.unscaled(penalties.penalised(np.empty(objective.shape)))
        self.cost = np.minimum(l1 * self.units.ravel(), 1e300)  # of a unit of each entry of θ

    def loss(self, theta: Vector) -> float:
        """L(θ) + l1 ‖w‖₁."""
        w = self.units * theta.reshape(self.objective.shape)
        return self.objective.loss(theta) + penalties.l1_penalty(w, self.l1)

    def start(self) -> Vector:
        """The sample's answer, if that beats having no weights."""
        if self.sample is not self.objective:
            with suppress(NotConvergedError):
                rough = Lasso(self.sample, self.l1)
                trail = steps(self.sample, rough.start(), rough.propose, rough.loss)
                theta = next(step.theta + step.p for step in trail if step.change < ROUGH)
                if self.loss(theta) < 1.5 * self.objective.null_loss:
                    return theta
        return self.objective.start()

    def propose(self, theta: Vector) -> tuple[Vector, Vector]:
        """The proximal Newton step p, and the slope of the penalised loss along it."""
        g, cost = self.objective.gradient(theta), self.cost
        free = _working_set(self.objective, theta, g, cost)
        H = self.sample.hessian(theta, free)
        if self.objective.l2:
            H += np.diag((np.sqrt(self.objective.l2) * self.units.ravel()[free]) ** 2)
        p = np.zeros_like(theta)
        p[free] = kinked_step(H, g[free], theta[free], cost[free])
        slope = g + cost * _chord(theta, p)
        if self.sample is not self.objective and not -slope @ p < self.last_fall / 4:
            self.sample = self.objective
            return self.propose(theta)
        self.last_fall = float(-slope @ p)
        return p, slope


def _chord(theta: Vector, p: Vector) -> Vector:
    """The average slope of |·| from θ to θ + p, entry by entry."""
    crosses = theta * (theta + p) < 0
    average = (np.abs(theta + p) - np.abs(theta)) / np.where(crosses, p, 1)
    return np.where(crosses, average, np.sign(2 * theta + p))


def _working_set(objective: Objective, theta: Vector, g: Vector, cost: Vector) -> Mask:
    """The intercepts, the weights in use, and as many again of those keenest to leave zero."""
    free = (theta != 0) | (cost == 0)
    wish = np.where(free, 0, np.abs(soft_threshold(g, SLACK * cost)))
    keenest = np.argsort(-wish)[: max(np.count_nonzero(free), 50)]
    free[keenest[wish[keenest] > 0]] = True
    if objective.K > 2:
        free[objective.counts.argmax()] = False  # only differences of intercepts matter
    return free


def kinked_step(H: Matrix, g: Vector, theta: Vector, cost: Vector) -> Vector:
    """argmin gᵀp + ½ pᵀHp + Σ costⱼ |θⱼ + pⱼ|, by guessing the signs of θ + p.

    With the signs fixed the penalty is linear, and one solve gives the minimum. Weights
    that would change sign on the way stop at zero, and those that want to leave it may.
    """

    def value(p: Vector) -> float:
        return float((g + H @ p / 2 + cost * _chord(theta, p)) @ p)

    p, signs, best = np.zeros_like(theta), np.sign(theta), np.inf
    for _ in range(20 * len(theta) + 100):
        slope, active = g + H @ p, (signs != 0) | (cost == 0)
        move = np.zeros_like(p)
        move[active] = -damped_solve(H[active][:, active], (slope + cost * signs)[active])
        here = theta + p
        crossing = (cost > 0) & (signs * (here + move) < 0)
        if not crossing.any():
            p = p + move
            slope = g + H @ p
            leaving = ~active & (np.abs(slope) > SLACK * cost)
            if not leaving.any() or (reached := value(p)) >= best:
                break
            signs[leaving], best = -np.sign(slope[leaving]), reached
        elif (crossing & (here == 0)).any():
            signs[crossing & (here == 0)] = 0
        else:
            # Stop them all at zero if that is downhill. If not, go as far as the first.
            if not value(np.where(crossing, -theta, p + move)) < value(p):
                reach = np.where(crossing, -here / move, np.inf)
                crossing, move = reach == reach.min(), reach.min() * move
            p, signs[crossing] = np.where(crossing, -theta, p + move), 0
    return p
