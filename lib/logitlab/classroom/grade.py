"""`logitlab grade`: from a class's submissions to grades, feedback and a report."""

import sys
from collections import Counter
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from logitlab.classroom.intake.handins import collect
from logitlab.classroom.preparation import SEED_FILE, find_set, make_scheme, secret_seed
from logitlab.classroom.results.gradebook import Gradebook
from logitlab.classroom.results.pages import Student, render
from logitlab.classroom.results.sheet import SHEET_FILE, Sheet
from logitlab.classroom.sandbox.launcher import scratch_folder, why_unconfined
from logitlab.classroom.sandbox.pool import assess_all
from logitlab.classroom.scheme import autograded_points
from logitlab.classroom.tables import Table, as_text
from logitlab.course import CourseError, say
from logitlab.course.authoring.ledger import Ledger, write_whole
from logitlab.course.marking.key import Key

LEDGER = ".digests.json"
tqdm.monitor_interval = 0  # its thread would stop the pool from forking


def grade(
    name: str,
    submissions: Path,
    output: Path,
    export: Path | None = None,
    column: str | None = None,
    unconfined: bool = False,
) -> None:
    if column and not export:
        raise CourseError("--column names a column of the gradebook, so it needs --gradebook.")
    if output.resolve() == submissions.resolve():
        raise CourseError("Give the results a folder of their own, apart from the submissions.")
    problems, seed = find_set(name), secret_seed(output)
    scheme = make_scheme(problems, seed)
    key = scheme["visible"]
    gradebook = Gradebook(export, key, column) if export else None
    with scratch_folder() as scratch:
        handins = collect(submissions, scratch, output)
        names = [handin.student for handin in handins]
        Sheet(output / SHEET_FILE, key, names)  # a slip in it is best found before the wait
        if not unconfined:
            _insist_on_confinement()
        output.mkdir(parents=True, exist_ok=True)
        marking = assess_all([handin.files for handin in handins], scheme, scratch)
        try:
            results = list(tqdm(marking, "Grading", len(handins), unit=" students", disable=None))
        except KeyboardInterrupt:
            raise CourseError(f"Interrupted. Nothing in {output} has changed.") from None

    sheet = Sheet(output / SHEET_FILE, key, names)  # as it is now, in case it was saved meanwhile
    students = [Student(n, r, sheet.marks[n]) for n, r in zip(names, results, strict=True)]
    files, notes = [("grades.csv", _grades(key, students).encode())], []
    if gradebook:
        totals = {student.name: student.total for student in students}
        notes = gradebook.fill(handins, totals, any(s.marks.written for s in students))
        files.append(("gradebook.csv", gradebook.table.encode()))
    write_whole(output / SEED_FILE, f"{seed}\n".encode())
    if sheet.changed:
        write_whole(output / SHEET_FILE, sheet.table.encode())
    aside = Ledger(output, LEDGER).replace(chain(files, render(key, students, notes)))
    if aside:
        notes.append(f"Files that you had edited are kept in {aside}.")
    _tell([*_summary(students, output), *notes, f"Start with {output / 'report.html'}."])


def _insist_on_confinement() -> None:
    if not (reason := why_unconfined()):
        return
    warning = (
        f"This system cannot confine the students' code. {reason} "
        "The code would run with your rights, over your files and the network."
    )
    if not sys.stdin.isatty():
        raise CourseError(f"{warning} To go ahead all the same, add --unconfined.")
    if input(f"{warning} Go ahead? [y/N] ").strip().lower() not in ("y", "yes"):
        raise CourseError("Nothing was run.")


def _grades(key: Key, students: list[Student]) -> Table:
    exercises = [f"{task['number']} {task['name']}" for task in key["tasks"]]
    rows = [["student", "status", "score", "max_score", *exercises]]
    for student in students:
        result = student.result
        score = "" if result.score is None else str(result.score)
        each = [str(verdict.score) for verdict in result.verdicts] or [""] * len(exercises)
        rows.append([as_text(student.name), result.status, score, str(autograded_points(key))])
        rows[-1] += each
    return Table(rows)


def _summary(students: list[Student], output: Path) -> list[str]:
    ungraded = Counter(s.result.status for s in students if s.result.score is None)
    lines = [f"Graded {len(students) - ungraded.total()} of {len(students)} submissions."]
    if ungraded:
        lines.append(f"Not graded: {', '.join(f'{why} ({n})' for why, n in ungraded.items())}.")
    if flagged := sum(bool(s.result.flags) for s in students if s.result.score is not None):
        lines.append(f"Graded, but worth a look: {flagged}.")
    if waiting := sum(len(student.unmarked) for student in students):
        lines.append(
            f"Written answers still to mark, which count 0 for now: {waiting}. "
            f"Mark them in {output / SHEET_FILE}, and run this again."
        )
    return lines


def _tell(lines: list[str]) -> None:
    """Names can hold anything, including what would command a terminal."""
    for line in lines:
        say("".join(c if c.isprintable() else "?" for c in line))
