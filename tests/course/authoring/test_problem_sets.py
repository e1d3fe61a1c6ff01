"""The proof that every problem set in the book marks fairly."""

import json
import re
from functools import cache
from pathlib import Path

import pytest

from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.authoring.proof import faults, task_faults
from logitlab.course.authoring.recording import source_of
from logitlab.course.exercise import Written
from logitlab.course.files import read_key
from logitlab.course.runners.inline import run_inline
from logitlab.course.tutor.review import mark

ROOT = Path(__file__).parents[3]
pytestmark = pytest.mark.parametrize("name", sorted(p.stem for p in ROOT.glob("solutions/*.py")))


@cache
def load(name):
    return ProblemSet(ROOT / "solutions" / f"{name}.py")


@pytest.mark.parametrize(
    "seeds", [[0], pytest.param(range(1, 20), marks=pytest.mark.slow)], ids=str
)
def test_right_answers_earn_everything_and_each_mistake_gets_its_own_hint(name, seeds):
    found = list(faults(load(name), seeds))
    assert not found, "\n\n".join(found[:5])


def test_the_key_that_students_hold_marks_fairly_on_this_machine(name):
    key = read_key(ROOT / "exercises" / "keys" / f"{name}.json")
    for (_, exercise), task in zip(load(name).exercises, key["tasks"], strict=True):
        assert not list(task_faults(exercise, task))


def test_the_set_is_complete(name):
    problems = load(name)
    exercises = [exercise for _, exercise in problems.exercises]
    assert len(exercises) >= 5
    assert all(len(e.mistakes) >= 2 and e.alternatives for e in exercises)
    assert all(len(e.steps) == 3 and "?" in e.steps[0] for e in exercises)
    levels = [["warm-up", "core", "challenge"].index(e.level) for e in exercises]
    assert levels == sorted(levels)
    assert set(levels) == {0, 1, 2}
    assert sum(isinstance(part.item, Written) for part in problems.parts) in (1, 2)
    assert 80 <= sum(part.item.minutes for part in problems.parts) <= 100
    numbers = [part.number for part in problems.parts]
    assert numbers == [f"{int(name[:2])}.{k + 1}" for k in range(len(numbers))]


def test_hints_cite_sections_that_exist(name):
    text = "\n".join(p.read_text(encoding="utf-8") for p in ROOT.glob("lectures/*.md"))
    sections = set(re.findall(r"(?m)^## (\w+\.\d+) ", text))
    for _, exercise in load(name).exercises:
        assert {exercise.see, *(mistake.see for mistake in exercise.mistakes)} <= sections


def test_students_get_no_solution_and_no_near_solution(name):
    problems = load(name)
    cells = [cell.source for cell in problems.cells(solved=False)]
    handed_out = json.dumps([problems.key(), cells], ensure_ascii=False)
    assert "**Solution" not in handed_out
    for _, exercise in problems.exercises:
        functions = [exercise.solution, *exercise.alternatives]
        functions += [m.function for m in exercise.mistakes if m.function is not exercise.bug]
        for function in functions:
            body = source_of(function, "f").split('"""')[-1].partition("\n")[2]
            assert json.dumps(body, ensure_ascii=False)[1:-1] not in handed_out
        for line in source_of(exercise.solution, "f").split('"""')[-1].split("\n"):
            assert len(line.strip()) < 20 or line.strip() not in " ".join(exercise.steps)


def test_an_exercise_can_be_set_on_its_own(name):
    for part, exercise in load(name).exercises:
        key = {"tasks": [part.task(0, advice=False)]}
        assert part.blank[0].source.startswith(f"## {part.number} ")
        assert [mark(key, cells, run_inline)[0].score for cells in (part.blank, part.solved)] == [
            0,
            exercise.points,
        ]


def test_every_ban_is_stated(name):
    for part, exercise in load(name).exercises:
        prose = " ".join(cell.source for cell in part.blank if cell.kind == "markdown")
        assert all(f"{ban.rpartition('.')[2]}`" in prose for ban in exercise.forbid)
