"""Share the class among the processor's cores."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path

from logitlab.classroom.assessment import Result, assess, failure, rehearse
from logitlab.classroom.intake.archives import File
from logitlab.classroom.sandbox.launcher import Launcher
from logitlab.classroom.scheme import Scheme

READING_SECONDS = 30  # of a process's own time for one student, who usually takes 0.02

_scheme: Scheme  # these two belong to each process of the pool
_launch = Launcher()


def assess_all(work: list[list[File]], scheme: Scheme, scratch: Path) -> Iterator[Result]:
    """Each student's result, in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    context = multiprocessing.get_context("spawn")
    done, alone = 0, False
    while done < len(work):
        batch = work[done : done + 1] if alone else work[done:]
        size = min(cores or 1, len(batch), 32)
        pool = ProcessPoolExecutor(size, context, _start, (scheme, scratch))
        try:
            rehearsal, results = pool.submit(_rehearse), pool.map(_assess, batch)
            rehearsal.result()
            for result in results:
                done += 1
                yield result
            alone = False
        except BrokenProcessPool:
            # Merely parsing some code can crash Python. Try the next student alone, to see whose.
            if alone:
                done += 1
                yield failure("Python crashed, or ran out of time, while reading this submission.")
            alone = not alone
        finally:
            pool.shutdown(cancel_futures=True)


def _start(scheme: Scheme, scratch: Path) -> None:
    global _scheme
    _scheme, tempfile.tempdir = scheme, str(scratch)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _rehearse() -> None:
    rehearse(_scheme, _launch)


def _assess(files: list[File]) -> Result:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, READING_SECONDS)  # which then ends this process
    return assess(files, _scheme, _launch)
