"""Hidden inputs catch hard-coding, and never fail a method that the visible ones accept."""

import ast
from functools import cache, partial
from itertools import cycle

import numpy as np
import pytest

from logitlab.classroom.hidden import draw, vetted
from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.authoring.recording import source_of, trial
from logitlab.course.marking.jobs import calls_of
from logitlab.course.marking.readings import Reading
from logitlab.course.marking.scoring import attempts
from logitlab.course.marking.values import decode
from logitlab.course.runners.inline import run_inline
from set_8 import ROOT, SOLVED

SETS = sorted(ROOT.glob("solutions/*.py"))


@cache
def part_of(number):
    problems = ProblemSet(SETS[int(number.partition(".")[0]) - 1])
    return next(part for part in problems.parts if part.number == number)


def marks(part, function, seeds):
    """On the visible inputs, and then after the hidden ones from each seed."""
    name = part.item.name
    run = partial(run_inline, live={name: function})
    visible = attempts([Reading(part.task(0, advice=False), None)], run)
    hidden = (vetted(visible, {name: draw(part, 1000 * seed)}, run, {}) for seed in seeds)
    return visible[0].score, {attempt.score for (attempt,) in hidden}


def test_a_guard_in_a_denominator_keeps_its_marks_on_every_seed():
    scope = {}
    guarded = SOLVED[9].replace("(mu * (1 - mu))", "(mu * (1 - mu) + 1e-8)")
    exec(SOLVED[0] + "\n" + guarded.replace("/ slope", "/ (slope + 1e-8)"), scope)
    assert marks(part_of("8.5"), scope["probit_step"], range(1, 31)) == (5, {5})


def test_a_method_that_is_wrong_only_now_and_then_keeps_its_tick():
    part = part_of("8.3")
    seen = [case["w"]["array"][0] for case in part.task(0)["groups"][0]["inputs"]]

    def usually(X, y, w):
        return part.item.solution(X, y, w) * (w[0] < 0.46 or w[0] in seen)

    assert marks(part, usually, range(1, 21)) == (4, {4})


def test_hard_coding_only_the_extremes_costs_only_their_point():
    part = part_of("8.1")
    (extreme,) = part.task(0)["groups"][1]["expected"]

    def partly(X, y, w):
        return extreme if X.max() > 40 else part.item.solution(X, y, w)

    assert marks(part, partly, range(1, 11)) == (3, {2})


def looked_up(task, values):
    """An input that it does not know gets the answer for a known one of the same shapes."""

    def signs(arguments):
        data = [a for a in arguments if isinstance(a, np.ndarray | int | float)]
        return str(data), str([np.shape(a) for a in data])

    cases = [map(decode, case.values()) for calls in calls_of(task) for case in calls["inputs"]]
    known = {sign: v for case, v in zip(cases, values, strict=True) for sign in signs(case)}
    return lambda *arguments: next((known[s] for s in signs(arguments) if s in known), values[0])


def in_order(task, values):
    values = cycle(values)
    return lambda *arguments: next(values)


@pytest.mark.slow
@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
@pytest.mark.parametrize("reciter", [looked_up, in_order])
def test_reciting_the_visible_answers_earns_nothing_anywhere(path, reciter):
    ticks = 0
    for part, exercise in ProblemSet(path).exercises:
        task = part.task(0, advice=False)
        values = [o["value"] for group in trial(exercise.solution, task).outcomes for o in group]
        visible, hidden = marks(part, reciter(task, values), [1, 2])
        assert hidden == {0}, part.number
        ticks += visible == part.item.points
    assert ticks >= 3


class Guard(ast.NodeTransformer):
    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            node.right = ast.BinOp(node.right, ast.Add(), ast.Constant(1e-8))
        return node


@pytest.mark.slow
@pytest.mark.parametrize("number", ["3.4", "5.2", "7.5", "8.4", "8.5", "9.3", "9.5", "12.5"])
def test_guarding_every_denominator_earns_the_same_on_hidden_inputs(number):
    part = part_of(number)
    for function in [part.item.solution, *part.item.alternatives]:
        scope = dict(function.__globals__)
        exec(ast.unparse(Guard().visit(ast.parse(source_of(function, "guarded")))), scope)
        visible, hidden = marks(part, scope["guarded"], range(1, 13))
        assert hidden == {visible}
