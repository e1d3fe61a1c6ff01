"""Markdown and LaTeX as HTML and MathML, which a browser shows with no script and no network."""

import html
import re
from collections.abc import Collection
from typing import Any
from xml.etree.ElementTree import tostring

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

MATHML = """math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover
    munderover mtable mtr mtd mstyle mpadded mphantom menclose"""
MATHML_ATTRIBUTES = (
    "display displaystyle mathvariant stretchy accent columnalign linethickness width"
)


def _maths(latex: str, display: bool) -> str:
    # The converter knows only one of the ways to align equations.
    known = re.sub(
        r"\\(begin|end)\{(aligned|eqnarray|gathered|gather)\*?\}", r"\\\1{align*}", latex
    )
    try:
        tree = convert_to_element(known, display="block" if display else "inline")
        for element in tree.iter():
            element.text = element.text and html.unescape(element.text)
        return tostring(tree, encoding="unicode", short_empty_elements=False)
    except Exception:  # it has a dozen errors of its own for LaTeX that is not quite right
        return f"<code>{html.escape(latex)}</code>"


def _dollars(latex: str, options: dict[str, Any]) -> str:
    return _maths(latex, options["display_mode"])


# A student's HTML is shown as the text that it is.
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": False}).enable("table")
_MARKDOWN.use(dollarmath_plugin, renderer=_dollars, double_inline=True)
_MARKDOWN.use(amsmath_plugin, renderer=lambda latex: _maths(latex, True))


def typeset(text: str, pictures: Collection[str] = ()) -> str:
    """The result loads nothing but these pictures, and links nowhere."""
    text = re.sub(r"(?s)\\\((.{1,2000}?)\\\)", r"$\1$", text)  # LaTeX's own delimiters
    text = re.sub(r"(?s)(?<!\\)\\\[(.{1,2000}?)\\\]", r"$$\1$$", text)
    return nh3.clean(
        _MARKDOWN.render(text.encode(errors="replace").decode()),
        tags=nh3.ALLOWED_TAGS - {"a"} | set(MATHML.split()),
        attributes={"*": set(MATHML_ATTRIBUTES.split()), "img": {"src"}, "ol": {"start"}},
        attribute_filter=lambda _, name, value: (
            value if name != "src" or value in pictures else None
        ),
    )
