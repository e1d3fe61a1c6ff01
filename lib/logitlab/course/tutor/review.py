"""The one checker behind the notebook, pytest and class grading."""

import ast
import json
import textwrap
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from logitlab.course.marking.key import Group, Key, Mistake, Outcome, Task
from logitlab.course.marking.submission import Submission
from logitlab.course.marking.values import SCOPE, Plain, as_array, decode, same
from logitlab.course.runners.process import SECONDS, Launch, launch_plainly, make_job, run_jobs
from logitlab.course.runners.worker import Job
from logitlab.course.tutor import diagnosis
from logitlab.course.tutor.description import contrast, show, show_inputs
from logitlab.course.tutor.diagnosis import Diagnosis

NOT_ATTEMPTED = "not attempted"
KNOWN_MISTAKE = "known mistake"
UNRECOGNISED = "wrong result"
CALLS_FAILING = "calls a failing answer"
MISSHAPEN = {"it has the form that the exercise asks for": False}


@dataclass(frozen=True)
class Verdict:
    """The marks for one exercise, and what to tell the student."""

    number: str
    name: str
    score: int
    points: int
    label: str = ""  # the kind of mistake; empty for a pass
    evidence: str = ""  # a failing input and what came of it
    hint: str = ""
    see: str = ""  # the section to reread

    @property
    def passed(self) -> bool:
        return self.score == self.points

    @property
    def headline(self) -> str:
        sign = "✓" if self.passed else "○" if self.label == NOT_ATTEMPTED else "✗"
        return f"{sign} {self.number} {self.name}   {self.score}/{self.points}"

    def __str__(self) -> str:
        advice = f"{self.hint} See §{self.see}." if self.see else self.hint
        lines = filter(None, [*self.evidence.split("\n"), advice.strip()])
        wrapped = (textwrap.indent(textwrap.fill(line, 96), "  ") for line in lines)
        return "\n".join([self.headline, *wrapped])


def total(verdicts: Collection[Verdict]) -> str:
    return f"{sum(v.score for v in verdicts)}/{sum(v.points for v in verdicts)}"


def mark(
    key: Key,
    cells: list[str],
    names: Collection[str] | None = None,
    launch: Launch = launch_plainly,
) -> list[Verdict]:
    """Mark the named exercises, or all of them, from the text of a notebook's code cells."""
    submission = Submission(cells, key["closing_imports"])
    tasks = {task["name"]: task for task in key["tasks"]}
    wanted = [name for name in tasks if names is None or name in names]
    needs = {name: submission.needed_by(name) for name in tasks}
    calls = {
        name: [o for o in tasks if o != name and any(o in s.reads for s in needs[name])]
        for name in wanted
    }
    involved = [name for name in tasks if name in wanted or any(name in c for c in calls.values())]
    verdicts = {name: v for name in involved if (v := untouched(tasks[name], submission))}
    started = [name for name in involved if name not in verdicts]
    outcomes = run_jobs([make_job(tasks[name], needs[name]) for name in started], launch)
    guard = None if launch is launch_plainly else launch  # one's own work needs none
    for name, result in zip(started, outcomes, strict=True):
        verdicts[name] = _in_context(judge(tasks[name], result, guard), submission)
    return [_pointing_back(verdicts[name], [verdicts[o] for o in calls[name]]) for name in wanted]


def judge(task: Task, outcomes: list[list[Outcome]], guard: Launch | None = None) -> Verdict:
    """Marks and feedback from outcomes alone. The extremes count only if the ordinary pass."""
    groups, observed = task["groups"], observe(task, outcomes, guard)
    failures = [_failures(*pair) for pair in zip(groups, observed, strict=True)]
    verdict = Verdict(task["number"], task["name"], task["points"], task["points"])
    if not any(failures):
        return verdict
    first = next(index for index, failed in enumerate(failures) if failed)
    group = groups[first]
    case = min(failures[first], key=lambda index: len(str(group["inputs"][index])))
    outcome = outcomes[first][case]
    lost = sum(g["points"] for g, failed in zip(groups, failures, strict=True) if failed)
    verdict = replace(verdict, score=task["points"] - lost if first else 0)
    if any("forbidden" in o for results in outcomes for o in results):
        outcome = next(o for results in outcomes for o in results if "forbidden" in o)
        verdict, first = replace(verdict, score=0), 0
    if not first and outcome.get("error", "").startswith("NotImplementedError"):
        hint = f"Not attempted, or not finished: it stops at {outcome.get('line') or 'a raise'}."
        return replace(verdict, label=NOT_ATTEMPTED, hint=hint)

    evidence = _evidence(task, group, case, outcome, observed[first][case])
    if first:
        evidence = f"Right on ordinary input, but not with {group['about']}.\n{evidence}"
    known = [m for m in task["mistakes"] if _matches(m, groups[: first + 1], observed)]
    if len(known) == 1:
        hint, see = known[0]["hint"], known[0]["see"]
        return replace(verdict, label=KNOWN_MISTAKE, evidence=evidence, hint=hint, see=see)
    found = diagnosis.misbehaviour(outcome)
    if not found and not task["conditions"]:
        found = diagnosis.wrong_values(group, [o.get("value") for o in outcomes[first]], case)
    if found and found.label == "wrong shape" and task["take"]:
        found = found._replace(hint=f"{found.hint} It should `yield` each iterate in turn.")
    label, hint = found or Diagnosis(UNRECOGNISED, "")
    return replace(verdict, label=label, evidence=evidence, hint=hint, see=task["see"])


def observe(
    task: Task, outcomes: list[list[Outcome]], guard: Launch | None = None
) -> list[list[Outcome]]:
    """What gets compared. Where many answers are right, that is which conditions each meets.

    A stray value can make the conditions run for ever, so `guard` gives them a worker of their own.
    """
    if not task["conditions"]:
        return outcomes
    cases = [
        [
            json.dumps([task["conditions"], outcome.get("value"), inputs])
            for outcome, inputs in zip(results, group["inputs"], strict=True)
        ]
        for results, group in zip(outcomes, task["groups"], strict=True)
    ]
    if guard:
        job = Job(
            name="meets",
            steps=[{"source": f"from {__name__} import meets", "line": 1, "is_import": True}],
            groups=[[{"case": case} for case in group] for group in cases],
            take=None,
            forbidden=[],
            seconds=SECONDS,
        )
        met = [[o.get("value", MISSHAPEN) for o in group] for group in run_jobs([job], guard)[0]]
    else:
        met = [list(map(meets, group)) for group in cases]
    return [
        [o if o.get("value") is None else o | {"value": m} for o, m in zip(*pair, strict=True)]
        for pair in zip(outcomes, met, strict=True)
    ]


def meets(case: str) -> dict[str, bool]:
    """Put conditions to a value. `case` is JSON for their source, the value and the inputs."""
    conditions, value, inputs = json.loads(case)
    if value is None:
        return MISSHAPEN
    scope: dict[str, Any] = dict(SCOPE)
    exec(conditions, scope)
    try:
        with np.errstate(all="ignore"):
            met = scope["conditions"](_arrays(value), *map(decode, inputs.values()))
            return {text: bool(holds) for text, holds in met.items()}
    except Exception:  # the conditions could not even be put to a value of this form
        return MISSHAPEN


def _arrays(value: Plain) -> Any:
    if not isinstance(value, list):
        return value
    array = as_array(value)
    return [_arrays(item) for item in value] if array is None else array


def _alike(a: Outcome, b: Outcome, group: Group) -> bool:
    return all(
        a.get(field) == b.get(field) for field in ("error", "stopped", "forbidden", "changed")
    ) and same(a.get("value"), b.get("value"), group["rtol"], group["atol"])


def _failures(group: Group, outcomes: list[Outcome]) -> list[int]:
    pairs = enumerate(zip(outcomes, group["expected"], strict=True))
    return [case for case, (got, value) in pairs if not _alike(got, {"value": value}, group)]


def _matches(mistake: Mistake, groups: list[Group], observed: list[list[Outcome]]) -> bool:
    return all(
        _alike(mine, theirs, group)
        for group, *both in zip(groups, observed, mistake["outcomes"], strict=False)
        for mine, theirs in zip(*both, strict=True)
    )


def _evidence(task: Task, group: Group, case: int, outcome: Outcome, observed: Outcome) -> str:
    given = f"For {show_inputs(group['inputs'][case]) or 'this call'},"
    where = f" at {outcome['line']}" if outcome.get("line") else ""
    if "forbidden" in outcome:
        return ""
    if "stopped" in outcome:
        return f"It was last seen{where}." if where else ""
    if "error" in outcome:
        unparsed = outcome["error"].startswith(("SyntaxError", "IndentationError", "TabError"))
        lead = "Python cannot read your code" if unparsed else f"{given} it failed"
        text = f"{lead}{where}.\n{outcome['error']}"
    elif same(observed["value"], group["expected"][case], group["rtol"], group["atol"]):
        text = f"{given} the value that you returned is right."
    elif observed["value"] == MISSHAPEN:
        text = f"{given} you returned {show(outcome['value'])}, which is not the form that the "
        text += "exercise asks for. Compare it with the docstring."
    elif task["conditions"] and outcome["value"] is not None:
        unmet = "; nor that ".join(text for text, met in observed["value"].items() if not met)
        text = f"{given} you returned {show(outcome['value'])}. It is not true that {unmet}."
    elif task["conditions"]:
        text = f"{given} you returned None."
    else:
        values = outcome["value"], group["expected"][case]
        text = f"{given} {contrast(*values, group['rtol'], group['atol'])}"
    return f"{text}\nIt printed: {outcome['printed']}" if "printed" in outcome else text


def untouched(task: Task, submission: Submission) -> Verdict | None:
    """The verdict on an answer that is missing, or is still the code that was handed out."""
    found = submission.definitions(task["name"])
    if not found:
        hint = f"Not attempted: no cell that has been run or saved defines {task['name']}."
    elif found[-1].node and ast.dump(found[-1].node) == ast.dump(
        ast.parse(task["starter"]).body[0]
    ):
        hint = "Not attempted yet. Write your answer in its cell, and run that cell."
        if any(other.source != found[-1].source for other in found):
            hint = "Not attempted: the last definition counts, and that is the one handed out."
    else:
        return None
    return Verdict(task["number"], task["name"], 0, task["points"], NOT_ATTEMPTED, hint=hint)


def _in_context(verdict: Verdict, submission: Submission) -> Verdict:
    """Add what only the text of the answer can show."""
    if verdict.passed or verdict.label == NOT_ATTEMPTED:
        return verdict
    if not verdict.score and (found := diagnosis.leaning(submission, verdict.name)):
        return replace(verdict, label=found.label, hint=found.hint, see="")
    if not verdict.hint and (variables := diagnosis.notebook_variables(submission, verdict.name)):
        hint = f"It reads {' and '.join(variables)} from the notebook, not from its arguments."
        return replace(verdict, hint=hint)
    return verdict


def _pointing_back(verdict: Verdict, called: list[Verdict]) -> Verdict:
    """If a failing answer calls another that fails, its own symptoms prove nothing."""
    # One that fails only at the extremes cannot explain a failure on ordinary input.
    suspects = [v for v in called if not v.passed and (verdict.score or not v.score)]
    culprits = [f"{v.name} ({v.number})" for v in suspects]
    if verdict.passed or not culprits:
        return verdict
    hint = f"It calls {' and '.join(culprits)}, which does not pass yet. Mend that first."
    return replace(verdict, label=CALLS_FAILING, hint=hint, see="")
