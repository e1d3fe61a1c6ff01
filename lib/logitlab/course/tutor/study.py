"""Look into a wrong answer. This runs where the answer runs, and reports in plain data."""

import ast
from typing import Any, TypedDict

import numpy as np

from logitlab.course.marking.jobs import Study
from logitlab.course.marking.key import Outcome
from logitlab.course.marking.values import numbers_in
from logitlab.course.tutor import errors
from logitlab.course.tutor.edits.trees import Edit
from logitlab.course.tutor.milestones import Progress, progress
from logitlab.course.tutor.names import unknown
from logitlab.course.tutor.overflow import NOT_FINITE, origin
from logitlab.course.tutor.search import Search
from logitlab.course.tutor.trials import Case, Runaway, Trials
from logitlab.course.tutor.watching import Watch, is_numeric

MAX_SIZE = 20_000  # numbers in an input; with more, a trial takes too long to repeat
ENDLESS = "an endless loop"

Span = list[int]  # which of the sources, the line in it, and the first and last byte of that line
Mend = tuple[str, list[Span]]  # a kind of slip, and where it is


class Finding(TypedDict, total=False):
    cause: tuple[str, str, list[Span]]  # of an exception or a NaN: its kind, what to say, and where
    mends: list[Mend]  # any one of which makes the answer pass, once `first` is made too
    first: Mend
    leaves: int  # the known mistake that is all that is left, after any one of the mends
    progress: tuple[list[str], str, list[Span]]


def study(brief: Study, scope: dict[str, Any]) -> Finding:
    return _Study(brief, scope).finding()


class _Study:
    def __init__(self, brief: Study, scope: dict[str, Any]) -> None:
        self.brief, self.scope = brief, scope
        self.trials = trials = Trials(brief["sources"], brief["task"], scope)
        self.home = {n: i for i, top in enumerate(trials.tree.body) for n in ast.walk(top)}

    def finding(self) -> Finding:
        trials, brief, found = self.trials, self.brief, Finding()
        group, number = brief["case"]
        watch, shown = Watch(trials.tree), trials.cases(group)[number]
        outcome = trials.run(trials.define(watch), shown)
        marked = brief["outcome"].get("error")
        if isinstance(trials.error, NameError) and outcome["error"] != marked:
            return found  # the marking has blamed the statement that should have defined it
        if cause := self._cause(outcome, shown, watch):
            kind, text, nodes = cause
            found["cause"] = kind, text, list(map(self._span, nodes))
            if kind not in (NOT_FINITE, ENDLESS) and not errors.SYMPTOMS.search(kind):
                return found
        return found | self._search(group, explained=bool(cause))

    def _search(self, group: int, explained: bool) -> Finding:
        trials, brief, found = self.trials, self.brief, Finding()
        cases = [case for g in sorted({0, group}) for case in trials.cases(g)]
        function = trials.define()
        small = [case for case in cases if case.size <= MAX_SIZE]
        failing = [c for c in small if not trials.passes(trials.run(function, c), c)]
        if not failing or failing[0].group != group:
            return found
        search = Search(trials, cases, min(failing, key=lambda case: case.size))
        # A known mistake needs only its line. At an extreme, or where many answers are right,
        # a far-fetched edit is more likely to pass by luck than to be the story.
        thorough = not (brief["known"] or group or trials.task["conditions"])
        mends = search.singles(3 if thorough else 2 if trials.task["conditions"] else 1)
        extremes = [c for g in range(1, len(trials.task["groups"])) for c in trials.cases(g)]
        mends = search.hardiest(mends, [case for case in extremes if case.size <= MAX_SIZE])
        if [edit.kind for edit in mends].count("whole") > 1:
            mends = []  # all() does as well as any(), so neither is what was meant
        if group and not (mends or brief["known"] or explained):
            mends = search.guards()
        if thorough and not mends:
            first, mends = search.pairs()
            if first:
                found["first"] = self._mend(first)
            elif leads := search.towards_known():
                found["leaves"] = known = leads[0].mistake or 0
                mends = [lead.edit for lead in leads if lead.mistake == known]
            else:
                mends = search.unconverged()
        found["mends"] = list(map(self._mend, mends))
        if thorough and "first" not in found:
            last, other = self._progress(failing[-1]), self._progress(failing[0])
            right = [name for name in last.right if name in other.right]  # so not by luck
            found["progress"] = right, last.missing, list(map(self._span, last.suspects))
        return found

    def _cause(self, outcome: Outcome, case: Case, watch: Watch) -> errors.Cause | None:
        error, node = self.trials.error, watch.open[-1] if watch.open else None
        if isinstance(error, Runaway):
            loops = [node for node in watch.open if isinstance(node, ast.While)]
            text = "This loop goes on and on. What would have to change for it to end?"
            endless = loops and "stopped" in self.brief["outcome"]
            return (ENDLESS, text, loops[-1:]) if endless else None
        if isinstance(error, NameError) and node:
            return *unknown(error, self.trials.task, [*self.scope, *watch.scope_of(node)]), [node]
        if error and node:
            cause = errors.explain(error, watch)
            return cause if cause[0] or "nan" not in watch.first else origin(watch, "nan")
        if outcome.get("value") is None and isinstance(node, ast.Return):
            return errors.why_none([watch.last], watch)
        if isinstance(node, ast.Return) and self._lacks_a_part(node, watch):
            text = "On this input it leaves with one result, where another `return` gives several."
            return "a result that is missing", text, [node]
        got, wanted = numbers_in(outcome.get("value")), numbers_in(self.trials.expected(case))
        for word, test in ("nan", np.isnan), ("inf", np.isinf):
            if test(got).sum() > test(wanted).sum() and word in watch.first:
                return origin(watch, word)
        return None

    def _progress(self, case: Case) -> Progress:
        watch = Watch(self.trials.tree)
        finished = "value" in self.trials.run(self.trials.define(watch), case)
        return progress(self.trials.task["milestones"] * finished, case.number, watch)

    def _lacks_a_part(self, taken: ast.Return, watch: Watch) -> bool:
        parts = list(ast.walk(self.trials.tree.body[-1]))
        several = any(isinstance(n, ast.Return) and isinstance(n.value, ast.Tuple) for n in parts)
        nested = any(isinstance(n, ast.FunctionDef) for n in parts[1:])
        return several and not nested and is_numeric(watch.latest.get(taken.value))

    def _mend(self, edit: Edit) -> Mend:
        return edit.kind, list(map(self._span, edit.marked))

    def _span(self, node: Any) -> Span:
        """A node that an edit has made stands where the one that it replaced did."""
        home = self.home.get(node, len(self.trials.tree.body) - 1)
        end = node.end_col_offset if node.end_lineno == node.lineno else 10_000
        return [home, node.lineno, node.col_offset, end]
