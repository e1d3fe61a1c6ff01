"""Mark one student's files, on the visible inputs and then on the hidden ones."""

import re
from dataclasses import dataclass, field, replace
from importlib.util import find_spec

from logitlab.classroom import Ungraded
from logitlab.classroom.intake.archives import File
from logitlab.classroom.intake.choice import choose
from logitlab.classroom.sandbox.launcher import scratch_folder
from logitlab.classroom.scheme import Scheme
from logitlab.course import CourseError
from logitlab.course.marking.key import Key
from logitlab.course.marking.submission import Submission
from logitlab.course.runners.process import Launch
from logitlab.course.tutor.review import CALLS_FAILING, NOT_ATTEMPTED, Verdict, mark

GRADED = "graded"
GRADER_FAILED = "grader failed"
ONLY_VISIBLE = "fails only on hidden inputs"
# A student may well have these. If the grader does not, that is no fault of the answer's.
COMMON_PACKAGES = ["scipy", "pandas", "sklearn", "statsmodels", "sympy", "seaborn", "numba"]


@dataclass
class Result:
    status: str
    file: str = ""
    verdicts: list[Verdict] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)
    reason: str = ""  # why it was not graded
    flags: list[str] = field(default_factory=list)  # for the instructor's eyes only

    @property
    def score(self) -> int | None:
        return sum(verdict.score for verdict in self.verdicts) if self.status == GRADED else None


def rehearse(scheme: Scheme, launch: Launch) -> None:
    """If the solution cannot earn full marks here, no mark given here could be trusted."""
    for verdict in mark(scheme["visible"], scheme["solved"], None, launch):
        if not verdict.passed:
            raise CourseError(f"Nothing was graded, because the solution itself fails.\n{verdict}")


def assess(files: list[File], scheme: Scheme, launch: Launch) -> Result:
    try:
        with scratch_folder() as scratch:
            work, flags = choose(files, scheme, scratch)
        visible = _mark_apart(scheme, scheme["visible"], work.cells, None, launch)
        flags += _missing_modules(visible)
        # Hidden inputs get workers of their own, since what these ones report is shown.
        earning = [verdict.name for verdict in visible if verdict.score]
        hidden = _mark_apart(scheme, scheme["hidden"], work.cells, earning, launch)
    except Ungraded as error:
        return Result(error.status, reason=str(error))
    except Exception as error:  # a fault of ours must cost neither the student nor the class
        return failure(f"{type(error).__name__}: {error}")
    verdicts = {verdict.name: verdict for verdict in visible}
    for verdict in hidden:
        if verdict.score < verdicts[verdict.name].score:
            note = "It does well on the inputs that `check` uses, but not on new ones like them."
            verdicts[verdict.name] = replace(_discreet(verdict, note), label=ONLY_VISIBLE)
            flags.append(f"{verdict.number} {ONLY_VISIBLE}, so its results may be hard-coded.")
    if not work.written and all(verdict.label == NOT_ATTEMPTED for verdict in visible):
        flags.append("Nothing is attempted. Was the notebook saved before it was handed in?")
    return Result(GRADED, work.name, list(verdicts.values()), work.written, flags=flags)


def failure(detail: str) -> Result:
    reason = "The grader failed on this submission. That says nothing about the work in it."
    return Result(GRADER_FAILED, reason=reason, flags=[detail])


def _mark_apart(
    scheme: Scheme, key: Key, cells: list[str], names: list[str] | None, launch: Launch
) -> list[Verdict]:
    """Mark, and give an answer that calls a wrong earlier one a second try with the right one."""
    order = [task["name"] for task in key["tasks"]]
    verdicts = mark(key, cells, names, launch)
    for index, verdict in enumerate(verdicts):
        if verdict.label == CALLS_FAILING:
            lent = [_lend(scheme, name) for name in order[: order.index(verdict.name)]]
            (again,) = mark(key, cells + lent, [verdict.name], launch)
            if again.score >= verdict.score and again.label != CALLS_FAILING:
                note = "It calls an earlier answer that fails, so it was marked with a right one."
                verdicts[index] = _discreet(again, note)
    return verdicts


def _lend(scheme: Scheme, name: str) -> str:
    """A cell that defines one solution, in a scope that the student's own names cannot disturb."""
    source = "\n".join(s.source for s in Submission(scheme["solved"]).needed_by(name))
    # Written as a def, or the diagnosis would take it for a notebook variable.
    return f"@lambda _, scope={{}}: exec({source!r}, scope) or scope[{name!r}]\ndef {name}(): ..."


def _discreet(verdict: Verdict, note: str) -> Verdict:
    """Drop every word that came from the worker, which has seen hidden inputs or a solution."""
    hint = "" if verdict.label == NOT_ATTEMPTED else verdict.hint
    if verdict.label == "raises an error":
        hint = f"It raises an error. {hint}".strip()
    return replace(verdict, evidence=note, hint=hint)


def _missing_modules(verdicts: list[Verdict]) -> list[str]:
    text = "\n".join(verdict.evidence for verdict in verdicts)
    names = sorted(set(re.findall(r"ModuleNotFoundError: No module named '(\w+)", text)))
    for name in names:
        if name in COMMON_PACKAGES and not find_spec(name):
            message = f"It uses {name}, which must be installed for the grader before it can run."
            raise Ungraded("needs a package", message)
    return [f"An answer imports {name}, which the grader does not have." for name in names]
