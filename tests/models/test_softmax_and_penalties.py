from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from logitlab.models import logistic, penalties, softmax
from logitlab.models.features import with_intercept
from logitlab.optimize.finite_differences import gradient_error, hessian_error
from logitlab.optimize.proximal import proximal_descent, soft_threshold
from logitlab.optimize.run import run


def problem(seed, K=3):
    rng = np.random.default_rng(seed)
    X = with_intercept(rng.normal(size=(30, 3)))
    return X, softmax.one_hot(rng.integers(K, size=30), K), rng.normal(size=(4, K))


def assert_derivatives_match(loss, gradient, hessian, W):
    def flat(f):
        return lambda theta: f(theta.reshape(W.shape))

    def flat_gradient(theta):
        return flat(gradient)(theta).ravel()

    assert gradient_error(flat(loss), flat_gradient, W.ravel()) < 1e-8
    assert hessian_error(flat_gradient, flat(hessian), W.ravel()) < 1e-8


@pytest.mark.parametrize("seed", range(3))
def test_softmax_derivatives_match_finite_differences(seed):
    X, Y, W = problem(seed)
    loss, gradient = partial(softmax.loss, X=X, Y=Y), partial(softmax.gradient, X=X, Y=Y)
    assert_derivatives_match(loss, gradient, partial(softmax.hessian, X=X), W)


@pytest.mark.parametrize("shape", [(4,), (4, 3)])
def test_l2_derivatives_match_finite_differences(shape):
    formulas = penalties.l2_penalty, penalties.l2_gradient, penalties.l2_hessian
    w = np.random.default_rng(0).normal(size=shape)
    assert_derivatives_match(*(partial(f, l2=0.7) for f in formulas), w)


def test_two_classes_give_logistic_regression_back():
    X, Y, W = problem(0, K=2)
    w = W[:, 1] - W[:, 0]
    assert_allclose(softmax.softmax(X @ W)[:, 1], logistic.logistic(X @ w))
    assert_allclose(softmax.loss(W, X, Y), logistic.loss(w, X, Y[:, 1]))


def test_softmax_survives_huge_scores():
    S = np.array([[1000.0, 1000.0], [-1000.0, -2000.0]])
    assert_allclose(softmax.softmax(S), [[0.5, 0.5], [1, 0]])
    assert_allclose(softmax.log_sum_exp(S), [1000 + np.log(2), -1000])
    assert_allclose(softmax.log_sum_exp(S[0]), 1000 + np.log(2))


def test_penalties_spare_the_intercept():
    w = np.array([5.0, -3.0, 0.5])
    assert penalties.l2_penalty(w, 2) == 9.25
    assert penalties.l1_penalty(w, 2) == 7
    assert_array_equal(penalties.l1_prox(w, 0.5, 2), [5, -2, 0])


def test_soft_threshold_minimises_its_objective():
    grid = np.linspace(-4, 4, 801)
    for z in -3.0, -0.4, 0.0, 1.0, 2.5:
        best = grid[np.argmin((grid - z) ** 2 / 2 + np.abs(grid))]
        assert_allclose(soft_threshold(z, 1.0), best, atol=1e-12)


def test_proximal_descent_meets_the_conditions_for_a_minimum():
    X, Y, _ = problem(1, K=2)
    gradient = partial(logistic.gradient, X=X, y=Y[:, 1])
    w = run(proximal_descent(gradient, partial(penalties.l1_prox, l1=1.5), np.zeros(4), 0.1)).answer
    g, zero = gradient(w)[1:], w[1:] == 0
    assert zero.any() and not zero.all()
    assert np.all(np.abs(g[zero]) <= 1.5)
    assert_allclose(g[~zero], -1.5 * np.sign(w[1:][~zero]), atol=1e-6)
