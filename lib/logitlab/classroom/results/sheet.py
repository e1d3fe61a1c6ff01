"""The sheet in which the instructor marks the written answers. Rows are only ever added to it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from logitlab.classroom.scheme import full_points
from logitlab.classroom.tables import (
    BOM,
    Row,
    Table,
    as_text,
    fold,
    parse_number,
    read_table,
    row_with,
)
from logitlab.course import CourseError
from logitlab.course.marking.key import Key

SHEET_FILE = "written.csv"


@dataclass
class Marks:
    written: dict[str, float] = field(default_factory=dict)  # by question; blanks are left out
    override: float | None = None  # the total, if the instructor has set it by hand
    comment: str = ""

    def total(self, score: int | None) -> float | None:
        if self.override is not None or score is None:
            return self.override
        return score + sum(self.written.values())


class Sheet:
    def __init__(self, path: Path, key: Key, students: list[str]) -> None:
        self._key = key
        titles = {q["number"]: f"{q['number']} (out of {q['points']})" for q in key["questions"]}
        if path.exists():
            expected = "a marks sheet, with a column called student"
            self.table = read_table(path, partial(row_with, ["student"]), expected)
        else:
            header = ["student", *titles.values(), "override", "comment"]
            self.table = Table([header], bom=BOM)  # or Excel would garble the names
        # A question's column is known by its number alone.
        names = [fold(cell).partition("(")[0].strip() for cell in self.table.header]
        wanted = [
            name for name in ["student", *titles, "override", "comment"] if fold(name) in names
        ]
        self._columns = {name: names.index(fold(name)) for name in wanted}
        if absent := [title for n, title in titles.items() if n not in self._columns]:
            raise CourseError(
                f"{path} has no column {absent[0]!r}. "
                "Restore it or, if the sheet is for another problem set, grade into a new folder."
            )
        self.marks = self._read(students)
        newcomers = [student for student in students if student not in self.marks]
        self.changed = bool(newcomers)
        for student in newcomers:
            row = [""] * len(self.table.header)
            row[self._columns["student"]] = as_text(student)
            self.table.rows.append(row)
            self.marks[student] = Marks()

    def _read(self, students: list[str]) -> dict[str, Marks]:
        alike = Counter(map(fold, students))
        loosely = {fold(student): student for student in students if alike[fold(student)] == 1}
        exactly = {as_text(student): student for student in students}
        found: dict[str, Marks] = {}
        for number, row in self.table.body():
            if row == self.table.header:
                continue
            where, name = f"Row {number} of {SHEET_FILE}", row[self._columns["student"]]
            marks = self._marks(row, where)
            student = exactly.get(name) or loosely.get(fold(name))
            if student is None:
                if marks != Marks():
                    raise CourseError(
                        f"{where} has marks for {name!r}, who is not among the submissions. "
                        "Correct the name or clear the row, and save the sheet as CSV UTF-8."
                    )
            elif found.get(student, Marks()) == Marks():
                found[student] = marks
            elif marks not in (Marks(), found[student]):
                raise CourseError(f"{where} gives {student} different marks from an earlier row.")
        return found

    def _marks(self, row: Row, where: str) -> Marks:
        def cell(column: str) -> str:
            return row[self._columns[column]].strip() if column in self._columns else ""

        def number(column: str, most: int) -> float | None:
            value = parse_number(cell(column))
            if cell(column) and (value is None or value > most):
                raise CourseError(
                    f"{where} has {cell(column)!r} under {column}. "
                    f"Give a number from 0 to {most}, or leave it blank."
                )
            return value

        extra = row[len(self.table.header) :]
        if any(map(str.strip, extra)) or (extra and cell("override")):
            raise CourseError(f"{where} has more cells than the header. Is a comma unquoted?")
        if cell("comment").encode(errors="ignore").decode() != cell("comment"):
            raise CourseError(f"{where} has a comment that is not UTF-8. Save it as CSV UTF-8.")
        given = {q["number"]: number(q["number"], q["points"]) for q in self._key["questions"]}
        return Marks(
            {question: value for question, value in given.items() if value is not None},
            number("override", full_points(self._key)),
            cell("comment"),
        )
