"""Penalties on the size of the weights, to be added to a loss (chapter 9).

w has shape (d,), or (d, K) for softmax. The intercepts w[0] are never penalised.
"""

import numpy as np

from logitlab.optimize.proximal import soft_threshold
from logitlab.shapes import Matrix, Vector


def penalised(w: Vector) -> Vector:
    """1 for each weight and 0 for each intercept, in the shape of w."""
    mask = np.ones(np.shape(w))
    mask[0] = 0
    return mask


def l2_penalty(w: Vector, l2: float) -> float:
    """(l2 / 2) ‖w‖²: minus the log of a Gaussian prior with precision l2."""
    return float(l2 / 2 * np.vdot(w[1:], w[1:]))


def l2_gradient(w: Vector, l2: float) -> Vector:
    """l2 w, in the shape of w."""
    return l2 * penalised(w) * w


def l2_hessian(w: Vector, l2: float) -> Matrix:
    """l2 I, with one row and column for each entry of w.ravel()."""
    return np.diag(l2 * penalised(w).ravel())


def l1_penalty(w: Vector, l1: float) -> float:
    """l1 ‖w‖₁: minus the log of a Laplace prior with scale 1 / l1."""
    return float(l1 * np.sum(np.abs(w[1:])))


def l1_prox(w: Vector, eta: float, l1: float) -> Vector:
    """The proximal step of the L1 penalty: move each weight η l1 towards zero, and stop there."""
    return soft_threshold(w, eta * l1 * penalised(w))
