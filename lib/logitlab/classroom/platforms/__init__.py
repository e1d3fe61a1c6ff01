"""The course platforms. Each file holds all that is known of one: its downloads and its export."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from logitlab.classroom.intake.archives import File
from logitlab.classroom.tables import Row, Table, fold, parse_number, words
from logitlab.course import CourseError


@dataclass
class Handin:
    """One student's files, and what the platform says of them."""

    student: str
    id: str = ""  # the platform's number for the student
    platform: str = ""
    attempt: str = ""
    late: str = ""
    files: list[File] = field(default_factory=list)


class Unclear(Exception):
    """The export does not show which column to fill. The message says why."""


class Export:
    """A gradebook as a platform exports it. Each platform says where things are."""

    table: Table
    students: list[tuple[str, Row]]  # each with the platform's number for them
    identity: list[int]  # the columns that name a student, starting with the one to show
    column: int  # the one to fill
    maximum: float
    decimal: str
    advice = ""  # for when some work matches nobody

    def rows_of(self, handin: Handin) -> list[Row]:
        """The rows that a hand-in earns marks for: by its id, or a name that fits one person."""
        if handin.id:
            return self._people.get(f"#{fold(handin.id)}", [])
        name, _, number = handin.student.rpartition("_")
        for row in self._people.get(f"#{number}", []):  # name_id, as the sheet writes it
            if _jumbled(name) == _jumbled(row[self.identity[0]]):
                return [row]
        # Failing the whole name, a long number in it may be the student's own.
        for names in [words(handin.student)], re.findall(r"\d{5,}", handin.student):
            rows = {id(row): row for name in names for row in self._people.get(words(name), [])}
            if rows:
                return list(rows.values()) if len(rows) == 1 else []
        return []

    @cached_property
    def _people(self) -> dict[str, list[Row]]:
        people = defaultdict(list)
        for number, row in self.students:
            cells = [number, *(row[index] for index in self.identity)]
            names = {words(name) for cell in cells for name in (cell, cell.partition("@")[0])}
            for name in names - {""} | {f"#{number}"}:
                people[name].append(row)
        return people

    def lateness(self, row: Row) -> str | None:
        """None if the export does not say."""
        return None

    def comment(self, row: Row, lines: list[str]) -> None:
        """Enter some feedback, if there is a place for it."""

    def to_import(self) -> Table:
        return self.table

    def read_maximum(self, text: str, where: str) -> None:
        """Take the assignment's points, in which thousands may be marked as well as decimals."""
        typed = re.sub(r"[\s'’]", "", text)
        plain = re.sub(r"^(\d{1,3})[.,](\d{3}[.,]\d+)$", r"\1\2", typed)
        maximum = parse_number(plain)
        if not maximum or re.fullmatch(r"\d{1,3}[.,]\d{3}", plain):
            raise CourseError(
                f"{where} is {text!r}, so the marks cannot be scaled to it. Give the assignment "
                "its points and export again, or type them there as a plain number such as 100."
            )
        self.maximum = maximum
        comma = "," in plain or (self.table.delimiter == ";" and "." not in plain)
        self.decimal = "," if comma else "."


def _jumbled(name: str) -> list[str]:
    """The same for "doejane" as for "Jane Doe"."""
    return sorted(filter(str.isalnum, fold(name)))
