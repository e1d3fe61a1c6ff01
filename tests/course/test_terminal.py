"""Marking a saved file from a terminal, with pytest or with `logitlab mark`."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from logitlab.cli import main
from logitlab.course.files import read_cells, recognise
from set_8 import (
    BLANK,
    SOLVED,
    save,
)


def run_pytest(path, *options):
    command = [sys.executable, "-X", "utf8", "-m", "pytest", path.name, *options]
    return subprocess.run(command, cwd=path.parent, capture_output=True, encoding="utf-8")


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


def test_pytest_collects_a_script_in_capitals(tmp_path):
    (tmp_path / "WORK.PY").write_text("\n# %%\n".join(SOLVED), encoding="utf-8")
    assert "Score: 19/19" in run_pytest(tmp_path / "WORK.PY").stdout


@pytest.mark.parametrize("folder", [".", "exercises", "notebooks"])
@pytest.mark.parametrize("name", [[], ["8"], ["08_irls"], ["exercises/08_irls.ipynb"]])
def test_mark_finds_the_set_from_any_folder(tmp_path, monkeypatch, capsys, folder, name):
    (tmp_path / "exercises" / "keys").mkdir(parents=True)
    (tmp_path / "notebooks").mkdir()
    save(tmp_path / "exercises" / "08_irls.ipynb", BLANK)
    monkeypatch.chdir(tmp_path / folder)
    with pytest.raises(SystemExit, match="1"):
        main(["mark", *name])
    assert "Score: 0/19" in capsys.readouterr().out


def test_mark_passes_a_solved_set_and_names_a_missing_one(tmp_path, capsys):
    assert main(["mark", str(save(tmp_path / "mine.ipynb", SOLVED))]) == 0
    assert "Score: 19/19" in capsys.readouterr().out
    assert main(["mark", "99"]) == 1
    assert "no file called 99" in capsys.readouterr().err
