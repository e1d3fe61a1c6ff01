"""A process that loads NumPy once, and then forks a confined worker whenever it is asked.

It starts from a bare environment and is only ever told the name of a folder, so a worker
inherits no key, no solution and no other student's work.
"""

import gc
import json
import os
import select
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from logitlab.classroom.sandbox import confinement
from logitlab.course.runners import worker

assert sys.platform == "linux"


def _work(folder: Path, unprivileged: bool) -> NoReturn:
    leave = os._exit
    try:
        os.setsid()
        # The three streams lie outside the scratch folder, where no answer can swap them.
        for stream, name in enumerate(["jobs", "out", "err"]):
            file = os.open(folder / name, os.O_WRONLY if stream else os.O_RDONLY)
            os.dup2(file, stream)
            os.close(file)
        scratch = folder / "scratch"
        scratch.mkdir()
        os.chdir(scratch)
        os.environ.update(HOME=str(scratch), TMPDIR=str(scratch))
        confinement.confine(scratch, unprivileged)
        worker.main()
    except BaseException:
        traceback.print_exc()
    finally:
        leave(0)


def main() -> None:
    gc.freeze()  # or each worker would copy the pages that its collector looks at
    while request := os.read(0, 65536):
        folder, seconds, unprivileged = json.loads(request)
        ended, alive = os.pipe()
        if not (child := os.fork()):
            _work(Path(folder), unprivileged)
        os.close(alive)
        # Wait for the worker to end, for its time to run out, or for the grader to go away.
        select.select([ended, 0], [], [], seconds)
        for kill in os.kill, os.killpg:
            with suppress(ProcessLookupError):
                kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        os.close(ended)
        with suppress(BrokenPipeError):
            os.write(1, b"\n")


if __name__ == "__main__":
    main()
