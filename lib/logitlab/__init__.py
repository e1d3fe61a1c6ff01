"""Iterative optimisation and logistic regression, written to be read.

Start with `optimize/gradient_descent.py`, `optimize/newton.py` and `models/irls.py`.
"""
