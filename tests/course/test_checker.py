"""`check` in a real IPython shell, and the promise that its tick is a mark."""

import random
import subprocess
import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from traitlets.config import Config

from logitlab.course.authoring.notebooks import problem_cells
from logitlab.course.files import read_cells
from logitlab.course.marking import jobs
from logitlab.course.marking.values import decode
from logitlab.course.tutor import search
from set_8 import BLANK, KEY, PROBLEMS, RIGHT, SET_UP, SOLVED, answer, marked, save

CHECK = "check('working_response')"
GOOD = answer(f"return {RIGHT}")


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # which IPython takes
    config = Config({"HistoryManager": {"enabled": False}})
    yield InteractiveShell.instance(config=config, colors="nocolor")
    InteractiveShell.clear_instance()


@pytest.fixture
def no_search(monkeypatch):
    """For tests of marks, which the search would only slow down."""
    monkeypatch.setattr(search, "MAX_TRIALS", 0)


@pytest.fixture
def run(shell):
    def run(*cells):
        """Run the cells, and give what the last one shows, on one line."""
        for cell in cells:
            with capture_output() as shown:
                shell.run_cell(cell, store_history=True)
        return " ".join(shown.stdout.split())

    run(SET_UP)
    return run


@pytest.mark.parametrize(
    "cell",
    [
        "%%time\n" + GOOD,
        answer(f"return -({RIGHT})"),
        "\n" + GOOD,
        answer("return s[9]"),
        BLANK[1],
    ],
)
def test_the_notebook_says_what_pytest_says(run, cell):
    saved = str(marked([SET_UP, cell], search=True)[0])
    assert run(cell, "check(working_response)") == " ".join(saved.split())


def test_no_past_cell_is_run_again(run):
    stopped = "T = [1]\nwhile T[0]:\n    T.append(0)\n    raise KeyboardInterrupt"
    assert run(stopped, answer(f"return T[0] * ({RIGHT})"), CHECK).startswith("✓")
    assert run("len(T)").endswith("2")


def test_it_is_the_live_function_that_is_checked(run):
    assert run("ONE = 1", "1 / 0\nONE = 2", answer(f"return ONE * ({RIGHT})"), CHECK).startswith(
        "✓"
    )
    assert "always 2 times" in run("ONE = 2", CHECK)
    assert run("working_response = lambda X, y, w: X", "check(working_response)").startswith("✗")


def test_checking_leaves_the_kernel_as_it_was(run, shell):
    run(GOOD, "np.random.seed(5); first = np.random.rand(); np.random.seed(5)", CHECK)
    assert run("print(first == np.random.rand())") == "True"


def test_a_ban_holds_for_a_function_that_was_imported_earlier(run):
    cell = """
from logitlab.optimize.newton import newton as steps
check = Checker("04_newton_raphson")
def newton_step(gradient, hessian, theta):
    iterates = steps(gradient, hessian, theta)
    return [next(iterates), next(iterates)][1]
"""
    assert "It calls logitlab.optimize.newton.newton" in run(cell, "check(newton_step)")
    assert run("print(type(steps).__name__)") == "function"


def test_an_endless_loop_is_stopped_at_its_line(run, monkeypatch):
    monkeypatch.setattr(jobs, "SECONDS", 0.3)
    assert "line 3 of its cell, `while True: s = s + 0`" in run(
        answer("while True: s = s + 0"), CHECK
    )
    assert run(GOOD, CHECK).startswith("✓")


def test_an_interruption_or_a_misspelt_name_gets_one_line(run):
    stopped = run(answer("raise KeyboardInterrupt"), CHECK)
    assert stopped == "The check was interrupted, so nothing was marked."
    assert run("check('respons')").startswith("No exercise is called respons. Try working_response")


@pytest.mark.parametrize("joined", [False, True])
def test_a_failed_import_is_named(run, joined):
    cells = ["from absent.stats import norm", answer("return norm(s)")]
    shown = run(BLANK[1], *(["\n".join(cells)] if joined else cells), CHECK)
    assert "`from absent.stats import norm` fails, because absent is not installed" in shown


def test_an_older_version_is_not_passed_off_as_the_one_with_a_syntax_error(run):
    assert "older version" in run(answer("return s"), answer("return (s"), CHECK)


def test_after_a_restart_the_saved_answer_is_known_of(run, tmp_path):
    save(tmp_path / "mine.ipynb", SOLVED)
    assert "Your answer is in the notebook, but this kernel" in run(CHECK)
    assert "Score: 0/19 Hand in mine.ipynb. As last saved, it earns 19/19." in run("check.score()")


def test_the_score_says_where_the_saved_file_earns_less(run, shell, tmp_path):
    uses = answer(f"return same({RIGHT})")
    shell.user_ns["__session__"] = str(save(tmp_path / "mine.ipynb", [SET_UP, uses]))
    save(tmp_path / "later copy.ipynb", SOLVED)
    shown = run("def same(b): return b", uses, "check.score()")
    assert "Score: 3/19 Hand in mine.ipynb. As last saved, it earns 0/19." in shown
    assert "name 'same' is not defined" in shown


def test_the_score_mentions_a_blank_written_answer(run, tmp_path):
    cells = problem_cells(PROBLEMS, solved=False)
    save(tmp_path / "mine.ipynb", cells)
    assert "written answer to 8.6 is blank" in run("check.score()")
    cells.insert(-4, new_markdown_cell("The weights are equal."))
    save(tmp_path / "mine.ipynb", cells)
    assert "blank" not in run("check.score()")


def test_a_script_can_check_into_a_pipe_that_has_no_cross(tmp_path, monkeypatch):
    script = tmp_path / "export.py"
    script.write_text("\n".join([SET_UP, answer("return s"), CHECK]), encoding="utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert b"8.1 working_response   0/3" in subprocess.check_output([sys.executable, script])


# Cells from which messy notebooks are dealt. The answer is right while its factor is 1.
STARTS = ["K = 1", "K = 2", "K = np.cos(0)", "T = [1]", "T = np.ones(2)", "def f(): return 1"]
CHANGES = [
    *STARTS,
    "def f(): return K",
    "def f(): return 3",
    "f = lambda: T[0]",
    "T[0] = 2",
    "T[0] = 1",
    "np.put(T, 0, 1)",
    "U = T",
    "U[0] = 5",
    "def reset(k):\n    global K\n    K = k",
    "reset(1)",
    "reset(4)",
    "for K in range(2): pass",
    "K = 3 - K",
    "if K == 1: K = 7",
]
NOISE = ["1 / 0", "import absent", "undefined", "print(K)", "%config", "x = [k for k in range(3)]"]
ANSWERS = [
    answer(f"return {k} * ({RIGHT})") for k in ("K", "T[0]", "f()", "K * f()", "2", "K", "f()")
]


def messy(rng):
    """Every name is bound at the top, so that IPython alone can say what the notebook is worth."""
    cells = ["K = 5; T = [5]; U = [0]\ndef f(): return 5\ndef reset(k): pass"]
    for _ in range(rng.randint(4, 10)):
        lines = [rng.choice(NOISE)] * (rng.random() < 0.25) + [rng.choice(CHANGES)]
        cell = "\n".join(lines + [rng.choice(NOISE)] * (rng.random() < 0.2))
        broken, pasted = f"{cell}\nprint(", ">>> " + lines[-1].replace("\n", "\n... ")
        cells.append(rng.choices([cell, broken, pasted], [8, 1, 1])[0])
    for _ in range(rng.randint(1, 3)):
        cells.insert(rng.randint(1, len(cells)), rng.choice([*ANSWERS, BLANK[1]]))
    return cells


def is_right(function):
    """Decided without the checker."""
    group = KEY["tasks"][0]["groups"][0]
    try:
        got = function(*map(decode, group["inputs"][0].values()))
    except NotImplementedError:
        return False
    return np.allclose(got, group["expected"][0])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.usefixtures("no_search")
def test_a_messy_notebook_earns_its_marks_if_ipython_ever_holds_a_right_answer(
    shell, run, tmp_path, seed
):
    rng, earned = random.Random(seed), set()
    for _ in range(25):
        shell.user_ns.pop("working_response", None)
        cells, tries, ever = messy(rng), [], False
        for cell in cells:
            run(cell)
            tries += filter(None, [shell.user_ns.get("working_response")])
            ever |= any(map(is_right, tries))
        if tries:
            assert run(CHECK).startswith("✓") == is_right(tries[-1]), cells
        saved = read_cells(save(tmp_path / "messy.ipynb", [SET_UP] * rng.randint(0, 1) + cells))
        assert marked(saved, ["working_response"])[0].passed == ever, cells
        earned.add(ever)
    assert earned == {True, False}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.usefixtures("no_search")
def test_a_tick_is_a_mark_when_cells_are_skipped_and_run_out_of_order(shell, run, tmp_path, seed):
    rng, ticks = random.Random(seed), 0
    for _ in range(25):
        shell.user_ns.pop("working_response", None)
        cells, ticked = [new_code_cell(source) for source in messy(rng)], False
        for count, cell in enumerate([cells[0], *rng.sample(cells[1:], len(cells) - 3)], start=1):
            with capture_output():
                raised = not shell.run_cell(cell.source, store_history=True).success
            cell.execution_count = count
            cell.outputs = [new_output("error", ename="", evalue="", traceback=[])] * raised
            ticked |= run(CHECK).startswith("✓")
        saved = read_cells(save(tmp_path / "messy.ipynb", cells))
        assert not ticked or marked(saved, ["working_response"])[0].passed, cells
        ticks += ticked
    assert ticks


def test_hints_go_one_step_further_each_time_and_each_exercise_keeps_its_own_count(run):
    hints = KEY["tasks"][0]["hints"]
    for count in 1, 2, 3, 3:
        shown = run("check.hint('working_response')")
        assert [hint in shown for hint in hints] == [n < count for n in range(3)]
    assert "Hint 2" not in run(BLANK[1], "check.hint('poisson_step')")
    assert "No exercise is called nothing" in run("check.hint('nothing')")


def test_the_example_is_the_input_that_failed(run, shell):
    run(answer("mu = logistic(s)", "return s + (y - mu) / mu / (1 - mu)"))
    run(
        "example = check.example('working_response')",
        "with np.errstate(all='ignore'): b = working_response(*example)",
    )
    assert abs(shell.user_ns["example"].X).max() > 40
    assert np.isnan(shell.user_ns["b"]).any()
    assert "Nothing has failed" in run(GOOD, "X, y, w = check.example(working_response)")


def test_the_search_leaves_the_notebook_s_own_functions_and_data_alone(run, shell):
    helper = (
        "TABLE = np.ones(3)\ndef f(x):\n    t = np.exp(TABLE)\n    t /= t[0]\n    return -x * t[0]"
    )
    assert "line 5 of `f`" in run(helper, answer(f"return f({RIGHT})"), CHECK)
    assert shell.user_ns["f"](1) == -1
    assert shell.user_ns["TABLE"].tolist() == [1, 1, 1]


def test_a_notebook_gets_the_reply_as_html_in_which_code_stays_text(run, shell, tmp_path):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "exercises").mkdir()
    shell.kernel = object()
    run("import os; os.chdir('exercises')", SET_UP, answer(f"b = -({RIGHT})  # <b>$a$", "return b"))
    with capture_output() as shown:
        shell.run_cell(CHECK)
    html = shown.outputs[0].data["text/html"]
    assert shown.stdout == "✗ 8.1 working_response   0/3\n"
    assert "<mark>" in html
    assert "&lt;b&gt;" in html
    assert 'href="../notebooks/08_irls.ipynb#8.3-First-intuition:-put-the-labels' in html
