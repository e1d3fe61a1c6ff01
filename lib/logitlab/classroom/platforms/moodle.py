"""Moodle: a folder or a prefix for each participant or group, and a grading worksheet."""

import html
import re
import unicodedata
from collections import defaultdict
from itertools import pairwise

from logitlab.classroom.platforms import Export, Handin, Unclear
from logitlab.classroom.tables import Row, Table, fold, parse_number, row_with
from logitlab.course import CourseError

NAME = "Moodle"
FILE = re.compile(r"(.+)_(\d+)_assignsubmission_")
IDENTITY = ["full name", "email address", "username", "id number"]
PARTICIPANT = re.compile(r"\s*[^\W\d][^\d,;\t|]*(\d+)\s*")  # "Participant 12", in any language
GROUP = r"gr(ou|u|oe)p\w{0,2}"  # titles, in the languages that spell them much as English does
COMMENTS = r".*(feedback|[ck]omm?ent|retroa).*"
NO_WORKSHEET = "If Moodle's folders are groups, give --gradebook before you upload feedback.zip."


def owner(name: str) -> Handin | None:
    found = FILE.match(name)
    return Handin(f"{found[1]}_{found[2]}", found[2], NAME) if found else None


def feedback_name(name: str, number: str) -> str:
    """The importer splits this at its underscores, and skips a name that starts with . or ~."""
    name = re.sub(r"[_/\\]", " ", name).lstrip(".~ ") or "Participant"
    return f"{name}_{number}_assignsubmission_file/feedback.html"


def find_header(rows: list[Row]) -> int | None:
    if (top := row_with(["identifier", "maximum grade"], rows)) is not None:
        return top
    # A translated header is the last full row above the first participant.
    full = [index for index, row in enumerate(rows) if sum(bool(c.strip()) for c in row) > 2]
    return next((top for top, row in pairwise(full) if PARTICIPANT.fullmatch(rows[row][0])), None)


def is_worksheet(table: Table) -> bool:
    ids = table.column("id")  # which is Canvas's word, but also German Moodle's
    return ids is None or any(PARTICIPANT.fullmatch(row[ids]) for _, row in table.body())


class Worksheet(Export):
    """In English the columns are known by name, and in other languages mostly by their order."""

    def __init__(self, table: Table, name: str, column: int | None) -> None:
        self.table, self._ids = table, table.column("identifier") or 0
        found = ((PARTICIPANT.fullmatch(row[self._ids]), row) for _, row in table.body())
        self.students = [(fold(match[1]), row) for match, row in found if match]
        if not self.students:
            raise CourseError(f"{name} lists no participants.")
        self._english = table.column("maximum grade") is not None
        named = [i for i in map(table.column, IDENTITY) if i is not None]
        self.identity = named or ([self._ids] if self._english else [1, 2])
        rows, maximum = [row for _, row in self.students], self._maximum_column(name)
        if column is None:
            column = table.column("grade")
            column = maximum - 1 if column is None else column
            if any(not re.fullmatch(r"[\d\s.,'-]*", row[column]) for row in rows):
                raise Unclear("has no column that plainly holds the grades")
        self.column, self._comments = column, self._titled(COMMENTS)
        self.read_maximum(rows[0][maximum], f"In {name}, the maximum grade")
        self._group = self._titled(GROUP)
        self._members = defaultdict(list)
        for row in rows if self._group is not None else []:
            self._members[fold(row[self._group or 0])].append(row)
        self._spellings = defaultdict(list)  # a folder's name may have lost accents or punctuation
        for group in self._members:
            self._spellings[tuple(_letters(group))].append(group)
        if self._group is None and not self._english:
            self.advice = " If they are groups, retitle the worksheet's column of groups 'Group'."

    def _maximum_column(self, name: str) -> int:
        """In any language, it is the last column with the same number in every row."""
        if (index := self.table.column("maximum grade")) is not None:
            return index
        for index in reversed(range(len(self.table.header))):
            values = {row[index] for _, row in self.students}
            if len(values) == 1 and parse_number(re.sub(r"[.,\s]", "", min(values))):
                return index
        raise CourseError(f"{name} has no maximum grade. Set the assignment to use points.")

    def _titled(self, pattern: str) -> int | None:
        titles = enumerate(" ".join(_letters(title)) for title in self.table.header)
        return max((i for i, title in titles if re.fullmatch(pattern, title)), default=None)

    def rows_of(self, handin: Handin) -> list[Row]:
        """A group's folder carries the group's number, which is no participant's."""
        rows, folder = super().rows_of(handin), handin.student.rpartition("_")[0]
        if not handin.id or (self._english and self._group is None):
            return rows
        name = _letters(folder)
        groups = [fold(folder)] if fold(folder) in self._members else self._spellings[tuple(name)]
        if groups:
            return self._members[groups[0]] if len(groups) == 1 else []
        # So take the number for a participant's only if the name agrees.
        cells = ((row, row[index]) for row in rows for index in (self._ids, self.identity[0]))
        theirs = ((row, set(_letters(cell)) - {handin.id}) for row, cell in cells)
        return [row for row, words in theirs if words <= set(name) or set(name) <= words][:1]

    def lateness(self, row: Row) -> str | None:
        """A status reads "Submitted for grading - 2 hours late"."""
        index = self._titled("stat(us|ut|o)|estado")
        if index is None:
            return None
        remarks = row[index].split(" - ")
        return "; ".join(
            [r for r in remarks if re.search(r"(?i)\b(late|extension)\b", r)]
            if self._english
            else remarks[1:]
        )

    def comment(self, row: Row, lines: list[str]) -> None:
        """The cell is HTML. What the instructor typed in Moodle stays, above ours."""
        if self._comments is not None:
            ours = [
                html.escape(line).encode("ascii", "xmlcharrefreplace").decode() for line in lines
            ]
            theirs = row[self._comments].partition(ours[0])[0].removesuffix("<p>")
            row[self._comments] = theirs + "".join(f"<p>{line}</p>" for line in ours)


def _letters(name: str) -> list[str]:
    """A name's words, less the accents and punctuation that a folder's name may lose."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.sub(r"[^\w\s-]", "", plain.casefold()).replace("_", " ").replace("-", " ").split()
