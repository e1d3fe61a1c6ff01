"""The stagehand: it builds the notebooks and marks the exercises. None of the maths is here."""

from pathlib import Path

# The folder that holds notebooks/ and exercises/: a wheel's own copy, or else the top of the clone.
_PACKAGED = Path(__file__).parents[1] / "book"
BOOK = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3]


class CourseError(Exception):
    """Something that the user can put right. The message says what, so it needs no traceback."""
