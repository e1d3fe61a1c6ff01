import runpy
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "start.py"


@pytest.fixture
def start(tmp_path, monkeypatch):
    """A copy of start.py whose commands are noted and not run. CI runs the real thing."""
    (tmp_path / "start.py").write_bytes(SCRIPT.read_bytes())
    for name in "requirements.txt", "pyproject.toml":
        (tmp_path / name).write_text("")
    (tmp_path / "tests").mkdir()
    script = runpy.run_path(str(tmp_path / "start.py"))
    script["set_up"].__globals__.update(PYTHON=str(tmp_path / "python"), STAMP=tmp_path / "stamp")
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def go(*words, failing=None):
        modules = []

        def call(command, **_):
            if command[1] == "-c":  # asking whether the environment works
                return 0
            modules.append(command[2])
            (tmp_path / "python").touch()
            return int(command[2] == failing)

        monkeypatch.setattr(subprocess, "call", call)
        return script["main"](list(words)), modules

    return go


def test_it_installs_only_when_the_requirements_change(start, tmp_path):
    assert start("test") == (0, ["venv", "pip", "pytest"])
    assert start("test", failing="pytest") == (1, ["pytest"])
    (tmp_path / "requirements.txt").write_text("numpy")
    assert start("test") == (0, ["pip", "pytest"])


@pytest.mark.parametrize(("step", "advice"), [("venv", "python3-venv"), ("pip", "connection")])
def test_a_failure_says_what_to_do_and_is_tried_again(start, step, advice):
    with pytest.raises(SystemExit, match=advice):
        start("test", failing=step)
    assert start("test") == (0, ["venv", "pip", "pytest"])


def test_another_python_uses_the_environment_that_is_there(start, monkeypatch):
    start("test")
    monkeypatch.setattr("sys.version_info", (3, 99))
    assert start("mark", "08") == (0, ["logitlab.cli"])


def test_a_copy_without_the_tests_marks_the_work(start, tmp_path):
    (tmp_path / "tests").rmdir()
    assert start("test") == (0, ["venv", "pip", "logitlab.cli"])
    assert start("test", "exercises") == (0, ["pytest"])


def test_an_unknown_word_gets_the_usage(start):
    with pytest.raises(SystemExit, match=r"python start\.py test"):
        start("tests")
