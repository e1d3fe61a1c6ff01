"""`logitlab release`: what students get, what Gradescope gets, and the worked solution."""

import io
import json
import re
import stat
import zipfile
from pathlib import Path

import logitlab
from logitlab.classroom.preparation import find_set, make_scheme, secret_seed
from logitlab.classroom.scheme import Scheme
from logitlab.course import BOOK, CourseError, say
from logitlab.course.authoring.ledger import write_whole
from logitlab.course.authoring.notebooks import (
    lecture_cells,
    notebook_text,
    problem_cells,
    worked_in,
)
from logitlab.course.authoring.problem_set import PUBLIC_SEED, ProblemSet
from logitlab.course.authoring.proof import faults

PACKAGE = Path(logitlab.__file__).parent
TEMPLATES = Path(__file__).with_name("templates")
PROJECT_FILES = ["start.py", "requirements.txt", "pyproject.toml", "hatch_build.py", "LICENSE"]
SCRIPTS = ["setup.sh", "run_autograder"]
# What grading needs, and then what a student's answer may well import.
GRADESCOPE_PACKAGES = (
    "numpy ipython jupytext landlockpy pyseccomp matplotlib ipywidgets scipy pandas"
)

Files = dict[str, bytes]


def release(name: str, output: Path) -> None:
    problems, solution = find_set(name), output / "solution.ipynb"
    if absent := [file for file in PROJECT_FILES if not (BOOK / file).exists()]:
        raise CourseError(
            f"student.zip needs {absent[0]}, which comes with a clone of logitlab's repository. "
            "Install logitlab from one with `pip install -r requirements.txt`, and release again."
        )
    if worked_in(solution):
        raise CourseError(f"Refusing to overwrite {solution}, which someone has worked in.")
    if fault := next(faults(problems, [PUBLIC_SEED]), None):
        raise CourseError(f"{problems.name} does not mark fairly, so it is not released.\n{fault}")
    scheme = make_scheme(problems, secret_seed(output))
    key = json.dumps(scheme["visible"]).encode()
    files = {
        "student.zip": _zip(_for_students(problems, key), f"{problems.name}/"),
        "gradescope.zip": _zip(_for_gradescope(scheme)),
        solution.name: notebook_text(problem_cells(problems, solved=True)).encode(),
    }
    if name.lower().endswith(".py") or not (BOOK / "solutions" / f"{problems.name}.py").exists():
        files[f"keys/{problems.name}.json"] = key  # for the checks in a private set's solution
    for file, content in files.items():
        write_whole(output / file, content)
        say(f"wrote {output / file}")
    print("Hand out student.zip only. gradescope.zip and solution.ipynb hold the answers.")


def _for_students(problems: ProblemSet, key: bytes) -> Files:
    """Notebooks are made afresh, since the instructor's own copies may have answers in them."""
    readme = (TEMPLATES / "student.md").read_text(encoding="utf-8")
    notebooks = {f"notebooks/{p.stem}": lecture_cells(p) for p in BOOK.glob("lectures/*.md")}
    notebooks[f"exercises/{problems.name}"] = problem_cells(problems, solved=False)
    elsewhere = rf"\[([^\[\]]*)\]\(\.\./exercises/(?!{re.escape(problems.name)}\.)[^)]*\)"
    for cell in (cell for cells in notebooks.values() for cell in cells):
        cell.source = re.sub(elsewhere, r"\1", cell.source)  # the other sets are not in the zip
    return {
        "README.md": readme.format(title=problems.title, name=problems.name).encode(),
        f"exercises/keys/{problems.name}.json": key,
        **{f"{path}.ipynb": notebook_text(cells).encode() for path, cells in notebooks.items()},
        **{file: (BOOK / file).read_bytes() for file in PROJECT_FILES},
        **_library(),
    }


def _for_gradescope(scheme: Scheme) -> Files:
    return {
        # Read as text, so that a Windows checkout's line endings cannot break the scripts.
        **{name: (TEMPLATES / name).read_text(encoding="utf-8").encode() for name in SCRIPTS},
        "requirements.txt": "\n".join([*GRADESCOPE_PACKAGES.split(), ""]).encode(),
        "scheme.json": json.dumps(scheme).encode(),
        **_library(),
    }


def _library() -> Files:
    paths = (path.relative_to(PACKAGE) for path in PACKAGE.rglob("*") if path.is_file())
    return {
        f"lib/logitlab/{path.as_posix()}": (PACKAGE / path).read_bytes()
        for path in paths
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }


def _zip(files: Files, folder: str = "") -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(folder + name)
            entry.create_system = 3  # Unix, so that the mode counts wherever this was made
            entry.external_attr = (stat.S_IFREG | (0o755 if name in SCRIPTS else 0o644)) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return content.getvalue()
