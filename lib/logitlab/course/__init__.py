"""The stagehand: it builds the notebooks and marks the exercises. None of the maths is here."""

import sys
from pathlib import Path

# The folder that holds notebooks/ and exercises/: a wheel's own copy, or else the top of the clone.
_PACKAGED = Path(__file__).parents[1] / "book"
BOOK = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3]


class CourseError(Exception):
    """Something that the user can put right. The message says what, so it needs no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of one


def say(*lines: object) -> None:
    """Print, even to a pipe whose encoding has no ✗ or μ."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        print(str(line).encode(encoding, "backslashreplace").decode(encoding))
