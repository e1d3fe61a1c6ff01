"""CSV files as spreadsheets save them, read so that they can be written back unchanged."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from logitlab.course import CourseError

MAX_BYTES = 50_000_000
BOM = "\ufeff"
Row = list[str]


@dataclass
class Table:
    rows: list[Row]
    top: int = 0  # where the header is; a title may come before it
    delimiter: str = ","
    bom: str = ""
    newline: str = "\n"

    @property
    def header(self) -> Row:
        return self.rows[self.top]

    def body(self) -> Iterator[tuple[int, Row]]:
        """The rows that hold anything, numbered as a spreadsheet shows them."""
        for number, row in enumerate(self.rows[self.top + 1 :], start=self.top + 2):
            if any(map(str.strip, row)):
                row += [""] * (len(self.header) - len(row))
                yield number, row

    def column(self, name: str) -> int | None:
        return next((i for i, cell in enumerate(self.header) if fold(cell) == fold(name)), None)

    def encode(self) -> bytes:
        text = io.StringIO(newline="")
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline).writerows(self.rows)
        return (self.bom + text.getvalue()).encode(errors="surrogateescape")


def read_table(path: Path, find_header: Callable[[list[Row]], int | None], expected: str) -> Table:
    """Bytes that are not UTF-8 are carried along as they are."""
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path.name} is over 50 MB, which is too large to be a class's marks.")
    text = path.read_bytes().decode(errors="surrogateescape")
    bom, newline = BOM * text.startswith(BOM), "\r\n" if "\r\n" in text else "\n"
    for delimiter in ",;\t|":
        with suppress(csv.Error):
            lines = io.StringIO(text.removeprefix(BOM), newline="")
            rows = list(csv.reader(lines, delimiter=delimiter, strict=True))
            if (top := find_header(rows)) is not None:
                return Table(rows, top, delimiter, bom, newline)
    raise CourseError(
        f"{path.name} cannot be read as {expected}. "
        "Check that its header is there and its quotes are closed, and save it as CSV UTF-8."
    )


def row_with(names: Iterable[str], rows: list[Row]) -> int | None:
    return next((i for i, row in enumerate(rows) if set(names) <= set(map(fold, row))), None)


def fold(cell: str) -> str:
    """A name or an id, without the differences that typing or a spreadsheet brings."""
    text = " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).lstrip("'")
    whole = re.fullmatch(r"0*(\d+)([.,]00?)?", text)
    return whole[1] if whole else text


def words(name: str) -> str:
    """The same for "Doe, Jane" as for "jane_doe"."""
    return " ".join(sorted(filter(None, re.split(r"[\s,._:-]+", fold(name)))))


def as_text(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


def parse_number(cell: str) -> float | None:
    """A plain number, with a decimal point or a decimal comma."""
    text = fold(cell)
    return (
        float(text.replace(",", "."))
        if re.fullmatch(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[+-]\d\d?)?", text)
        else None
    )
