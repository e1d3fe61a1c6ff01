"""The stagehand: it builds the notebooks and marks the exercises. None of the maths is here."""

from pathlib import Path

BOOK = Path(__file__).parents[3]  # the folder that holds notebooks/ and exercises/


class CourseError(Exception):
    """Something that the user can put right. The message says what, so it needs no traceback."""
