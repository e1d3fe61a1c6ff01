"""Time what users do besides a smooth fit, and print a Markdown table."""

import subprocess
import sys
import warnings
from contextlib import suppress

import numpy as np
import peers
import statsmodels.api as sm
from fit import milliseconds
from problems import gaussian, real
from race import GAP, clock, loosest, medians, objective, race
from sklearn import linear_model, model_selection

from logitlab import LogisticRegression, SeparationError, l1_path
from logitlab.models import logistic
from logitlab.models.features import standardise, with_intercept
from logitlab.optimize.stochastic import batch_gradients, sgd


def against(peer: str, ours, theirs) -> tuple[float, str, float]:
    times = medians({"ours": ours, "theirs": theirs})
    return times["ours"], peer, times["theirs"]


def largest_l1(X, y) -> float:
    """The least penalty that zeroes every weight."""
    return np.abs(X.T @ (y - y.mean())).max()


def lasso(X, y):
    X = standardise(X)
    return race(X, y, 0, largest_l1(X, y) / 30)


def lasso_path(X, y):
    """Twenty penalties. Both libraries start each fit from the last."""
    X = standardise(X)
    penalties = largest_l1(X, y) * np.geomspace(0.9, 0.005, 20)

    def ours():
        return [peers.weights(model) for model in l1_path(X, y, penalties)]

    def losses(path):
        return np.array([objective(W, X, y, 0, l1) for W, l1 in zip(path, penalties, strict=True)])

    def theirs(tol):
        return peers.glum_path(X, y, penalties, tol)

    least = losses(ours())
    tol, _ = loosest(theirs, lambda path: max(losses(path) / least), 1 + GAP, cap=20)
    return against("glum", ours, lambda: theirs(tol))


def predict(X, y):
    ours = LogisticRegression().fit(X, y)
    theirs = linear_model.LogisticRegression().fit(X[:1000], y[:1000])
    return against("scikit-learn", lambda: ours.predict_proba(X), lambda: theirs.predict_proba(X))


def summarise(X, y):
    return against(
        "statsmodels",
        lambda: str(LogisticRegression().fit(X, y).summary()),
        lambda: str(sm.Logit(y, sm.add_constant(X)).fit(disp=False).summary()),
    )


def separated(X, _):
    y = X.sum(axis=1) > 0

    def ours():
        with suppress(SeparationError):
            LogisticRegression().fit(X, y)
            raise AssertionError("The separation went unnoticed.")

    theirs = linear_model.LogisticRegression(C=np.inf)
    return against("lbfgs, which returns weights", ours, lambda: theirs.fit(X, y))


def cross_validate(X, y):
    theirs = linear_model.LogisticRegression(solver="newton-cholesky")
    return against(
        "newton-cholesky",
        lambda: model_selection.cross_val_score(LogisticRegression(l2=1), X, y),
        lambda: model_selection.cross_val_score(theirs, X, y),
    )


def epoch(X, y):
    """Batches of 32 in Python, against one row at a time in compiled code."""
    Z, rng = with_intercept(X), np.random.default_rng(0)

    def ours():
        gradients = batch_gradients(logistic.gradient, Z, y, size=32, epochs=1, rng=rng)
        return list(sgd(gradients, np.zeros(Z.shape[1]), eta=0.1))

    theirs = linear_model.SGDClassifier("log_loss", max_iter=1, tol=None)
    return against("SGDClassifier", ours, lambda: theirs.fit(X, y))


def start_up():
    def seconds(module):
        now = f"time.{clock.__name__}()"
        code = [sys.executable, "-c", f"import time; t = {now}; import {module}; print({now} - t)"]
        return np.median([float(subprocess.check_output(code)) for _ in range(3)])

    return seconds("logitlab"), "scikit-learn", seconds("sklearn.linear_model")


JOBS = {
    "L1 fit, breast cancer": lambda: lasso(*real("breast_cancer", True, 0)),
    "L1 fit, 10,000 × 20": lambda: lasso(*gaussian(10_000, 20, True, 0)),
    "L1 fit, 200,000 × 50": lambda: lasso(*gaussian(200_000, 50, True, 0)),
    "L1 fit, 200 × 5,000": lambda: lasso(*gaussian(200, 5000, True, 0)),
    "`l1_path` of 20 penalties, 10,000 × 20": lambda: lasso_path(*gaussian(10_000, 20, True, 0)),
    "`l1_path` of 20 penalties, 100,000 × 50": lambda: lasso_path(*gaussian(100_000, 50, True, 0)),
    "`l1_path` of 20 penalties, 200 × 5,000": lambda: lasso_path(*gaussian(200, 5000, True, 0)),
    "`predict_proba`, 1,000,000 × 20": lambda: predict(*gaussian(1_000_000, 20, False, 0)),
    "`predict_proba`, 100,000 × 50, 10 classes": lambda: predict(
        *gaussian(100_000, 50, False, 0, K=10)
    ),
    "fit and `summary()`, 100,000 × 20": lambda: summarise(*gaussian(100_000, 20, True, 0)),
    "separated, 100,000 × 20": lambda: separated(*gaussian(100_000, 20, False, 0)),
    "5-fold `cross_val_score`, 100,000 × 20": lambda: cross_validate(
        *gaussian(100_000, 20, True, 0)
    ),
    "SGD epoch, 100,000 × 20": lambda: epoch(*gaussian(100_000, 20, False, 0)),
    "`import logitlab`, NumPy included": start_up,
}


def main() -> None:
    warnings.simplefilter("ignore")
    print("| job | logitlab, ms | peer | its ms | speed-up |")
    print("| --- | --: | --- | --: | --: |")
    for name, job in JOBS.items():
        ours, peer, theirs = job()
        cells = [name, milliseconds(ours), peer, milliseconds(theirs), f"{theirs / ours:.1f}×"]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
