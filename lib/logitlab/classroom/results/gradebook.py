"""Fill one column of the instructor's own Canvas or Moodle export."""

import re
from collections import defaultdict
from pathlib import Path

from logitlab.classroom.platforms import Export, Handin, Unclear, canvas, moodle
from logitlab.classroom.results.feedback import brief
from logitlab.classroom.results.students import Student
from logitlab.classroom.scheme import autograded_points, full_points
from logitlab.classroom.tables import Row, Table, figure, fold, parse_number, read_table
from logitlab.course import CourseError
from logitlab.course.marking.key import Key


def read_export(path: Path, key: Key, title: str | None) -> Export:
    table = read_table(
        path, _find_header, "a Canvas gradebook export or a Moodle grading worksheet"
    )
    try:
        column = _named(table, title) if title else None
        export: Export
        if moodle.is_worksheet(table):
            export = moodle.Worksheet(table, path.name, column)
        else:
            export = canvas.Gradebook(table, path.name, key, column)
    except Unclear as trouble:
        titles = ", ".join(repr(title) for title in table.header if title)
        raise CourseError(
            f"{path.name} {trouble}. Choose one with --column, from {titles}."
        ) from None
    return export


def match(export: Export, handins: list[Handin]) -> list[tuple[str, Row, list[str]]]:
    """Each row, with its number and the hand-ins that claim it. Only a sole claim is any use."""
    claims = defaultdict(list)
    for handin in handins:
        for row in export.rows_of(handin):
            claims[id(row)].append(handin)
    for found in claims.values():  # a row that was added to the sheet outranks the student's group
        found[:] = [handin for handin in found if not (handin.files or handin.id)] or found
    return [(n, row, [handin.student for handin in claims[id(row)]]) for n, row in export.students]


def fill(export: Export, students: list[Student], key: Key) -> list[str]:
    """Enter the totals, and say all that the instructor should know before importing them."""
    points, by_name = full_points(key), {student.name: student for student in students}
    if export.maximum == autograded_points(key) and not any(s.marks.written for s in students):
        points = autograded_points(key)
    scale, lists, matched = export.maximum / points, defaultdict(list), set()
    for _, row, names in match(export, [student.handin for student in students]):
        who, old = row[export.identity[0]], row[export.column].strip()
        student = by_name[names[0]] if len(names) == 1 else None
        matched.update(names)
        if old.upper() == "EX":
            lists["Excused, so left alone"].append(who)
        elif len(names) > 1:
            lists["Named by several submissions, so left alone"].append(who)
        elif student is None or student.total is None:
            why = "Not graded" if student else "In the gradebook, with no submission"
            lists[f"{why}, so left alone"].append(who)
        elif student.total > points:
            raise CourseError(
                f"{student.name} has {figure(student.total)}, but the assignment is out of only "
                f"the {figure(points)} autograded points. Lower the override, or raise the maximum."
            )
        else:
            mark = figure(student.total * scale)
            if old and parse_number(old) != float(mark):
                lists["Changed from your export"].append(f"{who} (was {old})")
            row[export.column] = mark.replace(".", export.decimal)
            export.comment(row, brief(student, key))
    if strangers := [name for name in by_name if name not in matched]:
        lists["Submitted, but not found in the gradebook"] = strangers
    scaled = f", scaled from {points:g} points to {export.maximum:g}" if scale != 1 else ""
    notes = [f"{heading}: {'; '.join(names)}." for heading, names in lists.items()]
    if strangers:
        notes[-1] += export.advice
    return [f"Filled the column {export.table.header[export.column]!r}{scaled}.", *notes]


def _named(table: Table, name: str) -> int:
    titles = [re.sub(r" ?\(\d+\)$", "", fold(title)) for title in table.header]
    index = titles.index(fold(name)) if titles.count(fold(name)) == 1 else table.column(name)
    if index is None:
        raise Unclear(f"has no one column called {name!r}")
    return index


def _find_header(rows: list[Row]) -> int | None:
    top = canvas.find_header(rows)
    return moodle.find_header(rows) if top is None else top
