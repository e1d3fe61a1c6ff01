"""What shall we say? The evidence against one attempt, and the mistake that best explains it."""

import builtins
from dataclasses import replace

from logitlab.course.marking.jobs import Outcomes
from logitlab.course.marking.key import Group, Mistake, Outcome, Task
from logitlab.course.marking.scoring import MISSHAPEN, Attempt, alike
from logitlab.course.marking.values import same
from logitlab.course.tutor import diagnosis
from logitlab.course.tutor.description import contrast, show, show_inputs
from logitlab.course.tutor.diagnosis import Diagnosis
from logitlab.course.tutor.verdict import (
    KNOWN_MISTAKE,
    NOT_ATTEMPTED,
    ONLY_VISIBLE,
    UNRECOGNISED,
    VAGUE,
    Verdict,
)


def advise(attempt: Attempt) -> Verdict:
    reading, task = attempt.reading, attempt.reading.task
    verdict = Verdict(
        task["number"], task["name"], attempt.score, task["points"], sections=task["sections"]
    )
    if attempt.copied:
        hint = "It does well on the inputs that `check` uses, but not on new ones like them."
        return replace(verdict, label=ONLY_VISIBLE, hint=hint)
    if not any(attempt.failures):
        return verdict
    verdict = _from_outcomes(attempt, verdict)
    if verdict.label in (NOT_ATTEMPTED, "does not finish", "calls the library"):
        return verdict
    if replaced := sorted(reading.variables & vars(builtins).keys()):
        hint = f"The notebook has a variable called {replaced[0]}, which hides Python's own."
        verdict = verdict if verdict.hint else replace(verdict, hint=hint, see="")
    if not verdict.score and (found := diagnosis.leaning(reading)):
        return replace(verdict, label=found.label, hint=found.hint, see="")
    if not verdict.hint and reading.variables:
        names = " and ".join(sorted(reading.variables))
        return replace(verdict, hint=f"It reads {names} from the notebook, not from its arguments.")
    return verdict


def shown_case(attempt: Attempt) -> tuple[int, int]:
    """The first group that it fails, and the shortest input there that it fails on."""
    first = next(index for index, failed in enumerate(attempt.failures) if failed)
    inputs = attempt.reading.task["groups"][first]["inputs"]
    return first, min(attempt.failures[first], key=lambda index: len(str(inputs[index])))


def _from_outcomes(attempt: Attempt, verdict: Verdict) -> Verdict:
    task, outcomes, observed = attempt.reading.task, attempt.outcomes, attempt.observed
    first, case = shown_case(attempt)
    group = task["groups"][first]
    outcome = attempt.forbidden or outcomes[first][case]
    if not first and outcome.get("error", "").startswith("NotImplementedError"):
        hint = f"Not attempted, or not finished: it stops at {outcome.get('line') or 'a raise'}."
        return replace(verdict, label=NOT_ATTEMPTED, hint=hint)

    evidence = _evidence(task, group, case, outcome, observed[first][case])
    if verdict.score:
        evidence = f"Right on ordinary input, but not with {group['about']}.\n{evidence}"
    known = [m for m in task["mistakes"] if _matches(m, task["groups"][: first + 1], observed)]
    if not known and task["conditions"]:  # the hint for failing these requirements, on any input
        mine = observed[first][case]
        known = [
            m for m in task["mistakes"] if all(alike(mine, o, group) for o in m["outcomes"][-1])
        ]
    if len(known) == 1 and not attempt.forbidden:
        hint, see = known[0]["hint"], known[0]["see"]
        return replace(verdict, label=KNOWN_MISTAKE, evidence=evidence, hint=hint, see=see)
    found = diagnosis.misbehaviour(outcome)
    if not found and not task["conditions"]:
        found = diagnosis.wrong_values(group, [o.get("value") for o in outcomes[first]], case)
    if found and found.label == "wrong shape" and task["take"] and not first:
        found = found._replace(hint=f"{found.hint} It should `yield` each iterate in turn.")
    label, hint = found or Diagnosis(UNRECOGNISED, "")
    if label in VAGUE:
        hint = group["hint"] or hint
    # No theory will mend a bracket.
    see, slip = ("", "a syntax error") if _unparsed(outcome) else (task["see"], "")
    return replace(verdict, label=label, evidence=evidence, hint=hint, see=see, slip=slip)


def _unparsed(outcome: Outcome) -> bool:
    return outcome.get("error", "").startswith(("SyntaxError", "IndentationError", "TabError"))


def _matches(mistake: Mistake, groups: list[Group], observed: Outcomes) -> bool:
    return all(
        alike(mine, theirs, group)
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
        lead = "Python cannot read your code" if _unparsed(outcome) else f"{given} it failed"
        error = outcome["error"].partition(" Use a.any() or a.all()")[0]  # seldom the cure
        text = f"{lead}{where}.\n{error}"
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
