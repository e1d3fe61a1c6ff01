"""Which way to step, from a Hessian of some age and the steps taken since (chapter 12)."""

import math

import numpy as np

from logitlab.fitting import curvature
from logitlab.fitting.design import MANY
from logitlab.fitting.inverse import Solver
from logitlab.fitting.objective import Objective
from logitlab.optimize.quasi_newton import curves_up, two_loop
from logitlab.shapes import Vector

MEMORY = 10  # the (step, change) pairs that L-BFGS keeps


class Guide:
    """L-BFGS, which buys a Hessian of all the rows when `solve` is None or progress is slow."""

    def __init__(self, objective: Objective, solve: Solver | None, tol: float) -> None:
        self.objective, self.solve, self.tol = objective, solve, tol
        self.pairs: list[tuple[Vector, Vector]] = []
        self.sizes: list[float] = []  # the most that each step has moved a log-odds
        self.bought, self.age = 0, 0.0  # how many Hessians, and how many passes since the last
        self.is_exact = False  # the last was a whole Hessian, and not softmax blocks
        self.drift = np.inf  # how far the log-odds have moved since it

    def propose(self, theta: Vector, g: Vector) -> Vector:
        """Roughly −H⁻¹g."""
        sizes = self.sizes
        measure, price = curvature.cheapest(self.objective, len(sizes) if self.solve else np.inf)
        # Would we still be short of tol after as many steps as a new Hessian costs?
        is_slow = self.age > price and sizes[-1] * rate(sizes) ** (price + 2) > self.tol
        if self.solve is None or is_slow:
            self.solve, self.is_exact = measure(self.objective, theta), measure is curvature.exact
            self.pairs, self.bought, self.age, self.drift = [], self.bought + 1, 0, 0
        if self.is_newton():
            return -self.solve(g)
        return -two_loop(g, self.pairs, rescaled(self.solve, self.pairs))

    def learn(self, step: Vector, change: Vector, size: float, eta: float) -> None:
        """Note a step, the change that it made in the gradient, and its proposal's size and η."""
        self.sizes.append(size)
        self.age += 1 - math.log2(eta)  # each halving took a pass of its own
        self.drift += size
        if curves_up(step, change):
            self.pairs = [*self.pairs, (step, change)][-MEMORY:]

    def is_newton(self) -> bool:
        """Is the Hessian still right, so that it needs no help from the pairs?"""
        return self.is_exact and self.drift < 0.1

    def is_witness(self) -> bool:
        """Is it still within a factor e, and of the kind that `fast.is_proved` would take?"""
        return self.drift < 1 and (self.is_exact or self.objective.l2 > 0)

    def still_to_come(self, size: float) -> float:
        """How much the steps after one of this size will add up to, as a multiple of it."""
        if self.is_newton():
            # No m is out by more than a fraction drift + size/2, and the step usually by far less.
            # Size gets a margin, because a column far from zero magnifies the intercept's error.
            return self.drift / 2 + 4 * size
        # Others shrink unevenly, so wait for two rates, and trust the slowest of the last three.
        sizes = [*self.sizes[-3:], size]
        rho = max(rate(sizes[:end]) for end in range(2, len(sizes) + 1)) if len(sizes) > 2 else 1
        if self.objective.design.d > MANY:  # one slow direction can hide among so many quick ones
            rho = max(rho, 0.1)
        return rho / max(1 - rho, 0.1)  # ρ + ρ² + …


def rate(sizes: list[float]) -> float:
    """The factor by which the steps last shrank. Those above 1 say nothing about the end."""
    return min(sizes[-1] / min(sizes[-2], 1), 1) if len(sizes) > 1 and sizes[-2] else 1


def rescaled(solve: Solver, pairs: list[tuple[Vector, Vector]]) -> Solver:
    """An old Hessian has the right shape but the wrong size. The last step shows by how much."""
    if not pairs:
        return solve
    step, change = pairs[-1]
    gamma = step @ change / (change @ solve(change))
    if 0.5 < gamma < 2:  # one direction may be this far out when the rest are right
        return solve
    return lambda g: gamma * solve(g)
