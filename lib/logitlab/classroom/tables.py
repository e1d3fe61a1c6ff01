"""CSV files as spreadsheets save them, read so that they can be written back unchanged."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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

    def for_excel(self) -> bytes:
        """Excel takes a file for UTF-8 only if it starts with a BOM. ASCII needs none."""
        content = self.encode()
        is_utf8 = content.decode(errors="ignore").encode() == content
        return BOM.encode() * (is_utf8 and not self.bom and not content.isascii()) + content

    def encode(self) -> bytes:
        text = io.StringIO(newline="")
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline).writerows(self.rows)
        return (self.bom + text.getvalue()).encode(errors="surrogateescape")


def read_table(path: Path, find_header: Callable[[list[Row]], int | None], expected: str) -> Table:
    """Bytes that are not UTF-8 are carried along as they are."""
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path.name} is over 50 MB, which is too large to be a class's marks.")
    if path.suffix.lower() == ".xlsx":
        for rows in _worksheets(path):
            if (top := find_header(rows)) is not None:
                return Table(rows, top)
        raise CourseError(f"{path.name} cannot be read as {expected}. Is its header there?")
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


def _worksheets(path: Path) -> list[list[Row]]:
    """Each cell as the spreadsheet last showed it."""
    import openpyxl  # late, as it is slow to load

    def text(cell: Any, typed: Any) -> str:
        if cell.value is None:  # or it is a formula that no spreadsheet has worked out
            return str(typed.value or "") if cell.data_type == "n" else ""
        if cell.data_type != "n":
            return str(cell.value)
        return f"{100 * cell.value:.12g}%" if "%" in cell.number_format else f"{cell.value:.12g}"

    try:
        with zipfile.ZipFile(path) as archive, warnings.catch_warnings():
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise CourseError(f"{path.name} unpacks to over 50 MB, which is too large.")
            warnings.simplefilter("ignore")  # about styles and extensions
            content = io.BytesIO(path.read_bytes())
            books = [openpyxl.load_workbook(content, True, data_only=v) for v in (True, False)]
            for sheet in (sheet for book in books for sheet in book.worksheets):
                sheet.reset_dimensions()  # which often claim a million rows
            return [
                [list(map(text, *rows)) for rows in zip(shown.rows, typed.rows, strict=True)]
                for shown, typed in zip(*(book.worksheets for book in books), strict=True)
            ]
    except (zipfile.BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise CourseError(f"{path.name} is damaged, or has a password. Save it again.") from error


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


def figure(value: float | None) -> str:
    """A mark as we write it: to two decimal places at most, and empty if there is none."""
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")
