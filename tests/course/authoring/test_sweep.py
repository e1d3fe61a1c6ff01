"""The sweep finds inputs that are too regular, and the book's own have been mended."""

import pytest

from logitlab.cli import main
from set_8 import reply

SET = """
# %% [markdown]
# # Problem set 13: Sizes
#
# ## 13.1 The largest
# %%
import numpy as np
def largest(x):
    return np.max(np.abs(x))
# %% tags=["grading"]
from logitlab.course.exercise import Exercise
exercise = Exercise(largest, points=1, minutes=1, level="core", see="1.1")
@exercise.inputs
def _(rng):
    for sign in SIGNS:
        yield dict(x=sign * rng.uniform(2, 9, 4).round(1))
"""


@pytest.mark.parametrize(("signs", "found"), [("1, 1", True), ("1, -1", False)])
def test_positive_inputs_let_a_missing_absolute_value_through(tmp_path, capsys, signs, found):
    (tmp_path / "13_sizes.py").write_text(SET.replace("SIGNS", signs), encoding="utf-8")
    assert main(["sweep", str(tmp_path / "13_sizes.py")]) == 0
    assert ("+ return np.max(x)\n    fails for x = [-" in capsys.readouterr().out) == found


@pytest.mark.parametrize(
    "code",
    [
        "def shrunken_slope(x, y, lam): return abs(x @ y) / (x @ x + len(x) * lam)",
        "def waiting_loss(t, w): return t * w.sum() - len(w) * abs(np.log(t))",
        "def signed_loss(w, X, t): return np.logaddexp(0, -t * (X @ abs(w))).sum()",
        "def project_onto_box(z, low, high): return np.clip(z, low, abs(high))",
        "def tail_averages(p): return [abs(p[k // 2 : k + 1]).mean(0) for k in range(len(p))]",
        """def cheapest_threshold(y, mu, a, b):
    cost = lambda t: a * np.mean((mu > t) & (y == 0)) + b * np.sum((mu <= t) & (y == 1))
    return min(np.union1d(0, mu), key=cost)""",
        """def cubic_argmin(a, b, low, high):
    roots = [t.real for t in np.roots([3, 2 * a, b]) if not t.imag and low <= t.real <= high]
    return min([low, high, *roots], key=lambda t: t**3 + b * t)""",
    ],
)
def test_a_wrong_answer_that_regular_inputs_would_pass_earns_nothing(code):
    assert reply(code).score == 0
