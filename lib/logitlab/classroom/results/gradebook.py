"""Fill one column of the instructor's own Canvas or Moodle export, and change nothing else."""

import re
from pathlib import Path

from logitlab.classroom.intake.handins import Handin
from logitlab.classroom.platforms import Unclear, canvas, moodle
from logitlab.classroom.scheme import autograded_points, full_points
from logitlab.classroom.tables import Row, fold, parse_number, read_table, words
from logitlab.course import CourseError
from logitlab.course.marking.key import Key


class Gradebook:
    def __init__(self, path: Path, key: Key, title: str | None) -> None:
        expected = "a Canvas gradebook export or a Moodle grading worksheet"
        self._key, self.table = key, read_table(path, _find_header, expected)
        try:
            column = self._named(title) if title else None
            if moodle.is_worksheet(self.table):
                layout = moodle.layout(self.table, path.name, column)
            else:
                layout = canvas.layout(self.table, key, column)
        except Unclear as trouble:
            titles = ", ".join(repr(title) for title in self.table.header if title)
            advice = f"Choose one with --column, from {titles}."
            raise CourseError(f"{path.name} {trouble}. {advice}") from None
        self._students, self._identity, self._column, self._maximum = layout

    def fill(
        self, handins: list[Handin], totals: dict[str, float | None], written: bool
    ) -> list[str]:
        """Enter the totals, and say all that the instructor should know before importing them."""
        points, maximum = full_points(self._key), parse_number(self._maximum)
        if maximum == autograded_points(self._key) and not written:
            points = autograded_points(self._key)
        scale = maximum / points if maximum else 1
        comma = "," in self._maximum or (self.table.delimiter == ";" and "." not in self._maximum)
        matches = self._match(handins)
        lists: dict[str, list[str]] = {}
        for index, (_, row) in enumerate(self._students):
            who, old = row[self._identity[0]], row[self._column].strip()
            total = totals[matches[index]] if index in matches else None
            if old.upper() == "EX":
                lists.setdefault("Excused, so left alone", []).append(who)
            elif total is None:
                why = "Not graded" if index in matches else "In the gradebook, with no submission"
                lists.setdefault(f"{why}, so left alone", []).append(who)
            else:
                mark = f"{total * scale:.2f}".rstrip("0").rstrip(".")
                if old and parse_number(old) != float(mark):
                    lists.setdefault("Changed from your export", []).append(f"{who} (was {old})")
                row[self._column] = mark.replace(".", ",") if comma else mark
        matched = set(matches.values())
        if strangers := [handin.student for handin in handins if handin.student not in matched]:
            lists["Submitted, but not found in the gradebook"] = strangers
        scaled = f", scaled from {points} points to {maximum:g}" if scale != 1 else ""
        title = self.table.header[self._column]
        notes = [f"{heading}: {'; '.join(names)}." for heading, names in lists.items()]
        return [f"Filled the column {title!r}{scaled}.", *notes]

    def _match(self, handins: list[Handin]) -> dict[int, str]:
        """Whose each row is: by the platform's id, or else by a name that fits one person only."""
        people: dict[str, set[str]] = {}
        for number, row in self._students:
            for cell in [number, *(row[index] for index in self._identity)]:
                for spelling in {words(cell), words(cell.partition("@")[0])} - {""}:
                    people.setdefault(spelling, set()).add(number)
        claims: dict[str, list[str]] = {}
        for handin in handins:
            numbers = {fold(handin.id)} if handin.id else people.get(words(handin.student), set())
            if len(numbers) == 1:
                claims.setdefault(min(numbers), []).append(handin.student)
        rows = ((index, claims.get(number, [])) for index, (number, _) in enumerate(self._students))
        return {index: students[0] for index, students in rows if len(students) == 1}

    def _named(self, name: str) -> int:
        titles = [re.sub(r" ?\(\d+\)$", "", fold(title)) for title in self.table.header]
        index = titles.index(fold(name)) if titles.count(fold(name)) == 1 else None
        if (index := self.table.column(name) if index is None else index) is None:
            raise Unclear(f"has no one column called {name!r}")
        return index


def _find_header(rows: list[Row]) -> int | None:
    top = canvas.find_header(rows)
    return moodle.find_header(rows) if top is None else top
