"""Marks that come back in other files: the marking page's exports, and the sheet saved by Excel.

Each is merged into written.csv. None is changed, and none overwrites what it did not know of.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from logitlab.classroom import digest
from logitlab.classroom.results.history import CHANGED, History, same_entry, unflag
from logitlab.classroom.results.sheet import SHEET_FILE, Sheet
from logitlab.classroom.tables import MAX_BYTES
from logitlab.course import CourseError

WORKBOOK = "written.xlsx"


class Entry(NamedTuple):
    student: str
    column: str
    value: str
    known: list[str]  # what its author had seen in that cell, and so may replace
    file: str
    version: str = ""  # of the answer that its author read
    marker: str = ""  # a name for the browser that it was typed in
    time: int = 0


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
        history.workbook.clear()
    entries = _from_pages(sorted(folder.glob("marks*.json")), history)
    if (path := folder / WORKBOOK).exists():
        entries += _from_workbook(open_sheet(path), path, sheet, history)
    doubts = []
    for name, column, value, known, file, version, *_ in entries:
        student = sheet.student_called(name) or name
        if column not in sheet.decided or (version and student not in versions):
            raise CourseError(
                f"{file} has a mark for {name!r}, who is not among the submissions. "
                "Grade the whole class, or move that file out of the folder."
            )
        sheet.add(student)
        if not any(same_entry(sheet[student, column], entry) for entry in [value, *known]):
            doubts.append((student, f"{column} is {value[:20].replace(';', ',')!r} in {file}"))
            continue
        sheet[student, column] = value
        if version and version == versions[student].get(column):
            unflag(sheet, student, column)
            if student in history.seen:  # this very answer is the one that was marked
                history.seen[student]["versions"][column] = version
        elif version and value and column in versions[student]:
            doubts.append((student, f"{column} {CHANGED}"))
    return doubts


def _from_pages(paths: list[Path], history: History) -> list[Entry]:
    """Each marker's last word on each cell, unless that or a later one has been merged already."""
    entries = (entry for path in paths for entry in _read(path, history.id))
    new = {}
    for entry in sorted(entries, key=lambda entry: entry.time):
        place = f"{entry.marker} {entry.column} {entry.student}"
        if entry.time > history.merged.get(place, 0):
            history.merged[place], new[place] = entry.time, entry
    return sorted(new.values(), key=lambda entry: entry.time)


def _read(path: Path, folder_id: str) -> list[Entry]:
    with suppress(ValueError, KeyError, TypeError):
        content = json.loads(path.read_bytes()) if path.stat().st_size < MAX_BYTES else {}
        entries = [Entry(**entry, file=path.name) for entry in content["entries"]]
        texts = [text for e in entries for text in (e.student, e.column, e.value, *e.known)]
        sound = set(map(type, texts)) <= {str} and {type(e.time) for e in entries} <= {int}
        if sound and content["folder"] == folder_id:
            return entries
    raise CourseError(
        f"{path.name} was not exported from this folder's marking.html, or is damaged. "
        "Move it out of the folder."
    )


def _from_workbook(workbook: Sheet, path: Path, sheet: Sheet, history: History) -> list[Entry]:
    """A cell that has changed in it is taken. Any other that differs from the sheet is a doubt."""
    stamp, before = digest(path.read_bytes().hex()), history.workbook.get("cells")
    if stamp == history.workbook.get("stamp"):
        return []
    now = {s: {c: workbook[s, c] for c in workbook.found_columns} for s in workbook.found_rows}
    history.workbook = dict(stamp=stamp, cells=now)
    entries = []
    for student, cells in now.items():
        graded = history.seen[student]["cells"] if student in history.seen else {}
        for column, value in cells.items():
            old = (before or {}).get(student, {}).get(column, "")
            if value != old:
                known = ["", old, graded.get(column, "")]
                entries.append(Entry(student, column, value, known, path.name))
            elif (value or not before) and student in sheet.rows:
                entries.append(Entry(student, column, value, [], path.name))
    return entries
