"""Find a student's written answers, wherever they were put, with their pictures."""

import base64
import binascii
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import quote, unquote

from logitlab.classroom import digest
from logitlab.classroom.scheme import Scheme
from logitlab.course.marking.statements import Cell, parse
from logitlab.course.marking.writing import ANSWER_BLANK

MAX_CHARACTERS = 20_000
MAX_PICTURES = 20
MAX_STRAYS = 200
POINTER = 80  # characters; an answer this short may only say where the real one is
_DATA = re.compile(r"data:image/(\w+)[\w+]*;base64,([\w+/=\n]*)")
_PICTURE = re.compile(  # in Markdown, or in HTML
    r"""!\[[^\[\]]*\]\(\s?<?((?:[^()<>"]|\([^()]{0,20}\)){0,300})(?:[>"][^()]{0,300})?\)"""
    r"""|<img\b[^<>]{0,300}?src=["']?([^"'<>]{0,300})(?:["'][^<>]{0,300})?>"""
)
_SHOWN = ("png", "jpeg", "jpg", "gif", "webp")


@dataclass
class Writing:
    text: str  # Markdown, in which each picture is ![](its name)
    pictures: dict[str, bytes] = field(default_factory=dict)  # by name, which is a digest
    note: str = ""  # what a marker should know
    html: str = ""

    @property
    def size(self) -> int:
        return len(self.text) + sum(map(len, self.pictures.values()))

    def store_pictures(self, folder: Path) -> list[str]:
        """Move them to disk, since a class's photographs would not all fit in memory."""
        for name, content in self.pictures.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        self.pictures = dict.fromkeys(self.pictures, b"")
        return list(self.pictures)


def find_writing(cells: list[Cell], scheme: Scheme, script: bool) -> dict[str, Writing]:
    """What the student added below each question or, failing that, anywhere else."""
    handed_out = {text for cell in scheme["handout"] for text in _paragraphs(cell)}
    headings = {text for text in handed_out if text.startswith("## ")}
    found: dict[str, list[str]] = {number: [] for number in ["", *scheme["questions"]]}
    numbers = "|".join(map(re.escape, scheme["questions"])) or "$^"
    words = "(?:your |my )?answer(?: to| for)?|question|exercise|q"
    lead = rf"[#*_ ]*(?i:{words})? ?({numbers})(?!\.\d|[^\W_])"
    pictures: dict[str, bytes] = {}
    number = ""
    for cell in cells:
        for text, is_prose in _pieces(cell, script, handed_out, pictures):
            heading = next((heading for heading in headings if text.startswith(heading)), "")
            start = re.match(rf"{lead}[*_:. ]*", text)
            if start and not (start[1] == number and text[0].isdigit()):
                number, text = start[1], text[len(heading) or start.end() :].strip()
            elif heading:
                number, text = "", text.removeprefix(heading).strip()
            if text and text not in handed_out and (number or is_prose):
                found[number].append(text)
    strays = found.pop("")[:MAX_STRAYS]
    short = [n for n, texts in found.items() if sum(map(len, texts)) < POINTER]
    # An earlier edition's words are not the student's.
    strays = [t for t in strays if short and not get_close_matches(t[:1000], handed_out, 1, 0.75)]
    note = "Little or nothing stands below the question, so prose from elsewhere is shown too."
    written = {n: _writing(texts, pictures, "") for n, texts in found.items() if texts}
    return written | {n: _writing(found[n] + strays, pictures, note) for n in short if strays}


def _pieces(
    cell: Cell, script: bool, handed_out: set[str], pictures: dict[str, bytes]
) -> Iterator[tuple[str, bool]]:
    """A cell's paragraphs as Markdown, and whether each is prose as opposed to code."""
    source = cell.source
    if cell.kind == "code":
        if set(_paragraphs(source)) <= handed_out:
            return
        # Words in a code cell are comments, a string, or more than Python can read.
        code = [s for s in parse(source) if s.binds or (s.node and s.reads)]
        if code and not script:
            yield "    " + source.replace("\n", "\n    "), False
            yield from ((_keep(address, pictures), False) for address in cell.pictures.values())
            return
        lines = source.split("\n")
        for statement in code:  # an export runs its cells together
            count = statement.source.count("\n") + 1 if statement.node else 1
            lines[statement.line - 1 : statement.line - 1 + count] = [""] * count
        source = re.sub(r"""(?m)^#(?: |$)|^r?['"]{3}|['"]{3}$""", "", "\n".join(lines))
    held = [*cell.pictures.values(), *(found[0] for found in _DATA.finditer(source))]
    source = _DATA.sub(lambda found: _store(found, pictures), source)
    source = _PICTURE.sub(lambda found: _picture(found[1] or found[2], cell, pictures), source)
    # However a picture was referred to, it must not go unseen.
    unseen = (link for address in held if (link := _keep(address, pictures)) not in source)
    source = "\n\n".join([source, *unseen])
    is_prose = cell.kind != "code"
    yield from ((text, is_prose) for text in _paragraphs(source.replace(ANSWER_BLANK, "")))


def _picture(address: str | None, cell: Cell, pictures: dict[str, bytes]) -> str:
    name = unquote((address or "").strip())
    return _keep(cell.pictures.get(name.removeprefix("attachment:"), name), pictures)


def _keep(address: str, pictures: dict[str, bytes]) -> str:
    return f"![]({quote(_DATA.sub(lambda found: _store(found, pictures), address)[:100])})"


def _store(found: re.Match[str], pictures: dict[str, bytes]) -> str:
    with suppress(binascii.Error, ValueError):
        if found[1] in _SHOWN:
            name = f"pictures/{digest(found[2])}.{found[1]}"
            pictures[name] = base64.b64decode(found[2])
            return name
    return f"{found[1]}-picture"


def _writing(texts: list[str], pictures: dict[str, bytes], note: str) -> Writing:
    text = "\n\n".join(texts)
    if len(text) > MAX_CHARACTERS:
        text, note = (
            text[:MAX_CHARACTERS],
            f"{note} It is cut short here; the notebook has the rest.",
        )
    names = re.findall(r"!\[\]\(([^()]*)\)", text)
    shown = {name: pictures[name] for name in names[:MAX_PICTURES] if name in pictures}
    if absent := [unquote(name) for name in names if name not in shown]:
        note += f" It has a picture that cannot be shown here: {absent[0]}."
    return Writing(text, shown, note.strip())


def _paragraphs(cell: str) -> list[str]:
    return [text.strip() for text in re.split(r"\n[ \t]*\n", cell)]
