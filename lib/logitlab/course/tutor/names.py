"""A name that Python does not know: an import that is missing, or a slip of the keyboard."""

import builtins
import re
from collections.abc import Iterable
from difflib import get_close_matches

import numpy as np

from logitlab.course.marking.key import Task
from logitlab.course.marking.statements import parse
from logitlab.models import features, least_squares, logistic, softmax

IMPORTS = {
    "np": "import numpy as np",
    **{name: f"import {name}" for name in ["numpy", "math", "itertools", "scipy"]},
    **{name: f"from itertools import {name}" for name in ["islice", "count", "product"]},
}


def unknown(error: NameError, task: Task, defined: Iterable[str]) -> tuple[str, str]:
    """A name to count it by, and what to say."""
    name = "".join(re.findall(r"'(\w+)'", str(error))[:1])
    if isinstance(error, UnboundLocalError):
        text = f"`{name}` is used before any line has given it a value, at least for this input."
        return "a variable with no value yet", text
    given = [parse(source)[0] for source in task["given"]]
    imports = (
        IMPORTS | _formulas(task) | {n: s.source for s in given if s.is_import for n in s.binds}
    )
    if name in imports:
        return "a missing import", f"`{name}` has not been imported. Run `{imports[name]}` first."
    own = {n.lower(): n for n in [*(n for s in given for n in s.binds), *defined] if n[0] != "_"}
    near = [own[n] for n in get_close_matches(name.lower(), own, 1, 0.7)]
    if not near and len(name) > 1 and callable(vars(np).get(name)):
        return "a missing import", f"`{name}` belongs to NumPy, so write `np.{name}`."
    if near := near or get_close_matches(name, dir(builtins), 1, 0.75):
        return "a misspelt name", f"Nothing is called `{name}`. Did you mean `{near[0]}`?"
    return "an undefined name", f"`{name}` is not an argument, and no line has defined it."


def _formulas(task: Task) -> dict[str, str]:
    """Imports for the book's formulas, except any that is banned or that two models have."""
    return {
        name: f"from {module.__name__} import {name}"
        for module in (features, least_squares, logistic, softmax)
        for name, value in vars(module).items()
        if getattr(value, "__module__", "") == module.__name__
        and f"{module.__name__}.{name}" not in task["forbidden"]
        and name not in ("loss", "gradient", "hessian")
    }
