"""Run jobs in this very process, which is instant, and suits code that is one's own."""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import Any

from logitlab.course.marking.jobs import Job, Outcomes
from logitlab.course.runners.execution import STALL, Overtime, Scope, execute

GLANCE_SECONDS = 0.05


def run_inline(jobs: list[Job], live: Scope | None = None) -> list[Outcomes]:
    results = []
    for job in jobs:
        done: Outcomes = []
        for report in execute(job, _within, live):
            if isinstance(report, list):
                done.append(report)
                if "stopped" in report[0]:  # the other groups would only take as long again
                    done += [report[:1] * len(g["inputs"]) for g in job["groups"][len(done) :]]
                    break
        results.append(done)
    return results


def _within(seconds: float, work: Callable[[], Any]) -> Any:
    """Do the work while a thread watches the clock, since Windows has no alarm signal.

    Python code can be stopped this way. A single long call into C is stopped when it returns.
    """
    worker, busy = ctypes.c_ulong(threading.get_ident()), threading.Lock()
    clock, processor = time.monotonic(), time.process_time()

    def watch() -> None:
        while not busy.acquire(timeout=GLANCE_SECONDS):
            passed, used = time.monotonic() - clock, time.process_time() - processor
            if min(passed, used) > seconds or passed > STALL * seconds:
                # Again and again, in case a bare `except` swallows it.
                ctypes.pythonapi.PyThreadState_SetAsyncExc(worker, ctypes.py_object(Overtime))

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        with busy:
            watcher.start()
            return work()
    finally:
        watcher.join()
