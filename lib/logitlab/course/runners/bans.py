"""Notice when an answer calls a function that would do the exercise for it."""

import pkgutil
import sys
from contextlib import ExitStack, suppress
from typing import Any

from logitlab.course.marking.jobs import Job


class Bans:
    def __init__(self, job: Job, scope: dict[str, Any]) -> None:
        self.job, self.scope = job, scope
        self.called: list[str] = []

    def watch(self, undo: ExitStack) -> None:
        """Wrap each forbidden function: at home, and wherever the notebook has imported it."""
        code = " ".join(step["source"] for step in self.job["steps"])
        for name in self.job["forbidden"]:
            if code and name.partition(".")[0] not in code:
                continue  # it is out of reach, and may be slow to load
            home, _, attribute = name.rpartition(".")
            with suppress(ImportError):
                module = pkgutil.resolve_name(home)
                function = getattr(module, attribute)
                watched = _Watched(name, function, self)
                undo.callback(setattr, module, attribute, function)
                setattr(module, attribute, watched)
                for alias in [n for n, value in self.scope.items() if value is function]:
                    undo.callback(self.scope.update, {alias: function})
                    self.scope[alias] = watched


class _Watched:
    """Libraries may call the function as they like. Only the student's own calls are noted."""

    def __init__(self, name: str, function: Any, bans: Bans) -> None:
        self._name, self._function, self._bans = name, function, bans

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        frame, own_name = sys._getframe(1), self._name.rpartition(".")[2]
        # np.vectorize and its like call whatever they were handed, without naming it.
        while frame.f_back and frame.f_globals.get("__name__", "").startswith("numpy.lib"):
            if own_name in frame.f_code.co_names:
                break
            frame = frame.f_back
        if frame.f_globals is self._bans.scope:
            self._bans.called.append(self._name)
        return self._function(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._function, name)
