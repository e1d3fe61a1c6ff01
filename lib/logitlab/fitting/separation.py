"""Decide whether the classes are separated, in which case no MLE exists (chapter 9).

A margin is the score of a row's own class minus that of a rival. The data are separated
if some weights V make no margin negative and some positive: then L falls for ever along V.
The separation is complete if every margin can be positive, and otherwise quasi-complete.

Newton's method either converges, or runs off along such a V. We raise the alarm only
with a V in hand that has been checked against every row.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from logitlab.fitting.careful import newton_step, steps
from logitlab.fitting.columns import Columns, triangle
from logitlab.fitting.design import BLOCK, Design, Indices, Mask, spread_out
from logitlab.fitting.objective import Objective
from logitlab.optimize.run import NotConvergedError
from logitlab.shapes import Matrix, Vector

TIE = 1e-12  # a margin this small, with rows and weights of size 1, is rounding error


@dataclass(frozen=True)
class Separation:
    """The columns of X that do it, strongest first, and which margins are zero, shape (n, K)."""

    columns: list[int]
    tied: Mask


def find_separation(columns: Columns, y: Indices, K: int) -> Separation | None:
    """The separation, put down to as few columns as a short search can find."""
    search = _search_hard_rows
    if (found := search(columns, y, K)) is None:
        search = _search
        if (found := search(columns, y, K)) is None:
            return None
    V, tied = found
    for size in 8, 6, 4, 3, 2, 1:
        strongest = _ranked(V, columns)
        if size >= len(strongest):
            continue
        fewer = replace(
            columns,
            kept=np.sort([0, *strongest[:size]]),
            dropped=columns.dropped[:0],
            recipes=columns.recipes[:, :0],
        )
        try:
            found = search(fewer, y, K)
        except NotConvergedError:
            break
        if found is None or found[1].sum() > tied.sum():
            break
        V = found[0]
    return Separation([j - 1 for j in _ranked(_sparsest(V, columns), columns)], tied)


def _search_hard_rows(columns: Columns, y: Indices, K: int) -> tuple[Matrix, Mask] | None:
    """A short cut to a complete separation of many rows. None settles nothing.

    Only the rows near the boundary matter. So separate a few, add those that this leaves
    with the least margins, and repeat until it leaves none wrong.
    """
    design, size = columns.design, max(50 * len(columns.kept) * (K - 1), 1000)
    if design.n < 10 * size:
        return None
    plain = replace(design, unit_rows=True, store=design.n * design.d <= 8 * BLOCK)
    index, rival = spread_out(design.n, size), y[:, None] != np.arange(K)
    with suppress(NotConvergedError):
        for _ in range(8):
            found = _search(replace(columns, design=design.only(index)), y[index], K)
            if found is None or found[1].any():
                break
            least = np.where(rival, _margins(plain, y, found[0]), np.inf).min(axis=1)
            if least.min() > TIE:
                return found[0], np.zeros_like(rival)
            index = np.union1d(index, np.argpartition(least, size)[:size])
    return None


def _search(columns: Columns, y: Indices, K: int) -> tuple[Matrix, Mask] | None:
    """Separating weights on the scaled columns, and their ties."""
    # Neither a row's weight nor its length matters to the question, so make them all equal.
    design = columns.coordinates()
    design = replace(design, unit_rows=True, store=design.n * design.d <= 8 * BLOCK)
    plain = replace(columns.design, basis=columns.independent(), unit_rows=True)
    assert design.basis is not None
    objective, rival = Objective(design, y, K), y[:, None] != np.arange(K)
    start, propose = np.zeros(objective.shape).ravel(), partial(newton_step, objective)
    for step in steps(objective, start, propose, objective.loss):
        W = _by_class(step.theta, objective)
        all_right = np.all(_margins(design, y, W) > TIE * np.abs(W).max(), where=rival)
        # While L still falls, the rows that are wrong may yet come right.
        if all_right or step.fall < 1e-12 or step.stalled > 30:
            heading = _by_class(step.p, objective)
            for V in W, W + 1e6 * heading, heading:
                if found := _confirm(plain, y, (design.basis @ V)[columns.kept], rival):
                    return columns.independent() @ found[0], found[1]
        if step.change < 1e-3:  # the proof in `fast.is_proved`
            break
    return None


def _by_class(theta: Vector, objective: Objective) -> Matrix:
    """The weights as a column for each class, measured from the first class."""
    W = theta.reshape(objective.design.d, -1)
    return np.column_stack([0 * W, W]) if objective.K == 2 else W - W[:, :1]


def _margins(design: Design, y: Indices, W: Matrix) -> Matrix:
    """Each row's score for its own class minus its score for each class, shape (n, K)."""
    margins = np.empty((design.n, W.shape[1]), order="F")
    for part, Z in design.blocks():
        S = Z.times(W)
        margins[part] = S[np.arange(len(S)), y[part], None] - S
    return margins


def _confirm(design: Design, y: Indices, W: Matrix, rival: Mask) -> tuple[Matrix, Mask] | None:
    """Strip from W all that moves a margin which is not positive. What is left separates."""
    V, tied = W.copy(), np.zeros_like(rival)
    while V.any():
        V /= np.abs(V).max()
        margins = _margins(design, y, V)
        new = rival & ~tied & (margins <= TIE)
        if not new.any():
            is_proof = margins.min() >= -TIE and (rival & ~tied).any()
            return (V, tied) if is_proof else None
        tied |= new
        R = triangle(_constraints(design, y, tied), W[:, 1:].size)
        _, sizes, directions = np.linalg.svd(R)
        null = directions[np.count_nonzero(sizes > TIE / 10 * sizes[0]) :]
        V[:, 1:] = (null.T @ (null @ W[:, 1:].ravel())).reshape(len(W), -1)
    return None


def _constraints(design: Design, y: Indices, tied: Mask) -> Iterator[Matrix]:
    """Rows A such that A · V[:, 1:].ravel() = 0 exactly when every tied margin is zero."""
    classes = np.eye(tied.shape[1])[:, 1:]
    for j, k in combinations(range(len(classes)), 2):
        rows = np.flatnonzero((y == j) & tied[:, k] | (y == k) & tied[:, j])
        blocks = (design.build(rows[part]) for part in design.slices if part.start < len(rows))
        yield np.kron(triangle(blocks, design.d), classes[j] - classes[k])


def _ranked(V: Matrix, columns: Columns) -> list[int]:
    """The columns of Z that V uses, apart from the intercept, strongest first."""
    strength = np.ptp(V, axis=1) * columns.lengths
    used = 1 + np.flatnonzero(strength[1:] > 1e-9 * strength.max())
    return used[np.argsort(-strength[used], kind="stable")].tolist()


def _sparsest(V: Matrix, columns: Columns) -> Matrix:
    """Use a dropped column in place of several that add up to it, such as a last dummy."""
    for j, recipe in zip(columns.dropped[:100], columns.recipes.T, strict=False):
        null = np.zeros(len(V))
        null[columns.kept], null[j] = recipe, -1
        swaps = [V - np.outer(null, V[i] / null[i]) for i in np.flatnonzero(null)[:4]]
        V = min([V, *swaps], key=lambda V: len(_ranked(V, columns)))
    return V
