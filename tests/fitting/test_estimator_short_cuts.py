"""The short cuts that save time must never change the answer."""

from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose

from logitlab import CollinearityWarning, LogisticRegression, SeparationError, l1_path
from logitlab.fitting import discriminant, fast, separation, solve
from logitlab.fitting.design import Design
from logitlab.fitting.families import gram
from logitlab.fitting.inverse import inverse
from logitlab.fitting.objective import Objective
from logitlab.models import logistic, softmax

pytestmark = pytest.mark.filterwarnings("ignore:'C' was deprecated:FutureWarning")


def uncorrelated(n, d, K=2, signal=1.0, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    S = X @ rng.normal(size=(d, K)) * signal / np.sqrt(d)
    return X, (S + rng.gumbel(size=S.shape)).argmax(axis=1), rng


def assert_agrees_with_scikit_learn(X, y, l2):
    linear_model = pytest.importorskip("sklearn.linear_model")
    ours = LogisticRegression(l2=l2).fit(X, y)
    theirs = linear_model.LogisticRegression(C=1 / l2, solver="newton-cholesky", tol=1e-13)
    theirs.fit(X, y)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), rtol=0, atol=1e-6)
    assert_allclose(ours.coef_, theirs.coef_, rtol=0, atol=1e-5)


def passes(X, y, l2=0.0):
    with patch.object(Design, "blocks", autospec=True, side_effect=Design.blocks) as blocks:
        LogisticRegression(l2).fit(X, y)
    return sum(call.args[0].n for call in blocks.call_args_list) / len(X)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(50, 0), (50, 3), (1994, 20), (2000, 20), (9001, 41), (900, 70)])
def test_a_gram_matrix_is_the_same_however_its_rows_are_cut_up(shape, order):
    rng = np.random.default_rng(0)
    Z, m = np.asarray(rng.normal(size=shape), order=order), rng.random(shape[0])
    assert_allclose(gram(Z, m), np.einsum("i,ij,ik", m, Z, Z), rtol=0, atol=1e-9)


@pytest.mark.parametrize("d", [4, 99, 100, 211])
def test_an_inverse_is_right_in_any_units_and_refuses_dependent_columns(d):
    X, _, rng = uncorrelated(2 * d, d)
    p, units = rng.normal(size=d), 10 ** rng.uniform(-8, 8, d)
    H = (X * units).T @ (X * units)
    assert_allclose(inverse(H)(H @ (p / units)) * units, p, rtol=0, atol=1e-8)
    # Each column is only roughly like those before it, and yet the last is made from them.
    X[:, 1] = X[:, 0] + 1e-3 * X[:, 1]
    X[:, 2] = (X[:, 1] - X[:, 0]) * 1e3 + 1e-3 * X[:, 2]
    X[:, -1] = (X[:, 2] - (X[:, 1] - X[:, 0]) * 1e3) * 1e3
    with pytest.raises(np.linalg.LinAlgError):
        inverse(X.T @ X)


def test_small_fits_that_reuse_a_hessian_do_not_stop_early():
    """One reused step can shrink far more than the next would."""
    for seed in range(150):
        X, y, _ = uncorrelated(400, 4, K=4, signal=0.3, seed=seed)
        P = LogisticRegression().fit(X, y).predict_proba(X)
        Z = np.c_[np.ones(len(X)), X]
        W = np.linalg.lstsq(Z, np.log(P), rcond=None)[0]
        g = softmax.gradient(W, Z, softmax.one_hot(y, 4)).ravel()
        p = np.linalg.lstsq(softmax.hessian(W, Z), g, rcond=1e-10)[0].reshape(W.shape)
        assert_allclose(P, softmax.softmax(Z @ (W - p)), rtol=0, atol=5e-7)


def test_the_intercept_of_a_fit_to_calendar_years_is_right_to_five_decimals():
    for seed in range(300):
        X, y, _ = uncorrelated(150, 1, seed=seed)
        model = LogisticRegression().fit(2000 + 10 * X, y)
        Z, w = np.c_[np.ones(len(X)), X], np.zeros(2)
        for _ in range(12):
            w -= np.linalg.solve(logistic.hessian(w, Z), logistic.gradient(w, Z, y))
        assert_allclose(model.intercept_, w[0] - 200 * w[1], rtol=0, atol=1e-5)


def test_flattening_the_diagonal_along_the_weights_saves_passes():
    X, y, _ = uncorrelated(8000, 100, signal=2.5)
    with patch.object(fast, "flattened", lambda guess, *_: guess):
        without = passes(X, y)
    assert passes(X, y) < without - 1


@pytest.mark.parametrize(("d", "gap"), [(10, 30), (10, 1e4), (150, 1e4)])
def test_classes_far_apart_do_not_start_where_there_is_no_curvature(d, gap):
    X, y, _ = uncorrelated(1400, d)
    X[:, 0] += gap * y
    assert passes(X, y, l2=1.0) < 75
    assert_agrees_with_scikit_learn(X, y, l2=1.0)


@pytest.mark.parametrize("K", [2, 3])
def test_uncorrelated_columns_need_no_hessian_of_most_rows(K):
    X, y, _ = uncorrelated(8000, 100, K)
    with patch.object(Design, "copies", autospec=True, side_effect=Design.copies) as copies:
        assert_agrees_with_scikit_learn(X * np.geomspace(1, 100, 100) + 50, y, l2=1.0)
    assert max(call.args[0].n for call in copies.call_args_list) < 500


@pytest.mark.parametrize("kind", ["multiple", "near copy", "sum", "dummies"])
@pytest.mark.parametrize("shape", [(6000, 100, 2, 1), (6000, 20, 8, 9)], ids=["wide", "sure"])
def test_a_weak_penalty_still_shares_weight_rightly_among_dependent_columns(shape, kind):
    """No score moves along such a direction, so only the weights can show a mistake."""
    X, y, rng = uncorrelated(*shape)
    if kind == "dummies":
        X[:, :8] = rng.integers(8, size=(len(X), 1)) == np.arange(8)
    else:
        X[:, 2] = X[:, :2] @ {"multiple": [2, 0], "near copy": [1.01, 0], "sum": [1, 1]}[kind]
    assert_agrees_with_scikit_learn(X, y, l2=0.01)


def test_one_dependent_or_separating_column_among_many_uncorrelated_ones_is_named():
    X, y, _ = uncorrelated(6000, 100)
    with pytest.warns(CollinearityWarning, match="columns 7 and 100"):
        LogisticRegression().fit(np.c_[X, 3 * X[:, 7]], y)
    with pytest.raises(SeparationError, match=r"quasi-complete.*column 100"):
        LogisticRegression().fit(np.c_[X, y * (np.arange(len(y)) % 11 == 0)], y)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("suspicion", [True, False])
def test_rounding_does_not_hide_a_separating_dummy_that_is_mostly_one(seed, suspicion):
    """Its gradient is a difference of two large sums, and can come out as exactly zero."""
    X, y, rng = uncorrelated(7000, 85, seed=seed)
    X[:, -1] = 1 - y * (rng.random(len(y)) < 0.2)
    watch = fast.is_suspect if suspicion else lambda guide, _: guide.bought > 30
    with patch.object(fast, "is_suspect", watch), np.errstate(all="ignore"):
        assert fast.fit_fast(Objective(Design.centred(X, None), y, 2)) is None


@pytest.mark.parametrize("seed", range(8))
def test_far_rows_that_no_sample_holds_get_exact_probabilities_too(seed):
    X, _, rng = uncorrelated(6000, 120, seed=seed)
    X[rng.integers(6000, size=5), rng.integers(120, size=5)] = 300
    y = X / X.std(axis=0) @ rng.normal(0, 0.13, 120) + rng.logistic(size=6000) > 0
    assert_agrees_with_scikit_learn(X, y, l2=1.0)


@pytest.mark.parametrize("seed", [0, 2])
def test_heavy_tails_look_like_separation_but_stay_on_the_fast_path(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_cauchy(size=(10_000, 20))
    y = (X @ rng.normal(0, 0.3, 20) + rng.logistic(size=len(X)) > 0).astype(int)
    with (
        patch.object(fast, "a_sample_overlaps", wraps=fast.a_sample_overlaps) as second_look,
        patch.object(solve, "examine", side_effect=AssertionError("the careful path was taken")),
    ):
        model = LogisticRegression().fit(X, y)
    assert second_look.called
    residuals = model.predict_proba(X)[:, 1] - y
    assert (abs(X.T @ residuals) < 1e-6 * (abs(X.T) @ abs(residuals))).all()


@pytest.mark.parametrize("rows", [3, 40, 2000])
def test_a_second_look_does_not_excuse_a_separating_dummy_among_heavy_tails(rows):
    rng = np.random.default_rng(rows)
    X = rng.standard_cauchy(size=(10_000, 6))
    y = X @ rng.normal(0, 0.3, 6) + rng.logistic(size=len(X)) > 0
    X[:, 5] = np.isin(np.arange(len(X)), rng.choice(np.flatnonzero(y), rows))
    with pytest.raises(SeparationError, match=r"quasi-complete.*column 5"):
        LogisticRegression().fit(X, y)


def test_the_start_is_linear_discriminant_analysis():
    lda = pytest.importorskip("sklearn.discriminant_analysis").LinearDiscriminantAnalysis
    X, y, _ = uncorrelated(2000, 4)
    y[:600] = 0
    objective = Objective(Design.centred(X, None), y, 2)
    theta, _ = discriminant.discriminant(objective, discriminant.by_gram(objective))
    expected = lda(solver="lsqr").fit(X, y).decision_function(X)
    assert_allclose(theta[0] + (X - objective.design.centre) @ theta[1:], expected, atol=1e-10)


@pytest.mark.parametrize("correlation", [0, 0.3, 0.8])
def test_a_few_rows_measure_the_spread_of_the_eigenvalues(correlation):
    C = correlation ** np.abs(np.arange(300) - np.arange(300)[:, None])
    rows = uncorrelated(200, 300)[0] @ np.linalg.cholesky(C).T
    expected = np.linalg.eigvalsh(C).var()
    assert_allclose(discriminant.eigenvalue_spread(rows), expected, rtol=0.1, atol=0.04)


@pytest.mark.parametrize("K", [2, 3])
def test_a_complete_separation_of_many_rows_is_found_from_a_few(K):
    X, _, rng = uncorrelated(40_000, 12)
    y = (X[:, [2, 5]] @ rng.normal(size=(2, K))).argmax(axis=1)
    with (
        patch.object(separation, "_search", wraps=separation._search) as search,
        pytest.raises(
            SeparationError, match=r"show complete separation.* columns (2 and 5|5 and 2)"
        ),
    ):
        LogisticRegression().fit(X, y)
    assert max(len(call.args[1]) for call in search.call_args_list) < 10_000


def test_two_stray_rows_in_many_are_enough_to_undo_a_separation():
    X, _, _ = uncorrelated(40_000, 3)
    y = X[:, 0] > 0
    X[[7, 8]], y[[7, 8]] = [[0.5, 0, 0], [-0.5, 0, 0]], [False, True]
    model = LogisticRegression().fit(X, y)
    assert_allclose(X.T @ (model.predict_proba(X)[:, 1] - y), 0, atol=1e-4)


@pytest.mark.parametrize("shape", [(150, 8, 2), (150, 8, 3), (20_000, 30, 2), (40, 90, 2)])
@pytest.mark.parametrize("l2", [0.0, 2.0])
def test_a_path_gives_the_same_models_as_separate_fits_in_the_order_asked(shape, l2):
    X, y, rng = uncorrelated(*shape)
    weights = rng.integers(3, size=len(y))
    l1s = [3, 1e6, 0.5, 10, 3] + [0] * (shape[0] > shape[1] or l2 > 0)
    for model, l1 in zip(l1_path(X, y, l1s, l2, weights), l1s, strict=True):
        alone = LogisticRegression(l2, l1).fit(X, y, weights)
        assert model.get_params() == {"l2": l2, "l1": l1}
        assert_allclose(model.predict_proba(X), alone.predict_proba(X), rtol=0, atol=1e-6)
        assert np.array_equal(model.coef_ == 0, alone.coef_ == 0)


@pytest.mark.parametrize(
    ("l1s", "message"),
    [([1, -2], "must not be negative"), (5, "list of penalties"), ([1, None], "finite number")],
)
def test_a_path_refuses_bad_penalties(l1s, message):
    with pytest.raises(ValueError, match=message):
        l1_path([[0], [1], [2]], [0, 1, 0], l1s)
