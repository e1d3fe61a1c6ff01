"""Read what is on disk: a saved notebook or script, and the key that marks it."""

import ast
import json
import re
import tokenize
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

from logitlab.course import BOOK, CourseError
from logitlab.course.marking.key import FORMAT, Key
from logitlab.course.marking.statements import UNREADABLE, Cell, parse

MAX_FILE_BYTES = 100_000_000
MAX_CODE_CHARACTERS = 1_000_000
_UNREADABLE = (*UNREADABLE, tokenize.TokenError)
_IPYTHON = re.compile(r"(?m)(^|=)[ \t]*[%!?]|\?$|\A\s*?^[ \t]+\S|^[ \t]*(>>>|In \[)")
_TIMED = re.compile(  # %time and its like, as IPython rewrites them, around code that must be run
    r"(?m)^([\w ,]*=? ?)get_ipython\(\)\.run_(cell|line)_magic(\('(?:time|capture|prun)', .*\))$"
)


def read_cells(path: Path) -> list[Cell]:
    """The cells of a notebook, or of a script exported from one. Their code is plain Python."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise CourseError(f"{path.name} is over 100 MB. Clear its outputs and save it again.")
    try:
        notebook = _script(path) if path.suffix.lower() == ".py" else json.loads(path.read_bytes())
        cells = list(map(_cell, notebook["cells"]))
    except (*_UNREADABLE, KeyError, TypeError, AttributeError) as error:
        raise CourseError(
            f"{path.name} is damaged, or is not a notebook ({type(error).__name__}: {error})."
        ) from error
    code = [cell for cell in cells if cell.kind == "code"]
    _refuse_excess(path, sum(len(cell.source) for cell in code))
    for cell in code:
        cell.source = as_python(cell.source)
    return cells


def _refuse_excess(path: Path, characters: int) -> None:
    if characters > MAX_CODE_CHARACTERS:
        raise CourseError(f"{path.name} holds over {MAX_CODE_CHARACTERS:,} characters of code.")


def _script(path: Path) -> Any:
    with tokenize.open(path) as file:
        text = file.read()
    _refuse_excess(path, len(text))
    import jupytext  # late, because it takes a second or two to load

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the metadata in a cell's marker
        return jupytext.reads(text, fmt="py:percent")


def _cell(cell: Any) -> Cell:
    outputs, count = cell.get("outputs") or [], cell.get("execution_count")
    return Cell(
        "".join(cell["source"]).replace("\r\n", "\n"),
        cell["cell_type"],
        count=count if isinstance(count, int) else None,
        raised=any(output.get("output_type") == "error" for output in outputs),
        printed="".join(text for output in outputs for text in output.get("text", "")),
    )


def as_python(source: str) -> str:
    """A cell as IPython would run it: without pasted prompts, and with its magics as calls."""
    with suppress(*_UNREADABLE), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if _IPYTHON.search(source) and not all(s.node for s in parse(source)):
            from IPython.core.inputtransformer2 import TransformerManager  # late, as it is slow

            blank = re.split(r"(?m)^(?=.*\S)", source, maxsplit=1)[0]  # which IPython would drop
            source = blank + TransformerManager().transform_cell(source)
        source = _TIMED.sub(_untimed, source)
    return source


def _untimed(call: re.Match[str]) -> str:
    code = as_python(ast.literal_eval(call[3])[-1])
    return f"\n{code}" if call[2] == "cell" else call[1] + code


def read_key(path: Path) -> Key:
    try:
        key = json.loads(path.read_bytes())
    except ValueError as error:
        raise CourseError(f"{path} is damaged ({error}). Get a fresh copy of it.") from error
    if key["format"] > FORMAT:
        raise CourseError(f"{path} was made by a newer logitlab. Upgrade, then try again.")
    return _from_format_1(key) if key["format"] == 1 else key


def _from_format_1(key: Any) -> Key:
    """It recorded no memory limits, and none of the imports above the exercises."""
    given = ["import numpy as np", *key.pop("closing_imports")]
    with suppress(OSError, KeyError):  # the book's own sets have kept their imports
        book = json.loads((BOOK / "exercises" / "keys" / f"{key['name']}.json").read_bytes())
        given = book["tasks"][0]["given"]
    for task in key["tasks"]:
        task["given"] = given
        for group in task["groups"]:
            group["megabytes"] = None
    return key | {"format": FORMAT}


def key_paths(folder: Path) -> dict[str, Path]:
    """The keys by name: the book's own, overridden by any in keys/ beside the notebook."""
    places = BOOK / "exercises" / "keys", folder / "keys"
    return {path.stem: path for place in places for path in sorted(place.glob("*.json"))}


def find_key(name: str, folder: Path) -> Key:
    paths = key_paths(folder)
    if name not in paths:
        raise CourseError(
            f"There is no key for the problem set {name!r}. "
            f"Keep the keys folder that came with the notebook in {folder}."
        )
    return read_key(paths[name])


def declared_set(cells: list[Cell]) -> str | None:
    """The problem set that a notebook's set-up cell names, if that cell is still there."""
    found = re.search(r"""(?m)^check = Checker\(["']([^"']+)["']\)""", _code(cells))
    return found[1] if found else None


def recognise(cells: list[Cell], folder: Path) -> Key | None:
    """The key for these cells: the set that they name, or else the one they answer most of."""
    if name := declared_set(cells):
        return find_key(name, folder)
    keys = map(read_key, key_paths(folder).values())
    best = max(keys, key=lambda key: answered(key, cells), default=None)
    return best if best and answered(best, cells) else None


def answered(key: Key, cells: list[Cell]) -> int:
    """How many of the set's functions these cells define."""
    defined = set(re.findall(r"(?m)^(?:def +)?(\w+) *[(=]", _code(cells)))
    return sum(task["name"] in defined for task in key["tasks"])


def _code(cells: list[Cell]) -> str:
    return "\n".join(cell.source for cell in cells if cell.kind == "code")
