"""A folder of results: what it holds from people and from past runs, and what we write into it."""

from collections.abc import Iterator
from pathlib import Path

from logitlab.classroom.assessment import Result
from logitlab.classroom.platforms import Export, Handin, canvas
from logitlab.classroom.results import gradebook, returns
from logitlab.classroom.results.feedback import zipped
from logitlab.classroom.results.history import HISTORY_FILE, History, flag, flags_of, versions
from logitlab.classroom.results.pages import Pages
from logitlab.classroom.results.sheet import LATE, SHEET_FILE, Sheet
from logitlab.classroom.results.students import Student, autograded_table, final_table, roster
from logitlab.classroom.results.upload import uploads
from logitlab.classroom.scheme import Scheme
from logitlab.course import CourseError
from logitlab.course.authoring.ledger import Ledger, write_whole

LEDGER = ".digests.json"


class Folder:
    def __init__(self, path: Path, scheme: Scheme, handins: list[Handin]) -> None:
        self._path, self._handins = path, handins
        self._scheme, self._key = scheme, scheme["visible"]
        self._history = History(path, list(scheme["questions"]))
        self._names = self._history.names(handins)
        sheets = [path / name for name in (SHEET_FILE, returns.WORKBOOK) if (path / name).exists()]
        if self._history.columns_in_use and not sheets:
            raise CourseError(
                f"{path / SHEET_FILE} held marks last time, and is gone. "
                "Put it back, or grade into a new folder."
            )
        for sheet in sheets:  # a slip in one is best found before the wait
            self._open(sheet)

    def _open(self, path: Path) -> Sheet:
        in_use = self._history.columns_in_use if path.name == SHEET_FILE else []
        return Sheet(path, self._key, self._names, in_use)

    def settle(
        self, results: list[Result], export: Export | None
    ) -> tuple[list[Student], list[str]]:
        """Everyone's final marks, and what the instructor must know before using them."""
        history, handins = self._history, self._handins
        sheet = self._sheet = self._open(self._path / SHEET_FILE)  # as it is now, after the wait
        graded = {handin.student: result for handin, result in zip(handins, results, strict=True)}
        history.read_format_1(graded, sheet)
        now = {name: versions(r, list(self._scheme["questions"])) for name, r in graded.items()}
        doubts = returns.merge(self._path, sheet, history, self._open, now)
        students = roster(handins, graded, sheet)
        history.flag_changes(students, sheet)
        for doubt in doubts:
            flag(sheet, *doubt)
        for handin in handins:
            rows = export.rows_of(handin) if export else []
            late = export.lateness(rows[0]) if export and rows else None
            if late is not None or handin.late or handin.platform == canvas.NAME:
                sheet[handin.student, LATE] = handin.late or late or ""

        notes = canvas.advice(handins)
        if stale := [
            f"{n} ({', '.join(flags_of(sheet, n))})" for n in sheet.rows if flags_of(sheet, n)
        ]:
            notes.append(
                f"Look again at {'; '.join(stale)}. These marks stand for now. "
                f"Change each, or empty its 'look again' cell in {SHEET_FILE}."
            )
        if moved := list(history.moves(students)):
            notes.append(f"Moved since the last run: {'; '.join(moved)}.")
        return students, notes + (gradebook.fill(export, students, self._key) if export else [])

    def write(
        self, students: list[Student], export: Export | None, notes: list[str], pictures: Path
    ) -> list[str]:
        """Gives any more notes."""
        key, sheet, pages = self._key, self._sheet, Pages(self._scheme, students)
        feedback = {student.name: pages.feedback(student) for student in students}
        upload, more = uploads(students, key, export, feedback)

        def files() -> Iterator[tuple[str, bytes]]:
            yield "grades.csv", autograded_table(key, students).for_excel()
            yield "final.csv", final_table(key, students).for_excel()
            yield "report.html", pages.report(notes + more)
            yield HISTORY_FILE, self._history.encode(students, sheet)
            yield from ((pages.paths[name], page) for name, page in feedback.items())
            if export:
                yield "gradebook.csv", export.to_import().encode()
            if upload:
                yield "feedback.zip", zipped(upload.items())
            if key["questions"]:
                yield "marking.html", pages.marking(sheet, self._history)
            writings = (w for student in students for w in student.result.written.values())
            for name in {name for writing in writings for name in writing.pictures}:
                yield name, (pictures / name).read_bytes()

        path, content = self._path / SHEET_FILE, sheet.table.for_excel()
        if not path.exists() or path.read_bytes() != content:
            write_whole(path, content)
        aside = Ledger(self._path, LEDGER).replace(files())
        return more + [f"Files that you had edited are kept in {aside}."] * bool(aside)
