"""Standard errors, from the exact Hessian of all the rows at the fitted weights (chapter 8).

That Hessian can cost more than the fit, so it waits until someone asks. Small data have
been copied by then. Large data have not, so a fingerprint shows whether X is still the same.
"""

from dataclasses import dataclass

import numpy as np

from logitlab.fitting import curvature, inputs
from logitlab.fitting.design import Design
from logitlab.fitting.solve import Solution
from logitlab.shapes import Matrix


@dataclass(frozen=True)
class Inference:
    """What a summary needs, and none of the data. Intercepts come first in each row."""

    std_err: Matrix  # of intercept_ and coef_: (d,), or (K, d)
    contrast_std_err: Matrix  # of each later class's weights minus the first's: (K − 1, d)
    n: float
    parameters: int
    deviance: float
    null_deviance: float


def fingerprint(design: Design) -> Matrix:
    """A weighted sum of each column of each block. A NaN or an infinity shows in it too."""
    probe = np.linspace(0.5, 1, min(design.slices[0].stop, design.n)) ** 2
    blocks = map(design.raw, design.slices)
    return np.array([probe[: len(X)] @ X for X in blocks])


def checked_fingerprint(design: Design, names: inputs.Names) -> Matrix | None:
    """Refuse NaN and infinity. Return the fingerprint, unless the design has its own copy."""
    sums = None if design.stored else fingerprint(design)
    if sums is None or not np.isfinite(sums).all():
        rows = range(design.n) if design.rows is None else design.rows
        for part in design.slices:
            inputs.require_finite(design.raw(part), rows[part], names)
    return sums


def is_unchanged(design: Design, before: Matrix | None) -> bool:
    """Is X as it was? The sums may differ by rounding, if BLAS now uses other threads."""
    if before is None:
        return True
    after = fingerprint(design)
    if after.shape != before.shape:
        return False
    return bool(np.isclose(after, before, rtol=0, atol=1e-12 * np.abs(before).max(axis=0)).all())


def infer(solution: Solution) -> Inference:
    """Var(θ) = H⁻¹ = FFᵀ, so a combination aᵀθ has the standard error ‖aᵀF‖."""
    objective, theta = solution.objective, solution.theta
    design, K = objective.design, objective.K
    loss = objective.loss(theta)
    H = curvature.free_hessian(objective, theta)
    size = np.sqrt(H.diagonal())
    values, vectors = np.linalg.eigh(H / size / size[:, None])
    F = np.zeros((design.d * K, len(H)))
    free = curvature.free_entries(objective)
    F[slice(1, None, 2) if free is None else free] = vectors / np.sqrt(values) / size[:, None]
    F = design.unscaled(F.reshape(design.d, -1))  # into the user's units…
    F[0] -= design.centre @ F[1:]  # …and back from the centre to the origin
    F = F.reshape(len(F), K, -1)

    def lengths(F: Matrix) -> Matrix:
        errors = np.transpose(np.hypot.reduce(F, axis=2, initial=0))  # a norm that cannot overflow
        if solution.columns is not None:
            errors[:, solution.columns.dropped] = np.nan
        return errors

    contrasts = lengths(F[:, 1:] - F[:, :1])
    return Inference(
        std_err=contrasts[0] if K == 2 else lengths(F - F.mean(axis=1, keepdims=True)),
        contrast_std_err=contrasts,
        n=objective.total,
        parameters=len(H),
        deviance=2 * float(loss),
        null_deviance=2 * objective.null_loss,
    )
