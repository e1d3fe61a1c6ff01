"""The sheet: the one record of all that a person has decided. No row is ever taken out of it."""

from collections import defaultdict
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
OVERRIDE, COMMENT, PENALTY, SHARES = "override", "comment", "penalty", "shares the work of"
LATE, LOOK_AGAIN = "late", "look again"  # the two that we fill


@dataclass
class Marks:
    written: dict[str, float] = field(default_factory=dict)  # by question; blanks are left out
    override: float | None = None  # the total, if the instructor has set it by hand
    comment: str = ""
    comments: dict[str, str] = field(default_factory=dict)  # by question
    penalty: float | None = None  # a percentage
    shares: str = ""


class Sheet:
    def __init__(self, path: Path, key: Key, names: dict[str, str], in_use: list[str]) -> None:
        """`names` takes each name that a student may go by to the one that they have now.

        `in_use` lists the columns that held anything last time, which must not vanish.
        """
        self._key, self._file = key, path.name
        self._names, self._loosely = names, defaultdict(set)
        for name, student in names.items():
            self._loosely[fold(name)].add(student)
        numbers = [question["number"] for question in key["questions"]]
        titles = {q["number"]: f"{q['number']} (out of {q['points']:g})" for q in key["questions"]}
        self.decided = [*numbers, OVERRIDE, COMMENT, *(f"{n} comment" for n in numbers)]
        self.decided += [PENALTY, SHARES]
        titles = {name: titles.get(name, name) for name in ["student", *self.decided]}
        titles |= {PENALTY: f"{PENALTY} (%)", LATE: LATE, LOOK_AGAIN: LOOK_AGAIN}
        self.table = Table([list(titles.values())], bom=BOM)
        if path.exists():
            expected = "a marks sheet, with a column called student"
            self.table = read_table(path, partial(row_with, ["student"]), expected)
        self._find_columns(titles, [*numbers, *in_use])
        self.rows: dict[str, Row] = {}
        for number, row in self.table.body():
            if row != self.table.header:
                self._take(row, f"Row {number} of {self._file}")
        self.found_rows = list(self.rows)  # as opposed to those that are now added
        self.found_columns = [name for name in self.decided if name in self._columns]
        for name in [name for name in titles if name not in self._columns]:
            self._columns[name] = len(self.table.header)
            for row in [*(row for _, row in self.table.body()), self.table.header]:
                row.insert(self._columns[name], titles[name] * (row is self.table.header))
        for student in dict.fromkeys(names.values()):
            self.add(student)

    def _find_columns(self, titles: dict[str, str], needed: list[str]) -> None:
        """A column is known by its title, without whatever stands in brackets."""
        found = [fold(cell).partition("(")[0].strip(" %") for cell in self.table.header]
        self._columns = {name: found.index(fold(name)) for name in titles if fold(name) in found}
        strange = set(range(len(found))) - set(self._columns.values())
        if any(row[index].strip() for _, row in self.table.body() for index in strange):
            needed = [*needed, OVERRIDE]  # which may be one of those, under another title
        for name in titles:
            if found.count(fold(name)) > 1:
                raise CourseError(f"{self._file} has two columns called {name!r}. Retitle one.")
            if name in needed and name not in self._columns:
                raise CourseError(
                    f"{self._file} has no column {titles[name]!r}. Restore that title or, if the "
                    "sheet is for another problem set, grade into a new folder."
                )

    def _take(self, row: Row, where: str) -> None:
        name, marks = row[self._columns["student"]], self._marks(row, where)
        student = self.student_called(name) or (name.strip() if marks.shares else None)
        if not student:
            if marks != Marks():
                raise CourseError(
                    f"{where} has marks for {name!r}, who is not among the submissions. "
                    "Correct the name or clear the row, and save the sheet as CSV UTF-8."
                )
        elif student not in self.rows or self.marks(student) == Marks():
            self.rows[student], row[self._columns["student"]] = row, as_text(student)
        elif marks not in (Marks(), self.marks(student)):
            raise CourseError(f"{where} gives {student} different marks from an earlier row.")

    def student_called(self, name: str) -> str | None:
        alike = self._loosely.get(fold(name), set())
        exact = self._names.get(name) or self._names.get(name.removeprefix("'"))
        return exact or (min(alike) if len(alike) == 1 else None)

    def add(self, student: str) -> None:
        if student not in self.rows:
            self.rows[student] = [""] * len(self.table.header)
            self.table.rows.append(self.rows[student])
            self[student, "student"] = student

    def __getitem__(self, place: tuple[str, str]) -> str:
        return self._cell(self.rows[place[0]], place[1])

    def __setitem__(self, place: tuple[str, str], text: str) -> None:
        self.rows[place[0]][self._columns[place[1]]] = as_text(text)

    def _cell(self, row: Row, column: str) -> str:
        text = row[self._columns[column]].strip() if column in self._columns else ""
        return text[1:] if as_text(text[1:]) == text else text

    def marks(self, student: str) -> Marks:
        return self._marks(self.rows[student], f"{student}'s row of {self._file}")

    def _marks(self, row: Row, where: str) -> Marks:
        cell = partial(self._cell, row)

        def number(column: str, most: float) -> float | None:
            text = cell(column)
            value = parse_number(text.rstrip(" %") if column == PENALTY else text)
            if text and (value is None or value > most):
                raise CourseError(
                    f"{where} has {text!r} under {column}. "
                    f"Give a number from 0 to {most:g}, or leave it blank."
                )
            if column == PENALTY and value and value < 1 and "%" not in text:
                raise CourseError(
                    f"{where} has a penalty of {text}. Write it with its %, as in 10%."
                )
            return value

        extra = row[len(self.table.header) :]
        if any(map(str.strip, extra)) or (extra and cell(OVERRIDE)):
            raise CourseError(f"{where} has more cells than the header. Is a comma unquoted?")
        if any(cell(c).encode(errors="ignore").decode() != cell(c) for c in self.decided):
            raise CourseError(f"{where} has text that is not UTF-8. Save it as CSV UTF-8.")
        given = {q["number"]: number(q["number"], q["points"]) for q in self._key["questions"]}
        return Marks(
            {question: value for question, value in given.items() if value is not None},
            number(OVERRIDE, full_points(self._key)),
            cell(COMMENT),
            {question: text for question in given if (text := cell(f"{question} comment"))},
            number(PENALTY, 100),
            cell(SHARES),
        )
