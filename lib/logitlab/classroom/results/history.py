"""What the last run saw, by which this one tells what has changed under a person's marks."""

import json
import re
import secrets
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

from markupsafe import escape

from logitlab.classroom import digest
from logitlab.classroom.assessment import Result
from logitlab.classroom.platforms import Handin, canvas, moodle
from logitlab.classroom.results.sheet import LOOK_AGAIN, OVERRIDE, Sheet
from logitlab.classroom.results.students import Student
from logitlab.classroom.tables import figure, parse_number, read_table, row_with
from logitlab.course import CourseError

HISTORY_FILE = ".history.json"
CHANGED = "changed since marked"


class Seen(TypedDict):
    """One student, as last graded."""

    versions: dict[str, str]  # for each column that holds a mark, a digest of what it judges
    cells: dict[str, str]  # their row of the sheet, without its blanks
    score: float | None
    total: float | None  # None until it is final
    aliases: list[str]


def versions(result: Result, numbers: list[str]) -> dict[str, str]:
    texts = {n: result.written[n].text.split() if n in result.written else [] for n in numbers}
    found = {number: digest([text, result.beside]) for number, text in texts.items()}
    return found | {OVERRIDE: digest([result.code, result.score, found])}


class History:
    def __init__(self, folder: Path, numbers: list[str]) -> None:
        self._folder, self._numbers, path = folder, numbers, folder / HISTORY_FILE
        try:
            stored = json.loads(path.read_bytes()) if path.exists() else {}
        except ValueError:
            raise CourseError(
                f"{path} is damaged. Delete it, and check the marks by eye."
            ) from None
        self.id: str = stored.get("id") or secrets.token_hex(8)  # names the marking page's storage
        self.seen: dict[str, Seen] = stored.get("students", {})
        self.merged: dict[str, int] = stored.get("merged", {})  # the time of each merged entry
        self.workbook: dict[str, Any] = stored.get("workbook", {})  # as it was last merged
        self._renamed: dict[str, str] = stored.get("renamed", {})

    @property
    def columns_in_use(self) -> list[str]:
        return sorted({column for seen in self.seen.values() for column in seen["cells"]})

    def names(self, handins: list[Handin]) -> dict[str, str]:
        """Each name that a student may have in the sheet, and the one that they have now."""
        now = {alias: handin.student for handin in handins for alias in _aliases(handin)}
        pairs = ((old, alias) for old, seen in self.seen.items() for alias in seen["aliases"])
        self._renamed |= {old: now[a] for old, a in pairs if a in now and old != now[a]}
        present = {handin.student for handin in handins}
        names = {old: new for old, new in self._renamed.items() if new in present}
        # A file was once a student of its own, if its name was not understood.
        names |= {Path(f.parts[0]).stem: h.student for h in handins if h.id for f in h.files}
        names |= {handin.student: handin.student for handin in handins}
        self.seen = {names.get(name, name): seen for name, seen in self.seen.items()}
        return names

    def read_format_1(self, results: dict[str, Result], sheet: Sheet) -> None:
        """Such a folder has no history, but its grades.csv and report.html show what was marked."""
        grades, report = self._folder / "grades.csv", self._folder / "report.html"
        if self.seen or not (grades.exists() and report.exists()):
            return
        table = read_table(grades, partial(row_with, ["student", "score"]), "a table of grades")
        shown = " ".join(report.read_text(encoding="utf-8", errors="replace").split())
        for _, row in table.body():
            if (name := sheet.student_called(row[table.column("student") or 0])) in results:
                result, score = results[name], parse_number(row[table.column("score") or 0])
                old = versions(result, self._numbers)
                for number, writing in result.written.items():
                    if not writing.pictures and escape(" ".join(writing.text.split())) not in shown:
                        old[number] = old[OVERRIDE] = ""
                old[OVERRIDE] *= score == result.score
                cells = {c: sheet[name, c] for c in sheet.decided if sheet[name, c]}
                self.seen[name] = Seen(
                    versions=old, cells=cells, score=score, total=None, aliases=[]
                )

    def flag_changes(self, students: list[Student], sheet: Sheet) -> None:
        """A flag stays in the sheet until its mark is changed, or someone deletes it."""
        for student in (student for student in students if student.name in self.seen):
            name, seen = student.name, self.seen[student.name]
            for column, version in versions(student.result, self._numbers).items():
                if not same_entry(sheet[name, column], seen["cells"].get(column, "")):
                    unflag(sheet, name, column)
                if sheet[name, column] and version != seen["versions"].get(column):
                    flag(sheet, name, f"{column} {CHANGED}")

    def moves(self, students: list[Student]) -> Iterator[str]:
        """Autograded scores that have moved, and totals that have since they became final."""
        for student in (student for student in students if student.name in self.seen):
            seen = self.seen[student.name]
            if seen["score"] != student.result.score:
                yield _move(student.name, "autograded", seen["score"], student.result.score)
            elif seen["total"] not in (None, student.total):
                yield _move(student.name, "total", seen["total"], student.total)

    def encode(self, students: list[Student], sheet: Sheet) -> bytes:
        seen = {
            s.name: Seen(
                versions=versions(s.result, self._numbers),
                cells={c: sheet[s.name, c] for c in sheet.decided if sheet[s.name, c]},
                score=s.result.score,
                total=None if s.unmarked else s.total,
                aliases=_aliases(s.handin),
            )
            for s in students
        }
        returned = dict(merged=self.merged, workbook=self.workbook, renamed=self._renamed)
        return json.dumps(dict(format=2, id=self.id, students=seen, **returned)).encode()


def _aliases(handin: Handin) -> list[str]:
    """What stays the same when anonymous work gets its name."""
    return canvas.attachments(handin) + [f"participant {handin.id}"] * (
        handin.platform == moodle.NAME
    )


def same_entry(a: str, b: str) -> bool:
    """2,50 is 2.5 saved by another spreadsheet."""
    return a.split() == b.split() or parse_number(a) == parse_number(b) is not None


def flags_of(sheet: Sheet, student: str) -> list[str]:
    return list(filter(None, re.split(r"\s*;\s*", sheet[student, LOOK_AGAIN])))


def flag(sheet: Sheet, student: str, text: str) -> None:
    sheet[student, LOOK_AGAIN] = "; ".join(dict.fromkeys([*flags_of(sheet, student), text]))


def unflag(sheet: Sheet, student: str, column: str) -> None:
    kept = (flag for flag in flags_of(sheet, student) if not flag.startswith(f"{column} "))
    sheet[student, LOOK_AGAIN] = "; ".join(kept)


def _move(name: str, what: str, old: float | None, new: float | None) -> str:
    return f"{name} ({what} {figure(old) or 'none'} to {figure(new) or 'none'})"
