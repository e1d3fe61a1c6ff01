"""Both runners must give the same marks, and keep code to its time."""

import pytest

from logitlab.course import CourseError
from logitlab.course.marking import jobs
from logitlab.course.runners.inline import run_inline
from logitlab.course.runners.process import ProcessRunner, launch_plainly
from set_8 import (
    RIGHT,
    SET_UP,
    SOLVED,
    answer,
    first_verdict,
    marked,
    scores,
)

both = pytest.mark.parametrize(
    "runner", [lambda: run_inline, ProcessRunner], ids=["inline", "process"]
)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(jobs, "SECONDS", 0.5)


@both
@pytest.mark.parametrize(
    "loop",
    ["while True: pass", "while True:\n        try: s = s + 0\n        except Exception: pass"],
)
def test_an_endless_answer_costs_one_exercise(runner, loop, impatient):
    verdicts = marked([SET_UP, answer(loop), *SOLVED[2:]], run=runner())
    assert [verdict.score for verdict in verdicts] == [0, 3, 4, 4, 5]
    assert "still running after 0.5 seconds" in verdicts[0].hint
    assert "of its cell" in verdicts[0].evidence


@both
def test_an_endless_cell_is_left_and_the_next_is_run(runner, impatient):
    cells = ["T = [1]\nwhile T: pass\nT[0] = 2", answer(f"return T[0] * ({RIGHT})")]
    assert first_verdict(*cells, run=runner()).passed


@both
def test_an_endless_statement_that_the_answer_needs_is_named(runner, impatient):
    verdict = first_verdict("A = all(1 for _ in iter(int, 1))", answer("return A"), run=runner())
    assert "`A = all(" in verdict.evidence
    assert "still running" in verdict.evidence
    assert verdict.doubt


def test_an_answer_that_crashes_python_costs_one_exercise():
    cells = [SET_UP, answer("import os; os.abort()"), *SOLVED[2:]]
    verdicts = marked(cells, run=ProcessRunner())
    assert [verdict.score for verdict in verdicts] == [0, 3, 4, 4, 5]
    assert "crashed" in verdicts[0].hint


def test_a_cell_that_crashes_python_does_so_once_and_costs_nothing():
    launches = []
    run = ProcessRunner(lambda jobs: launches.append(1) or launch_plainly(jobs))
    assert sum(scores(["from math import *", "import os; os.abort()", *SOLVED], run)) == 19
    assert len(launches) == 2


def test_os_exit_is_only_an_error():
    verdict = first_verdict(answer("import os; os._exit(0)"), run=ProcessRunner())
    assert "os._exit" in verdict.evidence


def test_a_checker_that_cannot_start_gives_no_marks_at_all():
    with pytest.raises(CourseError, match="could not start"):
        marked(SOLVED, run=ProcessRunner(lambda jobs: ("", "No module named numpy")))


def test_an_endless_answer_is_not_waited_for_in_every_reading(impatient):
    cells = ["T = [1]", answer("while T: pass"), *(f"T.append({k})" for k in range(40))]
    assert "still running" in first_verdict(*cells, run=ProcessRunner()).hint
