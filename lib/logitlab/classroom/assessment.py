"""Mark one student's files, on the visible inputs and then on the hidden ones."""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec

from logitlab.classroom import Ungraded, digest
from logitlab.classroom.hidden import vetted
from logitlab.classroom.intake.archives import File
from logitlab.classroom.intake.choice import choose
from logitlab.classroom.intake.writing import Writing
from logitlab.classroom.sandbox.launcher import scratch_folder
from logitlab.classroom.scheme import Scheme
from logitlab.course import CourseError
from logitlab.course.marking.jobs import Runner
from logitlab.course.marking.readings import Reading, Submission
from logitlab.course.marking.scoring import Attempt, attempts, best
from logitlab.course.marking.statements import Cell
from logitlab.course.runners.process import Launch, ProcessRunner
from logitlab.course.tutor.advice import advise
from logitlab.course.tutor.pointing import pointed
from logitlab.course.tutor.review import examine, mark, verdicts, with_doubt
from logitlab.course.tutor.verdict import (
    BLANK_HINT,
    CALLS_FAILING,
    NOT_ATTEMPTED,
    ONLY_VISIBLE,
    Verdict,
)

GRADED = "graded"
GRADER_FAILED = "grader failed"
# A student may well have these. If the grader does not, that is no fault of the answer's.
COMMON_PACKAGES = ["scipy", "pandas", "sklearn", "statsmodels", "sympy", "seaborn", "numba"]


@dataclass
class Result:
    status: str
    file: str = ""
    verdicts: list[Verdict] = field(default_factory=list)
    written: dict[str, Writing] = field(default_factory=dict)
    reason: str = ""  # why it was not graded
    flags: list[str] = field(default_factory=list)  # for the instructor's eyes only
    code: str = ""  # a digest of it, by which a resubmission is noticed
    beside: list[int] = field(default_factory=list)

    @property
    def score(self) -> float | None:
        return round(sum(v.score for v in self.verdicts), 9) if self.status == GRADED else None


def rehearse(scheme: Scheme, launch: Launch) -> None:
    """If the solutions cannot earn full marks here, no mark given here could be trusted."""
    key = scheme["visible"]
    for verdict in mark(key, list(map(Cell, scheme["solved"])), ProcessRunner(launch)):
        if not verdict.passed:
            raise CourseError(f"Nothing was graded, because the solution itself fails.\n{verdict}")


def assess(files: list[File], scheme: Scheme, launch: Launch) -> Result:
    try:
        with scratch_folder() as scratch:
            work, flags = choose(files, scheme, scratch)
        found = _mark(work.submission, scheme, ProcessRunner(launch))
        flags += _missing_modules(found)
    except Ungraded as error:
        return Result(error.status, reason=str(error))
    except Exception as error:  # a fault of ours must cost neither the student nor the class
        return failure(f"{type(error).__name__}: {error}")
    for verdict in found:
        if verdict.label == ONLY_VISIBLE:
            flags.append(f"{verdict.number} {ONLY_VISIBLE}, so its results may be hard-coded.")
        elif verdict.doubt:
            flags.append(
                f"{verdict.number} got {verdict.score:g}, which is in doubt. {verdict.doubt}"
            )
    if not work.written and all(v.hint == BLANK_HINT and not v.doubt for v in found):
        flags.append("Nothing is attempted. Was the notebook saved before it was handed in?")
    submission = work.submission
    for name, task in submission.tasks.items():
        if any(submission.cells[s.cell].kind != "code" for s in submission.tries(task)):
            flags.append(f"{name} was typed in a text cell, and was marked from there.")
    flags += [f"{n}: {writing.note}" for n, writing in work.written.items() if writing.note]
    code = digest([statement.source for statement in submission.statements])
    return Result(
        GRADED, work.name, found, work.written, flags=flags, code=code, beside=work.beside
    )


def failure(detail: str) -> Result:
    reason = "The grader failed on this submission. That says nothing about the work in it."
    return Result(GRADER_FAILED, reason=reason, flags=[detail])


def _mark(submission: Submission, scheme: Scheme, run: Runner) -> list[Verdict]:
    """An answer that calls a wrong earlier one gets a second try, with the right one lent to it."""

    def attempt_all(lent: dict[str, str], readings: list[Reading]) -> list[Attempt]:
        # Hidden inputs get workers of their own, since what the first ones report is shown.
        return vetted(attempts(readings, run, lent), scheme["hidden"], run, lent)

    key, earlier, marked = scheme["visible"], dict[str, str](), list[Verdict]()
    helped = set[str]()
    found = examine(key, submission.readings, partial(attempt_all, {}))
    for task, verdict in zip(key["tasks"], verdicts(key, found), strict=True):
        name = task["name"]
        failing = {other.name for other in marked if not other.passed}
        if verdict.label in (CALLS_FAILING, ONLY_VISIBLE) and found[name].reading.reads & failing:
            again = best([submission.readings(task)], partial(attempt_all, earlier))[name]
            if again.score >= verdict.score:
                verdict = _discreet(advise(again))
                helped.add(name)
        marked.append(with_doubt(verdict, submission))
        earlier[name] = scheme["solutions"][name]
    # The search's words are shown, so it must have seen no hidden input and no solution.
    own = {name: attempt for name, attempt in found.items() if name not in helped}
    return pointed(marked, own, run) if scheme["search"] else marked


def _discreet(verdict: Verdict) -> Verdict:
    """Drop every word that came from the worker, which has seen a solution."""
    hint = "" if verdict.label == NOT_ATTEMPTED else verdict.hint
    if verdict.label == "raises an error":
        hint = f"It raises an error. {hint}".strip()
    note = "It calls an earlier answer that fails, so it was marked with a right one."
    return replace(verdict, evidence=note, hint=hint)


def _missing_modules(found: list[Verdict]) -> list[str]:
    text = "\n".join(verdict.evidence for verdict in found)
    names = sorted(set(re.findall(r"ModuleNotFoundError: No module named '(\w+)", text)))
    for name in names:
        if name in COMMON_PACKAGES and not find_spec(name):
            message = f"It uses {name}, which must be installed for the grader before it can run."
            raise Ungraded("needs a package", message)
    return [f"An answer imports {name}, which the grader does not have." for name in names]
