"""Marks that come back in other files: the marking page's exports, and the sheet saved by Excel.

Each is merged into written.csv. None is changed, and none overwrites what it did not know of.
"""

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from logitlab.classroom import digest
from logitlab.classroom.results.history import CHANGED, History, flags_of, same_entry
from logitlab.classroom.results.sheet import LOOK_AGAIN, SHEET_FILE, Sheet
from logitlab.classroom.tables import MAX_BYTES
from logitlab.course import CourseError

WORKBOOK = "written.xlsx"


class Entry(NamedTuple):
    student: str
    column: str
    value: str
    known: list[str]  # what its author had seen in that cell, and so may replace
    version: str = ""  # of the answer that its author read
    time: int = 0  # which tells it from an earlier entry of the same mark


def merge(
    folder: Path,
    sheet: Sheet,
    history: History,
    open_sheet: Callable[[Path], Sheet],
    versions: dict[str, dict[str, str]],
) -> list[tuple[str, str]]:
    """Gives the students whose marks need another look, and why."""
    if not (folder / SHEET_FILE).exists():
        history.merged.clear()
    found = [*folder.glob("marks*.json"), *folder.glob(WORKBOOK)]
    doubts = []
    for path in sorted(found, key=os.path.getmtime):
        if path.name == WORKBOOK:
            entries = list(_from_workbook(open_sheet(path), history))
        else:
            entries = _from_page(path, history)
        for name, column, value, known, version, _ in entries:
            student = sheet.student_called(name) or name
            if column not in sheet.decided or (version and student not in versions):
                raise CourseError(f"{path.name} has a mark for {name!r}, who has no {column} here.")
            sheet.add(student)
            now = sheet[student, column]
            if not any(same_entry(now, entry) for entry in [value, "", *known]):
                doubts.append(
                    (student, f"{column} is {value[:20].replace(';', ',')!r} in {path.name}")
                )
                continue
            sheet[student, column] = value
            if column in versions.get(student, {}) and version == versions[student][column]:
                kept = [f for f in flags_of(sheet, student) if not f.startswith(f"{column} ")]
                sheet[student, LOOK_AGAIN] = "; ".join(kept)
                if student in history.seen:  # this very answer is the one that was marked
                    history.seen[student]["versions"][column] = version
            elif column in versions.get(student, {}) and version and value:
                doubts.append((student, f"{column} {CHANGED}"))
    return doubts


def _from_page(path: Path, history: History) -> list[Entry]:
    """An export is merged once, so that it cannot undo a later correction."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError
        content = json.loads(path.read_bytes())
        entries = [Entry(**entry) for entry in content["entries"]]
        texts = [text for e in entries for text in (e.student, e.column, e.value, *e.known)]
        if content["folder"] != history.id or not all(isinstance(text, str) for text in texts):
            raise ValueError
    except (ValueError, KeyError, TypeError):
        raise CourseError(
            f"{path.name} was not exported from this folder's marking.html, or is damaged. "
            "Move it out of the folder."
        ) from None
    new = [entry for entry in entries if digest(entry) not in history.merged]
    history.merged |= dict.fromkeys(map(digest, new), True)
    return new


def _from_workbook(workbook: Sheet, history: History) -> Iterator[Entry]:
    """Only the cells that have changed in it since it was last merged."""
    before = history.merged.get(WORKBOOK, {})
    now = {
        s: {c: workbook[s, c] for c in workbook.decided if workbook[s, c]} for s in workbook.rows
    }
    for student, cells in now.items():
        old = before.get(student, {})
        graded = history.seen[student]["cells"] if student in history.seen else {}
        for column in workbook.decided:
            if cells.get(column) != old.get(column):
                known = [old.get(column, ""), graded.get(column, "")]
                yield Entry(student, column, cells.get(column, ""), known)
    history.merged[WORKBOOK] = now
