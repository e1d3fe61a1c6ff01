"""Iterative optimisation and logistic regression, written to be read.

Start with `optimize/gradient_descent.py`, `optimize/newton.py` and `models/irls.py`.
"""

from logitlab.fitting.errors import CollinearityWarning, SeparationError
from logitlab.fitting.estimator import LogisticRegression, l1_path

__all__ = ["CollinearityWarning", "LogisticRegression", "SeparationError", "l1_path"]
