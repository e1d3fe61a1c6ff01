"""Problem set 8, blank and solved, and ways to mark variations on it."""

import re
from functools import cache
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.files import as_python, find_key, key_paths, read_key
from logitlab.course.marking.statements import Cell
from logitlab.course.runners.inline import run_inline
from logitlab.course.tutor.review import mark

ROOT = Path(__file__).parents[1]
KEY = find_key("08_irls", ROOT / "exercises")
PROBLEMS = ProblemSet(ROOT / "solutions" / "08_irls.py")
BLANK, SOLVED = (
    [cell.source for cell in PROBLEMS.cells(solved) if cell.kind == "code"]
    for solved in (False, True)
)
SET_UP = BLANK[0]
RIGHT = "s + np.where(y == 1, 1 / logistic(s), -1 / logistic(-s))"


def answer(*lines):
    return "\n    ".join(["def working_response(X, y, w):", "s = X @ w", *lines])


def marked(cells, names=None, key=KEY, run=run_inline, search=False):
    cells = [Cell(as_python(cell)) if isinstance(cell, str) else cell for cell in cells]
    return mark(key, cells, run, names, search)


def first_verdict(*cells, run=run_inline):
    """The verdict on 8.1, with these cells below the blank set."""
    return marked([*BLANK, *cells], ["working_response"], run=run, search=True)[0]


def scores(cells, run=run_inline):
    return [verdict.score for verdict in marked(cells, run=run)]


def save(path, cells):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), path)
    return path


def reply(code, run=run_inline):
    """The verdict on the last function in this code, whichever set it belongs to."""
    name = re.findall(r"(?m)^def (\w+)", code)[-1]
    return marked([code.strip()], [name], _keys()[name], run, search=True)[0]


@cache
def _keys():
    keys = map(read_key, key_paths(ROOT).values())
    return {task["name"]: key for key in keys for task in key["tasks"]}


def underlined(verdict):
    return [place.text[place.start : place.stop] for place in verdict.places]
