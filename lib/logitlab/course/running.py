"""Run answers in a worker process, and start another whenever an answer brings one down."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from logitlab.course import CourseError
from logitlab.course.key import Outcome, Task
from logitlab.course.submission import Statement
from logitlab.course.worker import IMPORT_SECONDS, Job, quote_line

SECONDS = 5.0  # for one group of inputs; a correct answer needs a hundredth of this
WORKER_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "agg"}

Launch = Callable[[list[Job]], tuple[str, str]]  # gives the worker's standard output and error


def make_job(task: Task, statements: list[Statement]) -> Job:
    return {
        "name": task["name"],
        "steps": [
            {"source": s.source, "line": s.line, "is_import": s.is_import} for s in statements
        ],
        "groups": [group["inputs"] for group in task["groups"]],
        "take": task["take"],
        "forbidden": task["forbidden"],
        "seconds": SECONDS,
    }


def launch_plainly(jobs: list[Job]) -> tuple[str, str]:
    """Start a worker with the user's own rights, which suits checking one's own work."""
    # The worker times itself; this is only in case an answer disarms its watchdog.
    patience = 2 * IMPORT_SECONDS + sum(job["seconds"] * len(job["groups"]) for job in jobs)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        out, err = Path(scratch, "out"), Path(scratch, "err")
        with out.open("wb") as stdout, err.open("wb") as stderr:  # noqa: SIM117
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    [sys.executable, "-m", "logitlab.course.worker"],
                    input=json.dumps(jobs).encode(),
                    stdout=stdout,
                    stderr=stderr,
                    cwd=scratch,
                    env=os.environ | WORKER_ENVIRONMENT,
                    timeout=patience,
                )
        return out.read_text("utf-8", "replace"), err.read_text("utf-8", "replace")


def run_jobs(jobs: list[Job], launch: Launch = launch_plainly) -> list[list[list[Outcome]]]:
    """The outcomes, by job, then by group, then by input."""
    results: list[list[list[Outcome]]] = []
    while len(results) < len(jobs):
        waiting = jobs[len(results) :]
        out, err = launch(waiting)
        lines = iter(out.split("\n")[:-1])  # an unfinished last line is no result
        if next(lines, None) != "ready":
            raise CourseError(f"The checker could not start, so nothing was marked.\n{err[-2000:]}")
        for job in waiting:
            done = [json.loads(line) for _, line in zip(job["groups"], lines, strict=False)]
            lost = job["groups"][len(done) :]
            results.append(done + [[_stop(job, err)] * len(group) for group in lost])
            if lost:
                break
    return results


def _stop(job: Job, log: str) -> Outcome:
    frames = [(file, int(number)) for file, number in re.findall(r'File "(.+)", line (\d+)', log)]
    why = "crashed Python"
    if "Timeout (" in log:
        why = f"was still running after {job['seconds']:g} seconds"
    return {"stopped": why, "line": quote_line(job["steps"], frames)}
