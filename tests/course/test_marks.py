"""What students really hand in, marked against problem set 8."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from logitlab.course import CourseError
from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.marking.key import find_key, recognise
from logitlab.course.marking.submission import read_cells
from logitlab.course.runners import process as running
from logitlab.course.tutor.review import mark

ROOT = Path(__file__).parents[2]
KEY = find_key("08_irls", ROOT / "exercises")
PROBLEMS = ProblemSet(ROOT / "solutions" / "08_irls.py")
BLANK, SOLVED = (
    [cell.source for cell in PROBLEMS.notebook_cells(solved) if cell.cell_type == "code"]
    for solved in (False, True)
)
RIGHT = "s + np.where(y == 1, 1 / logistic(s), -1 / logistic(-s))"


def answer(*lines):
    return "\n    ".join(["def working_response(X, y, w):", "s = X @ w", *lines])


def first_verdict(*cells):
    return mark(KEY, [*SOLVED, *cells], ["working_response"])[0]


def scores(cells):
    return [verdict.score for verdict in mark(KEY, cells)]


def save(path, cells):
    nbformat.write(new_notebook(cells=[new_code_cell(cell) for cell in cells]), path)
    return path


def run_pytest(path, *options):
    command = [sys.executable, "-X", "utf8", "-m", "pytest", path.name, *options]
    return subprocess.run(command, cwd=path.parent, capture_output=True, encoding="utf-8")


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
        (["return np.exp(1000 + s)"], "NaN or infinity", "overflow"),
        (["w *= 2", f"return {RIGHT}"], "changes its arguments", "caller's w"),
        (["return np.linalg.solve(X, y)"], "raises an error", "line 3 of its cell, `return np.lin"),
        (["return s +"], "raises an error", "line 3 of its cell, `return s +`"),
        (["raise SystemExit"], "raises an error", "SystemExit"),
        (["import os; os._exit(0)"], "raises an error", "os._exit"),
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


@pytest.mark.parametrize(
    "cells",
    [
        [answer(f"return list({RIGHT})")],
        [answer(f"yield from {RIGHT}")],
        [answer("import warnings; warnings.warn('x'); np.log(0)", f"return {RIGHT}")],
        [answer("print('x' * 10**7)", f"return {RIGHT}")],
        [f"working_response = lambda A, y, v: (lambda s: {RIGHT})(A @ v)"],
        [
            answer("return helper(s, y)"),
            f"def helper(s, y):\n    return ONE * ({RIGHT})",
            "ONE = 1",
        ],
        ["T = []\nfor k in range(2):\n    T.append(k)", answer(f"return T[1] * ({RIGHT})")],
        ["T = {}; T['a'] = 1; import math", answer(f"return T['a'] * ({RIGHT})")],
        ["A = 1\nB = A\nA = 5", answer(f"return B * ({RIGHT})")],
        ["from functools import wraps\n@wraps(print)\n" + answer(f"return {RIGHT}")],
        ["from numpy import *", answer(f"return array({RIGHT})")],
        [answer("return 0"), "%%time\n" + answer(f"return {RIGHT}")],
        [answer("return 0"), "%matplotlib inline\nnp.where?\n" + answer(f"return {RIGHT}")],
        [answer("return 0"), answer(f"return {RIGHT}").replace("\n", "\r\n")],
        [answer(f"return {RIGHT}") + "\nlabel = '\\mu'\nworking_response(1, 2, 3)"],
    ],
)
def test_a_right_answer_passes_however_it_is_written(cells):
    assert first_verdict(*cells).passed


def test_stray_cells_cost_nothing_and_never_run(tmp_path):
    mark_file = (tmp_path / "ran").as_posix()
    strays = ["while True: pass", "exit()", "input()", "while 1: print('x')", "def (:", "'''"]
    strays += [f"!echo > {mark_file}", f"open('{mark_file}', 'w')", "np.seterr(all='raise')"]
    inside = answer(f"!echo > {mark_file}", f"return {RIGHT}")
    assert sum(scores([*strays, *SOLVED, inside, *strays])) == 19
    assert not list(tmp_path.iterdir())


def test_the_sets_closing_imports_do_not_displace_a_students_helper():
    assert "import run" in "".join(SOLVED[-2:])
    mine = [f"def run(s, y):\n    return {RIGHT}", answer("return run(s, y)")]
    assert sum(scores([*SOLVED[:-2], *mine, *SOLVED[-2:]])) == 19


def test_returning_where_a_stream_is_wanted_is_named():
    cell = "def nesterov(gradient, theta, eta, gamma): return theta"
    (verdict,) = mark(find_key("03_stochastic_gradient_descent", ROOT), [cell], ["nesterov"])
    assert "`yield`" in verdict.hint


def test_cells_may_be_merged_or_reordered():
    assert sum(scores(["\n".join(SOLVED)])) == sum(scores(SOLVED[::-1])) == 19


def test_a_syntax_error_in_a_merged_cell_costs_one_exercise():
    assert scores(["\n".join([*SOLVED[:3], answer("return (s"), *SOLVED[3:]])]) == [0, 3, 4, 4, 5]


@pytest.mark.parametrize(
    ("line", "words"),
    [("while True: pass", "still running"), ("import os; os.abort()", "crashed")],
)
def test_an_answer_that_brings_python_down_costs_one_exercise(line, words, monkeypatch):
    monkeypatch.setattr(running, "SECONDS", 1.5)
    verdicts = mark(KEY, [*SOLVED, answer(line)])
    assert [verdict.score for verdict in verdicts] == [0, 3, 4, 4, 5]
    assert words in verdicts[0].hint
    assert line in verdicts[0].evidence


def test_a_notebook_variable_in_place_of_an_argument_is_named():
    verdict = first_verdict("labels = np.ones(3)", answer(f"return {RIGHT}".replace("y", "labels")))
    assert verdict.label == "leans on a notebook variable"
    assert "argument y" in verdict.hint


def test_a_helper_that_could_not_be_defined_is_blamed():
    verdict = first_verdict("SCALE = 1 / 0", answer("return SCALE * s"))
    assert "`SCALE = 1 / 0`" in verdict.evidence


def test_a_later_answer_points_to_the_earlier_one_that_it_calls():
    later = "def poisson_step(X, y, w):\n    return working_response(X, y, w)"
    (verdict,) = mark(KEY, [*BLANK, later], ["poisson_step"])
    assert "working_response (8.1)" in verdict.hint


def test_the_last_definition_counts_and_says_so():
    assert "last definition" in first_verdict(BLANK[1]).hint


def test_calling_the_library_for_the_answer_earns_nothing():
    cell = """
from logitlab.optimize.newton import newton as steps
def newton_step(gradient, hessian, theta):
    iterates = steps(gradient, hessian, theta)
    return [next(iterates), next(iterates)][1]
"""
    (verdict,) = mark(find_key("04_newton_raphson", ROOT), [cell], ["newton_step"])
    assert (verdict.score, verdict.label) == (0, "calls the library")


def test_a_counterexample_of_the_wrong_form_is_told_so():
    key = find_key("02_gradient_descent", ROOT)
    (verdict,) = mark(key, ["def find_chord(c, sigma): return c, sigma"], ["find_chord"])
    assert "the form that the exercise asks for" in verdict.evidence


def test_a_checker_that_cannot_start_gives_no_marks_at_all():
    with pytest.raises(CourseError, match="could not start"):
        mark(KEY, SOLVED, launch=lambda jobs: ("", "No module named numpy"))


def test_a_notebook_is_read_with_a_bom_and_recognised_without_its_set_up(tmp_path):
    path = tmp_path / "Untitled (3).ipynb"
    cells = [{"cell_type": "code", "source": cell} for cell in SOLVED[1:]]
    path.write_text(json.dumps({"cells": cells}, indent=1), "utf-8-sig", newline="\r\n")
    assert recognise(read_cells(path), tmp_path)["name"] == "08_irls"


def test_pytest_fails_a_blank_set_kindly(tmp_path):
    result = run_pytest(save(tmp_path / "blank.ipynb", BLANK))
    assert result.returncode == 1
    assert "Not attempted" in result.stdout
    assert "Score: 0/19" in result.stdout


def test_pytest_selects_and_reports_as_usual(tmp_path):
    result = run_pytest(save(tmp_path / "mine.ipynb", SOLVED), "-k", "step", "--junitxml=out.xml")
    assert result.returncode == 0
    assert "Score: 9/9" in result.stdout
    cases = ElementTree.parse(tmp_path / "out.xml").iter("testcase")
    assert [case.get("name") for case in cases] == ["8.3-poisson_step", "8.5-probit_step"]


def test_pytest_grades_an_exported_script_without_running_it(tmp_path):
    path = tmp_path / "export.py"
    path.write_text("\n# In[1]:\n".join(["exit(3)", "def (", *SOLVED]), encoding="utf-8")
    assert "Score: 19/19" in run_pytest(path).stdout


@pytest.mark.parametrize(
    ("text", "words"), [('{"cells": [', "is damaged"), ('{"cells": []}', "answers no problem set")]
)
def test_pytest_gives_no_score_to_a_file_that_it_cannot_grade(tmp_path, text, words):
    path = tmp_path / "mine.ipynb"
    path.write_text(text)
    result = run_pytest(path)
    assert result.returncode
    assert words in result.stdout
    assert "Score" not in result.stdout


@pytest.mark.filterwarnings("ignore:Proactor event loop:RuntimeWarning")
def test_the_notebook_says_what_pytest_says():
    cells = [SOLVED[0], "%%time\n" + answer(f"return -({RIGHT})"), "check(working_response)"]
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, kernel_name="python3").execute()
    shown = "".join(output.text for output in notebook.cells[-1].outputs)
    assert "sign error" in shown
    assert shown.strip() == str(mark(KEY, cells)[0])
