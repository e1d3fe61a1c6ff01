"""Run jobs in a worker process, and start another whenever some code brings one down."""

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
from logitlab.course.marking.jobs import Job, Outcomes
from logitlab.course.marking.key import Outcome
from logitlab.course.marking.values import Plain
from logitlab.course.runners.execution import IMPORT_SECONDS, STALL, STILL_RUNNING, quote

MAX_OUTPUT_BYTES = 50_000_000
MAX_DEPTH = 30
MAX_HANGS = 3  # of one definition
MAX_RESTARTS = 30  # for one notebook
WORKER_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "agg"}

Launch = Callable[[list[Job]], tuple[str, str]]  # gives the worker's standard output and error


def patience(jobs: list[Job]) -> float:
    """How long to wait. The worker times itself; this is in case an answer disarms its watchdog."""
    seconds = [job["seconds"] * (len(job["groups"]) + len(job["steps"])) for job in jobs]
    return 2 * IMPORT_SECONDS + sum(seconds) + STALL * jobs[0]["seconds"]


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


class ProcessRunner:
    """A runner for one notebook. A statement that brings Python down does so only once."""

    def __init__(self, launch: Launch = launch_plainly) -> None:
        self._launch, self._restarts = launch, 0
        self._troubles: dict[str, str] = {}  # by the statement's source

    def __call__(self, jobs: list[Job]) -> list[Outcomes]:
        results: list[Outcomes] = []
        while waiting := jobs[len(results) :]:
            # One answer may be read in many ways, and need not hang in every one of them.
            past = zip(jobs, results, strict=False)
            same = [r for job, r in past if _definition(job) == _definition(waiting[0])]
            if len(hung := [r for r in same if "stopped" in r[-1][0]]) >= MAX_HANGS:
                results.append(hung[-1])
                continue
            for step in (step for job in waiting for step in job["steps"]):
                step["trouble"] = self._troubles.get(step["source"], "")
            results += self._until_trouble(waiting)
        return results

    def _until_trouble(self, jobs: list[Job]) -> Iterator[Outcomes]:
        out, err = self._launch(jobs)
        lines = iter(out.split("\n")[:-1])  # an unfinished last line is no result
        if next(lines, None) != "ready":
            raise CourseError(f"The checker could not start, so nothing was marked.\n{err[-2000:]}")
        for job in jobs:
            reached, done, why = _receive(job, lines, err)
            if not why:
                yield done
                continue
            self._restarts += 1
            if self._restarts > MAX_RESTARTS:
                raise CourseError(
                    f"The notebook hung or crashed Python over {MAX_RESTARTS} times, so it was "
                    "not marked. Delete the cells that never finish."
                )
            if job is not jobs[0] and not why.startswith("was still running"):
                return  # an earlier answer may be to blame, so this one goes first in a new worker
            if 0 <= reached < len(job["steps"]):
                self._troubles[job["steps"][reached]["source"]] = why
            else:
                stop = Outcome(stopped=why, line=_last_seen(job, err))
                yield done + [[stop] * len(g["inputs"]) for g in job["groups"][len(done) :]]
            return


def _definition(job: Job) -> list[str]:
    return [step["source"] for step in job["steps"] if job["name"] in step["binds"]][-1:]


def _receive(job: Job, lines: Iterator[str], log: str) -> tuple[int, Outcomes, str]:
    """The last step begun, the groups reported in good order, and why there are no more."""
    reached, done = -1, Outcomes()
    for line in lines:
        try:
            name, report = json.loads(line)
            if type(report) is int and reached < report <= len(job["steps"]):
                reached = report
                continue
            cases = zip(report, job["groups"][len(done)]["inputs"], strict=True)
            sound = name == job["name"] and all(_sound(*case, job) for case in cases)
        except (ValueError, TypeError, RecursionError):
            sound = False
        if not sound:
            return reached, done, "gave a result that the checker cannot read"
        done.append(report)
        if len(done) == len(job["groups"]):
            return reached, done, ""
    if "most recent call first" in log and not re.search("(?i)fatal (python error|exception)", log):
        return reached, done, STILL_RUNNING.format(job["seconds"])
    return reached, done, "crashed Python"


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
    return next(filter(None, (quote(job["steps"], file, int(n)) for file, n in frames)), "")
