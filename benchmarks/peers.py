"""Each library's way to minimise the same objective, as its users would call it.

Each takes (X, y, l2, l1, tol), and returns the weights with the intercepts in row 0.
"""

import glum
import numpy as np
import statsmodels.api as sm
from sklearn import linear_model

from logitlab import LogisticRegression

MANY = 100_000  # iterations, so that only the tolerance or the clock ends a fit


def weights(model) -> np.ndarray:
    return np.vstack([model.intercept_, np.atleast_2d(model.coef_).T])


def ours(X, y, l2, l1=0.0):
    return weights(LogisticRegression(l2=l2, l1=l1).fit(X, y))


def scikit_learn(solver):
    def fit(X, y, l2, l1, tol):
        C, ratio = (1 / (l1 + l2), l1 / (l1 + l2)) if l1 + l2 else (np.inf, 0)
        # liblinear penalises the intercept, unless that column is made very long.
        options = {"intercept_scaling": 1e4} if solver == "liblinear" else {}
        model = linear_model.LogisticRegression(
            C=C, l1_ratio=ratio, solver=solver, tol=tol, max_iter=MANY, **options
        )
        return weights(model.fit(X, y))

    return fit


def with_glum(X, y, l2, l1, tol):
    alpha, ratio = (l1 + l2) / len(X), l1 / (l1 + l2) if l1 else 0
    model = glum.GeneralizedLinearRegressor(
        family="binomial", alpha=alpha, l1_ratio=ratio, gradient_tol=tol
    )
    return weights(model.fit(X, y))


def glum_path(X, y, penalties, tol):
    alphas = list(penalties / len(X))
    model = glum.GeneralizedLinearRegressor(
        family="binomial", alpha=alphas, alpha_search=True, l1_ratio=1, gradient_tol=tol
    ).fit(X, y)
    return np.column_stack([model.intercept_path_, model.coef_path_])[:, :, None]


def with_statsmodels(X, y, l2, l1, tol):
    model = sm.Logit if y.max() == 1 else sm.MNLogit
    W = model(y, np.column_stack([np.ones(len(X)), X])).fit(disp=False, tol=tol).params
    return W[:, None] if W.ndim == 1 else np.column_stack([np.zeros(len(W)), W])


def able_to_fit(K: int, l2: float, l1: float) -> dict:
    """The peers for a problem. glum has no softmax, and statsmodels' Newton has no penalty."""
    solvers = ["liblinear"] if l1 else ["newton-cholesky", "lbfgs", "newton-cg"]
    peers = {solver: scikit_learn(solver) for solver in solvers}
    if K == 2:
        peers = {"glum": with_glum, **peers} if l1 else {**peers, "glum": with_glum}
    if not l1 and not l2:
        peers["statsmodels"] = with_statsmodels
    return peers
