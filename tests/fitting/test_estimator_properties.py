"""What must hold for any data, on seeded random problems, small and large."""

import pickle
import tracemalloc
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose

from logitlab import CollinearityWarning, LogisticRegression, SeparationError
from logitlab.fitting import solve
from logitlab.models import logistic, softmax
from logitlab.models.features import with_intercept
from logitlab.optimize.run import NotConvergedError


def problem(seed, n=120, d=3, K=2):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)) + rng.normal(size=(n, 1))
    return X, (X @ rng.normal(size=(d, K)) / d + rng.gumbel(size=(n, K))).argmax(axis=1), rng


def fitted(X, y, weights=None, **penalties):
    return LogisticRegression(**penalties).fit(X, y, weights).predict_proba(X)


def assert_minimum(X, y, weights=None, l2=0.0, l1=0.0):
    """Fit, and check the first-order conditions against the size of the terms that cancel."""
    model = LogisticRegression(l2, l1).fit(X, y, weights)
    R = model.predict_proba(X) - (y[:, None] == model.classes_)
    R = R[:, -len(model.coef_) :] * (1 if weights is None else weights[:, None])
    w = model.coef_.T
    g = X.T @ R + l2 * w
    unmet = np.where(w == 0, np.maximum(np.abs(g) - l1, 0), np.abs(g + l1 * np.sign(w)))
    assert np.all(unmet <= 1e-6 * (np.abs(X).T @ np.abs(R)))
    assert np.all(np.abs(R.sum(axis=0)) <= 1e-6 * np.abs(R).sum(axis=0))
    return model


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("seed", range(10))
def test_units_order_and_repeats_do_not_matter(seed, K):
    X, y, rng = problem(seed, K=K)
    X = np.round(X * 1024) / 1024  # so that a shift loses no digit
    P, order, counts = fitted(X, y), rng.permutation(len(y)), rng.integers(4, size=len(y))
    assert_allclose(fitted(X * 10.0 ** rng.integers(-250, 250, 3), y), P, atol=1e-7)
    assert_allclose(fitted(X + 10.0 ** rng.integers(13, size=3), y), P, atol=1e-7)
    assert_allclose(fitted(X[order], y[order]), P[order], atol=1e-7)
    assert_allclose(fitted(X, y, np.full(len(y), 10.0 ** rng.integers(-50, 50))), P, atol=1e-7)
    weighted = LogisticRegression().fit(X, y, counts)
    repeated = LogisticRegression().fit(X.repeat(counts, axis=0), y.repeat(counts))
    assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), atol=1e-7)
    assert_allclose(weighted.std_err_, repeated.std_err_, rtol=1e-6)
    assert_allclose(weighted.summary().aic, repeated.summary().aic)


def verdict(X, y):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", CollinearityWarning)
            LogisticRegression().fit(X, y)
    except SeparationError as error:
        return "quasi" if "quasi" in str(error) else "complete"
    return "fit"


def test_the_verdict_on_separation_agrees_with_a_linear_program():
    optimize, sparse = pytest.importorskip("scipy.optimize"), pytest.importorskip("scipy.sparse")
    rng, verdicts, margins = np.random.default_rng(0), [], []
    while len(verdicts) < 2000:
        n, d, K = rng.integers(4, 25), rng.integers(1, 4), rng.choice([2, 2, 3])
        X = rng.integers(3, size=(n, d)) if rng.random() < 0.5 else rng.standard_t(2, size=(n, d))
        y = (X @ rng.normal(size=(d, K)) + rng.gumbel(size=(n, K))).argmax(axis=1)
        if len(set(y)) == K:
            verdicts.append(verdict(X, y))
            Z, E = with_intercept(X), np.eye(K)
            rivals = [(i, k) for i in range(n) for k in range(K) if k != y[i]]
            margins.append(np.array([np.outer(Z[i], E[y[i]] - E[k]).ravel() for i, k in rivals]))
    # For all the problems at once: maximise Σ t, where 0 ≤ t ≤ 1 and t ≤ the margins Av.
    A = sparse.block_diag([sparse.coo_array(block) for block in margins])
    count, width = A.shape
    t = optimize.linprog(
        np.append(np.zeros(width), -np.ones(count)),
        A_ub=sparse.hstack([-A, sparse.identity(count)]),
        b_ub=np.zeros(count),
        bounds=[(None, None)] * width + [(0, 1)] * count,
    ).x[width:]
    positive = np.split(t > 0.5, np.cumsum([len(A) for A in margins])[:-1])
    assert verdicts == ["complete" if p.all() else "quasi" if p.any() else "fit" for p in positive]
    assert min(map(verdicts.count, ["fit", "quasi", "complete"])) > 200


@pytest.mark.parametrize(("gap", "expected"), [(1e-9, "complete"), (0, "quasi"), (-1e-9, "fit")])
def test_a_hair_decides_separation(gap, expected):
    assert verdict(np.c_[[1, 2, 3, 3 + gap, 4, 5]], [0, 0, 0, 1, 1, 1]) == expected


@pytest.mark.parametrize("n", [200, 30_000])
def test_separation_is_put_down_to_the_guilty_columns(n):
    X, y, rng = problem(0, n, d=10)
    with pytest.raises(SeparationError, match=r"show complete .* columns (2 and 7|7 and 2) "):
        fitted(X, X[:, 2] > X[:, 7])
    level = np.where(np.arange(n) < 4, 2, rng.integers(2, size=n))  # the last of three dummies
    with pytest.raises(SeparationError, match=r"quasi.* column 12 .* 4 of the"):
        fitted(np.c_[X, np.eye(3)[level]], np.where(level == 2, 1, y))
    with pytest.raises(SeparationError, match=r"quasi.* column 5 splits class 2 "):
        fitted(X[:200], np.where(X[:, 5] > 1, 2, y)[:200])


@pytest.mark.parametrize("n", [100, 40_000])
@pytest.mark.parametrize("far", [1e6, -1e6, 1e14, -1e14])
def test_one_far_row_neither_stalls_the_fit_nor_raises_an_alarm(far, n):
    X, y, _ = problem(1, n)
    X[17, 0] = far
    assert_minimum(X, y)


@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.parametrize("penalties", [(1e-6, 0), (1e6, 0), (0, 1e-3), (0, 3), (1, 1)], ids=str)
@pytest.mark.parametrize("kind", ["plain", "wide", "dependent", "scales", "weights", "tall"])
def test_penalised_fits_are_minima(kind, penalties, K):
    shape = {"wide": (20, 60), "tall": (20_000, 6)}.get(kind, (120, 6))
    X, y, rng = problem(2, *shape, K)
    if kind == "dependent":
        X = np.c_[X, X[:, 0], X[:, 1] - 2 * X[:, 2], np.ones(len(X))]
    X = X * 10.0 ** rng.integers(-6, 7, X.shape[1]) if kind == "scales" else X
    assert_minimum(
        X, y, 10 ** rng.uniform(-5, 5, len(y)) if kind == "weights" else None, *penalties
    )


def test_l2_shares_a_weight_equally_between_copies_however_large_their_units():
    X, y, _ = problem(3)
    w = LogisticRegression(l2=1).fit(np.c_[X[:, [0, 0]] * 1e12, X[:, 1:]], y).coef_[0]
    assert_allclose(w[0], w[1])


@pytest.mark.parametrize("n", [100, 80_000])
@pytest.mark.parametrize("kind", ["sum", "float32", "rounding"])
def test_a_dependent_column_is_dropped_and_changes_nothing_else(kind, n):
    X, y, rng = problem(4, n)
    extra = rng.choice([0.3, 0.1 + 0.2], n) if kind == "rounding" else X[:, 0] / 3 + X[:, 2]
    table = np.c_[X, extra].astype(np.float32 if kind == "float32" else float)
    names = "column 3 is constant" if kind == "rounding" else "columns 0, 2 and 3 are"
    with pytest.warns(CollinearityWarning, match=names):
        model = LogisticRegression().fit(table, y)
    without = LogisticRegression().fit(table[:, :3], y)
    assert_allclose(model.coef_[0], [*without.coef_[0], 0], rtol=1e-5)
    assert_allclose(model.std_err_, [*without.std_err_, np.nan], rtol=1e-5)
    assert_allclose(model.summary().aic, without.summary().aic)
    assert "dropped" in str(model.summary())


def test_softmax_standard_errors_belong_to_weights_that_sum_to_zero():
    X, y, _ = problem(5, K=4)
    model = LogisticRegression().fit(X, y)
    W = np.vstack([model.intercept_, model.coef_.T])
    covariance = np.linalg.pinv(softmax.hessian(W, with_intercept(X)), 1e-10)
    assert_allclose(W.sum(axis=1), 0, atol=1e-12)
    assert_allclose(model.std_err_, np.sqrt(np.diag(covariance)).reshape(W.shape).T)


def test_far_more_columns_than_rows_are_separated():
    X, y, _ = problem(0, n=20, d=3000)
    assert verdict(X, y) == "complete"


def test_a_minimum_beyond_float64_is_an_error_and_not_an_answer():
    with pytest.raises(NotConvergedError, match="did not converge"):
        fitted(np.c_[[-2e250, -1e250, 1e250, 2e250]], [0, 0, 1, 1], l2=1e-100)


def large(kind):
    n, d, K = {"wide": (8000, 200, 2), "softmax": (60_000, 30, 5)}.get(kind, (150_000, 12, 2))
    X, y, rng = problem(6, n, d, K)
    weights = rng.integers(3, size=n).astype(float) if kind == "weights" else None
    if kind == "rare":
        X[:, 6:] = rng.random((n, 6)) < np.geomspace(0.1, 0.0003, 6)
        y = (rng.logistic(size=n) + X[:, 0] / 2 + 3 * X[:, 9:].sum(axis=1) > 5).astype(int)
        X, y = X[np.argsort(y)], np.sort(y)
    if kind == "times":
        X[:, 0] = 1.7e9 + 1e4 * X[:, 0]
    return np.asfortranarray(X) if kind == "by column" else X, y, weights


@pytest.mark.parametrize(
    "kind", ["tall", "wide", "softmax", "weights", "rare", "times", "by column"]
)
def test_large_data_take_the_fast_path_in_little_memory_to_the_exact_answer(kind, monkeypatch):
    X, y, weights = large(kind)
    monkeypatch.delattr(solve, "examine")  # the way into the careful path
    tracemalloc.start()
    model = LogisticRegression().fit(X, y, weights)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2

    # One more Newton step, by the book's formulas, should find nothing left to do.
    if weights is not None:
        X, y = X.repeat(weights.astype(int), axis=0), y.repeat(weights.astype(int))
    Z, W = with_intercept(X - X[0]), np.vstack([model.decision_function(X[:1]), model.coef_.T])
    if kind == "softmax":
        g = softmax.gradient(W, Z, softmax.one_hot(y, 5)).ravel()
        W -= np.linalg.lstsq(softmax.hessian(W, Z), g, rcond=1e-10)[0].reshape(W.shape)
        assert_allclose(model.predict_proba(X), softmax.softmax(Z @ W), atol=1e-6, rtol=0)
    else:
        H = logistic.hessian(W[:, 0], Z)
        w = W[:, 0] - np.linalg.solve(H, logistic.gradient(W[:, 0], Z, y))
        assert_allclose(model.predict_proba(X)[:, 1], logistic.logistic(Z @ w), atol=1e-6, rtol=0)
        assert_allclose(model.std_err_[1:], logistic.standard_errors(H)[1:], rtol=1e-6)


def test_a_nan_in_large_data_is_found_unless_its_row_has_no_weight():
    X, y, _ = large("tall")
    X[123_456, 7] = np.nan
    with pytest.raises(ValueError, match="row 123456, column 7"):
        LogisticRegression().fit(X, y, np.arange(len(y)))
    model = LogisticRegression().fit(X, y, np.arange(len(y)) != 123_456)
    assert np.isfinite(model.std_err_).all()


def test_standard_errors_never_come_from_changed_data():
    X, y, _ = large("tall")
    small = X[:500].copy()
    early, late = LogisticRegression().fit(X, y), LogisticRegression().fit(X, y)
    copied = LogisticRegression().fit(small, y[:500])
    expected = LogisticRegression().fit(small, y[:500]).std_err_
    stored = pickle.dumps(early)
    small *= 2
    X[99_999, 3] += 1e-3
    assert_allclose(copied.std_err_, expected)
    assert len(stored) < 3000
    assert_allclose(pickle.loads(stored).std_err_, early.std_err_)
    with pytest.raises(ValueError, match="X has changed"):
        late.summary()
