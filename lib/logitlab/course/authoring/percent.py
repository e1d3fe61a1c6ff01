"""The cells of a problem set's source, which is in jupytext's percent format.

jupytext takes longer to load than a class of 40 takes to grade, so it is the tests' oracle here.
"""

import ast
import re
import textwrap
from pathlib import Path

from logitlab.course.marking.statements import Cell

_MARKER = re.compile(r"(?m)^# ?%%+((?:[ \t].*)?)$\n?")
_HEADER = re.compile(r"\A(#!.*\n)?(#.*coding[:=].*\n)?(# ---\n(#.*\n)*?# ---\n)?")
_QUOTED = re.compile(r"""(?s)[rR]?('{3}|"{3})\n?(.*?)\n?\1""")


def read_percent(path: Path) -> list[Cell]:
    top, *rest = _MARKER.split(_HEADER.sub("", path.read_text(encoding="utf-8-sig")))
    pieces = [("", top)] if top.strip() else []
    return [_cell(*piece) for piece in [*pieces, *zip(rest[::2], rest[1::2], strict=True)]]


def _cell(marker: str, text: str) -> Cell:
    tags = re.search(r"""tags"?\s*[=:]\s*(\[.*?\])""", marker)
    metadata = {"tags": ast.literal_eval(tags[1])} if tags else {}
    text, kind = text.rstrip(), re.search(r"\[(markdown|md|raw)\]", marker)
    if not kind:  # a magic is written as a comment, so that the file stays Python
        return Cell(re.sub(r"(?m)^([ \t]*)# (?=(%%?|!)[a-z])", r"\1", text), "code", metadata)
    quoted = _QUOTED.fullmatch(text)
    text = quoted[2] if quoted else re.sub(r"(?m)^# ?", "", textwrap.dedent(text))
    return Cell(text, "raw" if kind[1] == "raw" else "markdown", metadata)
