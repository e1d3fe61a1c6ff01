"""A start that takes no steps: linear discriminant analysis (chapters 6 and 12).

It needs only ZᵀY and the Gram matrix G = ZᵀZ. If every row had the same variance m, the
Hessian would be mG, so G is a first guess at the curvature too.
"""

from collections.abc import Callable

import numpy as np

from logitlab.fitting import curvature
from logitlab.fitting.design import spread_out
from logitlab.fitting.inverse import Solver, inverse
from logitlab.fitting.objective import Objective
from logitlab.models import logistic, penalties
from logitlab.shapes import Matrix, Vector

Regress = Callable[[Matrix], Matrix]  # A ↦ G⁻¹A, for A of shape (d,) or (d, K)


def discriminant(objective: Objective, regress: Regress) -> tuple[Vector, Solver]:
    """A θ that would be about right for Gaussian classes, and roughly g ↦ H⁻¹g there.

    Least squares, G⁻¹Zᵀ(Y − Ȳ), points the right way but falls short, by a factor 1 − R²,
    where R² is the share of the variance of Y that it explains.
    """
    sums, share, K = objective.class_sums, objective.shares, objective.K
    A = sums - sums.sum(axis=1, keepdims=True) * share
    W = regress(A) / share
    mean_scores = (A * W).sum(axis=0) / objective.counts  # of each class's rows, for that class
    # 1 − R², but never so small that every row is sure of its class and no curvature is left.
    left = max(1 - float(mean_scores.dot(share)) / (K - 1), 0.2)
    W[0] += np.log(share) * left - mean_scores / 2  # pivot midway between the classes
    theta = (W[:, 1] - W[:, 0] if K == 2 else curvature.sum_to_zero(W)) / left
    if not objective.loss(theta) < objective.null_loss:
        theta, left = objective.start(), 1
    if K == 2:
        m = share[0] * share[1] * left
        return theta, lambda g: regress(g) / m
    return theta, lambda g: curvature.sum_to_zero(regress(g.reshape(-1, K)) / (share * left))


def flattened(solve: Solver, sample: Objective, theta: Vector) -> Solver:
    """Correct mG along θ, where it is furthest out, since rows with large scores have small m.

    The curvature that way is Σ mᵢsᵢ², and mG takes it for m Σ sᵢ².
    """
    if sample.K > 2:
        return solve
    s = np.concatenate([Z.times(theta) for _, Z in sample.design.blocks()])
    m = logistic.variance(s)
    true, mean_m, mean_square = np.average([m * s**2, m, s**2], axis=1, weights=sample.weights)
    if not true > 1e-3:  # the scores are all near zero, or all too far from it to tell
        return solve
    n, penalty = sample.total, 2 * penalties.l2_penalty(sample.design.unscaled(theta), sample.l2)
    extra = 1 / (n * true + penalty) - 1 / (n * mean_m * mean_square + penalty)
    return lambda g: solve(g) + extra * (theta @ g) * theta


def by_gram(objective: Objective) -> Regress:
    """A ↦ G⁻¹A, from all the rows."""
    G = objective.gram()
    if objective.l2:
        G += objective.ridge / _typical_variance(objective)
    return inverse(G)


def by_diagonal(objective: Objective) -> Regress | None:
    """The same at almost no cost, if the columns look uncorrelated: centred, G is diagonal."""
    pilot = objective.design.build(spread_out(objective.design.n, 400))[:, 1:]
    pilot -= (pilot_mean := pilot.mean(axis=0))
    variance = np.einsum("ij,ij->j", pilot, pilot) / len(pilot)
    if not eigenvalue_spread(pilot[::2] / np.sqrt(variance)) < 0.15:
        return None
    total = objective.class_sums.sum(axis=1)
    n, mean = total[0], total[1:] / total[0]
    if ((mean - pilot_mean) ** 2 > variance / 10).any():  # the pilot has missed some far rows
        return None
    diagonal = n * variance + objective.ridge.diagonal()[1:] / _typical_variance(objective)

    def regress(A: Matrix) -> Matrix:
        slopes = ((A[1:] - np.multiply.outer(mean, A[0])).T / diagonal).T
        return np.concatenate([[A[0] / n - mean @ slopes], slopes])

    return regress


def eigenvalue_spread(A: Matrix) -> float:
    """The variance of the eigenvalues of the correlation matrix C, from a few standardised rows.

    Their mean is 1, and their squares add up to tr(C²): the average (aᵀb)² of two rows.
    """
    (rows, d), products = A.shape, A @ A.T
    np.fill_diagonal(products, 0)
    return float(np.vdot(products, products) / (rows * (rows - 1) * d) - 1)


def _typical_variance(objective: Objective) -> float:
    """A guess at m, to weigh the penalty against G: that of a fit with R² = 3/4."""
    return float(objective.shares @ (1 - objective.shares)) / objective.K / 4
