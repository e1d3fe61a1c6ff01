"""LogisticRegression: the front door, shaped like a scikit-learn classifier."""

import sys
import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitlab.fitting import inference, inputs, messages
from logitlab.fitting.design import row_blocks
from logitlab.fitting.errors import (
    CollinearityWarning,
    NotAvailableError,
    SeparationError,
    name_columns,
)
from logitlab.fitting.problem import Problem, checked
from logitlab.fitting.separation import Separation
from logitlab.fitting.solve import Solution, solve
from logitlab.fitting.summary import Summary
from logitlab.models.softmax import softmax
from logitlab.shapes import Matrix, Vector


class LogisticRegression:
    """Minimise Σ cross-entropy + (l2/2)‖w‖² + l1‖w‖₁, with the intercepts unpenalised.

    Two classes get one weight vector, and more get softmax. After `fit`:

    classes_    the sorted labels, shape (K,)
    coef_       shape (1, d) for two classes, where it scores the second; otherwise (K, d)
    intercept_  shape (1,) or (K,)
    std_err_    for unpenalised fits, intercept first: shape (d + 1,) or (K, d + 1)
    """

    _estimator_type = "classifier"  # what scikit-learn looks for before version 1.6

    def __init__(self, l2: float = 0.0, l1: float = 0.0) -> None:
        self.l2 = l2
        self.l1 = l1

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> "LogisticRegression":
        """Fit to X, shape (n, d) with no column of ones. A weight counts copies of its row."""
        self._forget()  # a fit that fails must not leave the last one's answers behind
        l2, l1 = inputs.penalty("l2", self.l2), inputs.penalty("l1", self.l1)
        self._fit(checked(X, y, sample_weight, l2, l1), l1)
        return self

    def _fit(self, problem: Problem, l1: float, start: Vector | None = None) -> Vector:
        """Solve the problem and keep the answer. Return it as θ, for a later fit to start from."""
        objective, names, classes = problem.objective, problem.names, problem.classes
        design, l2 = objective.design, objective.l2
        with np.errstate(all="ignore"):  # a trial step may overflow, and is then refused
            result = solve(objective, l1, start)
        if isinstance(result, Separation):
            raise SeparationError(messages.separated(result, objective.y, classes, names))
        if not np.isfinite(result.W).all():
            column = name_columns([int(np.argwhere(~np.isfinite(result.W))[-1, 0]) - 1], names)
            raise ValueError(f"The values in {column} are so small that its weight overflows.")
        if not l2 and result.columns is not None and len(result.columns.dropped):
            message = messages.dependent(result.columns, names)
            warnings.warn(message, CollinearityWarning, stacklevel=3)

        W = result.W.reshape(len(result.W), -1)
        intercept = W[0] - design.centre @ W[1:]
        self.classes_, self.coef_ = classes, W[1:].T.copy()
        self.intercept_ = intercept - intercept.mean() if len(classes) > 2 else intercept
        self.n_features_in_, self._names = design.X.shape[1], names
        if names is not None:
            self.feature_names_in_ = np.fromiter(names, dtype=object)
        # Where the intercept cancels a huge offset, predict from the centre to keep the digits.
        self._far = (design.centre, W[0].copy()) if result.offset > 1e6 else None
        self._inference: inference.Inference | tuple[Solution, Matrix | None] | str
        self._inference = messages.PENALISED if l1 or l2 else (result, problem.fingerprint)
        return result.theta

    def decision_function(self, X: ArrayLike) -> Matrix:
        """The scores: the log-odds of the second class, shape (n,), or for more classes (n, K)."""
        self._require_fit()
        table, names = inputs.features(X)
        inputs.require_same_columns(table.shape[1], names, self.n_features_in_, self._names)
        centre, intercept = self._far or (None, self.intercept_)
        S = np.empty((len(self.coef_), len(table)))
        with np.errstate(all="ignore"):
            for part in row_blocks(len(table), table.shape[1] + 1):
                block = table[part] if centre is None else table[part] - centre
                S[:, part] = self.coef_ @ block.T + intercept[:, None]
                # A NaN shows in the scores, unless BLAS skips its weight for being zero.
                if not (self.coef_.all() and np.isfinite(S[:, part]).all()):
                    inputs.require_finite(table[part], range(len(table))[part], names)
                    inputs.require_scores(S[:, part].T, range(len(table))[part])
        return S[0] if len(S) == 1 else S.T

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """The probability of each class, in the order of classes_, shape (n, K)."""
        S = self.decision_function(X)
        P = np.zeros((len(self.classes_), len(S))).T  # class by class, which is faster to sum
        P[:, -len(self.coef_) :] = S.reshape(len(S), -1)  # of two classes, the first scores 0
        with np.errstate(under="ignore"):
            for part in row_blocks(*P.shape):
                P[part] = softmax(P[part])
        return P

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The likeliest class of each row, shape (n,)."""
        S = self.decision_function(X)
        return self.classes_[(S > 0).astype(int) if S.ndim == 1 else S.argmax(axis=1)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy: the fraction of rows whose class is predicted rightly."""
        predicted = self.predict(X)
        n = len(predicted)
        classes, codes = inputs.distinct(inputs.one_per_row(y, "y", n), None)
        weights = None if sample_weight is None else inputs.frequencies(sample_weight, n)
        return float(np.average(predicted == classes[codes], weights=weights))

    @property
    def std_err_(self) -> Vector:
        """The standard errors of an unpenalised fit, intercept first. NaN if a column dropped."""
        return self._infer().std_err

    def summary(self) -> Summary:
        """Coefficients, tests, intervals and odds ratios, for each class against the first."""
        found = self._infer()
        W = np.column_stack([self.intercept_, self.coef_])
        first, *others = self.classes_.tolist()
        names = self._names or [f"x{j}" for j in range(self.n_features_in_)]
        return Summary(
            comparisons=[f"{label} against {first}" for label in others],
            terms=["intercept", *map(str, names)],
            coef=np.ravel(W if len(W) == 1 else W[1:] - W[0]),
            std_err=found.contrast_std_err.ravel(),
            n=found.n,
            deviance=found.deviance,
            null_deviance=found.null_deviance,
            aic=found.deviance + 2 * found.parameters,
        )

    def _infer(self) -> inference.Inference:
        """Work out the standard errors the first time they are wanted, and let go of the data."""
        self._require_fit()
        if isinstance(self._inference, tuple):
            solution, fingerprint = self._inference
            with np.errstate(all="ignore"):
                same = inference.is_unchanged(solution.objective.design, fingerprint)
                self._inference = inference.infer(solution) if same else messages.CHANGED
        if isinstance(self._inference, str):
            raise NotAvailableError(self._inference)
        return self._inference

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotAvailableError("This model is not fitted yet. Call fit(X, y) first.")

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_") or name == "_inference"]:
            delattr(self, name)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the standard errors, and never the data that they come from."""
        with suppress(NotAvailableError):
            self._infer()
        return dict(vars(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(l2={self.l2!r}, l1={self.l1!r})"

    # The rest is what scikit-learn's Pipeline, clone and searches ask of an estimator.

    def get_params(self, deep: bool = True) -> dict[str, float]:
        """The penalties, by name."""
        return {"l2": self.l2, "l1": self.l1}

    def set_params(self, **params: float) -> "LogisticRegression":
        """Change the penalties that the next fit will use."""
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"There is no parameter {min(unknown)!r}, only l2 (1/C) and l1.")
        vars(self).update(params)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return "coef_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so its classes are already loaded."""
        utils = sys.modules["sklearn.utils"]
        return utils.Tags(
            estimator_type="classifier",
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags(),
        )


def l1_path(
    X: ArrayLike,
    y: ArrayLike,
    l1s: Iterable[float],
    l2: float = 0.0,
    sample_weight: ArrayLike | None = None,
) -> list[LogisticRegression]:
    """A fitted model for each penalty in l1s, in their order.

    It is quicker than fitting each afresh: the strongest penalty goes first, and every
    other fit starts from the one before.
    """
    if not isinstance(l1s, Iterable):
        raise ValueError(f"l1s must be a list of penalties, but it is {l1s!r}.")
    l2 = inputs.penalty("l2", l2)
    models = [LogisticRegression(l2, inputs.penalty("l1", l1)) for l1 in l1s]
    problem = checked(X, y, sample_weight, l2, min((model.l1 for model in models), default=0))
    theta = None
    for model in sorted(models, key=lambda model: -model.l1):
        theta = model._fit(problem, model.l1, start=theta)
    return models
