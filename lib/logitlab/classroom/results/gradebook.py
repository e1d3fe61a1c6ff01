"""Fill one column of the instructor's own Canvas or Moodle export, and change nothing else."""

import re
from itertools import pairwise
from pathlib import Path

from logitlab.classroom.intake.handins import Handin
from logitlab.classroom.scheme import autograded_points, full_points
from logitlab.classroom.tables import Row, fold, parse_number, read_table, row_with
from logitlab.course import CourseError
from logitlab.course.marking.key import Key

CANVAS_IDENTITY = ["student", "id", "sis user id", "sis login id", "integration id"]
MOODLE_IDENTITY = ["full name", "email address", "username", "id number"]
PARTICIPANT = re.compile(r"\s*[^\W\d][^\d,;\t|]*(\d+)\s*")  # Moodle's "Participant 12"
HOMEWORK = r"\b(problem ?set|p?set|ps|homework|hw|assignment|exercises?|sheet)[ _#-]*0*{}\b"


class Gradebook:
    def __init__(self, path: Path, key: Key, column: str | None) -> None:
        self._name, self._key = path.name, key
        expected = "a Canvas gradebook export or a Moodle grading worksheet"
        table = self.table = read_table(path, _find_header, expected)
        rows = [row for _, row in table.body()]
        ids = table.column("id")  # which is also what German Moodle calls its participants
        if ids is not None and not any(PARTICIPANT.fullmatch(row[ids]) for row in rows):
            self._students = [(fold(row[ids]), row) for row in rows if fold(row[ids]).isdigit()]
            self._identity = [i for i in map(table.column, CANVAS_IDENTITY) if i is not None]
            self._label = table.column("student") or 0
            self._column = self._named(column) if column else self._canvas_column()
            # In another language, the points are the first number above the students.
            points = [row for row in rows if fold(row[self._label]) == "points possible"]
            points += rows[: next((i for i, row in enumerate(rows) if row[ids].strip()), 0)]
            cells = (row[self._column] for row in points)
            self._maximum = next((cell for cell in cells if parse_number(cell) is not None), "")
        else:
            # In English the columns are known by name, and in other languages by their order.
            ids = table.column("identifier") or 0
            found = ((PARTICIPANT.fullmatch(row[ids]), row) for row in rows)
            self._students = [(fold(match[1]), row) for match, row in found if match]
            if not self._students:
                raise CourseError(f"{path.name} lists no participants.")
            self._identity = [i for i in map(table.column, MOODLE_IDENTITY) if i is not None]
            self._identity = self._identity or [1, 2]
            self._label = self._identity[0]
            maximum = self._moodle_maximum()
            self._column = self._named(column) if column else self._moodle_column(maximum)
            self._maximum = self._students[0][1][maximum]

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
            who, old = row[self._label], row[self._column].strip()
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
                for spelling in {_words(cell), _words(cell.partition("@")[0])} - {""}:
                    people.setdefault(spelling, set()).add(number)
        claims: dict[str, list[str]] = {}
        for handin in handins:
            numbers = {fold(handin.id)} if handin.id else people.get(_words(handin.student), set())
            if len(numbers) == 1:
                claims.setdefault(min(numbers), []).append(handin.student)
        rows = ((index, claims.get(number, [])) for index, (number, _) in enumerate(self._students))
        return {index: students[0] for index, students in rows if len(students) == 1}

    def _named(self, name: str) -> int:
        titles = [re.sub(r" ?\(\d+\)$", "", fold(title)) for title in self.table.header]
        index = titles.index(fold(name)) if titles.count(fold(name)) == 1 else None
        if (index := self.table.column(name) if index is None else index) is None:
            raise self._ask(f"has no one column called {name!r}")
        return index

    def _canvas_column(self) -> int:
        """An assignment's title ends with its id in brackets."""
        found = (re.fullmatch(r"(.*?) ?\(\d+\)", fold(title)) for title in self.table.header)
        titles = {index: match[1] for index, match in enumerate(found) if match}
        number, _, topic = self._key["name"].partition("_")
        ours = {_words(self._key["name"]), _words(self._key["title"]), _words(topic)}
        homework = HOMEWORK.format(re.escape(number.lstrip("0")))
        unused = len(titles) == 1 and not any(row[min(titles)] for _, row in self._students)
        for fitting in (
            [index for index, title in titles.items() if _words(title) in ours],
            [index for index, title in titles.items() if re.search(homework, title)],
            list(titles) if unused else [],
        ):
            if len(fitting) == 1:
                return fitting[0]
        raise self._ask(f"has no one column that is plainly for {self._key['title']!r}")

    def _moodle_maximum(self) -> int:
        """In any language, it is the last column with the same number in every row."""
        if (index := self.table.column("maximum grade")) is not None:
            return index
        for index in reversed(range(len(self.table.header))):
            values = {parse_number(row[index]) for _, row in self._students}
            if len(values) == 1 and all(values):
                return index
        raise CourseError(f"{self._name} has no maximum grade. Set the assignment to use points.")

    def _moodle_column(self, maximum: int) -> int:
        index = self.table.column("grade")
        index = maximum - 1 if index is None else index
        cells = (row[index].strip() for _, row in self._students)
        if any(cell and parse_number(cell) is None for cell in cells):
            raise self._ask("has no column that plainly holds the grades")
        return index

    def _ask(self, trouble: str) -> CourseError:
        titles = ", ".join(repr(title) for title in self.table.header if title)
        return CourseError(f"{self._name} {trouble}. Choose one with --column, from {titles}.")


def _find_header(rows: list[Row]) -> int | None:
    for names in ["student", "id"], ["id", "sis login id"], ["identifier", "maximum grade"]:
        if (top := row_with(names, rows)) is not None:
            return top
    # Moodle translates its header, which is the last full row above the first participant.
    full = [index for index, row in enumerate(rows) if sum(bool(c.strip()) for c in row) > 2]
    return next(
        (top for top, below in pairwise(full) if PARTICIPANT.fullmatch(rows[below][0])), None
    )


def _words(name: str) -> str:
    """The same for "Doe, Jane" as for "jane_doe"."""
    return " ".join(sorted(filter(None, re.split(r"[\s,._:-]+", fold(name)))))
