"""The autograder inside gradescope.zip. It is given Gradescope's folder, normally /autograder."""

import json
import os
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from logitlab.classroom.assessment import Result, assess, rehearse
from logitlab.classroom.intake.archives import walk
from logitlab.classroom.sandbox.launcher import Launcher
from logitlab.course.authoring.ledger import write_whole


def results(result: Result) -> dict[str, Any]:
    """A submission that could not be graded gets one test, worth nothing, that says why."""
    tests = [
        {
            "name": verdict.name,
            "number": verdict.number,
            "score": verdict.score,
            "max_score": verdict.points,
            "status": "passed" if verdict.passed else "failed",
            "output": str(verdict),
            "visibility": "visible",
        }
        for verdict in result.verdicts
    ]
    output = f"Graded {result.file}. Written answers are marked by your instructor."
    if not tests:  # which Gradescope would show as its own failure
        output = f"Not graded: {result.status}. {result.reason}"
        tests = [dict(name="Not graded", score=0, max_score=0, status="failed", output=output)]
    return {"output": output, "output_format": "text", "tests": tests}


def main(root: Path) -> None:
    scheme = json.loads((root / "source" / "scheme.json").read_bytes())
    with closing(Launcher(unprivileged=sys.platform == "linux" and os.geteuid() == 0)) as launch:
        rehearse(scheme, launch)
        result = assess(list(walk(root / "submission")), scheme, launch)
    write_whole(root / "results" / "results.json", json.dumps(results(result)).encode())
    print(*map(ascii, result.flags), sep="\n")  # Gradescope shows this to the instructor alone


if __name__ == "__main__":
    main(Path(sys.argv[1]))
