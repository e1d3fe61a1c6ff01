"""Call an answer on one input and write down what happened."""

import io
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from typing import Any

import numpy as np

from logitlab.course.marking.key import Outcome
from logitlab.course.marking.values import Plain, decode, first_items, plain

MAX_TEXT = 300


def summarise(error: BaseException) -> Outcome:
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    return {"error": f"{type(error).__name__}: {message.strip()[:MAX_TEXT]}".removesuffix(": ")}


def call(
    function: Callable[..., Any],
    inputs: Plain,
    take: int | None,
    megabytes: float | None,
    on_error: Callable[[BaseException], Outcome] = summarise,
) -> Outcome:
    """Arguments go by position, so a student may rename them."""
    arguments = {name: decode(value) for name, value in inputs.items()}
    before = {n: deepcopy(v) for n, v in arguments.items() if isinstance(v, np.ndarray | list)}
    with quietly() as printed:
        try:
            with _memory_limit(megabytes):
                value = first_items(function(*arguments.values()), take)
            outcome = Outcome(value=plain(value))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # even exit() is only a failed answer
            outcome = on_error(error)
    if changed := [name for name in before if not _unchanged(before[name], arguments[name])]:
        outcome["changed"] = changed
    if printed.getvalue():
        outcome["printed"] = printed.getvalue()
    return outcome


class _Head(io.StringIO):
    """Keeps the start of what is printed, however much that is."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_TEXT - self.tell())])
        return len(text)


@contextmanager
def quietly() -> Iterator[io.StringIO]:
    """Catch what is printed. No warning counts, whatever the notebook has asked for."""
    with (
        redirect_stdout(_Head()) as printed,
        redirect_stderr(_Head()),
        warnings.catch_warnings(),
        np.errstate(all="ignore"),
    ):
        warnings.simplefilter("ignore")
        yield printed


@contextmanager
def _memory_limit(megabytes: float | None) -> Iterator[None]:
    """Measured and not imposed, so that it means the same on every system and in a kernel."""
    if megabytes is None:
        yield
        return
    tracemalloc.start()
    try:
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.reset_peak()
        yield
        if tracemalloc.get_traced_memory()[1] - held > megabytes * 1e6:
            raise MemoryError(f"it held more than {megabytes:g} MB at once")
    finally:
        tracemalloc.stop()


def _unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return before.shape == after.shape and before.tobytes() == after.tobytes()
    return repr(before) == repr(after)
