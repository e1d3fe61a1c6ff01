"""Call an answer on one input and write down what happened."""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from typing import Any

import numpy as np

from logitlab.course.marking.key import Outcome
from logitlab.course.marking.values import Plain, decode, first_items, plain

MAX_TEXT = 300


class _Head(io.StringIO):
    """Keeps the start of what is printed, however much that is."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_TEXT - self.tell())])
        return len(text)


def call(
    function: Callable[..., Any],
    inputs: Plain,
    take: int | None,
    on_error: Callable[[BaseException], Outcome],
) -> Outcome:
    """Arguments go by position, so a student may rename them. Those named _x are withheld."""
    arguments = {name: decode(value) for name, value in inputs.items() if name[0] != "_"}
    before = {n: deepcopy(v) for n, v in arguments.items() if isinstance(v, np.ndarray | list)}
    printed = _Head()
    with redirect_stdout(printed), redirect_stderr(_Head()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            outcome = Outcome(value=plain(first_items(function(*arguments.values()), take)))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # even exit() is only a failed answer
            outcome = on_error(error)
    if changed := [name for name in before if not _unchanged(before[name], arguments[name])]:
        outcome["changed"] = changed
    if printed.getvalue():
        outcome["printed"] = printed.getvalue()
    return outcome


def summarise(error: BaseException) -> Outcome:
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    return {"error": f"{type(error).__name__}: {message.strip()[:MAX_TEXT]}".removesuffix(": ")}


def _unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return before.shape == after.shape and before.tobytes() == after.tobytes()
    return repr(before) == repr(after)
