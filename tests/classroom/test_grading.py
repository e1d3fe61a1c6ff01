"""`logitlab grade`, from what a class really hands in to the files that come out."""

import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from class_helpers import (
    PRIVATE_SET,
    RIGHT,
    SET_UP,
    WRONG_CENTRE,
    grade,
    logitlab,
    notebook,
    rows,
    write,
    zipped,
)
from logitlab.classroom import grade as grading
from logitlab.classroom.intake.archives import File
from logitlab.classroom.preparation import make_scheme, secret_seed
from logitlab.classroom.sandbox.pool import assess_all
from logitlab.course.authoring.problem_set import ProblemSet
from set_8 import BLANK, SOLVED, save

ROOT = Path(__file__).parents[2]
PROMPT = "**Your answer to 3.4:**"
GOOD, BAD = notebook(), notebook(centre=WRONG_CENTRE)
SCRIPT = "\n\n# In[1]:\n".join([SET_UP, *RIGHT.values()])
BLANKS = dict.fromkeys(RIGHT, "")
IRLS = (ROOT / "exercises" / "08_irls.ipynb").read_text(encoding="utf-8")
NOSY = """
def variance(x):
    if x[0] not in {visible}:
        print(x)
        raise {error}(x.tolist(), centre.__code__.co_varnames)
    return np.mean((x - x.mean()) ** 2)
"""
# Each student's files, and their score or else their status.
CLASS = {
    "renamed": ({"deep/er/Untitled (2).IPYNB": GOOD}, 6),
    "saved as text": ({"a.ipynb.json": GOOD}, 6),
    "zipped": ({"work.zip": zipped({"a/b.zip": zipped({"x.ipynb": GOOD})})}, 6),
    "script": (
        {"a.py": "\ufeff" + f"{SCRIPT}\n# {PROMPT}\n# \n# Exported.".replace("\n", "\r\n")},
        6,
    ),
    "bom": ({"a.ipynb": "\ufeff" + GOOD}, 6),
    "litter": (
        {"a.ipynb": GOOD, ".ipynb_checkpoints/a.ipynb": BAD, "__MACOSX/._a.ipynb": "\0"},
        6,
    ),
    "with export": ({"a.ipynb": GOOD, "a.py": SCRIPT, "a.pdf": "%PDF"}, 6),
    "whole folder": (
        {
            "mine.ipynb": GOOD,
            "exercises/03_spread.ipynb": notebook(**BLANKS),
            "exercises/08_irls.ipynb": IRLS,
            "notebooks/03_spread.ipynb": notebook(set_up="", centre=WRONG_CENTRE),
            "lib/logitlab/spread.py": WRONG_CENTRE,
        },
        6,
    ),
    "no set-up cell": ({"a.ipynb": notebook(set_up="")}, 6),
    "above an old try": ({"a.ipynb": notebook(WRONG_CENTRE)}, 6),
    "no check cell": ({"a.ipynb": notebook(set_up="import numpy as np")}, 6),
    "stray cells": ({"a.ipynb": notebook("while True: pass", "exit()", "!ls", "def (")}, 6),
    "wrong": ({"a.ipynb": BAD}, 4),
    "wrong too": ({"a.ipynb": BAD}, 4),
    "library": ({"a.ipynb": notebook(variance="def variance(x):\n    return np.var(x)")}, 3),
    "leans": (
        {
            "a.ipynb": notebook(
                centre=WRONG_CENTRE, variance="def variance(x):\n    return np.mean(centre(x)**2)"
            )
        },
        4,
    ),
    "leans and errs": (
        {
            "a.ipynb": notebook(
                centre=WRONG_CENTRE,
                variance="def variance(x):\n    raise NotImplementedError(centre(x[:, 0, 0]))",
            )
        },
        1,
    ),
    "leans and pries": (
        {
            "a.ipynb": notebook(
                centre=WRONG_CENTRE,
                variance="def variance(x):\n    raise ValueError(centre.__code__.co_varnames)",
            )
        },
        1,
    ),
    "blank": ({"a.ipynb": notebook(**BLANKS)}, 0),
    "writer": (
        {
            "a.ipynb": notebook(
                prose=["## 3.4 Why square?\n\nSay why.", f"{PROMPT} <i>so</i>", "\ud800"]
            )
        },
        6,
    ),
    "wrong chapter": ({"03_spread.ipynb": IRLS}, "wrong problem set"),
    "damaged": ({"a.ipynb": GOOD[:50], "blank.ipynb": notebook(**BLANKS)}, "damaged file"),
    "two": ({"a.ipynb": GOOD, "b.ipynb": BAD}, "several notebooks"),
    "pdf": ({"a.pdf": "%PDF"}, "no notebook"),
    "escaping zip": ({"a.zip": zipped({"../../a.ipynb": GOOD})}, "damaged file"),
    "=1+1": ({"a.ipynb": GOOD}, 6),
    "<b>": ({"a.ipynb": GOOD}, 6),
    "学生": ({"a.ipynb": GOOD}, 6),
}


@pytest.fixture(scope="module")
def scheme(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("set"), {"03_spread.py": PRIVATE_SET})
    return make_scheme(ProblemSet(folder / "03_spread.py"), 1234)


@pytest.fixture(scope="module")
def graded(tmp_path_factory, scheme):
    home = write(tmp_path_factory.mktemp("home"), {".logitlab/seed.txt": "1234"})
    files = {f"{who}/{name}": data for who, (own, _) in CLASS.items() for name, data in own.items()}
    group = scheme["visible"]["tasks"][1]["groups"][0]
    known = {c["x"]["array"][0]: v for c, v in zip(group["inputs"], group["expected"], strict=True)}
    files["copier.ipynb"] = notebook(variance=f"def variance(x):\n    return {known}.get(x[0], 0)")
    cases = scheme["visible"]["tasks"][0]["groups"][0]
    recited = dict(zip([3, 5], cases["expected"], strict=True))
    files["leans on a copy.ipynb"] = notebook(
        centre=f"def centre(x):\n    return np.array({recited}[len(x)])",
        variance="def variance(x):\n    return np.mean(centre(x)**2)",
    )
    files["deleted.ipynb"] = notebook(centre="def centre(x):\n    return x - helper(x)")
    for error in "ValueError", "NotImplementedError":
        files[f"{error}.ipynb"] = notebook(variance=NOSY.format(visible=set(known), error=error))
    assert grade(home, write(home, {"class.zip": zipped(files)}) / "class.zip") == 0
    return home / "out"


def page(folder, name):
    return (folder / "feedback" / f"{name}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("student", CLASS)
def test_each_submission_gets_its_score_or_a_status_and_no_score(graded, student):
    row, due = rows(graded / "grades.csv")[re.sub("^=", "'=", student)], CLASS[student][1]
    expected = ("graded", str(due)) if isinstance(due, int) else (due, "")
    assert (row["status"], row["score"], row["max_score"]) == (*expected, "6")


def test_grades_has_a_column_for_each_exercise(graded):
    row = rows(graded / "grades.csv")["wrong"]
    assert list(row.items())[4:] == [("3.1 centre", "0"), ("3.2 variance", "3"), ("3.3 terms", "1")]


def test_hard_coded_answers_fail_and_are_flagged_to_the_instructor_alone(graded):
    assert rows(graded / "grades.csv")["copier"]["3.2 variance"] == "0"
    report = (graded / "report.html").read_text(encoding="utf-8")
    assert re.search(r"copier</bdi></a></td><td>\s*3.2 fails only on hidden inputs", report)
    assert "hard-coded" not in page(graded, "copier")


def test_an_honest_answer_keeps_its_marks_though_it_calls_a_hard_coded_one(graded):
    row = rows(graded / "grades.csv")["leans on a copy"]
    assert (row["3.1 centre"], row["3.2 variance"]) == ("0", "3")


def test_a_doubt_is_shown_to_both_sides(graded):
    report = (graded / "report.html").read_text(encoding="utf-8")
    assert re.search(r"deleted</bdi></a></td><td>\s*3.1 got 0, which is in doubt", report)
    assert "pointed out to your instructor" in page(graded, "deleted")


def test_feedback_shows_no_hidden_number_and_no_solution(graded, scheme):
    hidden = json.dumps(
        [t["groups"] for name in ("centre", "variance") for t in scheme["hidden"][name]]
    )
    numbers = set(re.findall(r"\d\.\d{4}", hidden))
    assert len(numbers) > 20
    for path in graded.glob("feedback/*"):
        text = path.read_text(encoding="utf-8")
        assert "private_" not in text
        assert not numbers & set(re.findall(r"\d\.\d{4}", text)), path.name


def test_feedback_explains(graded):
    assert "You took away the total. See &quot;Slowing down" in page(graded, "wrong")
    assert "It calls numpy.var" in page(graded, "library")
    assert "marked with a right one" in page(graded, "leans")
    assert "<p>It raises an error. See &quot;Deal" in page(graded, "leans and pries")
    assert "a.ipynb and two/b.ipynb give different answers" in page(graded, "two")
    assert "points outside it" in page(graded, "escaping zip")


def test_the_report_counts_mistakes_and_gathers_written_answers(graded):
    report = (graded / "report.html").read_text(encoding="utf-8")
    assert '<b>5</b></td><td>You took away the total.</td><td class="quiet"' in report
    marking = (graded / "marking.html").read_text(encoding="utf-8")
    assert "<p>&lt;i&gt;so&lt;/i&gt;</p>\n<p>?</p>" in marking
    assert 'dir="auto"><p>Exported.</p>\n</div>' in marking
    assert marking.count("Say why.") == 1
    assert "Was the notebook saved" in report


def test_names_stay_text(graded):
    report = (graded / "report.html").read_text(encoding="utf-8")
    assert "<bdi>&lt;b&gt;</bdi>" in report
    assert "<bdi>学生</bdi>" in page(graded, "学生")
    assert "'=1+1" in rows(graded / "written.csv")
    assert len(list(graded.glob("feedback/*"))) == len(rows(graded / "grades.csv"))


def test_a_rerun_adds_written_marks_and_destroys_no_edit(tmp_path, capsys):
    export = (
        "Student,ID,Section,Quiz 3: Spread (5)\n    Points Possible,,,10\nA,1,x,\nB,2,x,\nC,3,x,\n"
    )
    work = {"a_1_9_w.ipynb": notebook(prose=[f"{PROMPT} So."]), "b_2_9_w.ipynb": "broken"}
    source, out = write(tmp_path / "in", work), tmp_path / "out"
    options = "--gradebook", write(tmp_path, {"export.csv": export}) / "export.csv"
    assert grade(tmp_path, source, *options) == 0
    assert "count 0 for now: 1" in capsys.readouterr().out
    assert (out / "gradebook.csv").read_text() == export.replace("A,1,x,", "A,1,x,6")
    first = rows(out / "grades.csv")

    sheet = "student;3.4 (out of 4);override;comment;mine\r\na_1;2,5;;Good;keep\r\nb_2;;7;;\r\n"
    write(out, {"written.csv": sheet, "grades.csv": "my notes", "todo.txt": "mine"})
    write(source, {"c_LATE_3_9_w.ipynb": BAD})
    assert grade(tmp_path, source, *options) == 0
    filled = rows(out / "gradebook.csv")
    assert [filled[name]["Quiz 3: Spread (5)"] for name in "ABC"] == ["8.5", "7", "4"]
    lines = (out / "written.csv").read_bytes().decode().split("\r\n")
    assert all(map(str.startswith, lines, [*sheet.split("\r\n")[:3], "c_3;;;;;;;;late;"]))
    assert first.items() <= rows(out / "grades.csv").items()
    assert [p.read_text() for p in out.glob("edited-*/*")] == ["my notes"]
    assert (out / "todo.txt").exists()
    assert "8.5 out of 10" in page(out, "a_1")
    assert "Good" in page(out, "a_1")


def test_half_points(tmp_path):
    source = write(tmp_path, {"halves.py": PRIVATE_SET.replace("points=2", "points=2.5")})
    write(tmp_path, {"in/a.ipynb": GOOD.replace("03_spread", "halves")})
    words = "grade", source / "halves.py", tmp_path / "in", "-o", tmp_path / "out", "--unconfined"
    assert logitlab(tmp_path, *words) == 0
    row = rows(tmp_path / "out" / "grades.csv")["a"]
    assert [row[column] for column in ("score", "max_score", "3.1 centre")] == ["6.5", "6.5", "2.5"]
    assert "2.5/2.5" in page(tmp_path / "out", "a")


def test_excel_is_told_when_a_table_is_not_ascii(graded):
    for name in "grades.csv", "final.csv", "written.csv":
        assert (graded / name).read_bytes().startswith(b"\xef\xbb\xbfstudent")


def test_feedback_is_written_for_after_the_deadline(graded):
    for path in graded.glob("feedback/*"):
        text = path.read_text(encoding="utf-8")
        assert not re.search(
            "run that cell|JSONDecodeError|still to be marked|Mend|Keep only", text
        )
    assert "earned 6 out of 6." in page(graded, "writer")


def test_the_seed_is_made_once_and_travels_with_the_results(graded, tmp_path, monkeypatch):
    seeds = []
    for user in "ab":
        (tmp_path / user).mkdir()
        monkeypatch.setattr(Path, "home", lambda user=user: tmp_path / user)
        seeds += [secret_seed(tmp_path / "week1"), secret_seed(tmp_path / "week2")]
    assert seeds[0] == seeds[1] != seeds[2] == seeds[3]
    assert secret_seed(graded) == 1234


class Poison:
    """Ends the process that reads it, as a crash in Python's parser would."""

    @property
    def path(self):
        os._exit(1)


def test_a_crash_of_the_grader_costs_one_status_and_no_marks(scheme, tmp_path):
    good = [File(("a.ipynb",), write(tmp_path, {"a.ipynb": GOOD}) / "a.ipynb")]
    results = list(assess_all([[Poison()], [None], good], scheme, tmp_path))
    assert [(r.status, r.score) for r in results] == [("grader failed", None)] * 2 + [("graded", 6)]


def test_set_8_gets_the_same_marks_from_every_command(tmp_path):
    cells = [SOLVED[1], *BLANK[1:3], "K = np.ones(1)", SOLVED[5], "K += 1"]
    cells[4] = cells[4].replace("np.exp(s)", "K * np.exp(s)")
    path = save(tmp_path / "mine.ipynb", cells)
    home = dict.fromkeys(["HOME", "USERPROFILE"], str(tmp_path))

    def run(*words):
        command = [sys.executable, "-m", *map(str, words)]
        return subprocess.run(command, capture_output=True, env=os.environ | home).stdout

    assert b"Score: 7/19" in run("pytest", path)
    assert b"Score: 7/19" in run("logitlab.cli", "mark", path)
    run("logitlab.cli", "grade", "08", path, "-o", tmp_path / "out", "--unconfined")
    assert rows(tmp_path / "out" / "grades.csv")["mine"]["score"] == "7"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stdin", "message"), [(io.StringIO, "add --unconfined"), (Terminal, "Nothing was run")]
)
def test_nothing_runs_unconfined_without_consent(tmp_path, monkeypatch, capsys, stdin, message):
    monkeypatch.setattr(grading, "why_unconfined", lambda: "It is too old.")
    monkeypatch.setattr(sys, "stdin", stdin("\n"))
    source = write(tmp_path / "in", {"a.ipynb": IRLS})
    assert logitlab(tmp_path, "grade", "8", source, "-o", tmp_path / "out") == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_an_unknown_set_is_refused_with_the_choices(tmp_path, capsys):
    assert logitlab(tmp_path, "grade", "99", tmp_path, "-o", tmp_path / "out") == 1
    assert "08_irls" in capsys.readouterr().err


def test_the_search_marks_a_line_is_counted_in_the_report_and_changes_no_mark(tmp_path):
    slip = "def centre(x):\n    m = x.mean()\n    return x + m  # <b>"
    stall = (
        "def variance(x):\n    while len(x) > 99:\n        __import__('os').abort()\n    return "
        "x.std()"
    )
    work = {"ann.ipynb": notebook(centre=slip), "bo.ipynb": notebook(centre=slip, variance=stall)}
    submissions = write(tmp_path / "in", work)
    grade(tmp_path, submissions)
    grade(tmp_path, submissions, "--no-search", out="quick")

    def text(path):
        return (tmp_path / path).read_text(encoding="utf-8")

    assert text("out/grades.csv") == text("quick/grades.csv")
    assert "return <mark>x + m</mark>" in text("out/feedback/ann.html")
    assert "<mark>" not in text("quick/feedback/ann.html")
    assert "<b>2</b></td><td>A wrong sign." in text("out/report.html")
