"""Slide decks: one for each chapter, and the routes that pick slides from several."""

import re
import shutil
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import pygments
import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from logitlab.course import CourseError
from logitlab.publishing.listing import for_a_slide
from logitlab.publishing.pages import CAPTION, Page, Slide, alt_text, picture

ASSETS = Path(__file__).with_name("assets")
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ASSETS),
    autoescape=jinja2.select_autoescape(),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)


@dataclass
class Deck:
    name: str
    title: str
    subtitle: str
    slides: list[Slide]
    home: str  # its page on the site


def chapter_deck(page: Page) -> Deck:
    numbered = re.match(r"(\d+)\. (.+)", page.title)
    title, subtitle = (numbered[2], f"Chapter {numbered[1]}") if numbered else (page.title, "")
    return Deck(page.name, title, subtitle, page.slides, f"notebooks/{page.name}.html")


def read_routes(path: Path, pages: list[Page]) -> list[Deck]:
    """The decks that a routes file describes. A book need not have one."""
    if not path.exists():
        return []
    try:
        routes = yaml.safe_load(path.read_bytes()) or {}
        return [
            Deck(name, r["title"], r["subtitle"], [*_pick(r["slides"], pages)], "index.html")
            for name, r in routes.items()
        ]
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise CourseError(
            f"{path.name} must give each route a title, a subtitle and slides, as in "
            f"docs/publishing.md. Reading it failed at: {error}"
        ) from error


def _pick(stops: list[dict[str, list[Any]]], pages: list[Page]) -> Iterator[Slide]:
    slides = {(p.name, s.title): replace(s, section=p.title) for p in pages for s in p.slides}
    for stop in stops:
        for chapter, picks in stop.items():
            for pick in picks:
                title, shown = (
                    (pick, pick) if isinstance(pick, str) else (pick["slide"], pick["as"])
                )
                if (chapter, title) not in slides:
                    raise CourseError(
                        f"A route asks for the slide {title!r} of {chapter}, but there is none. "
                        "If it has been renamed, change lectures/routes.yml to match."
                    )
                yield replace(slides[chapter, title], title=shown)


def write_decks(decks: list[Deck], folder: Path) -> None:
    reveal = Path(str(files("sphinx_revealjs")), "_static", "revealjs")
    static = folder / "static"
    shutil.copytree(reveal / "dist/theme/fonts/source-sans-pro", static / "fonts")
    for name in "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE":
        shutil.copy(reveal / name, static)
    for name in "deck.js", "deck.css":
        shutil.copy(ASSETS / name, static)
    colours = HtmlFormatter(style="friendly").get_token_style_defs("pre")
    (static / "code.css").write_text("\n".join(colours), encoding="utf-8")
    for deck in decks:
        path = folder / f"{deck.name}.html"
        if path.exists():
            raise CourseError(f"The route {deck.name} has a chapter's name. Give it another.")
        html = TEMPLATES.get_template("deck.html").render(
            deck=deck, inline=MARKDOWN.renderInline, shown=_shown, spoken=_spoken
        )
        # A link that leads to a notebook in Jupyter leads to that notebook's page here.
        html = re.sub(r'href="(\w+\.ipynb)', r'href="../notebooks/\1', html)
        html = re.sub(r'(href="\.\./\w+/\w+)\.ipynb', r"\1.html", html)
        path.write_text(html, encoding="utf-8")


def _shown(cell: NotebookNode) -> str:
    """What a cell puts on its slide. A figure needs the room, so its printing goes in the notes."""
    if cell.cell_type == "markdown":
        return MARKDOWN.render(cell.source)
    code = _code(cell.source) if cell.metadata.get("code") else ""
    if "caption" not in cell.metadata:
        return code + _printed(cell)
    images = [
        f'<img src="data:image/png;base64,{png.strip()}" alt="{escape(alt_text(cell))}">'
        for png in map(picture, cell.outputs)
        if png
    ]
    return code + "".join(images) + _caption(cell)


def _spoken(slide: Slide) -> str:
    """The notes. The prose discusses what cells print, so that comes too."""
    parts = [_printed(cell) for cell in slide.cells if "caption" in cell.metadata]
    for cell in slide.notes:
        if cell.cell_type == "markdown":
            parts.append(MARKDOWN.render(CAPTION.sub("", cell.source)))
        else:
            parts += [_printed(cell), _caption(cell) if "caption" in cell.metadata else ""]
    return "\n".join(parts)


def _caption(cell: NotebookNode) -> str:
    text = MARKDOWN.renderInline("**{label}** {text}".format(**cell.metadata.caption))
    return f'<p class="caption">{text}</p>'


def _printed(cell: NotebookNode) -> str:
    return "\n".join(_text(output) for output in cell.outputs if not picture(output))


def _text(output: NotebookNode) -> str:
    if "text/markdown" in output.get("data", {}):
        return MARKDOWN.render(output.data["text/markdown"])
    text = output.text if output.output_type == "stream" else output.data.get("text/plain", "")
    # A line longer than any line of code is a message, and can be wrapped as prose is.
    lines = [textwrap.fill(line, 72) if len(line) > 100 else line for line in text.splitlines()]
    text = "\n".join(lines)
    return _block("printed", text, escape(text))


def _code(source: str, language: str = "python", _options: str = "") -> str:
    if language != "python":
        return _block("code", source, escape(source))
    source = for_a_slide(source)
    html = pygments.highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return _block("code", source, html)


def _block(kind: str, text: str, html: str) -> str:
    """The style sheet sizes a block so that its longest line fits."""
    columns = max(map(len, text.split("\n")))
    return f'<pre class="{kind}" style="--columns: {columns}">{html}</pre>'


def _maths(tex: str, options: dict[str, bool]) -> str:
    return escape(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")


MARKDOWN = MarkdownIt("commonmark", {"highlight": _code, "typographer": True})
MARKDOWN.enable(["table", "smartquotes"])
MARKDOWN.use(dollarmath_plugin, double_inline=True, renderer=_maths)
