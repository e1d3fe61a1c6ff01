"""What a student is told about a wrong answer."""

import pytest

from logitlab.course.files import find_key
from logitlab.course.marking.statements import Cell
from set_8 import (
    BLANK,
    RIGHT,
    ROOT,
    answer,
    first_verdict,
    marked,
)


@pytest.mark.parametrize(
    ("lines", "label", "words"),
    [
        ([f"return -({RIGHT})"], "sign error", "sign error"),
        ([f"return ({RIGHT}) / len(y)"], "factor of 1/n", "average"),
        ([f"return ({RIGHT}) * len(y)"], "factor of n", "sum"),
        ([f"return ({RIGHT}) / 2"], "constant factor", "0.5 times"),
        ([RIGHT], "no return", "`return`"),
        ([f"print({RIGHT})"], "no return", "It printed"),
        ([f"return ({RIGHT})[:, None]"], "wrong shape", "length 1"),
        (["return s + y[:, None]"], "wrong shape", "broadcast"),
        (["return s[0], s[1:]"], "wrong shape", "parts of different shapes"),
        (["return np.sum(s)"], "wrong shape", "single number"),
        (["return np.exp(1000 + s)"], "NaN or infinity", "too large for a float"),
        (["w *= 2", f"return {RIGHT}"], "changes its arguments", "caller's w"),
        (["return np.linalg.solve(X, y)"], "raises an error", "line 3 of its cell, `return np.lin"),
        (["return s +"], "raises an error", "line 3 of its cell, `return s +`"),
        (["raise SystemExit"], "raises an error", "SystemExit"),
        (["return input()"], "raises an error", "input()"),
        (["return np.ones((10**6, 10**8))"], "out of memory", "line 3"),
        (["raise NotImplementedError"], "not attempted", "line 3"),
        (["return np.cos(s)"], "wrong result", "For X = [[1, "),
        (["return 'b'"], "wrong result", "you returned 'b'"),
        (
            ["return s - (y - logistic(s)) / logistic(s) / logistic(-s)"],
            "known mistake",
            "sign error",
        ),
    ],
)
def test_a_mistake_is_called_by_its_name(lines, label, words):
    verdict = first_verdict(answer(*lines))
    assert (verdict.score, verdict.label) == (0, label)
    assert words in " ".join(str(verdict).split())


def test_an_unknown_mistake_gets_no_guess():
    assert first_verdict(answer("return np.cos(s)")).hint == ""


def test_failing_only_at_the_extremes_keeps_the_ordinary_points():
    verdict = first_verdict(answer("mu = logistic(s)", "return s + (y - mu) / mu / (1 - mu)"))
    assert verdict.score == 2
    assert "Right on ordinary input" in verdict.evidence


def test_returning_where_a_stream_is_wanted_is_named():
    cell = "def nesterov(gradient, theta, eta, gamma): return theta"
    (verdict,) = marked([cell], ["nesterov"], find_key("03_stochastic_gradient_descent", ROOT))
    assert "`yield`" in verdict.hint


def test_a_notebook_variable_in_place_of_an_argument_is_named():
    verdict = first_verdict("labels = np.ones(3)", answer(f"return {RIGHT}".replace("y", "labels")))
    assert verdict.label == "leans on a notebook variable"
    assert "argument y" in verdict.hint


def test_a_helper_that_could_not_be_defined_is_blamed():
    verdict = first_verdict("SCALE = 1 / 0", answer("return SCALE * s"))
    assert "`SCALE = 1 / 0`" in verdict.evidence


def test_a_later_answer_points_to_the_earlier_one_that_it_calls():
    later = "def poisson_step(X, y, w):\n    return working_response(X, y, w)"
    (verdict,) = marked([*BLANK, later], ["poisson_step"])
    assert "working_response (8.1)" in verdict.hint


def test_calling_the_library_for_the_answer_earns_nothing():
    cell = """
from logitlab.optimize.newton import newton as steps
def newton_step(gradient, hessian, theta):
    iterates = steps(gradient, hessian, theta)
    return [next(iterates), next(iterates)][1]
"""
    (verdict,) = marked([cell], ["newton_step"], find_key("04_newton_raphson", ROOT))
    assert (verdict.score, verdict.label) == (0, "calls the library")


def test_a_counterexample_of_the_wrong_form_is_told_so():
    key = find_key("02_gradient_descent", ROOT)
    (verdict,) = marked(["def find_chord(c, sigma): return c, sigma"], ["find_chord"], key)
    assert "the form that the exercise asks for" in verdict.evidence


def test_a_failed_import_is_blamed_and_not_the_name_that_it_left_undefined():
    use = answer("return norm(s)")
    for cells in ["from absent.stats import norm", use], [f"from absent import norm\n{use}"]:
        verdict = first_verdict(*cells)
        assert "No module named 'absent'" in verdict.evidence
        assert "import norm`" in verdict.evidence
        assert verdict.doubt


def test_a_name_is_blamed_on_the_failure_that_lost_it_and_on_no_other():
    verdict = first_verdict("A = 1 / 0", answer("return typo + A"))
    assert "name 'typo' is not defined" in verdict.evidence


def test_the_advice_is_about_the_try_that_was_run_last():
    tries = [Cell(answer(f"return -({RIGHT})"), count=9), Cell(answer("pass"), count=2)]
    assert first_verdict(*tries).label == "sign error"
    assert first_verdict(*[cell.source for cell in tries]).label == "no return"


def test_the_advice_uses_the_helper_that_stood_when_the_answer_was_checked():
    cells = ["def f(x): return -x", answer(f"return f({RIGHT})"), "check('working_response')"]
    assert first_verdict(*cells, "def f(x): return None").label == "sign error"


@pytest.mark.parametrize(
    ("printed", "doubted"),
    [
        ("✓ 8.1 working_response   3/3\n", True),
        ("", True),
        ("○ 8.1 working_response   0/3\n", True),
        ("✗ 8.1 working_response   0/3\n", False),
    ],
)
def test_a_missing_helper_is_a_doubt_unless_the_student_saw_it_fail(printed, doubted):
    verdict = first_verdict(
        answer("return gone(s)"), Cell("check(working_response)", printed=printed)
    )
    assert (verdict.score, bool(verdict.doubt)) == (0, doubted)


def test_a_misspelt_name_and_a_hidden_builtin_are_pointed_out():
    misspelt = answer("return s").replace("response", "responce")
    assert "called working_responce" in first_verdict(misspelt).doubt
    assert "hides Python's own" in first_verdict("max = 1", answer("return max(y, w)")).hint


def test_a_ban_holds_through_vectorize():
    cell = "from logitlab.models.logistic import logistic\nf = np.vectorize(logistic)\n"
    cell += "def both_chances(s): return f(-s), f(s)"
    (verdict,) = marked([cell], ["both_chances"], find_key("06_the_logistic_model", ROOT))
    assert verdict.label == "calls the library"


def test_a_syntax_error_is_sent_to_no_section():
    assert first_verdict(answer("return (s")).see == ""


def test_a_plainly_wrong_answer_is_in_no_doubt():
    assert not first_verdict(answer("return s")).doubt


def test_more_tries_than_can_be_run_is_a_doubt():
    assert "too many" in first_verdict(*[answer(f"return s + {k}") for k in range(60)]).doubt
