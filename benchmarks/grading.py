"""Time `logitlab grade` against `nbgrader autograde`, and then on large classes. Needs Linux.

    python benchmarks/grading.py [--nbgrader PROGRAM] [--classes 300 3000]

Both graders get the very same notebook files, and every mark is checked.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from simulated_class import answers, write_class

import logitlab
from logitlab.classroom.preparation import find_set
from logitlab.course.authoring.notebooks import notebook_text
from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.marking.key import Group, Task
from logitlab.course.marking.values import decode

NOTEBOOK = "ps8/08_irls.ipynb"


def timed(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds on the clock, and the most megabytes seen in all its processes together."""
    environment = os.environ | {
        "HOME": str(folder),
        "PATH": f"{Path(command[0]).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(Path(logitlab.__file__).parents[1]),
    }
    with (folder / "log").open("w") as log:
        start, memory = time.perf_counter(), 0
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = psutil.Process().children(recursive=True)
                memory = max(memory, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
        seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{(folder / 'log').read_text()[-3000:]}")
    return seconds, memory / 1e6


def grade(submissions: str, folder: Path, *options: str) -> tuple[float, float]:
    command = shutil.which("logitlab", path=Path(sys.executable).parent) or "logitlab"
    return timed([command, "grade", "08", submissions, "-o", "results", *options], folder)


def agreeing(path: Path, column: str, due: dict[str, int | None]) -> str:
    with path.open(encoding="utf-8", newline="") as file:
        given = {row[column]: row["score"] for row in csv.DictReader(file)}
    right = sum((float(given[name]) if given[name] else None) == due[name] for name in due)
    return f"{right} of {len(due)}"


def nbgrader_cell(source: str, name: str, points: int | None = None) -> NotebookNode:
    """An answer cell or, if it has points, a test cell."""
    test = points is not None
    role = dict(grade_id=name, grade=test, locked=test, solution=not test, schema_version=3)
    return new_code_cell(source, metadata={"nbgrader": role | ({"points": points} if test else {})})


def assertions(task: Task, group: Group) -> str:
    lines = []
    for inputs, expected in zip(group["inputs"], group["expected"], strict=True):
        values = (repr(decode(data)).replace("array(", "np.array(") for data in inputs.values())
        call = f"{task['name']}({', '.join(values)})"
        tolerances = f"{group['rtol']}, {group['atol']}"
        lines.append(f"np.testing.assert_allclose({call}, {expected}, {tolerances})")
    return "\n".join(lines)


def write_assignment(problems: ProblemSet, path: Path) -> None:
    """The set for nbgrader. It is spared our checks, the closing figure and hidden inputs."""
    set_up = next(cell for cell in problems.source if cell.kind == "code")
    cells = [new_code_cell(set_up.source)]
    for task in problems.key()["tasks"]:
        cells.append(nbgrader_cell(task["starter"], task["name"]))
        for index, group in enumerate(task["groups"]):
            tests = assertions(task, group)
            if index:  # as with us, the extremes count only if ordinary input passes
                tests = f"{assertions(task, task['groups'][0])}\n{tests}"
            cells.append(nbgrader_cell(tests, f"{task['name']}_{index}", group["points"]))
    path.parent.mkdir(parents=True)
    path.write_text(notebook_text(cells), encoding="utf-8")


def race(nbgrader: str, count: int, folder: Path) -> None:
    problems = find_set("08")
    write_assignment(problems, folder / "source" / NOTEBOOK)
    timed([nbgrader, "generate_assignment", "ps8"], folder)
    due: dict[str, int | None] = {}
    for index, chosen in enumerate(answers(problems, count, loops=False)):
        notebook = json.loads((folder / "release" / NOTEBOOK).read_bytes())
        for cell in notebook["cells"]:
            if answer := chosen.get(cell["metadata"].get("nbgrader", {}).get("grade_id")):
                cell["source"] = answer.code
        path = folder / "submitted" / f"s{index}" / NOTEBOOK
        path.parent.mkdir(parents=True)
        nbformat.write(nbformat.from_dict(notebook), path)
        due[f"s{index}"] = sum(answer.score for answer in chosen.values())
    theirs, _ = timed([nbgrader, "autograde", "ps8"], folder)
    quick, _ = grade("submitted", folder, "--no-search")
    quick_marks = agreeing(folder / "results" / "grades.csv", "student", due)
    shutil.rmtree(folder / "results")
    ours, _ = grade("submitted", folder)
    timed([nbgrader, "export"], folder)
    print(f"| the same {count} notebooks | seconds | rate | marks as due |\n|---|---|---|---|")
    for name, seconds, marks in [
        ("nbgrader autograde", theirs, agreeing(folder / "grades.csv", "student_id", due)),
        ("logitlab grade", ours, agreeing(folder / "results" / "grades.csv", "student", due)),
        ("logitlab grade --no-search", quick, quick_marks),
    ]:
        print(f"| `{name}` | {seconds:.1f} | {theirs / seconds:.1f}× | {marks} |", flush=True)


def scale(count: int, folder: Path) -> None:
    due = write_class(folder, count)
    seconds, memory = grade("submissions.zip", folder, "--gradebook", "export.csv")
    marks = agreeing(folder / "results" / "grades.csv", "student", due)
    each = 1000 * seconds / count
    print(f"| {count:,} | {seconds:.1f} | {each:.0f} | {memory:.0f} | {marks} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nbgrader", default="nbgrader", help="best kept in its own environment")
    parser.add_argument("--notebooks", type=int, default=40, help="how many to race on")
    parser.add_argument("--classes", type=int, nargs="*", default=[300], metavar="SIZE")
    args = parser.parse_args()
    if not (nbgrader := shutil.which(args.nbgrader)):
        parser.error(f"{args.nbgrader} was not found. Install nbgrader and numpy, and name it.")
    with tempfile.TemporaryDirectory() as folder:
        if args.notebooks:
            race(os.path.abspath(nbgrader), args.notebooks, Path(folder))
        print("\n| students | seconds | ms each | peak MB | marks as due |\n|---|---|---|---|---|")
        for count in args.classes:
            scale(count, Path(folder, str(count)))


if __name__ == "__main__":
    main()
