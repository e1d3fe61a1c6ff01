"""What the user asked us to fit, checked once however many fits are made of it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitlab.fitting import inference, inputs
from logitlab.fitting.design import Design
from logitlab.fitting.objective import Objective
from logitlab.shapes import Matrix


class Problem(NamedTuple):
    """The objective, the user's names for its columns and classes, and the fingerprint of X."""

    objective: Objective
    names: inputs.Names
    classes: NDArray[Any]
    fingerprint: Matrix | None


def checked(
    X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, l2: float, least_l1: float
) -> Problem:
    """Pose the problem, without its rows of weight zero, or say what is wrong with it."""
    table, names = inputs.features(X)
    labels = inputs.one_per_row(y, "y", len(table))
    weights = rows = None
    if sample_weight is not None:
        weights = inputs.frequencies(sample_weight, len(table))
        if not weights.all():
            rows = np.flatnonzero(weights)
            weights = weights[rows]
    classes, codes = inputs.labels(labels, rows)
    inputs.require_room(len(codes), table.shape[1], len(classes), penalised=least_l1 + l2 > 0)
    with np.errstate(all="ignore"):
        design = Design.centred(table, rows)
        fingerprint = inference.checked_fingerprint(design, names)
        objective = Objective(design, codes, len(classes), weights, l2)
    return Problem(objective, names, classes, fingerprint)
