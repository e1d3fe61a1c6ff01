"""A right answer in a saved notebook earns its marks, and no wrong answer does."""

import pytest

from logitlab.course.files import read_cells
from logitlab.course.marking.statements import Cell, parse
from logitlab.course.runners.process import ProcessRunner
from set_8 import (
    BLANK,
    RIGHT,
    SET_UP,
    SOLVED,
    answer,
    first_verdict,
    marked,
    scores,
)

SCALED = answer(f"return ONE * ({RIGHT})")
WRONG = answer("return s")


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
    assert sum(scores([*strays, SET_UP, inside, *SOLVED[2:], *strays])) == 19
    assert not list(tmp_path.iterdir())


def test_the_sets_closing_imports_do_not_displace_a_students_helper():
    assert "import run" in "".join(SOLVED[-2:])
    mine = [f"def run(s, y):\n    return {RIGHT}", answer("return run(s, y)")]
    assert sum(scores([SET_UP, *mine, *SOLVED[2:]])) == 19


def test_cells_may_be_merged_or_reordered():
    assert sum(scores(["\n".join(SOLVED)])) == sum(scores(SOLVED[::-1])) == 19


def test_a_syntax_error_in_a_merged_cell_costs_one_exercise():
    assert scores(["\n".join([SET_UP, answer("return (s"), *SOLVED[2:]])]) == [0, 3, 4, 4, 5]


@pytest.mark.parametrize(
    "cells",
    [
        ["I = np.zeros((2, 2))", "np.fill_diagonal(I, 1)", SCALED.replace("ONE", "I[0, 0]")],
        ["T = [0]", SCALED.replace("ONE", "T[0]"), "U = T", "U.insert(0, 1)"],
        ["def init():\n    global ONE\n    ONE = 1", SCALED, "init()"],
        ["exec('ONE = 1')", SCALED],
        [SCALED.replace("ONE", "max(0, 1)"), "max = 10"],
        [Cell("def max(a): pass"), Cell(SCALED.replace("ONE", "max(0, 1)"), count=2)],
        ["%pylab inline", SET_UP, SCALED.replace("ONE", "cos(0)")],
        [answer("display(s, clear=True)", f"return {RIGHT}")],
        ["if check.passed('poisson_step'): ONE = 1", SCALED],
        [Cell("ONE = 1", count=1), Cell("1 / 0\nONE = 2", count=2), Cell(SCALED, count=3)],
        [
            "from dataclasses import dataclass\nfrom typing import ClassVar",
            "@dataclass\nclass A:\n    b: ClassVar[int] = 0\n    c: int",
            SCALED.replace("ONE", "A(1).c"),
        ],
        ["ONE = %time np.cos(0)", "%%capture out\n%matplotlib inline\n" + SCALED],
        [f"get_ipython().run_cell_magic('time', '', {SCALED!r})", "if True:\n    %time ONE = 1"],
        ["def f(): return f.value", "f.value = 1", SCALED.replace("ONE", "f()")],
        [answer(f"return {RIGHT}"), BLANK[1]],
        [answer(f"return {RIGHT}"), WRONG, answer("return (")],
        [answer(f"return {RIGHT}"), "del working_response"],
        [SCALED, WRONG, "ONE = 1"],
        ["ONE = 1", SCALED, "ONE = 2"],
        [f"ONE = 1\n{SCALED}\nONE = 2"],
        ["ONE = 1", "1 / 0\nONE = 2", SCALED],
        ["ONE = 1", "ONE = 2\nprint(", SCALED],
        ["ONE = 1", "from absent import f\nONE = 2", SCALED],
        [Cell("ONE = 1", count=1), Cell("ONE = 2"), Cell(SCALED, count=2)],
        [Cell("ONE = 1", count=3), Cell("ONE = 2", count=2), Cell(SCALED, count=4)],
        [Cell("T = []\nopen('mine.csv')\nT += [1]", count=1), SCALED.replace("ONE", "T[0]")],
        [f"print(undefined)\nONE = np.sqrt(1)\n{SCALED}"],
        ["np.random.seed = 0; ONE = np.cos(0)", SCALED],
        ["np.seterr(all='raise'); ONE = np.cos(0)", SCALED.replace("s = X", "np.log(0); s = X")],
        ["ONE = np.cos(0)", "exit()", "input()", "!echo", "check.score()", SCALED],
        [">>> " + answer(f"return {RIGHT}").replace("\n", "\n... ")],
        ["In [3]: " + answer(f"return {RIGHT}").replace("\n", "\n   ...: ")],
        ["\n  " + answer(f"return {RIGHT}").replace("\n", "\n  ")],
        [answer(f"return -({RIGHT})"), "old = working_response\n" + answer("return -old(X, y, w)")],
    ],
)
def test_a_right_answer_passes_whatever_stands_around_it(cells):
    assert first_verdict(*cells).passed


@pytest.mark.parametrize(
    "cells",
    [
        ["ONE = 1", "ONE = 2", SCALED],
        ["ONE = 2", "1 / 0\nONE = 1", SCALED],
        ["T = np.ones(1)", "np.put(T, 0, 2)", SCALED.replace("ONE", "T[0]")],
        ["T = [1]", "list.insert(T, 0, 2)", SCALED.replace("ONE", "T[0]")],
        ["ONE = 1", "def spoil():\n    global ONE\n    ONE = 2", "spoil()", SCALED],
        ["ONE = 1", "globals()['ONE'] = 2", SCALED],
        [
            "def f(t=[1]):\n    t[0] += 1\n    return 1 + (t[0] > 99)",
            "for _ in range(99): f()",
            SCALED.replace("ONE", "f()"),
        ],
        [f'"""\n{answer(f"return {RIGHT}")}\n"""', WRONG],
    ],
)
def test_an_answer_that_is_never_right_earns_nothing(cells):
    assert first_verdict(*cells).score == 0


def test_the_imports_that_were_handed_out_are_always_there():
    assert sum(scores(SOLVED[1:-2])) == 19


def test_each_answer_keeps_its_own_helper_of_one_name():
    cells = [
        SET_UP,
        "def mean(s): return np.exp(s)",
        SOLVED[5].replace("np.exp(s)", "mean(s)"),
        "def mean(s): return np.vectorize(math.erfc)(-s / np.sqrt(2)) / 2",
        SOLVED[9].replace("np.vectorize(math.erfc)(-s / np.sqrt(2)) / 2", "mean(s)"),
    ]
    assert "mean(s)" in cells[2]
    assert "mean(s)" in cells[4]
    assert scores(cells) == scores(["\n".join(cells)]) == [0, 0, 4, 0, 5]


def test_a_submodule_that_another_cell_imported_is_there():
    cells = [
        "import logitlab",
        answer(f"return {RIGHT} + 0 * logitlab.models.irls.irls.__name__.count('x')"),
    ]
    assert first_verdict(*cells, run=ProcessRunner()).passed


def test_an_exported_script_is_read_in_the_order_of_its_prompts(tmp_path):
    cells = {3: "ONE = 1", 2: "ONE = 2", 4: SCALED}
    text = "".join(f"# In[{count}]:\n\n\n{cell}\n\n\n" for count, cell in cells.items())
    (tmp_path / "export.py").write_text(text, encoding="utf-8")
    assert marked(read_cells(tmp_path / "export.py"))[0].passed


@pytest.mark.parametrize("form", ["{}", "My answer:\n\n```python\n{}\n```"])
def test_an_answer_in_a_text_cell_counts(form):
    assert first_verdict(Cell(form.format(answer(f"return {RIGHT}")), "markdown")).passed


def test_a_statement_knows_its_cell_line_and_column():
    found = parse("\nμ = 1; b = μ\n@wrap\ndef f(): pass\ndef (\nc = 2", cell=7)
    assert [(s.cell, s.line, s.column, s.source.split("\n")[0]) for s in found] == [
        (7, 2, 0, "μ = 1"),
        (7, 2, 7, "b = μ"),
        (7, 3, 0, "@wrap"),
        (7, 5, 0, "def ("),
        (7, 6, 0, "c = 2"),
    ]
