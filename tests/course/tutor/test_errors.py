"""Exceptions and NaNs in plain words."""

import pytest

from set_8 import answer, first_verdict, reply, underlined


@pytest.mark.parametrize(
    ("line", "words", "marked"),
    [
        ("math.exp(s)", "one number at a time, but `s` has shape (3,)", "math.exp(s)"),
        ("max(s, 0)", "`np.maximum` compares entry by entry", "max(s, 0)"),
        ("np.max(s, 0.5)", "`np.maximum` compares two things", "np.max(s, 0.5)"),
        ("1 if s > 0 else 0", "`s > 0` has shape (3,)", "1 if s > 0 else 0"),
        ("y == 1 and s > 0", "use `&`", "y == 1 and s > 0"),
        ("s ^ 2", "A power is written `**`", "s ^ 2"),
        ("np.cos(X @ y)", "`X` has shape (3, 2) and `y` has shape (3,)", "X @ y"),
        ("np.cos(s * w)", "`s` has shape (3,) and `w` has shape (2,)", "s * w"),
        ("softmax(s)", "`from logitlab.models.softmax import softmax`", "softmax"),
        ("exp(s)", "write `np.exp`", "exp"),
        ("logistc(s)", "Did you mean `logistic`?", "logistc"),
        ("x @ w", "Did you mean `X`?", "x"),
        ("np.expp(s)", "Did you mean `exp`?", "np.expp"),
        ("s.sort()[0]", "`s.sort()` gives back None", "s.sort()"),
        ("s.sort()", "`s.sort()` gives back None", "s.sort()"),
        ("s(1 - s)", "A product needs its `*`", "s(1 - s)"),
        ("s.sum / 2", "`s.sum` is a function", "s.sum / 2"),
        ("np.exp[s]", "A call takes round brackets", "np.exp[s]"),
        ("s[len(s) / 2]", "`len(s) / 2` is the float 1.5", "s[len(s) / 2]"),
        ("s[3]", "`s` has shape (3,)", "s[3]"),
        ("[1, 2, 3] / 2", "is a list of length 3", "[1, 2, 3] / 2"),
        ("np.zeros(3, 2)", "second pair of brackets", "np.zeros(3, 2)"),
        ("np.concatenate([s[0], s])", "no axis to join along", "np.concatenate([s[0], s])"),
        ("np.cos(1 / (len(s) - 3))", "`len(s) - 3` is the integer 0", "1 / (len(s) - 3)"),
    ],
)
def test_an_exception_is_explained(line, words, marked):
    verdict = first_verdict(answer(f"return {line}"))
    assert words in verdict.note
    assert underlined(verdict) == [marked]
    assert "a.any()" not in str(verdict)


def test_any_or_all_is_offered_only_where_it_would_mend_the_answer():
    code = """
def exact_descent(A, b, theta, steps):
    for _ in range(steps):
        g = A @ theta - b
        if g == 0:
            break
        theta = theta - g * (g @ g) / (g @ A @ g)
    return theta"""
    verdict = reply(code)
    assert "every entry" in verdict.hint
    assert "np.where" not in str(verdict)


def test_a_banned_function_is_not_suggested():
    assert "import" not in reply("def both_chances(s):\n    return logistic(-s), logistic(s)").note


def test_a_nan_is_traced_to_where_it_began():
    code = "def two_group_weights(z, y):\n    p = y[z].mean()\n    return np.log(p / (1 - p)), 0"
    assert "overflow" not in str(reply(code))
    assert "takes the log of 0" in reply(code).note
    code = "def log_softmax(S):\n    e = np.exp(S / 1)\n    return np.log(e / e.sum(1)[:, None])"
    assert "`np.exp(S / 1)` has given infinity" in reply(code).note


def test_an_unmet_condition_is_no_double_negative():
    code = "def fool_the_line(n, k):\n    x = np.arange(2.0 * n - 1)\n"
    evidence = reply(code + "    return np.append(x, 2 * n * (n + k) - x.sum())").evidence
    assert "It is not true that every fitted value is more than" in evidence


def test_a_table_of_all_pairs_is_named():
    assert "each pair of rows" in first_verdict(answer("return np.ones((10**7, 10**7))")).hint


def test_a_branch_that_is_right_either_way_still_belongs_to_each_entry():
    code = """
def both_chances(s):
    if s >= 0:
        return np.exp(-s) / (1 + np.exp(-s)), 1 / (1 + np.exp(-s))
    return 1 / (1 + np.exp(s)), np.exp(s) / (1 + np.exp(s))"""
    assert "np.where" in reply(code).note
