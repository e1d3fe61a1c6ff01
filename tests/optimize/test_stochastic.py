from itertools import islice, repeat

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from logitlab.models.least_squares import gradient
from logitlab.optimize.gradient_descent import gradient_descent
from logitlab.optimize.run import run
from logitlab.optimize.stochastic import adagrad, adam, batch_gradients, batches, momentum, sgd

every_optimiser = pytest.mark.parametrize("optimiser", [sgd, momentum, adagrad, adam])


def regression(seed, n=60):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3))
    return X, X @ [1, -2, 0.5] + rng.normal(size=n), rng


def replay(values):
    """Gradients that ignore θ, so that each iterate has a closed form."""
    return [lambda _, g=g: g for g in values]


def path(iterates):
    return np.array(list(iterates))


@pytest.mark.parametrize(
    ("n", "size", "lengths"),
    [(6, 2, [2, 2, 2]), (7, 3, [3, 3, 1]), (3, 1, [1, 1, 1]), (4, 9, [4]), (0, 2, [])],
)
def test_an_epoch_holds_each_row_once(n, size, lengths):
    cuts = batches(n, size, np.random.default_rng(0))
    assert [len(rows) for rows in cuts] == lengths
    assert sorted(row for rows in cuts for row in rows) == list(range(n))


def test_batches_are_shuffled_afresh_each_epoch_and_repeat_with_the_seed():
    def first_rows(seed):
        X, rng = np.arange(50.0)[:, None], np.random.default_rng(seed)
        return [g(None) for g in batch_gradients(lambda _, X, y: X[0, 0], X, X[:, 0], 1, 2, rng)]

    rows = first_rows(0)
    assert sorted(rows[:50]) == sorted(rows[50:]) == list(range(50))
    assert rows[:50] != rows[50:]
    assert rows == first_rows(0) != first_rows(1)


def test_an_epochs_gradients_average_to_the_full_one_even_with_a_short_batch():
    X, y, rng = regression(0)
    w = rng.normal(size=3)
    stream = list(batch_gradients(gradient, X, y, 25, 1, rng))
    mean = np.average([g(w) for g in stream], axis=0, weights=[25, 25, 10])
    assert_allclose(mean, gradient(w, X, y) / 60)


def test_sgd_on_whole_batches_is_gradient_descent_on_the_mean():
    X, y, rng = regression(1)
    full = gradient_descent(lambda w: gradient(w, X, y), np.zeros(3), 0.3 / 60)
    steps = sgd(batch_gradients(gradient, X, y, 60, 8, rng), np.zeros(3), 0.3)
    assert_allclose(path(steps), path(islice(full, 9)))


def test_steps_of_one_over_k_compute_a_running_mean():
    y = np.random.default_rng(2).normal(size=(20, 1))
    steps = sgd([lambda t, row=row: t - row for row in y], np.array([99.0]), 1.0, tau=1)
    assert_allclose(path(steps)[1:, 0], np.cumsum(y) / np.arange(1, 21))


def test_sgd_agrees_with_scikit_learn():
    linear_model = pytest.importorskip("sklearn.linear_model")
    X, y, _ = regression(3)
    order = batches(60, 60, np.random.default_rng(0))[0]
    theirs = linear_model.SGDRegressor(
        penalty=None, fit_intercept=False, shuffle=False, learning_rate="constant", eta0=0.05
    ).partial_fit(X[order], y[order])
    stream = batch_gradients(gradient, X, y, 1, 1, np.random.default_rng(0))
    assert_allclose(path(sgd(stream, np.zeros(3), 0.05))[-1], theirs.coef_)


def test_momentum_and_adam_agree_with_scikit_learn():
    theirs = pytest.importorskip("sklearn.neural_network._stochastic_optimizers")
    X, y, rng = regression(4)
    stream = list(batch_gradients(gradient, X, y, 7, 3, rng))
    like = [np.zeros(3)]
    for ours, oracle in (
        (momentum, theirs.SGDOptimizer(like, 0.05, momentum=0.9, nesterov=False)),
        (adam, theirs.AdamOptimizer(like, 0.05, epsilon=0)),
    ):
        w = np.zeros(3)
        for g in stream:
            oracle.update_params([w], [g(w)])
        assert_allclose(path(ours(stream, np.zeros(3), 0.05))[-1], w, rtol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_each_step_is_the_stated_function_of_the_past_gradients(seed):
    G = np.random.default_rng(seed).normal(size=(12, 3))
    moves = [
        -np.diff(path(optimiser(replay(G), np.zeros(3), 0.1, *settings)), axis=0) / 0.1
        for optimiser, *settings in [(momentum, 0.7), (adagrad, 0.01), (adam, 0.7, 0.8, 0.01)]
    ]
    for k in range(12):
        past, age = G[k::-1], np.arange(k + 1)
        mean, square = np.average(past, 0, 0.7**age), np.average(past**2, 0, 0.8**age)
        assert_allclose(moves[0][k], 0.7**age @ past)
        assert_allclose(moves[1][k], G[k] / (np.linalg.norm(past, axis=0) + 0.01))
        assert_allclose(moves[2][k], mean / (np.sqrt(square) + 0.01))


def test_tuned_momentum_converges_at_the_square_root_rate():
    curvatures = np.array([1.0, 100.0])
    steps = momentum(repeat(lambda t: curvatures * t), np.ones(2), 4 / 11**2, (9 / 11) ** 2)
    errors = np.linalg.norm(path(islice(steps, 502)), axis=1)
    assert errors[501] / errors[500] == pytest.approx(9 / 11, rel=0.01)


@pytest.mark.parametrize("optimiser", [adagrad, adam])
def test_adaptive_steps_ignore_each_gradients_scale_and_survive_a_zero(optimiser):
    G = np.random.default_rng(5).normal(size=(10, 3)) * [1, 1, 0]
    plain = path(optimiser(replay(G), np.ones(3), 0.01))
    assert_allclose(path(optimiser(replay(G * [1e6, 0.1, 1]), np.ones(3), 0.01)), plain, rtol=1e-6)
    assert_array_equal(plain[:, 2], 1)


@every_optimiser
def test_exact_gradients_lead_to_the_least_squares_fit(optimiser):
    X, y, _ = regression(6)
    result = run(optimiser(repeat(lambda w: gradient(w, X, y) / 60), np.zeros(3), 0.3), 400)
    assert_allclose(result.path[-1], np.linalg.lstsq(X, y, rcond=None)[0], atol=1e-5)


def test_a_decaying_step_gets_under_the_noise_floor():
    X, y, rng = regression(7)
    best = np.linalg.lstsq(X, y, rcond=None)[0]

    def late_error(tau):
        steps = sgd(batch_gradients(gradient, X, y, 4, 100, rng), np.zeros(3), 0.2, tau)
        return np.mean((path(steps)[-300:] - best) ** 2)

    assert late_error(10) < late_error(np.inf) / 100


@every_optimiser
def test_the_start_comes_first_and_no_iterate_is_overwritten(optimiser):
    start = np.array([1, 2])
    iterates = list(optimiser(repeat(lambda t: t, 3), start, 0.1))
    assert_array_equal([start, iterates[0]], [[1, 2], [1, 2]])
    assert len(iterates) == len(np.unique(iterates, axis=0)) == 4
