"""A few rows that stand in for all of them (chapter 12).

An even sample misses what is rare, and a rare class or a rare category is just where
the loss has most to say. So we sample each class apart, and keep rare categories whole.
"""

import numpy as np

from logitlab.fitting.design import Indices, Mask, spread_out
from logitlab.fitting.objective import Objective
from logitlab.shapes import Vector

RARE = 30  # a column is rare if fewer sampled rows than this depart from its usual value


def tenth(objective: Objective) -> Objective:
    """A tenth of the rows, but some thousands at least, and from 10 to 5,000 for each weight."""
    weights = objective.design.d * (objective.K - 1)
    return draw(objective, max(min(objective.design.n // 10, 5000 * weights), 10 * weights, 4000))


def few(objective: Objective, per_weight: float = 1.5) -> Objective:
    """So many rows for each weight, and 400 at least. 1.5 just gives a Hessian an inverse."""
    return draw(objective, max(int(per_weight * objective.design.d * (objective.K - 1)), 400))


def draw(objective: Objective, size: int) -> Objective:
    """The objective on about `size` rows, weighted to estimate the whole, if that saves much."""
    if 3.5 * size > objective.design.n:
        return objective
    index, stands_for = _by_class(objective, size)
    sample = objective.sample(index, stands_for)
    rare = _rare_rows(objective, sample)
    if rare is None:
        return sample
    del sample
    common, extra = ~rare[index], np.flatnonzero(rare)
    return objective.sample(
        np.concatenate([index[common], extra]),
        np.concatenate([stands_for[common], np.ones(len(extra))]),
    )


def _by_class(objective: Objective, size: int) -> tuple[Indices, Vector]:
    """An equal number of rows from each class that has so many, and what each stands for."""
    quota = -(-size // objective.K)
    index, stands_for = zip(
        *(_thin(objective.y == k, quota) for k in range(objective.K)), strict=True
    )
    return np.concatenate(index), np.concatenate(stands_for)


def _thin(is_member: Mask, quota: int) -> tuple[Indices, Vector]:
    members = np.flatnonzero(is_member)
    chosen = members[spread_out(len(members), quota)]
    return chosen, np.full(len(chosen), len(members) / len(chosen))


def _rare_rows(objective: Objective, sample: Objective) -> Mask | None:
    """The rows that have an unusual value in a rare column, unless there are none or too many."""
    design = objective.design
    seen = np.zeros(design.X.shape[1], dtype=int)
    for part in sample.design.slices:
        seen += np.count_nonzero(sample.design.raw(part) != design.centre, axis=0)
        if seen.min() >= RARE:
            return None
    columns = np.flatnonzero(seen < RARE)
    usual = design.centre[columns]
    rare = np.concatenate(
        [(design.raw(part)[:, columns] != usual).any(axis=1) for part in design.slices]
    )
    return rare if 0 < np.count_nonzero(rare) <= design.n // 8 else None
