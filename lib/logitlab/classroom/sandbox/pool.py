"""Share the class among the processor's cores. Merely parsing some code can crash Python."""

import multiprocessing
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from pebble import ProcessPool

from logitlab.classroom.assessment import Result, assess, failure, rehearse
from logitlab.classroom.intake.archives import File
from logitlab.classroom.sandbox.launcher import Launcher
from logitlab.classroom.scheme import Scheme

STUDENT_SECONDS = 600  # for all that one student's cells do; it usually takes 0.03
MAX_PROCESSES = 32

_scheme: Scheme  # these two belong to each process of the pool
_launch = Launcher()


def assess_all(work: list[list[File]], scheme: Scheme, scratch: Path) -> Iterator[Result]:
    """Each student's result, in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Forking spares each process its imports, but is safe only on Linux and with a single thread.
    can_fork = sys.platform == "linux" and len(sys._current_frames()) == 1
    pool = ProcessPool(
        min(cores or 1, len(work), MAX_PROCESSES),
        initializer=_start,
        initargs=[scheme, scratch],
        context=multiprocessing.get_context("fork" if can_fork else "spawn"),
    )
    try:
        rehearsal = pool.schedule(_rehearse)
        futures = [pool.schedule(_assess, [files], timeout=STUDENT_SECONDS) for files in work]
        rehearsal.result()
        for future in futures:
            try:
                yield future.result()
            except Exception as error:  # above all a crash, or the time running out
                yield failure(f"{type(error).__name__}: {error}")
    finally:
        pool.stop()
        pool.join()


def _start(scheme: Scheme, scratch: Path) -> None:
    global _scheme
    _scheme, tempfile.tempdir = scheme, str(scratch)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _rehearse() -> None:
    rehearse(_scheme, _launch)


def _assess(files: list[File]) -> Result:
    result = assess(files, _scheme, _launch)
    for writing in result.written.values():
        from logitlab.classroom.results.typesetting import typeset  # late, as it is slow to load

        writing.html = typeset(writing.text, writing.store_pictures(Path(tempfile.gettempdir())))
    return result
