"""A verdict as HTML, for a notebook: the text reflows, and the section is a link."""

import re
from html import escape
from urllib.parse import quote

from logitlab.course.tutor.verdict import Place, Verdict, section


def as_html(verdict: Verdict, chapters: str | None, footer: str = "") -> str:
    """All but the headline. `chapters` is the address of the chapters' folder, if there is one."""
    advice = prose(verdict.hint)
    if verdict.see:
        advice += f" See {link(verdict.see, verdict.sections, chapters)}."
    above = [prose(line) for line in [*verdict.evidence.split("\n"), verdict.look]]
    below = [advice, prose(verdict.doubt), footer and f"<small>{prose(footer)}</small>"]
    return paragraphs(above) + "".join(map(_marked, verdict.places)) + paragraphs(below)


def paragraphs(texts: list[str]) -> str:
    return "".join(f'<p style="margin: 0 0 0.5em">{text}</p>' for text in texts if text)


def prose(text: str) -> str:
    """Text that stays text, apart from its `code`. Jupyter would take two $ signs for maths."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text)).replace("$", "<span>$</span>")


def link(see: str, sections: dict[str, list[str]], chapters: str | None) -> str:
    words = escape(section(see, sections))
    if chapters is None or see not in sections:
        return words
    title, file = sections[see]
    anchor = quote(f"{see} {title}".replace(" ", "-"), safe=":,?")  # as Jupyter names a heading
    return f'<a href="{escape(chapters)}/{quote(file)}.ipynb#{anchor}">{words}</a>'


def _marked(place: Place) -> str:
    text, start, stop = place.text, place.start, place.stop
    before, inside, after = map(escape, (text[:start], text[start:stop], text[stop:]))
    number = f'<span style="opacity: 0.6">{place.line}  </span>'
    line = f"{number}{before}<mark>{inside}</mark>{after}"
    return f'<pre style="margin: 0 0 0.5em 1em; white-space: pre-wrap">{line}</pre>'
