"""How far to go along a downhill direction (§2.3)."""

from logitlab.shapes import Loss, Vector

ROUNDING = 1e-14  # losses this close, relative to their size, cannot be told apart


def backtrack(
    loss: Loss, theta: Vector, p: Vector, g: Vector, eta: float = 1.0, c: float = 0.25
) -> float:
    """Halve η until L(θ + ηp) ≤ L(θ) + c η gᵀp, where g = ∇L(θ); all of shape (d,)."""
    start, slope = loss(theta), g @ p
    start = start + ROUNDING * abs(start)  # or rounding could veto the last, tiny steps
    while not loss(theta + eta * p) <= start + c * eta * slope:  # NaN fails the test too
        eta = eta / 2
        if eta == 0:
            raise FloatingPointError("no step along this direction lowers the loss")
    return eta
