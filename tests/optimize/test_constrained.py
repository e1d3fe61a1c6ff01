from functools import partial
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from logitlab.models.least_squares import gradient, loss
from logitlab.optimize.constrained import project_onto_ball, projected_descent, subgradient_descent
from logitlab.optimize.gradient_descent import gradient_descent
from logitlab.optimize.run import run


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def data(rng):
    X = rng.normal(size=(30, 3))
    return X, X @ [2, -1, 0.5] + rng.normal(size=30)


def descend(X, y, project):
    eta = 1 / np.linalg.norm(X, 2) ** 2
    return run(projected_descent(partial(gradient, X=X, y=y), project, np.full(3, -4.0), eta))


def test_no_point_of_the_ball_is_nearer_than_the_projection(rng):
    points = rng.uniform(-2, 2, (500, 3))
    inside = points[np.linalg.norm(points, axis=1) <= 1.5]
    for z in points[:30]:
        nearest = project_onto_ball(z, 1.5)
        assert np.linalg.norm(nearest) <= 1.5 + 1e-12
        assert np.linalg.norm(nearest - z) <= np.linalg.norm(inside - z, axis=1).min()


def test_the_ball_can_shrink_to_a_point():
    for z in np.zeros(2), np.ones(2):
        assert_array_equal(project_onto_ball(z, 0), 0)


def test_non_negative_least_squares_matches_scikit_learn(data):
    linear = pytest.importorskip("sklearn.linear_model")
    expected = linear.LinearRegression(positive=True, fit_intercept=False).fit(*data).coef_
    assert_allclose(descend(*data, partial(np.maximum, 0)).answer, expected, atol=1e-6)


def test_descent_in_a_ball_stays_inside_and_finds_the_ridge_fit(data):
    linear = pytest.importorskip("sklearn.linear_model")
    expected = linear.Ridge(alpha=20, fit_intercept=False).fit(*data).coef_
    radius = np.linalg.norm(expected)
    result = descend(*data, partial(project_onto_ball, radius=radius))
    assert_allclose(result.answer, expected, atol=1e-6)
    assert np.linalg.norm(result.path, axis=1).max() <= radius + 1e-12
    assert np.diff([loss(w, *data) for w in result.path]).max() <= 1e-10


def test_with_nothing_forbidden_it_is_gradient_descent(data):
    X, y = data
    grad, start = partial(gradient, X=X, y=y), np.ones(3)
    projected = projected_descent(grad, lambda z: z, start, 0.01)
    assert_array_equal(run(projected).path, run(gradient_descent(grad, start, 0.01)).path)


def test_subgradient_steps_shrink_with_the_square_root():
    path = list(islice(subgradient_descent(np.sign, np.array([9.0]), 2), 5))
    assert_allclose(np.diff(np.ravel(path)), -2 / np.sqrt([1, 2, 3, 4]))


def test_subgradient_descent_finds_the_least_absolute_deviations(data):
    X, y = data
    linear = pytest.importorskip("sklearn.linear_model")
    best = linear.QuantileRegressor(alpha=0, fit_intercept=False).fit(X, y).coef_
    iterates = subgradient_descent(lambda w: X.T @ np.sign(X @ w - y), np.zeros(3), 0.03)
    losses = [np.abs(X @ w - y).sum() for w in islice(iterates, 2000)]
    assert_allclose(min(losses), np.abs(X @ best - y).sum(), rtol=1e-3)
    assert np.diff(losses).max() > 0
