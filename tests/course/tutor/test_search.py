"""Finding the line: each kind of slip, what is said when in doubt, and the search's limits."""

import ast
import random

import pytest

from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.authoring.recording import trials_of
from logitlab.course.files import key_paths, read_key
from logitlab.course.marking.statements import Cell
from logitlab.course.runners.inline import run_inline
from logitlab.course.runners.process import ProcessRunner
from logitlab.course.tutor import search
from logitlab.course.tutor.edits import rounds
from logitlab.course.tutor.edits.trees import NUMPY
from logitlab.course.tutor.review import mark
from logitlab.course.tutor.slips import SLIPS
from logitlab.course.tutor.watching import Watch
from set_8 import RIGHT, ROOT, answer, first_verdict, reply, underlined

SECANT = """
def secant(f, a, b, steps):
    for _ in range({}):
        if f(a) == f(b):
            break
        a, b = b, b - f(b) * (b - a) / (f(b) - f(a))
    return {}"""
RMSPROP = """
def rmsprop(gradient, theta, eta, rho, eps):
    r = 0
    while True:
        yield theta
        g = gradient(theta)
        r = rho * r + (1 - rho) * g**2
        theta = theta - eta * g / (np.sqrt(r) + eps)"""
SIGNED = """
def sigmoid(s):
    return 1 / (1 + np.exp(-s))
def signed_loss(w, X, t):
    total = 0
    for x, label in zip(X, t):
        p = sigmoid(label * (x @ w))
        total -= np.log(p)
    return total"""
SOFTMAX = """
def log_softmax(S):
    Z = S - S.max(axis=1, keepdims=True)
    return Z - np.log(np.exp(Z).sum(axis=1, keepdims=True))"""
SIMPLEX = """
def project_onto_simplex(z):
    u = np.sort(z)[::-1]
    prices = (np.cumsum(u) - 1) / np.arange(1, len(z) + 1)
    return np.maximum(z - prices.max(), 0)"""
HALFSPACE = """
def project_onto_halfspace(z, a, b):
    lam = max(0, (a @ z - b) / (a @ a))
    return z - lam * a, lam"""
SLOPE = "def shrunken_slope(x, y, lam):\n    return (x * y).mean() / ((x**2).mean() + lam)"


@pytest.mark.parametrize(
    ("code", "right", "wrong", "kind", "marked"),
    [
        (SIGNED, "    return total", "        return total", "depth", "return total"),
        (SIGNED, "1 / (1 + np.exp(-s))", "1/1+np.exp(-s)", "denominator", "1/1+np.exp(-s)"),
        (SIGNED, "np.log(p)", "np.log(sigmoid(p))", "twice", "sigmoid(p)"),
        (SIGNED, "np.log(p)", "np.log(p + 1e-5)", "epsilon", "1e-5"),
        (SIGNED, "total -= np", "total = -np", "accumulate", "total = -np.log(p)"),
        (RMSPROP, "r = 0\n    while True:", "while True:\n        r = 0", "loop", "r = 0"),
        (RMSPROP, "gradient(theta)", "gradient", "call", None),
        (SECANT.format("steps", "b"), "range(steps)", "range(steps - 1)", "count", "steps - 1"),
        (SOFTMAX, "S.max(axis=1, keepdims=True)", "S.max(axis=1)", "axis", "S.max(axis=1)"),
        (SIMPLEX, "np.sort(z)[::-1]", "np.sort(z)", "sort", "np.sort(z)"),
        (HALFSPACE, "z - lam * a, lam", "lam, z - lam * a", "pair", "lam, z - lam * a"),
        (SLOPE, "(x * y).mean()", "(x * y).sum()", "average", "(x * y).sum()"),
    ],
)
def test_a_slip_is_found_where_it_is(code, right, wrong, kind, marked):
    verdict = reply(code.replace(right, wrong))
    assert verdict.slip == SLIPS[kind][0]
    assert marked is None or underlined(verdict) == [marked]
    assert not verdict.score


def test_a_yield_after_an_endless_loop_is_found():
    moved = RMSPROP.replace("        yield theta\n", "") + "\n    yield theta"
    verdict = reply(moved.replace("while True", "for _ in range(9)"))
    assert "yield theta" in underlined(verdict)


def test_the_reply_marks_the_place_and_keeps_the_mend_to_itself():
    lines = "μ = logistic(s)", "m = μ * (1 + μ)", "return s + (y - μ) / m"
    text = str(first_verdict(answer(*lines)))
    assert (
        "Your `s` and `μ` are right. Look at line 4:\n      m = μ * (1 + μ)\n               ^^^^^\n"
        in text
    )
    assert "One sign is wrong here" in text
    assert "1 - μ" not in text
    assert 'See "First intuition: put the labels on the linear scale" (chapter 8).' in " ".join(
        text.split()
    )


def test_a_listed_hint_gives_way_only_if_it_is_false_of_the_code():
    assert "older" in reply(SECANT.format("steps", "a")).hint
    assert "older" not in reply(SECANT.format("steps - 1", "b")).hint
    assert "clip" not in reply(SIMPLEX.replace("[::-1]", "")).hint


def test_two_slips_are_both_found():
    verdict = reply(RMSPROP.replace("g**2", "g").replace("theta - eta", "theta + eta"))
    assert [place.line for place in verdict.places] == [6, 7]
    assert verdict.hint.startswith("It takes two changes")


def test_an_edit_that_leaves_a_known_mistake_names_both():
    code = "def poisson_step(X, y, w):\n    mu = np.exp(-X @ w)\n"
    verdict = reply(code + "    return least_squares(X, X @ w + (y - mu) / mu)")
    assert verdict.places[0].line == 2
    assert "gave every row the same say" in verdict.hint


def test_a_choice_of_places_is_told_as_a_choice():
    verdict = reply(
        SIGNED.replace("label * (x @ w)", "label * s").replace("p = ", "s = -x @ w\n        p = ")
    )
    assert verdict.label == "known mistake"
    assert not verdict.places
    verdict = reply(RMSPROP.replace("gradient(theta)", "-gradient(theta)"))
    assert [place.line for place in verdict.places] == [5, 7]
    assert "any one of these lines" in verdict.hint


def test_a_slip_that_shows_only_at_the_extremes_is_found():
    verdict = reply(SOFTMAX.replace("S.max(axis=1, keepdims=True)", "S.max()"))
    assert (verdict.score, underlined(verdict)) == (2, ["S.max()"])


def test_a_branch_that_returns_too_little_is_marked():
    verdict = reply(
        HALFSPACE.replace("    return", "    if not lam:\n        return z\n    return")
    )
    assert underlined(verdict) == ["return z"]


def test_with_no_edit_it_says_how_far_they_got():
    code = (
        "def probit_step(X, y, w):\n    s = X @ w\n    p = np.vectorize(math.erfc)(-s / 2**0.5) / "
        "2\n"
    )
    verdict = reply(code + "    return np.cos(w) * p[0]")
    assert verdict.note == (
        "Your `p` is right. One way there goes through the slopes φ(s), and no value here matches "
        "that."
    )
    assert not verdict.places


@pytest.mark.slow
@pytest.mark.parametrize(
    "trap",
    [
        "k = 0\n    while k < 3:\n        try:\n            k += 1\n        except:\n            "
        "pass",
        "rows, row = [], []\n    for k in range(2):\n        rows.append(row)\n    np.array(rows)",
        "a = np.ones(2)\n    for k in range(60):\n        a = np.append(a, s)",
        "n = 3\n    for k in range(60):\n        n = n + n",
    ],
)
def test_edits_that_would_loop_or_fill_the_memory_do_neither(trap, monkeypatch):
    monkeypatch.setattr(search, "MAX_WORK", 600_000)
    verdict = first_verdict(answer(trap, "return np.cos(s) + np.sin(y)"), run=ProcessRunner())
    assert verdict.note.startswith("Your `s` is right.")  # which is said after the whole search


@pytest.mark.slow
def test_the_same_answer_gets_the_same_reply_from_every_runner():
    code = RMSPROP.replace("g**2", "g").replace("theta - eta", "theta + eta")
    assert reply(code) == reply(code) == reply(code, ProcessRunner())


@pytest.mark.parametrize("forged", [None, 7, {"mends": [["sign", [[9, 9, 9, 9]]]]}, {"cause": "x"}])
def test_a_report_that_makes_no_sense_changes_nothing(forged):
    def run(jobs):
        return [[[{"value": forged}]]] if jobs and jobs[0]["study"] else run_inline(jobs)

    verdict = first_verdict(answer(f"return -({RIGHT})"), run=run)
    assert (verdict.score, verdict.label, verdict.places) == (0, "sign error", ())


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(key_paths(ROOT)))
def test_an_edit_to_a_right_answer_is_helped_with_and_changes_no_mark(name):
    key, rng, helped = read_key(key_paths(ROOT)[name]), random.Random(0), []
    for (_, exercise), task in zip(
        ProblemSet(ROOT / "solutions" / f"{name}.py").exercises, key["tasks"], strict=True
    ):
        if exercise.test:
            continue
        trials = trials_of(exercise.solution, task)
        watch = Watch(trials.tree)
        trials.run(trials.define(watch), trials.cases(0)[0])
        edits = next(rounds(trials.tree, watch))
        plausible = [e for e in edits if e.kind in ("sign", "quotient", "brackets", "pair", "axis")]
        for edit in rng.sample(plausible, min(3, len(plausible))):
            with edit.made():
                cells = [Cell(ast.unparse(trials.tree).replace(NUMPY, "np"))]
            plain, told = (
                mark(key, cells, run_inline, [task["name"]], s)[0] for s in (False, True)
            )
            assert told.score == plain.score
            helped += [bool(told.places) or told.label == "known mistake"] * (not told.score)
    assert sum(helped) >= 0.8 * len(helped) > 0


def test_a_guard_that_caps_the_result_is_marked_though_removing_it_is_not_enough():
    verdict = reply("def log_softmax(S):\n    return np.log(softmax(S) + 1e-15)")
    assert (verdict.score, underlined(verdict)) == (2, ["softmax(S) + 1e-15"])


def test_a_mend_that_breaks_the_extremes_gives_way_to_one_that_does_not():
    code = """
def signed_loss(w, X, t):
    total = 0
    for m in t * (X @ w):
        if m > 0:
            total += np.log1p(np.exp(-m))
        else:
            total += m + np.log1p(np.exp(m))
    return total"""
    assert [place.line for place in reply(code).places] == [7]


def test_a_right_helper_is_not_blamed_for_what_it_is_given():
    code = """
def slope(s):
    return logistic(s) * (1 - logistic(s))
def squared_error_gradient(w, X, y):
    mu = logistic(X @ w)
    return X.T @ ((mu - y) * slope(mu))"""
    assert underlined(reply(code)) == ["mu"]
