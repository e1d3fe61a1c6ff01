"""Race LogisticRegression().fit against its peers, and print a Markdown table."""

import argparse
from functools import partial
from statistics import geometric_mean

import numpy as np
from problems import SHAPES
from race import medians, race

from logitlab.models import logistic, softmax
from logitlab.models.features import with_intercept


def plain_pass(X: np.ndarray, y: np.ndarray) -> float:
    """The seconds that one gradient takes, written as the book first writes it."""
    X, K = with_intercept(X), y.max() + 1
    W = np.random.default_rng(0).normal(size=(X.shape[1], K)) / (np.abs(X).max() * X.shape[1])
    if K == 2:
        gradient = partial(logistic.gradient, W[:, 0].copy(), X, y)
    else:
        gradient = partial(softmax.gradient, W, X, softmax.one_hot(y, K))
    return medians({"pass": gradient}, seconds=0.03)["pass"]


def milliseconds(seconds: float) -> str:
    """Three significant figures, with no exponent."""
    return f"{float(f'{1000 * seconds:.3g}'):,g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help="run only the shapes whose names start so")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    print("| shape | columns | l2 | logitlab, ms | passes | fastest peer | its ms | speed-up |")
    print("| --- | --- | --: | --: | --: | --- | --: | --: |")
    ratios = []
    for name, (make, penalties) in SHAPES.items():
        if not name.startswith(tuple(options.shapes) or ""):
            continue
        for raw in False, True:
            X, y = make(raw=raw, seed=options.seed)
            one_pass = plain_pass(X, y)
            for l2 in penalties:
                # The likely winner goes first, because its time sets the cap for the others.
                ours, peer, theirs = race(X, y, l2, first="newton-cholesky" if raw else "lbfgs")
                ratios.append(theirs / ours)
                cells = [name, "raw" if raw else "standardised", l2, milliseconds(ours)]
                cells += [f"{ours / one_pass:.1f}", peer, milliseconds(theirs)]
                cells += [f"{ratios[-1]:.1f}×" + " **(under 2×)**" * (round(ratios[-1], 2) < 2)]
                print("|", " | ".join(map(str, cells)), "|", flush=True)
    print(f"\nGeometric mean {geometric_mean(ratios):.1f}×; least {min(ratios):.1f}×.")


if __name__ == "__main__":
    main()
