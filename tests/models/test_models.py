import json
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from logitlab import datasets
from logitlab.models import least_squares, logistic
from logitlab.models.features import standardise, with_intercept
from logitlab.models.irls import irls
from logitlab.optimize.finite_differences import gradient_error, hessian_error
from logitlab.optimize.newton import damped_newton, newton
from logitlab.optimize.run import run

TESTS = Path(__file__).parents[1]
R_FITS = [
    fit
    for fit in json.loads((TESTS / "reference.json").read_text())["models"]
    if fit["kind"] == "binary"
]


def problem(seed):
    rng = np.random.default_rng(seed)
    return with_intercept(rng.normal(size=(30, 3))), rng.integers(2, size=30), rng.normal(size=4)


def case(name):
    content = json.loads((TESTS / "cases" / f"{name}.json").read_text())
    return with_intercept(np.array(content["X"])), np.array(content["y"]), content["expect"]


def derivatives(X, y):
    return partial(logistic.gradient, X=X, y=y), partial(logistic.hessian, X=X)


@pytest.mark.parametrize("seed", range(5))
def test_derivatives_match_finite_differences(seed):
    X, y, w = problem(seed)
    for model in least_squares, logistic:
        loss, gradient = partial(model.loss, X=X, y=y), partial(model.gradient, X=X, y=y)
        assert gradient_error(loss, gradient, w) < 1e-8
    assert hessian_error(*derivatives(X, y), w) < 1e-8


@pytest.mark.parametrize("seed", range(5))
def test_least_squares_matches_lstsq_and_weights_match_repeated_rows(seed):
    X, y, _ = problem(seed)
    m = np.random.default_rng(seed).integers(4, size=len(y))
    assert_allclose(least_squares.least_squares(X, y), np.linalg.lstsq(X, y, rcond=None)[0])
    repeated = np.linalg.lstsq(X.repeat(m, axis=0), y.repeat(m), rcond=None)[0]
    assert_allclose(least_squares.weighted_least_squares(X, m, mb=m * y), repeated)


def test_the_formulas_keep_their_digits_in_the_tails():
    s, tiny = np.array([-1000.0, -50.0, 0.0, 50.0, 1000.0]), np.exp(-50)
    assert_allclose(logistic.logistic(s), [0, tiny, 0.5, 1, 1])
    assert_allclose(logistic.variance(s), [0, tiny, 0.25, tiny, 0])
    assert_allclose(logistic.residual(s, np.ones(5)), [1, 1, 0.5, tiny, 0])
    assert_allclose(logistic.cross_entropy(s, np.ones(5)), [1000, 50, np.log(2), tiny, 0])
    assert_allclose(logistic.logit(logistic.logistic(s[1:3])), s[1:3])


@pytest.mark.parametrize("fit", R_FITS, ids=lambda fit: f"{fit['file']}-{len(fit['features'])}")
def test_irls_walks_newtons_path_to_the_coefficients_of_r(fit):
    data = datasets.load(Path(fit["file"]).stem)
    X, y = with_intercept(data.columns(*fit["features"])), 1 * (data.y == fit["positive"])
    start = np.zeros(X.shape[1])
    result = run(irls(X, y, start))
    assert_allclose(result.answer, [fit["intercept"], *fit["coef"]], rtol=0, atol=1e-8)
    assert 2 * logistic.loss(result.answer, X, y) == pytest.approx(fit["deviance"], rel=1e-12)
    # R reports the Hessian of its last step but one, so its errors are less exact than its fit.
    errors = logistic.standard_errors(logistic.hessian(result.answer, X))
    assert_allclose(errors, fit["std_err"], rtol=1e-6)
    newtons = list(islice(newton(*derivatives(X, y), start), len(result.path)))
    assert_allclose(result.path, newtons, rtol=1e-10, atol=1e-10)


def test_irls_survives_scores_beyond_overflow():
    X, y, expect = case("overflow_far_points")
    assert_allclose(run(irls(X, y, np.zeros(3))).answer[1:], expect["coef"])


@pytest.mark.parametrize("name", ["diverge_one_feature", "diverge_two_features"])
def test_irls_can_diverge_where_damped_newton_finds_the_mle(name):
    X, y, expect = case(name)
    start = np.zeros(X.shape[1])
    assert run(irls(X, y, start)).reason == "diverged"
    damped = damped_newton(partial(logistic.loss, X=X, y=y), *derivatives(X, y), start)
    assert_allclose(run(damped).answer, [expect["intercept"], *expect["coef"]])


@pytest.mark.parametrize("name", ["complete_threshold", "quasi_tie", "quasi_empty_cell"])
def test_irls_gives_no_answer_when_there_is_no_mle(name):
    X, y, _ = case(name)
    assert run(irls(X, y, np.zeros(X.shape[1]))).reason != "converged"


def test_standardise_leaves_a_constant_column_at_zero():
    Z = standardise(np.array([[1.0, 0.1], [2.0, 0.1], [6.0, 0.1]]))
    assert_allclose([Z.mean(axis=0), Z.std(axis=0)], [[0, 0], [1, 0]], atol=1e-15)
