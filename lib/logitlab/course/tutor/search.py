"""Search small edits of a wrong answer for one or two that make it pass."""

import ast
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from logitlab.course.marking.key import Outcome
from logitlab.course.marking.values import numbers_in
from logitlab.course.tutor.edits import rounds
from logitlab.course.tutor.edits.trees import Edit
from logitlab.course.tutor.trials import Case, Limits, Trials
from logitlab.course.tutor.watching import Watch

MAX_TRIALS = 6_000
FOLLOWED = 3  # how many leads get every second edit; the rest get only the harmless ones
MAX_WORK = 1_800_000  # in the units of trials.py: about 3 seconds
# Other edits can turn almost any answer into "you left this out", which would be a false story.
HARMLESS = {"caret", "times", "call", "return", "depth", "twice", "epsilon", "count", "axis"}
HARMLESS |= {"transpose", "sign", "average", "product", "entrywise", "quotient", "power"}


class Lead(NamedTuple):
    """An edit that does not mend the answer, but may be one of two that do."""

    distance: float
    edit: Edit
    mistake: int | None  # the known mistake that it turns the answer into

    def rank(self) -> tuple[float, bool]:
        """Closest first. Of two that come to the same, blame a sign that is there."""
        handicap = 1 if self.edit.kind in HARMLESS else 2
        return handicap * round(self.distance, 9), self.edit.adds_minus


class Search:
    def __init__(self, trials: Trials, cases: list[Case], probe: Case) -> None:
        """A mend must pass all the cases. The probe is one that fails, and is tried first."""
        self.trials, self.probe, self.count = trials, probe, 0
        self.others = sorted((case for case in cases if case != probe), key=lambda case: case.size)
        self.leads: list[Lead] = []
        self.before = trials.run(trials.define(), probe)
        self._steps_before = trials.used.steps
        # Most edits that loop are stopped at once. Code that fails early gives no such measure.
        finished = "value" in self.before
        self.limits = (trials.used if finished else Limits(2_000, 8 * probe.size)).times(5)

    def singles(self, depth: int) -> list[Edit]:
        """Every edit that mends it, from the first of so many rounds that has one."""
        for edits in islice(self._rounds(), depth):
            if mends := [edit for edit in self._affordable(edits) if self._mends(edit, self.leads)]:
                return mends
        return []

    def pairs(self) -> tuple[Edit | None, list[Edit]]:
        """The most promising first edit that a second can complete, and every such second."""
        seen = set()
        for lead in self._affordable(sorted(self.leads, key=Lead.rank)):
            if (story := (round(lead.distance, 9), lead.mistake)) in seen:
                continue  # another way to write an edit that has been followed up
            seen.add(story)
            with lead.edit.made():
                depth = 2 if lead.mistake is not None or len(seen) == 1 else 1
                for edits in islice(self._rounds(), depth):
                    edits = [e for e in edits if len(seen) <= FOLLOWED or e.kind in HARMLESS]
                    if mends := [e for e in self._affordable(edits) if self._mends(e, None)]:
                        return lead.edit, [e for e in mends if not e.adds_minus] or mends
        return None, []

    def hardiest(self, mends: list[Edit], extremes: list[Case]) -> list[Edit]:
        """Those that do best at the extremes too, since the rest have broken something."""
        scores = []
        for edit in mends:
            with edit.made():
                function = self.trials.define()
            scores.append(sum(self.trials.passes(self._run(function, c), c) for c in extremes))
        return [edit for edit, score in zip(mends, scores, strict=True) if score == max(scores)]

    def unconverged(self) -> list[Edit]:
        """Edits that only let a loop run for longer, and so bring the result closer."""
        before = self._distance(self.before, self.probe)
        return [
            x.edit for x in self.leads if x.edit.kind == "precision" and x.distance < 0.9 * before
        ]

    def guards(self) -> list[Edit]:
        """Edits that take away a tiny term, and so show that it is what decides the result."""
        tiny = (lead.edit for lead in self.leads if lead.edit.kind == "epsilon")
        return [edit for edit in tiny if not isinstance(edit.marked[0], ast.Constant)]

    def towards_known(self) -> list[Lead]:
        """The edits that bring it closer, and leave only a known mistake."""
        cases, trials = [self.probe, *self.others], self.trials

        def distances() -> list[float]:
            function = trials.define()
            return [self._distance(self._run(function, case), case) for case in cases]

        before, found = distances(), []
        for lead in self.leads:
            if lead.mistake is not None and lead.edit.kind in HARMLESS:
                with lead.edit.made():
                    found += [lead] * (sum(distances()) < sum(before))
        return found

    def _rounds(self) -> Iterator[list[Edit]]:
        watch = Watch(self.trials.tree)
        self._run(self.trials.define(watch), self.probe)
        for edits in rounds(self.trials.tree, watch):
            self.trials.work += 30 * len(edits)
            yield edits

    def _affordable(self, items: list[Any]) -> Iterator[Any]:
        for item in items:
            if self.count >= MAX_TRIALS or self.trials.work >= MAX_WORK:
                return
            yield item

    def _mends(self, edit: Edit, leads: list[Lead] | None) -> bool:
        trials = self.trials
        self.count += 1
        with edit.made():
            function = trials.define()
        if not function:
            return False
        outcome = trials.run(function, self.probe, self.limits)
        if trials.passes(outcome, self.probe) and all(
            trials.passes(self._run(function, case), case) for case in self.others
        ):
            return True
        if leads is not None and not trials.agree(outcome, self.before, self.probe):
            mistake = self._known(function, outcome)
            distance = self._distance(outcome, self.probe)
            leads.append(Lead(distance if mistake is None else distance / 100, edit, mistake))
        return False

    def _run(self, function: Any, case: Case) -> Outcome:
        """For the few edits that get past the probe, with room for a larger input."""
        limits = Limits(20 * self.limits.steps, self.limits.memory + 100 * case.size)
        return self.trials.run(function, case, limits.times(1))

    def _known(self, function: Any, outcome: Outcome) -> int | None:
        trials, probe = self.trials, self.probe
        if "value" not in outcome or probe.group or trials.task["conditions"]:
            return None  # errors and unmet conditions are too much alike
        if (abs(numbers_in(outcome["value"])) <= trials.task["groups"][0]["atol"]).all():
            return None  # and so are results that are all zeros
        for number, mistake in enumerate(trials.task["mistakes"]):
            recorded = mistake["outcomes"]
            if len(recorded) == 1 and trials.agree(outcome, recorded[0][probe.number], probe):
                runs = ((self._run(function, case), case) for case in self.others)
                if all(trials.agree(got, recorded[0][case.number], case) for got, case in runs):
                    return number
        return None

    def _distance(self, outcome: Outcome, case: Case) -> float:
        """From 0 for the right numbers to 1 for useless ones; more for no numbers or an error."""
        if "value" not in outcome:
            moved_on = "value" not in self.before and self.trials.used.steps > self._steps_before
            return 2 if moved_on else 3
        got, wanted = numbers_in(outcome["value"]), numbers_in(self.trials.expected(case))
        if got.shape != wanted.shape or not got.size:
            return 1.5
        with np.errstate(all="ignore"):
            gaps = np.nan_to_num(abs(got - wanted) / (abs(got) + abs(wanted) + 1e-12), nan=1.0)
            ratios = (got / wanted)[wanted != 0]
            if len(ratios) > 1 and ratios[0] and np.allclose(ratios, ratios[0]):
                return float(gaps.mean() / 100)  # only a sign or a factor is left
        return float(np.mean(gaps**0.5))  # the root rewards an entry that is exactly right
