"""The X of the formulas, served a block of rows at a time (chapter 12).

The user's table has no column of ones, may be far from centred and may fill most of the
memory. A Design stands for Z = [1, (X − centre) / scale] · basis without having to build it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from logitlab.shapes import Matrix, Vector

Indices: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]

BLOCK = 2**19  # this many numbers, 4 MB, stay in the processor's cache between two uses
MANY = 80  # a table with more columns than this counts as wide


def spread_out(n: int, count: int) -> Indices:
    """About `count` evenly spread numbers below n, or all of them if there are no more."""
    if count >= n:
        return np.arange(n)
    # An irrational stride cannot fall in step with a table that repeats every few rows.
    return np.arange(0, n - 0.5, n / count + 0.0618034).astype(np.intp)


def row_blocks(n: int, d: int) -> list[slice]:
    """Cut n rows into runs that fit the cache, yet are long enough to keep BLAS busy."""
    size = min(max(BLOCK // d, 512), 16384)
    return [slice(start, start + size) for start in range(0, n, size)]


class Copied:
    """Some rows of Z, shape (rows, d), stored column by column.

    `dot` is the same product as `@`, and starts sooner, which tells on a small table.
    """

    def __init__(self, Z: Matrix) -> None:
        self.Z = Z

    def times(self, W: Matrix) -> Matrix:
        """ZW, stored class by class: NumPy sums along short rows slowly otherwise."""
        return W.T.dot(self.Z.T).T

    def transposed_times(self, R: Matrix) -> Matrix:
        """ZᵀR."""
        return self.Z.T.dot(R)


class Uncopied:
    """The same products straight from the user's rows, by centring the weights instead."""

    def __init__(self, X: Matrix, centre: Vector) -> None:
        self.X, self.centre = X, centre

    def times(self, W: Matrix) -> Matrix:
        """ZW = XW₁ + (w₀ − centreᵀW₁), where W₁ is W without its intercepts w₀."""
        S = (W[1:].T @ self.X.T).T
        S += W[0] - self.centre @ W[1:]
        return S

    def transposed_times(self, R: Matrix) -> Matrix:
        """ZᵀR: first Σ rᵢ, then XᵀR − centre Σ rᵢ."""
        total = R.sum(axis=0)
        return np.concatenate([[total], (R.T @ self.X).T - np.multiply.outer(self.centre, total)])


@dataclass(eq=False)
class Design:
    """Z = [1, (X[rows] − centre) / scale] · basis, shape (n, d). None skips a step."""

    X: NDArray[Any]
    rows: Indices | None
    centre: Vector
    scale: Vector | None = None
    basis: Matrix | None = None
    unit_rows: bool = False  # shrink each row of Z to length 1
    in_place: bool = False  # X is near enough to its centre to be multiplied as it stands
    store: bool = False  # build Z once, however large it is

    def __post_init__(self) -> None:
        self.n = len(self.X if self.rows is None else self.rows)
        self.d = self.X.shape[1] + 1 if self.basis is None else self.basis.shape[1]
        self.slices = row_blocks(self.n, self.X.shape[1] + 1)
        self.stored = None
        if self.store or self.n * self.X.shape[1] <= BLOCK:
            self.stored = [(part, Copied(self.build(part))) for part in self.slices]

    @classmethod
    def centred(cls, X: NDArray[Any], rows: Indices | None) -> "Design":
        """Centre each column on the median of a few rows, which no outlier can drag away."""
        few = spread_out(len(X if rows is None else rows), 31)
        pilot = X[few if rows is None else rows[few]].astype(float, copy=False)
        pilot.sort(axis=0)
        centre = pilot[len(pilot) // 2].copy()
        if X.size <= BLOCK:
            return cls(X, rows, centre)
        # Each factor of ten between a column's centre and its spread costs Uncopied a digit.
        spread = pilot[-2] - pilot[1]
        near = np.abs(centre) < 1e4 * np.where(spread, spread, 1e-3)
        return cls(X, rows, centre, in_place=bool(near.all()))

    def only(self, index: Indices) -> "Design":
        """A stored copy of some of the rows."""
        return replace(self, rows=index if self.rows is None else self.rows[index], store=True)

    def raw(self, part: slice | Indices) -> NDArray[Any]:
        """Some of the rows as the user gave them."""
        index = part if self.rows is None else self.rows[part]
        if isinstance(index, slice) or not self.X.flags.c_contiguous:
            return self.X[index]
        return self.X.take(index, axis=0)  # the same, faster

    def build(self, part: slice | Indices) -> Matrix:
        """Some rows of Z, shape (rows, d)."""
        X = self.raw(part)
        Z = np.empty((len(X), X.shape[1] + 1), order="F")
        Z[:, 0], features = 1.0, Z[:, 1:]
        for start in range(0, len(X), 512):  # rows turn into columns quickest a few at a time
            features[start : start + 512] = X[start : start + 512]
        features -= self.centre
        if self.scale is not None:
            features /= self.scale
        if self.basis is not None:
            Z = (self.basis.T @ Z.T).T
        if self.unit_rows:
            Z /= np.abs(Z).max(axis=1, keepdims=True)
        return Z

    def copies(self) -> Iterator[tuple[slice, Matrix]]:
        """Each block of rows, and its part of Z."""
        if self.stored:
            return ((part, block.Z) for part, block in self.stored)
        halves = row_blocks(self.n, 2 * self.X.shape[1] + 2)  # a copy needs room in the cache too
        return ((part, self.build(part)) for part in halves)

    def blocks(self) -> Iterator[tuple[slice, Copied | Uncopied]]:
        """Each block of rows, in the cheapest form that can be multiplied."""
        if self.stored:
            return iter(self.stored)
        if self.in_place:
            return (
                (part, Uncopied(self.raw(part).astype(float, copy=False), self.centre))
                for part in self.slices
            )
        return ((part, Copied(Z)) for part, Z in self.copies())

    def unscaled(self, W: Matrix) -> Matrix:
        """From weights on Z to the weights on [1, X − centre] that give the same scores."""
        if self.basis is not None:
            W = self.basis @ W
        return W if self.scale is None else (W.T / np.append(1, self.scale)).T
