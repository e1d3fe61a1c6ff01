"""Canvas: a flat zip of files named after their owners, and a gradebook of every assignment."""

import re

from logitlab.classroom.platforms import Layout, Owner, Unclear
from logitlab.classroom.tables import Row, Table, fold, parse_number, row_with, words
from logitlab.course.marking.key import Key

FILE = re.compile(r"(?:LATE_)?([^_]*)(?:_LATE|_late)?_([1-9]\d*)_([1-9]\d*_.|(link|text)\.html$)")
IDENTITY = ["student", "id", "sis user id", "sis login id", "integration id"]
HOMEWORK = r"\b(problem ?set|p?set|ps|homework|hw|assignment|exercises?|sheet)[ _#-]*0*{}\b"


def owner(name: str) -> Owner | None:
    found = FILE.match(name)
    return Owner(f"{found[1]}_{found[2]}", found[2]) if found else None


def find_header(rows: list[Row]) -> int | None:
    top = row_with(["student", "id"], rows)
    return row_with(["id", "sis login id"], rows) if top is None else top


def layout(table: Table, key: Key, column: int | None) -> Layout:
    rows, ids, label = [row for _, row in table.body()], table.column("id"), table.column("student")
    assert ids is not None
    students = [(fold(row[ids]), row) for row in rows if fold(row[ids]).isdigit()]
    identity = [label or 0, *(i for i in map(table.column, IDENTITY[1:]) if i is not None)]
    column = _assignment(table, key, students) if column is None else column
    # In another language, the points are the first number above the students.
    points = [row for row in rows if fold(row[label or 0]) == "points possible"]
    points += rows[: next((i for i, row in enumerate(rows) if row[ids].strip()), 0)]
    maximum = next((row[column] for row in points if parse_number(row[column]) is not None), "")
    return Layout(students, identity, column, maximum)


def _assignment(table: Table, key: Key, students: list[tuple[str, Row]]) -> int:
    """An assignment's title ends with its id in brackets."""
    found = (re.fullmatch(r"(.*?) ?\(\d+\)", fold(title)) for title in table.header)
    titles = {index: match[1] for index, match in enumerate(found) if match}
    number, _, topic = key["name"].partition("_")
    ours = {words(key["name"]), words(key["title"]), words(topic)}
    homework = HOMEWORK.format(re.escape(number.lstrip("0")))
    unused = len(titles) == 1 and not any(row[min(titles)] for _, row in students)
    for fitting in (
        [index for index, title in titles.items() if words(title) in ours],
        [index for index, title in titles.items() if re.search(homework, title)],
        list(titles) if unused else [],
    ):
        if len(fitting) == 1:
            return fitting[0]
    raise Unclear(f"has no one column that is plainly for {key['title']!r}")
