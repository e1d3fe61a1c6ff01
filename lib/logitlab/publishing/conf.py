"""Sphinx's settings for the site."""

import re
import textwrap
from typing import Any

project = html_title = "logitlab"
extensions = [
    "myst_nb",
    "sphinx_copybutton",
    "sphinx.ext.autodoc",
    "sphinx.ext.viewcode",
    "sphinx.ext.githubpages",
]
exclude_patterns = ["_build"]

nb_execution_mode = "off"  # the chapters arrive with their outputs
nb_render_markdown_format = "myst"
myst_enable_extensions = ["dollarmath", "attrs_block"]
myst_dmath_double_inline = True
mathjax_path = "mathjax.js"
mathjax3_config = {
    "tex": {"packages": {"[-]": ["noundefined", "noerrors"]}},  # so that a slip is an error
    "options": {"enableMenu": False},  # its entries would fetch more scripts
}

default_role = "code"
add_module_names = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # the docstrings give the shapes, which say more
autodoc_preserve_defaults = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_static_path = ["assets/site.css", "assets/punctuation.js"]
html_js_files = ["punctuation.js"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = html_show_sphinx = html_scaled_image_link = False
html_show_search_summary = False  # a page opened from disk may not read its neighbours
html_theme_options = {
    f"{mode}_css_variables": {
        f"color-brand-{use}": blue for use in ("primary", "content", "visited")
    }
    for mode, blue in (("light", "#0072B2"), ("dark", "#56B4E9"))
}
pygments_style = "friendly"


def _as_plain_text(
    _app: Any, _what: str, _name: str, _obj: Any, _opts: Any, lines: list[str]
) -> None:
    """Docstrings are written for help(): only `code` is markup, and columns stay aligned."""
    paragraphs = []
    for text in "\n".join(lines).split("\n\n"):
        if re.search(r"(?m)^ |\S  +\S", text):
            paragraphs.append(".. code-block:: text\n\n" + textwrap.indent(text, "   "))
        else:
            paragraphs.append(re.sub(r"(`[^`]*`)|[*|_\\]", lambda m: m[1] or rf"\{m[0]}", text))
    lines[:] = [*"\n\n".join(paragraphs).split("\n"), ""]


def setup(app: Any) -> None:
    app.connect("autodoc-process-docstring", _as_plain_text)
