"""Each student's final mark, from what was graded and what the sheet adds."""

from dataclasses import dataclass, replace

from logitlab.classroom.assessment import Result
from logitlab.classroom.platforms import Handin
from logitlab.classroom.results.sheet import SHARES, SHEET_FILE, Marks, Sheet
from logitlab.classroom.scheme import autograded_points, full_points
from logitlab.classroom.tables import Table, as_text, figure
from logitlab.course import CourseError
from logitlab.course.marking.key import Key


@dataclass
class Student:
    handin: Handin
    result: Result
    marks: Marks

    @property
    def name(self) -> str:
        return self.handin.student

    @property
    def earned(self) -> float | None:
        """Before any penalty or override."""
        score = self.result.score
        return None if score is None else score + sum(self.marks.written.values())

    @property
    def total(self) -> float | None:
        if self.marks.override is not None or self.earned is None:
            return self.marks.override
        return round(self.earned * (1 - (self.marks.penalty or 0) / 100), 9)

    @property
    def unmarked(self) -> list[str]:
        """The written answers that still wait for a mark."""
        waiting = [number for number in self.result.written if number not in self.marks.written]
        return waiting if self.marks.override is None else []


def roster(handins: list[Handin], results: dict[str, Result], sheet: Sheet) -> list[Student]:
    """Whoever shares another's work gets its marks too, but for any that their own row gives."""
    known = {handin.student: handin for handin in handins}
    students = []
    for name in sorted(sheet.rows, key=str.casefold):
        own, author = sheet.marks(name), name
        if own.shares:
            author = sheet.student_called(own.shares) or ""
            if author not in results or sheet[author, SHARES]:
                raise CourseError(
                    f"{SHEET_FILE} says that {name} shares the work of {own.shares!r}. "
                    "Name someone who handed in their own, as the first column spells them."
                )
            theirs = sheet.marks(author)
            if own.override is None and theirs.override is not None:
                own.override = theirs.override * (1 - (own.penalty or 0) / 100)
            own = replace(
                own,
                written=theirs.written | own.written,
                comments=theirs.comments | own.comments,
                penalty=theirs.penalty if own.penalty is None else own.penalty,
                shares=author,
            )
        if author in results:
            students.append(Student(known.get(name, Handin(name)), results[author], own))
    return students


def autograded_table(key: Key, students: list[Student]) -> Table:
    exercises = [f"{task['number']} {task['name']}" for task in key["tasks"]]
    rows = [["student", "status", "score", "max_score", *exercises]]
    for student in students:
        result = student.result
        each = [figure(verdict.score) for verdict in result.verdicts] or [""] * len(exercises)
        marks = [figure(result.score), figure(autograded_points(key)), *each]
        rows.append([as_text(student.name), result.status, *marks])
    return Table(rows)


def final_table(key: Key, students: list[Student]) -> Table:
    numbers = [question["number"] for question in key["questions"]]
    rows = [
        ["student", "total", "max_total", "autograded", *numbers, "penalty", "override", "note"]
    ]
    for student in students:
        marks, result = student.marks, student.result
        parts = [result.score, *map(marks.written.get, numbers), marks.penalty, marks.override]
        note = " and ".join(student.unmarked) + " unmarked" if student.unmarked else ""
        note = result.status if student.total is None else note
        figures = map(figure, [student.total, full_points(key), *parts])
        rows.append([as_text(student.name), *figures, note])
    return Table(rows)
