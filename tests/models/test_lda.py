import numpy as np
import pytest
from numpy.testing import assert_allclose

from logitlab import datasets
from logitlab.models.features import with_intercept
from logitlab.models.lda import class_moments, lda
from logitlab.models.least_squares import least_squares
from logitlab.models.logistic import logistic

seeds = pytest.mark.parametrize("seed", range(8))


def problem(seed):
    """Unequal classes, with one to four correlated features."""
    rng, d = np.random.default_rng(seed), 1 + seed % 4
    y = rng.permutation(np.arange(60) < 10 + seed).astype(int)
    Z = rng.normal(size=(60, d)) @ (np.eye(d) + 0.5) + np.outer(y, rng.normal(size=d)) + 3
    return with_intercept(Z), y


def assert_agrees_with_scikit_learn(X, y):
    analysis = pytest.importorskip("sklearn.discriminant_analysis")
    # This solver divides Σ by n, as the book does.
    oracle = analysis.LinearDiscriminantAnalysis(solver="lsqr").fit(X[:, 1:], y)
    c0, c1, Sigma = class_moments(X, y)
    assert_allclose([c0, c1], oracle.means_)
    assert_allclose(Sigma, oracle.covariance_, atol=1e-12)
    assert_allclose(lda(X, y), np.append(oracle.intercept_, oracle.coef_), rtol=1e-5)


@seeds
def test_agrees_with_scikit_learn_on_random_data(seed):
    assert_agrees_with_scikit_learn(*problem(seed))


@pytest.mark.parametrize("name", ["challenger", "diabetes", "breast_cancer"])
def test_agrees_with_scikit_learn_on_real_data(name):
    data = datasets.load(name)
    assert_agrees_with_scikit_learn(with_intercept(data.X), data.y)


@seeds
def test_the_logistic_of_the_score_is_bayes_rule(seed):
    normal = pytest.importorskip("scipy.stats").multivariate_normal
    X, y = problem(seed)
    c0, c1, Sigma = class_moments(X, y)
    no = (1 - y.mean()) * normal(c0, Sigma).pdf(X[:, 1:])
    yes = y.mean() * normal(c1, Sigma).pdf(X[:, 1:])
    assert_allclose(logistic(X @ lda(X, y)), yes / (no + yes))


@seeds
def test_points_the_same_way_as_least_squares(seed):
    X, y = problem(seed)
    a, b = lda(X, y)[1:], least_squares(X, y)[1:]
    assert_allclose(a / np.linalg.norm(a), b / np.linalg.norm(b))


@seeds
def test_scores_do_not_depend_on_the_coordinates(seed):
    X, y = problem(seed)
    d = X.shape[1] - 1
    moved = with_intercept(X[:, 1:] @ np.random.default_rng(seed).normal(size=(d, d)) - 7)
    assert_allclose(moved @ lda(moved, y), X @ lda(X, y), atol=1e-6)


@seeds
def test_swapping_the_labels_negates_the_weights(seed):
    X, y = problem(seed)
    assert_allclose(lda(X, 1 - y), -lda(X, y))


@pytest.mark.parametrize("kind", [bool, int, float])
def test_separated_classes_worked_on_paper(kind):
    # Centres 1 and 5 and variance 1 give a slope of 4 and a boundary at 3.
    X, y = with_intercept(np.array([0, 2, 4, 6])), np.array([0, 0, 1, 1], dtype=kind)
    assert_allclose(lda(X, y), [-12, 4])
