"""Start workers for other people's code, as safely as this system allows."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from logitlab.course import CourseError
from logitlab.course.marking.jobs import Job
from logitlab.course.runners.process import (
    WORKER_ENVIRONMENT,
    launch_plainly,
    patience,
    read_output,
)


def why_unconfined() -> str:
    """Why workers cannot be confined on this system. Empty if they can."""
    if sys.platform == "linux":
        from logitlab.classroom.sandbox.confinement import missing

        return missing()
    return "Confinement needs Linux."


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="logitlab-"))
    try:
        yield folder
    finally:
        with suppress(RecursionError):  # an answer can nest folders deeper than Python can follow
            shutil.rmtree(folder, ignore_errors=True)


class Launcher:
    """A `Launch` that keeps a fork server running. The server ends when this process does."""

    def __init__(self, unprivileged: bool = False) -> None:
        self._unprivileged = unprivileged
        self._server: subprocess.Popen[bytes] | None = None

    def __call__(self, jobs: list[Job]) -> tuple[str, str]:
        if sys.platform != "linux":
            return launch_plainly(jobs)
        server = self._server = self._server or _start()
        assert server.stdin and server.stdout
        with scratch_folder() as folder:
            for name, text in ("jobs", json.dumps(jobs)), ("out", ""), ("err", ""):
                (folder / name).write_text(text, encoding="utf-8")
            request = json.dumps([str(folder), patience(jobs), self._unprivileged])
            with suppress(BrokenPipeError):
                server.stdin.write(request.encode())
            if not server.stdout.read(1):
                self.close()
                raise CourseError("The process that starts workers has stopped.")
            return read_output(folder)

    def close(self) -> None:
        if self._server:
            self._server.communicate()
            self._server = None


def _start() -> "subprocess.Popen[bytes]":
    # The same modules must be found as here, without the variables that led to them.
    paths = {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))}
    paths |= {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-m", "logitlab.classroom.sandbox.forkserver"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        cwd="/",
        env=WORKER_ENVIRONMENT | paths | {"OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"},
        start_new_session=True,  # so that Ctrl-C leaves it alive to clear up
    )
