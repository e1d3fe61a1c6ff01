"""`logitlab release`: what is in each file, and that each works where it will be used."""

import json
import os
import posixpath
import re
import site
import subprocess
import sys
import tempfile
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from class_helpers import PRIVATE_SET, WRONG_CENTRE, logitlab, notebook, write
from logitlab.classroom.release import GRADESCOPE_PACKAGES


def release(home, source=PRIVATE_SET):
    problems = write(home, {"03_spread.py": source}) / "03_spread.py"
    return logitlab(home, "release", problems, "-o", home / "out")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    assert release(home) == 0
    return home / "out"


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_students_get_no_solution_no_hidden_input_and_no_seed(released):
    files = contents(released / "student.zip")
    scheme = json.loads(contents(released / "gradescope.zip")["scheme.json"])
    hidden = scheme["hidden"]["centre"][0]["groups"][0]["inputs"][0]["x"]["array"]
    seed = (released.parent / ".logitlab" / "seed.txt").read_text().strip()
    for secret in "private_mean", "private_total", "private_reason", json.dumps(hidden), seed:
        assert not [name for name, data in files.items() if secret.encode() in data]
    assert {name.split("/")[1] for name in files} == {
        *["README.md", "LICENSE", "start.py", "requirements.txt", "pyproject.toml"],
        "hatch_build.py",
        *["lib", "notebooks", "exercises"],
    }
    assert "03_spread/notebooks/08_irls.ipynb" in files
    assert sum("/exercises/" in name for name in files) == 2


def test_every_link_in_the_zips_notebooks_leads_somewhere(released):
    files = contents(released / "student.zip")
    links = [
        posixpath.normpath(posixpath.join(posixpath.dirname(name), link))
        for name in files
        if name.endswith(".ipynb")
        for link in re.findall(r"\]\(([^():]+\.\w+)\)", files[name].decode())
    ]
    assert links
    assert set(links) <= set(files)


def test_a_student_can_check_their_work_with_the_zip_alone(released, tmp_path):
    folder = write(tmp_path, contents(released / "student.zip")) / "03_spread"
    write(folder, {"exercises/solved.ipynb": (released / "solution.ipynb").read_bytes()})
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "exercises"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder / "lib"), "PYTHONUTF8": "1"},
        capture_output=True,
    )
    assert b"Score: 0/6" in run.stdout
    assert b"Score: 6/6" in run.stdout


def test_a_set_that_marks_unfairly_is_not_released(tmp_path, capsys):
    assert release(tmp_path, PRIVATE_SET.replace("total = x.sum()", "total = x.mean()")) == 1
    assert "does not mark fairly" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_solution_that_was_worked_in_is_kept(released, tmp_path, capsys):
    edited = (released / "solution.ipynb").read_text(encoding="utf-8").replace("Say why", "Mine")
    write(tmp_path, {"out/solution.ipynb": edited})
    assert release(tmp_path) == 1
    assert "worked in" in capsys.readouterr().err
    assert (tmp_path / "out" / "solution.ipynb").read_text(encoding="utf-8") == edited


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_the_gradescope_scripts_in_a_stand_in_for_its_folders(released):
    """pip is kept offline, and finds the packages where this Python has them."""
    if not all(
        find_spec(name.replace("ipython", "IPython")) for name in GRADESCOPE_PACKAGES.split()
    ):
        pytest.skip("some of the autograder's packages are not installed")
    with tempfile.TemporaryDirectory() as name:  # unlike tmp_path, another user can be let into it
        root = Path(name)
        environment = {
            "AUTOGRADER_ROOT": name,
            "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
            "PYTHONPATH": os.pathsep.join(site.getsitepackages()),
            "PIP_NO_INDEX": "1",
            "PIP_QUIET": "1",
        }
        with zipfile.ZipFile(released / "gradescope.zip") as archive:
            for entry in archive.infolist():
                os.chmod(archive.extract(entry, root / "source"), entry.external_attr >> 16)
        subprocess.run([root / "source" / "setup.sh"], env=environment, check=True)

        def submit(work):
            write(root, {"submission/my work.ipynb": work})
            subprocess.run([root / "source" / "run_autograder"], env=environment)
            return json.loads((root / "results" / "results.json").read_bytes())

        prying = f"def terms(target):\n    return len(open('{root}/source/scheme.json').read())"
        tests = submit(notebook(centre=WRONG_CENTRE, terms=prying))["tests"]
        assert [(t["number"], t["score"], t["max_score"], t["status"]) for t in tests] == [
            ("3.1", 0, 2, "failed"),
            ("3.2", 3, 3, "passed"),
            ("3.3", 0, 1, "failed"),
        ]
        assert "You took away the total." in tests[0]["output"]
        assert "PermissionError" in tests[2]["output"]

        damaged = submit("{")
        assert "damaged file" in damaged["output"]
        assert [test["max_score"] for test in damaged["tests"]] == [0]
        (root / "source" / "scheme.json").unlink()
        failed = submit(notebook())
        assert "the grader failed" in failed["output"]
        assert failed["tests"]
