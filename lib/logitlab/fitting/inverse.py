"""Invert a Hessian once, to use on many gradients, unless the result cannot be trusted."""

from collections.abc import Callable

import numpy as np

from logitlab.shapes import Matrix, Vector

Solver = Callable[[Vector], Vector]  # g ↦ H⁻¹g

MAX_INFLATION = 1e8  # beyond this, H⁻¹ has lost half of its sixteen digits


def inverse(H: Matrix, sizes: Vector | None = None) -> Solver:
    """g ↦ H⁻¹g, for H of shape (d, d). Raises LinAlgError unless it can be trusted.

    Hⱼⱼ(H⁻¹)ⱼⱼ is 1 if column j is unlike the others, and infinite if they add up to it.
    If column j was rounded as though Hⱼⱼ were larger, then `sizes` says how large.
    """
    solve, diagonal = _plainly(H) if len(H) < 100 else _by_cholesky(H)
    if not (H.diagonal() if sizes is None else sizes).dot(diagonal) < MAX_INFLATION:
        raise np.linalg.LinAlgError("the columns are nearly dependent")
    return solve


def _plainly(H: Matrix) -> tuple[Solver, Vector]:
    B = np.linalg.inv(H)
    return B.dot, abs(B.diagonal())


def _by_cholesky(H: Matrix) -> tuple[Solver, Vector]:
    """H = RᵀR with R triangular, so H⁻¹ = FFᵀ with F = R⁻¹. If H is large, this is quicker."""
    F = np.linalg.cholesky(H).T
    _invert_triangle(F)
    return lambda g: F @ (F.T @ g), np.einsum("ij,ij->i", F, F)


def _invert_triangle(R: Matrix) -> None:
    """In place: the inverse of [[A, B], [0, C]] is [[A⁻¹, −A⁻¹BC⁻¹], [0, C⁻¹]]."""
    half = len(R) // 2
    if half < 24:
        R[:] = np.linalg.inv(R)
        return
    A, B, C = R[:half, :half], R[:half, half:], R[half:, half:]
    _invert_triangle(A)
    _invert_triangle(C)
    B[:] = -(A @ B @ C)
