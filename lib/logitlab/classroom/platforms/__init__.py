"""The course platforms. Each file holds all that is known of one: its downloads and its export."""

from typing import NamedTuple

from logitlab.classroom.tables import Row


class Owner(NamedTuple):
    """Whose work a downloaded file is."""

    student: str
    id: str = ""  # the platform's number for the student
    attempt: str = ""


class Layout(NamedTuple):
    """Where things are in an exported gradebook."""

    students: list[tuple[str, Row]]  # each with the platform's number for them
    identity: list[int]  # the columns that name a student, starting with the one to show
    column: int  # the one to fill
    maximum: str


class Unclear(Exception):
    """The export does not show which column to fill. The message says why."""
