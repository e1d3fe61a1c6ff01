from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from logitlab.optimize.finite_differences import central_difference, gradient_error, hessian_error
from logitlab.optimize.gradient_descent import (
    backtracking_descent,
    gradient_descent,
    scheduled_descent,
)
from logitlab.optimize.line_search import backtrack
from logitlab.optimize.newton import damped_newton, newton, newton_root
from logitlab.optimize.run import NotConvergedError, run


def bowl(seed):
    """A random quadratic with curvatures from 1 to 10, and its minimiser."""
    rng = np.random.default_rng(seed)
    Q = np.linalg.qr(rng.normal(size=(4, 4)))[0]
    A, best = Q * [1, 2, 5, 10] @ Q.T, rng.normal(size=4)
    return (lambda t: 3 + (t - best) @ A @ (t - best) / 2), (lambda t: A @ (t - best)), A, best


def hyperbola():
    """√(1 + θ²), on which Newton's step is θ ← −θ³."""
    return (
        lambda t: np.hypot(1, t[0]),
        lambda t: t / np.hypot(1, t),
        lambda t: np.diag(np.hypot(1, t) ** -3),
    )


@pytest.mark.parametrize("seed", range(10))
def test_every_optimiser_finds_the_bottom_of_a_bowl_and_leaves_the_start_alone(seed):
    loss, gradient, A, best = bowl(seed)
    start = np.zeros(4)
    for iterates in [
        gradient_descent(gradient, start, 0.15),
        scheduled_descent(gradient, start, lambda k: 0.19 / (1 + k / 100)),
        backtracking_descent(loss, gradient, start),
        newton(gradient, lambda t: A, start),
        damped_newton(loss, gradient, lambda t: A, start),
    ]:
        assert_allclose(run(iterates, gradient=gradient).answer, best, atol=1e-6)
        assert_array_equal(start, 0)


def test_descent_on_a_quadratic_follows_the_closed_form():
    _, gradient, A, best = bowl(0)
    for k, theta in enumerate(islice(gradient_descent(gradient, np.zeros(4), 0.1), 8)):
        assert_allclose(best - theta, np.linalg.matrix_power(np.eye(4) - 0.1 * A, k) @ best)


def test_a_schedule_counts_from_zero():
    path = run(scheduled_descent(np.ones_like, np.zeros(1), lambda k: k + 1), 3).path
    assert path.ravel().tolist() == [0, -1, -3, -6]


def test_backtracking_takes_the_first_step_that_is_good_enough():
    # On 5θ² the test passes exactly when η ≤ 2(1 − ¼)/10 = 0.15.
    one = np.ones(1)
    assert backtrack(lambda t: 5 * t @ t, one, -10 * one, 10 * one) == 0.125


def test_backtracking_backs_out_of_nan_and_gives_up_when_all_is_nan():
    one = np.ones(1)
    assert backtrack(lambda t: t[0] if t[0] > 0 else np.nan, one, -one, one) == 0.5
    assert run(backtracking_descent(lambda t: np.nan, np.ones_like, one)).reason == "diverged"


def test_newton_root_gives_herons_fractions():
    result = run(newton_root(lambda t: t**2 - 2, lambda t: 2 * t, 1.0))
    assert_allclose(result.path[:4], [1, 3 / 2, 17 / 12, 577 / 408])
    assert result.answer == pytest.approx(np.sqrt(2), rel=1e-15)


def test_damping_rescues_newton_from_a_far_start():
    loss, gradient, hessian = hyperbola()
    start = np.array([1.5])
    assert run(newton(gradient, hessian, start)).reason == "diverged"
    assert_allclose(run(damped_newton(loss, gradient, hessian, start)).answer, 0, atol=1e-12)


def test_newton_climbs_to_a_maximum_but_damped_newton_descends():
    loss, gradient, hessian = (
        lambda t: np.cos(t[0]),
        lambda t: -np.sin(t),
        lambda t: -np.diag(np.cos(t)),
    )
    start = np.array([0.3])
    assert loss(run(newton(gradient, hessian, start)).answer) == pytest.approx(1)
    assert loss(run(damped_newton(loss, gradient, hessian, start)).answer) == pytest.approx(-1)


def descend(gradient, start, eta):
    return gradient_descent(gradient, np.array([start]), eta)


@pytest.mark.parametrize(
    ("iterates", "reason"),
    [
        (lambda: descend(lambda t: 4 * t**3, 3.0, 0.1), "diverged"),
        (lambda: descend(lambda t: t, 1.0, 2.001), "diverged"),
        (lambda: descend(lambda t: -t, 1.0, 0.1), "diverged"),
        (lambda: newton_root(lambda t: t**2 + 1, lambda t: 2 * t, 0.0), "diverged"),
        (lambda: newton(lambda t: t + 1, lambda t: np.zeros((1, 1)), np.ones(1)), "diverged"),
        (lambda: descend(lambda t: t, 1.0, 2.0), "out of steps"),
        (lambda: descend(lambda t: t, 1.0, 1e-12), "out of steps"),
        (lambda: descend(np.exp, 0.0, 1.0), "out of steps"),
        (lambda: backtracking_descent(lambda t: t @ t, lambda t: -t, np.ones(1)), "out of steps"),
        (lambda: descend(lambda t: -np.sin(t), 1e-3, 1e-3), "out of steps"),
        (
            lambda: newton_root(lambda t: t**3 - 2 * t + 2, lambda t: 3 * t**2 - 2, 0),
            "out of steps",
        ),
    ],
    ids=[
        "explodes",
        "overshoots a little more each time",
        "has no floor",
        "flat tangent",
        "singular Hessian",
        "bounces",
        "crawls",
        "has no minimiser",
        "was given the gradient with the wrong sign",
        "is still leaving a hilltop",
        "cycles",
    ],
)
def test_a_run_that_fails_says_how_and_has_no_answer(iterates, reason):
    result = run(iterates())
    assert result.reason == reason
    assert np.isfinite(result.path).all()
    with pytest.raises(NotConvergedError, match=reason):
        _ = result.answer


def test_steps_that_die_out_on_a_slope_are_exposed_by_the_gradient():
    iterates = scheduled_descent(lambda t: t, np.ones(1), lambda k: 0.1 * 0.5**k)
    assert run(iterates, gradient=lambda t: t).reason == "out of steps"


def test_a_far_minimiser_is_not_divergence():
    assert run(descend(lambda t: t - 1e30, 0.0, 0.5)).answer == pytest.approx(1e30)


def test_the_budget_counts_steps():
    assert repr(run(descend(np.exp, 0.0, 1.0), max_steps=7)) == "out of steps after 7 steps"


def test_the_driver_names_a_bad_start_and_a_broadcasting_gradient():
    with pytest.raises(ValueError, match="starting point"):
        run(descend(np.exp, np.nan, 1.0))
    with pytest.raises(ValueError, match=r"\(2,\) and became \(2, 2\)"):
        run(gradient_descent(lambda t: t[:, None], np.ones(2), 0.1))


def test_finite_differences_pass_right_derivatives_and_catch_wrong_ones():
    loss, gradient, A, _ = bowl(1)
    theta = np.ones(4)
    assert_allclose(central_difference(gradient, theta), A, atol=1e-7)
    assert gradient_error(loss, gradient, theta) < 1e-8
    assert gradient_error(loss, lambda t: -gradient(t), theta) == pytest.approx(1)
    assert hessian_error(gradient, lambda t: 2 * A, theta) == pytest.approx(1 / 3)
    with pytest.raises(ValueError, match="shape"):
        gradient_error(loss, lambda t: gradient(t)[:, None], theta)
