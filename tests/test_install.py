"""Installing: what the wheel holds, what `logitlab init` gives, and how the command answers."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from pathlib import Path

import pytest

from logitlab.cli import main
from logitlab.course import CourseError
from logitlab.course.authoring import copies
from logitlab.course.authoring.notebooks import lecture_cells, notebook_text, problem_cells
from logitlab.course.authoring.problem_set import ProblemSet

ROOT = Path(__file__).parents[1]
CHAPTER, SET, KEY = (
    "notebooks/08_irls.ipynb",
    "exercises/08_irls.ipynb",
    "exercises/keys/08_irls.json",
)


def problem_set(solved):
    return notebook_text(problem_cells(ProblemSet(ROOT / "solutions" / "08_irls.py"), solved))


def work_in(path):
    notebook = json.loads(path.read_bytes())
    notebook["cells"][0]["source"] = "My own notes."
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path.read_bytes()


def files_in(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


@pytest.fixture
def book(tmp_path, monkeypatch):
    """A clean book to copy from, since a student may have worked in the clone's."""
    book = tmp_path / "book"
    chapter = notebook_text(lecture_cells(ROOT / "lectures" / "08_irls.md"))
    for name, text in (CHAPTER, chapter), (SET, problem_set(solved=False)), (KEY, "{}"):
        (book / name).parent.mkdir(parents=True, exist_ok=True)
        (book / name).write_text(text, encoding="utf-8")
    monkeypatch.setattr(copies, "BOOK", book)
    return book


def test_init_copies_the_notebooks_and_their_keys(book, tmp_path):
    assert main(["init", str(tmp_path / "my course" / "term 1")]) == 0
    assert files_in(tmp_path / "my course" / "term 1") == files_in(book)


def test_init_again_refreshes_the_rest_but_keeps_work_and_its_key(book, tmp_path, capsys):
    mine = tmp_path / "mine"
    main(["init", str(mine)])
    work = work_in(mine / SET)
    (book / KEY).write_text('{"edition": 2}')
    shutil.copyfile(book / SET, book / CHAPTER)  # as good as a new edition of the chapter
    assert main(["init", str(mine)]) == 0
    assert files_in(mine) == {SET: work, KEY: b"{}", CHAPTER: (book / CHAPTER).read_bytes()}
    assert f"Kept your {SET}" in capsys.readouterr().out


def test_init_says_so_when_what_it_copies_has_been_worked_in(book, tmp_path, capsys):
    work_in(book / SET)
    main(["init", str(tmp_path / "mine")])
    assert f"The copy of {SET} holds the work" in capsys.readouterr().out


@pytest.mark.parametrize(("target", "reason"), [(KEY, "is a file"), (".", "copied from")])
def test_init_refuses_a_place_that_will_not_do(book, capsys, target, reason):
    before = files_in(book)
    assert main(["init", str(book / target)]) == 1
    assert reason in capsys.readouterr().err
    assert files_in(book) == before


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_update_pulls_past_saved_notebooks_and_keeps_work(book, tmp_path):
    def git(folder, *words):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *author, *words], cwd=folder, check=True, capture_output=True)

    def commit():
        git(book, "add", ".")
        git(book, "commit", "-m", "An edition")

    git(book, "init")
    commit()
    git(tmp_path, "clone", "--config", "core.autocrlf=false", book, mine := tmp_path / "mine")
    work = work_in(mine / SET)
    (mine / CHAPTER).write_text(json.dumps(json.loads((mine / CHAPTER).read_bytes())))  # opened
    for name in SET, CHAPTER, KEY:
        (book / name).write_bytes((book / name).read_bytes() + b"\n")
    commit()
    copies.update(mine)
    assert [(mine / name).read_bytes() for name in (SET, CHAPTER, KEY)] == [
        work,
        (book / CHAPTER).read_bytes(),
        (book / KEY).read_bytes(),
    ]
    git(mine, "remote", "remove", "origin")
    with pytest.raises(CourseError, match="Nothing has changed"):
        copies.update(mine)
    assert (mine / SET).read_bytes() == work
    assert not list(mine.glob("*/*.mine"))


def test_every_command_has_help_and_answers_a_wrong_call_in_words(capsys):
    def call(*args):
        with pytest.raises(SystemExit) as stop:
            main(list(args))
        return stop.value.code, "".join(capsys.readouterr())

    commands = re.findall(r"(?m)^    (\w+) ", call("--help")[1])
    assert {"init", "build", "publish"} <= set(commands)
    for command in commands:
        code, text = call(command, "--help")
        assert code == 0
        assert text.split("\n\n")[1].endswith("."), "a description follows the usage"
        code, text = call(command, "--no-such-option")
        assert code == 2
        assert "error: " in text


# The rest build the package and install it afresh, which takes the dev extra and a package index.


def run(*command, cwd):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    env["PYTHONUTF8"] = "1"
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")


def uv(*args, cwd):
    result = run(pytest.importorskip("uv").find_uv_bin(), *args, cwd=cwd)
    assert result.returncode == 0, result.stderr


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """The source archive, and the wheel made from it."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--python", sys.executable, "--out-dir", folder, ROOT, cwd=folder)
    return folder


@pytest.mark.slow
def test_the_wheel_holds_the_book_and_no_solution(dist):
    with zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel:
        held = {name: wheel.read(name) for name in wheel.namelist()}
    book = {name.removeprefix("logitlab/book/") for name in held if "/book/" in name}
    sets = [path.stem for path in ROOT.glob("solutions/*.py")]
    assert book == {
        *(f"notebooks/{path.stem}.ipynb" for path in ROOT.glob("lectures/*.md")),
        *(f"exercises/{name}.ipynb" for name in sets),
        *(f"exercises/keys/{name}.json" for name in sets),
    }
    library = ROOT / "lib"
    package = [p for p in library.rglob("*.*") if p.suffix != ".pyc" and p.name[0] != "."]
    assert {path.relative_to(library).as_posix() for path in package} <= set(held)
    for name in sets:
        cells = json.loads(held[f"logitlab/book/exercises/{name}.ipynb"])["cells"]
        blank = problem_cells(ProblemSet(ROOT / "solutions" / f"{name}.py"), solved=False)
        assert ["".join(cell["source"]) for cell in cells] == [cell.source for cell in blank]
    with tarfile.open(next(dist.glob("*.tar.gz"))) as archive:
        assert not [name for name in [*held, *archive.getnames()] if "solutions/" in name]


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_a_clean_install_runs_a_chapter_and_marks_a_problem_set(origin, dist, tmp_path):
    if origin == "git" and not (ROOT / ".git").exists():
        pytest.skip("this copy is not a clone")
    package = next(dist.glob("*.whl")) if origin == "wheel" else f"git+{ROOT.as_uri()}"
    env, mine = tmp_path / "env", tmp_path / "my course"
    uv("venv", "--python", sys.executable, env, cwd=tmp_path)
    uv("pip", "install", "--python", env, package, cwd=tmp_path)
    scripts = env / Path(sysconfig.get_path("scripts")).name

    assert run(scripts / "logitlab", "init", mine, cwd=tmp_path).returncode == 0
    chapter = run(scripts / "jupyter-execute", CHAPTER, cwd=mine)
    assert chapter.returncode == 0, chapter.stderr
    blank = run(scripts / "pytest", SET, cwd=mine)
    assert blank.returncode == 1
    assert "Score: 0/" in blank.stdout
    (mine / SET).write_text(problem_set(solved=True), encoding="utf-8")
    solved = run(scripts / "pytest", SET, cwd=mine)
    assert solved.returncode == 0
    assert re.search(r"Score: (\d+)/\1\b", solved.stdout)

    for call in ["build"], ["publish", "-o", "site"]:
        refusal = run(scripts / "logitlab", *call, cwd=mine)
        assert refusal.returncode == 1
        assert "clone" in refusal.stderr
        assert "Traceback" not in refusal.stderr
