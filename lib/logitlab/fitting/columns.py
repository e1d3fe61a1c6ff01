"""Find dependent columns, and choose coordinates in which float64 can solve for the rest."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from logitlab.fitting.design import Design, Indices, spread_out
from logitlab.shapes import Matrix, Vector

EPS = float(np.finfo(float).eps)


def is_extreme(design: Design) -> bool:
    """Are the numbers so large or so small that their squares may be beyond float64?"""
    _, exponents = np.frexp(design.raw(spread_out(design.n, 101)) - design.centre)
    return bool(np.abs(exponents).max(initial=0) > 300)


def scaled(design: Design) -> Design:
    """Divide each column by its typical distance from the centre, whatever its outliers."""
    pilot = np.abs(design.raw(spread_out(design.n, 501)) - design.centre)
    noise = 4 * EPS * np.abs(design.centre)
    pilot.sort(axis=0)
    varied = np.count_nonzero(pilot > noise, axis=0)
    scale = pilot[len(pilot) - 1 - varied // 2, np.arange(len(varied))]
    if not varied.all():  # rare or constant: look at every row
        farthest = np.max(
            [np.abs(design.raw(part) - design.centre).max(axis=0) for part in design.slices], axis=0
        )
        flat = np.where(design.centre == 0, 1, np.abs(design.centre))
        scale = np.where(varied, scale, np.where(farthest > noise, farthest, flat))
    return replace(design, scale=scale, in_place=False)


def _qr(A: Matrix) -> Matrix:
    return np.asarray(np.linalg.qr(A, mode="r"))


def triangle(blocks: Iterable[Matrix], d: int) -> Matrix:
    """The R of A = QR, where A is the blocks in a stack. RᵀR = AᵀA, but R has all its digits."""
    waiting: list[Matrix] = [np.zeros((0, d))]
    for block in blocks:
        waiting.append(block)
        if sum(map(len, waiting)) > 4 * d:
            waiting = [_qr(np.vstack(waiting))]
    A = np.vstack(waiting)
    return _qr(A) if len(A) > d else A


@dataclass(frozen=True)
class Columns:
    """Z[:, dropped] = Z[:, kept] @ recipes, for Z = [1, scaled columns] with RᵀR ≈ ZᵀZ."""

    design: Design
    scale: Vector  # infinite for the intercept, which no penalty touches
    R: Matrix
    lengths: Vector  # of the columns of R
    kept: Indices
    dropped: Indices
    recipes: Matrix

    @property
    def involved(self) -> Indices:
        """The columns of X that take part in any dependence."""
        columns = np.union1d(self.dropped, self.kept[self.recipes.any(axis=1)])
        return columns[columns > 0] - 1

    @property
    def involves_intercept(self) -> bool:
        """Does any recipe need the column of ones, once the centring is undone?"""
        shift = np.append(0, self.design.centre) / self.scale
        terms = np.vstack(
            [self.recipes[:1], shift[self.dropped], -shift[self.kept, None] * self.recipes]
        )
        return bool((np.abs(terms.sum(axis=0)) > 1e-6 * np.abs(terms).sum(axis=0)).any())

    @property
    def were_the_trouble(self) -> bool:
        """Are the columns dependent, or nearly so, or too large or small to square?"""
        return bool(len(self.dropped) or is_extreme(self.design) or np.linalg.cond(self.R) > 1e3)

    def independent(self) -> Matrix:
        """The basis that keeps only the independent columns."""
        return np.equal.outer(np.arange(self.design.d), self.kept).astype(float)

    def coordinates(self, l2: float = 0.0) -> Design:
        """A design with independent columns, made orthogonal if they are nearly dependent.

        l2 is the penalty for each unit of weight that a row has.
        """
        basis, scale = self.independent(), self.scale
        if l2:  # the penalty shares a weight among dependent columns, in the user's units
            ratio = scale[self.dropped, None] / scale[self.kept]
            basis[self.dropped] = self.recipes.T * ratio * ratio
        A = np.vstack([self.R @ basis, np.sqrt(l2) * basis / scale[:, None]])
        size = np.abs(A).max(axis=0)
        size = size / size[0]
        R = _qr(A / size)
        basis = basis / size
        if np.linalg.cond(R) > 1e3:
            basis = basis @ np.linalg.inv(R / R[0, 0])
        return replace(self.design, basis=basis)


def examine(design: Design, largest_first: bool = False) -> Columns:
    """Go through the columns in turn, and drop each that those before it add up to."""
    design = scaled(design)
    assert design.scale is not None
    d, scale = design.d, np.append(np.inf, design.scale)
    # With rows of equal length, one far row cannot make all the columns look alike.
    R = triangle((Z for _, Z in replace(design, unit_rows=True).copies()), d)
    lengths = np.linalg.norm(R, axis=0)
    noise = _rounding(design, lengths)
    Q, T = np.zeros((2, len(R), len(R)))  # orthonormal rows Q = (R[:, kept] @ T)ᵀ
    kept: list[int] = []
    dropped, recipes = [], []
    for j in np.argsort(-scale, kind="stable") if largest_first else range(d):
        r = len(kept)
        along = Q[:r] @ R[:, j]
        rest = R[:, j] - along @ Q[:r]
        rest -= (Q[:r] @ rest) @ Q[:r]  # Gram-Schmidt needs a second go to be exact
        recipe, length = T[:r, :r] @ along, np.linalg.norm(rest)
        doubt = noise[j] + np.abs(recipe) @ noise[kept]
        if length > doubt and r < len(R):
            Q[r], T[:r, r], T[r, r] = rest / length, -recipe / length, 1 / length
            kept.append(int(j))
        else:
            recipe[np.abs(recipe) <= doubt * np.linalg.norm(T[:r, :r], axis=1)] = 0
            dropped.append(j)
            recipes.append(np.append(recipe, np.zeros(len(R) - r)))
    table = np.reshape(recipes, (len(dropped), len(R))).T[: len(kept)]
    return Columns(design, scale, R, lengths, np.array(kept), np.array(dropped, dtype=int), table)


def _rounding(design: Design, lengths: Vector) -> Vector:
    """How much of each column's length may be rounding error, ours or the user's."""
    assert design.scale is not None
    single = design.X.dtype == np.float32
    offset = np.append(0, np.abs(design.centre) / design.scale)
    return (2e-7 if single else 32 * EPS) * lengths + 4 * EPS * offset * lengths[0]
