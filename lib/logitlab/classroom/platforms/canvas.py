"""Canvas: a flat zip of files named after their owners, and a gradebook of every assignment."""

import re
from dataclasses import replace

from logitlab.classroom.platforms import Export, Handin, Unclear
from logitlab.classroom.tables import Row, Table, fold, row_with, words
from logitlab.course.marking.key import Key

NAME = "Canvas"
FILE = re.compile(  # <name>[_LATE]_<user id>_<attachment id>_<file name>
    r"(?P<early>LATE_)?(?:anon_(?P<anon>[A-Za-z\d]{5})|(?P<name>[^_]*)(?P<late>_LATE|_late)?"
    r"_(?P<id>[1-9]\d*))_((?P<attachment>[1-9]\d*)_.|(link|text)\.html$)"
)
IDENTITY = ["student", "id", "sis user id", "sis login id", "integration id"]
HOMEWORK = r"(problem[ _-]?set|p?set|ps|homework|hw|assignment|exercises?|sheet)"
ASSIGNMENT = re.compile(r"(.*?) ?\(\d+\)")  # a title, and then its id


def owners(names: list[str]) -> dict[str, Handin]:
    """A class's own names, such as ps_8_20231234_name.ipynb, can look like Canvas's."""
    found = (FILE.match(name) for name in names)
    ours = [m for m in found if m and not re.fullmatch(HOMEWORK, fold(m["name"] or ""))]
    handins = {match.string: _owner(match) for match in ours}
    notebooks = sum(name.lower().endswith(".ipynb") for name in handins)
    alone = len({handin.student for handin in handins.values()}) == 1
    return {} if alone and notebooks > 2 else handins


def _owner(found: re.Match[str]) -> Handin:
    late = "late" if found["early"] or found["late"] else ""
    if found["anon"]:  # which is no user's id, even if it is all digits
        return Handin(f"anon_{found['anon']}", f"anon {found['anon']}", NAME, late=late)
    return Handin(f"{found['name']}_{found['id']}", found["id"], NAME, late=late)


def attachments(handin: Handin) -> list[str]:
    """These ids stay the same when anonymous work is posted, and its files get their names."""
    found = (FILE.match(file.parts[0]) for file in handin.files if handin.platform == NAME)
    return [f"attachment {match['attachment']}" for match in found if match and match["attachment"]]


def feedback_name(handin: Handin, graded: str) -> str:
    """Re-upload matches a file by its downloaded name, and shows it under the student's own."""
    files = sorted(handin.files, key=lambda file: (not graded.startswith(file.name), not file.path))
    return files[0].parts[0]


def advice(handins: list[Handin]) -> list[str]:
    if not any(handin.id.startswith("anon") for handin in handins):
        return []
    return [
        "Canvas imports no marks for anonymous work until it is posted. Then download it again, "
        "and grade into this folder: your marks will follow the students to their names."
    ]


def find_header(rows: list[Row]) -> int | None:
    top = row_with(["student", "id"], rows)
    return row_with(["id", "sis login id"], rows) if top is None else top


class Gradebook(Export):
    def __init__(self, table: Table, name: str, key: Key, column: int | None) -> None:
        rows, ids = [row for _, row in table.body()], table.column("id")
        label = table.column("student") or 0
        assert ids is not None
        self.table = table
        self.students = [(fold(row[ids]), row) for row in rows if fold(row[ids]).isdigit()]
        self.identity = [label, *(i for i in map(table.column, IDENTITY[1:]) if i is not None)]
        self.column = self._assignment(key) if column is None else column
        # In another language, the points are in the last row above the students.
        above = rows[: next((i for i, row in enumerate(rows) if row[ids].strip()), 0)]
        points = [row for row in rows if fold(row[label]) == "points possible"] or above[-1:]
        where = f"In {name}, Points Possible for {table.header[self.column]!r}"
        self.read_maximum(points[0][self.column] if points else "", where)

    def _assignment(self, key: Key) -> int:
        """A title that says this set and nothing else. The topic alone could be a quiz's."""
        found = (ASSIGNMENT.fullmatch(fold(title)) for title in self.table.header)
        titles = {index: match[1] for index, match in enumerate(found) if match}
        number, _, topic = key["name"].partition("_")
        head, _, tail = key["title"].partition(":")
        homework = re.compile(rf"{HOMEWORK}[ _#-]*0*{re.escape(number.lstrip('0'))}\b(?!\.\d)(.*)")
        ours, topics = (
            {words(key["name"]), words(key["title"]), words(head)},
            {words(topic), words(tail)},
        )

        def is_sure(title: str) -> bool:
            found = homework.fullmatch(title)
            return words(title) in ours or bool(found and words(found[2]) in {"", *topics})

        sure = [index for index, title in titles.items() if is_sure(title)]
        if not sure and not any(homework.search(title) for title in titles.values()):
            unused = (i for i in titles if not any(row[i].strip() for _, row in self.students))
            sure = [index for index in unused if words(titles[index]) in topics - {""}]
        if len(sure) != 1:
            raise Unclear(f"has no one column that is plainly for {key['title']!r}")
        return sure[0]

    def to_import(self) -> Table:
        """Canvas takes every cell for a change, so another column could undo newer marks."""
        header = list(map(fold, self.table.header))
        names = [*IDENTITY, "lastname", "firstname", "root account", "section"]
        kept = [i for i, title in enumerate(header) if title in names or i in self.identity]
        kept = sorted({*kept, self.column})
        rows = [self.table.header, *(row for _, row in self.table.body())]
        return replace(self.table, rows=[[row[i] for i in kept] for row in rows], top=0)
