"""The driver: follow any optimiser's iterates, and say why they stopped (§2.4)."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Literal

import numpy as np

from logitlab.shapes import Gradient, Matrix, Vector

Reason = Literal["converged", "out of steps", "diverged"]


class NotConvergedError(RuntimeError):
    """An answer was asked of a run that has none."""


@dataclass(frozen=True, repr=False, eq=False)
class Run:
    """Every finite iterate, shape (steps + 1, d), and the reason for stopping."""

    path: Matrix
    reason: Reason

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    @property
    def answer(self) -> Vector:
        """The last iterate, but only if the run converged."""
        if self.reason != "converged":
            raise NotConvergedError(f"This run has no answer: {self}. Its iterates are in .path.")
        return self.path[-1]

    def __repr__(self) -> str:
        return f"{self.reason} after {self.steps} step{'s' * (self.steps != 1)}"


def run(
    iterates: Iterable[Vector] | Iterable[float],
    max_steps: int = 1000,
    tol: float = 1e-8,
    gradient: Gradient | None = None,
) -> Run:
    """Follow the iterates until they converge, diverge or use up max_steps.

    They have converged when the distance left to travel, judged by how fast the steps
    shrink, is under tol (1 + ‖θ‖). Given the gradient, it must also have fallen to
    √tol (1 + its size at the start), which exposes steps that died out on a slope.
    """
    stream = iter(iterates)
    path = [np.array(next(stream), dtype=float)]
    if not np.isfinite(path[0]).all():
        raise ValueError(f"The starting point must be finite, but it is {path[0]}.")
    lengths: list[float] = []

    def is_flat(theta: Vector) -> bool:
        return gradient is None or (
            _size(gradient(theta)) <= tol**0.5 * (1 + _size(gradient(path[0])))
        )

    def stop(reason: Reason) -> Run:
        return Run(np.array(path), reason)

    # Overflow is how divergence shows itself, so here it is a result and not a warning.
    with np.errstate(all="ignore"):
        try:
            for iterate in islice(stream, max_steps):
                theta = np.array(iterate, dtype=float)
                if theta.shape != path[0].shape:
                    raise ValueError(
                        f"θ began with shape {path[0].shape} and became {theta.shape}. "
                        "Does the gradient have the same shape as θ?"
                    )
                if not np.isfinite(_size(theta)):
                    return stop("diverged")
                lengths.append(_size(theta - path[-1]))
                path.append(theta)
                if _distance_left(lengths, theta) <= tol * (1 + _size(theta)) and is_flat(theta):
                    return stop("converged")
                if _growing(lengths) and lengths[-1] > 1e9 * max(lengths[0], 1):
                    return stop("diverged")
        except (ArithmeticError, np.linalg.LinAlgError):  # the next step is infinite
            return stop("diverged")
    # Growing steps may only be leaving a hilltop; growing and turning back is overshoot.
    if _growing(lengths) and np.vdot(path[-1] - path[-2], path[-2] - path[-3]) < 0:
        return stop("diverged")
    return stop("out of steps")


def _size(theta: Vector) -> float:
    return float(np.linalg.norm(theta))


def _distance_left(lengths: list[float], theta: Vector) -> float:
    """If steps keep shrinking by a factor ρ, the last and all to come sum to step / (1 − ρ)."""
    if lengths[-1] <= 4 * np.finfo(float).eps * _size(theta):  # only rounding still moves θ
        return lengths[-1]
    if len(lengths) < 2 or lengths[-1] >= lengths[-2]:
        return np.inf
    return lengths[-1] / (1 - lengths[-1] / lengths[-2])


def _growing(lengths: list[float]) -> bool:
    """Was each of the last five steps longer than the one before, by more than rounding?"""
    return len(lengths) > 5 and all(b > (1 + 1e-9) * a for a, b in pairwise(lengths[-6:]))
