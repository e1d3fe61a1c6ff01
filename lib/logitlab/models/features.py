"""From a table of measurements to the X of the formulas."""

import numpy as np

from logitlab.shapes import Matrix


def with_intercept(features: Matrix) -> Matrix:
    """Put a column of ones in front: (n,) or (n, d − 1) becomes (n, d)."""
    return np.column_stack([np.ones(len(features)), features])


def standardise(features: Matrix) -> Matrix:
    """Give each column mean 0 and standard deviation 1. A constant column becomes 0."""
    varies = np.ptp(features, axis=0) > 0
    centred = features - features.mean(axis=0)
    return centred / np.where(varies, features.std(axis=0), np.inf)
