"""`logitlab grade`: from a class's submissions to grades, feedback and a report."""

import sys
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from logitlab.classroom.intake.handins import collect
from logitlab.classroom.preparation import SEED_FILE, find_set, make_scheme, secret_seed
from logitlab.classroom.results import gradebook
from logitlab.classroom.results.folder import Folder
from logitlab.classroom.results.students import Student
from logitlab.classroom.sandbox.launcher import scratch_folder, why_unconfined
from logitlab.classroom.sandbox.pool import assess_all
from logitlab.course import CourseError, say
from logitlab.course.authoring.ledger import write_whole

tqdm.monitor_interval = 0  # its thread would stop the pool from forking


def grade(
    name: str,
    submissions: Path,
    output: Path,
    exported: Path | None = None,
    column: str | None = None,
    unconfined: bool = False,
    search: bool = True,
) -> None:
    if column and not exported:
        raise CourseError("--column names a column of the gradebook, so it needs --gradebook.")
    if output.resolve() == submissions.resolve():
        raise CourseError("Give the results a folder of their own, apart from the submissions.")
    problems, seed = find_set(name), secret_seed(output)
    scheme = make_scheme(problems, seed, search)
    export = gradebook.read_export(exported, scheme["visible"], column) if exported else None
    with scratch_folder() as scratch:
        handins = collect(submissions, scratch, output)
        folder = Folder(output, scheme, handins)
        if not unconfined:
            _insist_on_confinement()
        marking = assess_all([handin.files for handin in handins], scheme, scratch)
        try:
            results = list(tqdm(marking, "Grading", len(handins), unit=" students", disable=None))
        except KeyboardInterrupt:
            raise CourseError(f"Interrupted. Nothing in {output} has changed.") from None
        students, notes = folder.settle(results, export)
        write_whole(output / SEED_FILE, f"{seed}\n".encode())
        notes += folder.write(students, export, notes, scratch)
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


def _summary(students: list[Student], output: Path) -> list[str]:
    ungraded = Counter(s.result.status for s in students if s.result.score is None)
    lines = [f"Graded {len(students) - ungraded.total()} of {len(students)} submissions."]
    if ungraded:
        lines.append(f"Not graded: {', '.join(f'{why} ({n})' for why, n in ungraded.items())}.")
    if flagged := sum(bool(s.result.flags) for s in students if s.result.score is not None):
        lines.append(f"Graded, but worth a look: {flagged}.")
    if waiting := sum(len(s.unmarked) for s in students if not s.marks.shares):
        lines.append(
            f"Written answers still to mark, which count 0 for now: {waiting}. "
            f"Mark them in {output / 'marking.html'}, and run this again."
        )
    return lines


def _tell(lines: list[str]) -> None:
    """Names can hold anything, including what would command a terminal."""
    for line in lines:
        say("".join(c if c.isprintable() else "?" for c in line))
