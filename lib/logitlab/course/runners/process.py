"""Run answers in a worker process, and start another whenever an answer brings one down."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from logitlab.course import CourseError
from logitlab.course.marking.key import Outcome, Task
from logitlab.course.marking.submission import Statement
from logitlab.course.marking.values import Plain
from logitlab.course.runners.worker import IMPORT_SECONDS, STALL, Job, quote_line

SECONDS = 5.0  # for one group of inputs; a correct answer needs a hundredth of this
MAX_OUTPUT_BYTES = 50_000_000
MAX_DEPTH = 30
WORKER_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "agg"}

Launch = Callable[[list[Job]], tuple[str, str]]  # gives the worker's standard output and error


def make_job(task: Task, statements: list[Statement]) -> Job:
    return {
        "name": task["name"],
        "steps": [
            {"source": s.source, "line": s.line, "is_import": s.is_import} for s in statements
        ],
        "groups": [  # inputs named _x are for the conditions alone
            [{name: data for name, data in case.items() if name[0] != "_"} for case in g["inputs"]]
            for g in task["groups"]
        ],
        "take": task["take"],
        "forbidden": task["forbidden"],
        "seconds": SECONDS,
    }


def patience(jobs: list[Job]) -> float:
    """How long to wait. The worker times itself; this is in case an answer disarms its watchdog."""
    seconds = [job["seconds"] for job in jobs for _ in job["groups"]]
    return 2 * IMPORT_SECONDS + sum(seconds) + STALL * max(seconds)


def read_output(folder: Path) -> tuple[str, str]:
    """What a worker left in the files `out` and `err`."""

    def head(name: str) -> str:
        with (folder / name).open(encoding="utf-8", errors="replace") as file:
            return file.read(min(MAX_OUTPUT_BYTES, (folder / name).stat().st_size))

    return head("out"), head("err")


def launch_plainly(jobs: list[Job]) -> tuple[str, str]:
    """Start a worker with the user's own rights, which suits checking one's own work."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        out, err = Path(scratch, "out"), Path(scratch, "err")
        with out.open("wb") as stdout, err.open("wb") as stderr:  # noqa: SIM117
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    [sys.executable, "-m", "logitlab.course.runners.worker"],
                    input=json.dumps(jobs).encode(),
                    stdout=stdout,
                    stderr=stderr,
                    cwd=scratch,
                    env=os.environ | WORKER_ENVIRONMENT,
                    timeout=patience(jobs),
                )
        return read_output(Path(scratch))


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
            done, why = _receive(job, lines, err)
            lost = job["groups"][len(done) :]
            if lost and job is not waiting[0] and not why.startswith("was still running"):
                break  # an earlier answer may be to blame, so this one goes first in a new worker
            stop = Outcome(stopped=why, line=_last_seen(job, err) if lost else "")
            results.append(done + [[stop] * len(group) for group in lost])
            if lost:
                break
    return results


def _receive(job: Job, lines: Iterator[str], log: str) -> tuple[list[list[Outcome]], str]:
    """The groups that the worker reported in good order, and why there are no more."""
    done: list[list[Outcome]] = []
    for group, line in zip(job["groups"], lines, strict=False):
        try:
            name, outcomes = json.loads(line)
            cases = zip(outcomes, group, strict=True)
            sound = name == job["name"] and all(_sound(*case, job) for case in cases)
        except (ValueError, TypeError, RecursionError):
            sound = False
        if not sound:
            return done, "gave a result that the checker cannot read"
        done.append(outcomes)
    if "most recent call first" in log and not re.search("(?i)fatal (python error|exception)", log):
        return done, f"was still running after {job['seconds']:g} seconds"
    return done, "crashed Python"


def _sound(outcome: Plain, inputs: Plain, job: Job) -> bool:
    """An answer can write in the worker's name, so believe only what the worker might have said."""
    if not isinstance(outcome, dict) or len(outcome.keys() & {"value", "error", "forbidden"}) != 1:
        return False
    for field, item in outcome.items():
        if field == "value":
            sound = _shallow(item, MAX_DEPTH)
        elif field == "changed":
            sound = isinstance(item, list) and 0 < len(item) == len(inputs.keys() & item)
        elif field == "forbidden":
            sound = item in job["forbidden"]
        else:
            sound = field in ("error", "line", "printed") and isinstance(item, str)
        if not sound:
            return False
    return True


def _shallow(value: Plain, depth: int) -> bool:
    if not isinstance(value, list | dict):
        return True
    items = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_shallow(item, depth - 1) for item in items)


def _last_seen(job: Job, log: str) -> str:
    frames = re.findall(r'File "([^"\n]+)", line ([1-9]\d{0,8})', log)
    return quote_line(job["steps"], [(file, int(number)) for file, number in frames])
