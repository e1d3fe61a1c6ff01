from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose

from logitlab.optimize.quasi_newton import bfgs, bfgs_update, lbfgs, two_loop
from logitlab.optimize.run import run


def valley(theta):
    return (1 - theta[0]) ** 2 + 100 * (theta[1] - theta[0] ** 2) ** 2


def valley_gradient(theta):
    gap = theta[1] - theta[0] ** 2
    return np.array([2 * (theta[0] - 1) - 400 * theta[0] * gap, 200 * gap])


def test_updates_obey_the_secant_equation_and_the_two_loops_agree_with_them():
    rng = np.random.default_rng(0)
    A, g = rng.normal(size=(9, 5)), rng.normal(size=5)
    pairs = [(step, A.T @ A @ step) for step in rng.normal(size=(3, 5))]
    inverse = np.eye(5) / 2
    for step, change in pairs:
        inverse = bfgs_update(inverse, step, change)
        assert_allclose(inverse @ change, step)
        assert_allclose(inverse, inverse.T)
        assert np.linalg.eigvalsh(inverse).min() > 0
    assert_allclose(two_loop(g, pairs, lambda v: v / 2), inverse @ g)


@pytest.mark.parametrize("method", [bfgs, lbfgs])
def test_they_follow_a_curved_valley_to_its_floor(method):
    result = run(method(valley, valley_gradient, np.array([-1.2, 1.0])))
    assert_allclose(result.answer, [1, 1], atol=1e-7)
    assert result.steps < 100


@pytest.mark.parametrize("method", [bfgs, lbfgs])
def test_they_stay_at_the_minimum_once_there(method):
    scales = np.array([1.0, 3.0, 10.0])
    iterates = method(lambda t: scales @ t**2 / 2, lambda t: scales * t, np.ones(3))
    assert_allclose(list(islice(iterates, 500))[-1], 0, atol=1e-12)
