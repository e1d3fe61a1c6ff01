"""Moodle: a folder or a prefix for each participant, and a worksheet for one assignment."""

import re
from itertools import pairwise

from logitlab.classroom.platforms import Layout, Owner, Unclear
from logitlab.classroom.tables import Row, Table, fold, parse_number, row_with
from logitlab.course import CourseError

FILE = re.compile(r"(.+)_(\d+)_assignsubmission_")
IDENTITY = ["full name", "email address", "username", "id number"]
PARTICIPANT = re.compile(r"\s*[^\W\d][^\d,;\t|]*(\d+)\s*")  # "Participant 12", in any language


def owner(name: str) -> Owner | None:
    found = FILE.match(name)
    return Owner(f"{found[1]}_{found[2]}", found[2]) if found else None


def find_header(rows: list[Row]) -> int | None:
    if (top := row_with(["identifier", "maximum grade"], rows)) is not None:
        return top
    # A translated header is the last full row above the first participant.
    full = [index for index, row in enumerate(rows) if sum(bool(c.strip()) for c in row) > 2]
    return next((top for top, row in pairwise(full) if PARTICIPANT.fullmatch(rows[row][0])), None)


def is_worksheet(table: Table) -> bool:
    ids = table.column("id")  # which is Canvas's word, but also German Moodle's
    return ids is None or any(PARTICIPANT.fullmatch(row[ids]) for _, row in table.body())


def layout(table: Table, name: str, column: int | None) -> Layout:
    """In English the columns are known by name, and in other languages by their order."""
    ids = table.column("identifier") or 0
    found = ((PARTICIPANT.fullmatch(row[ids]), row) for _, row in table.body())
    students = [(fold(match[1]), row) for match, row in found if match]
    if not students:
        raise CourseError(f"{name} lists no participants.")
    rows = [row for _, row in students]
    identity = [i for i in map(table.column, IDENTITY) if i is not None] or [1, 2]
    if (maximum := _maximum(table, rows)) is None:
        raise CourseError(f"{name} has no maximum grade. Set the assignment to use points.")
    if column is None:
        column = table.column("grade")
        column = maximum - 1 if column is None else column
        if any(row[column].strip() and parse_number(row[column]) is None for row in rows):
            raise Unclear("has no column that plainly holds the grades")
    return Layout(students, identity, column, rows[0][maximum])


def _maximum(table: Table, rows: list[Row]) -> int | None:
    """In any language, it is the last column with the same number in every row."""
    if (index := table.column("maximum grade")) is not None:
        return index
    for index in reversed(range(len(table.header))):
        values = {parse_number(row[index]) for row in rows}
        if len(values) == 1 and all(values):
            return index
    return None
