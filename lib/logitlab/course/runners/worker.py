"""The process in which a saved answer runs.

It reads a JSON list of jobs, and writes a line of JSON for each report, [name, report].
If it is stopped or crashes, its standard error says where.
"""

import faulthandler
import json
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from logitlab.course.runners.execution import STALL, execute

MEMORY_BYTES = 2 * 1024**3


def main() -> None:
    def within(seconds: float, work: Callable[[], Any]) -> Any:
        """If the time runs out, the process ends."""
        if sys.platform != "win32":  # count processor time, which a busy machine cannot use up
            signal.setitimer(signal.ITIMER_PROF, seconds)
            seconds *= STALL
        faulthandler.dump_traceback_later(seconds, exit=True, file=log)
        return work()

    jobs = json.load(sys.stdin)
    # Keep the real streams for ourselves; whatever the answers write to them goes nowhere.
    results, log = os.fdopen(os.dup(1), "w"), os.fdopen(os.dup(2), "w")
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    faulthandler.enable(log)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGPROF, log, chain=True)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a stricter limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    os._exit = sys.exit  # type: ignore[assignment]  # so that the feedback can give the line
    print("ready", file=results, flush=True)
    for job in jobs:
        for report in execute(job, within):
            print(json.dumps([job["name"], report]), file=results, flush=True)


if __name__ == "__main__":
    leave = os._exit
    main()
    leave(0)  # without waiting for any thread that an answer left running
