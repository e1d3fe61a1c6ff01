import doctest
import re
import shlex
from pathlib import Path

import pytest

from logitlab.cli import parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if ">>>" in p.read_text(encoding="utf-8")], ids=lambda p: p.name
)
def test_examples_print_what_the_page_says(page):
    if "import pandas" in page.read_text(encoding="utf-8"):
        pytest.importorskip("pandas")
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.testfile(str(page), module_relative=False, optionflags=flags, encoding="utf-8")
    assert result.attempted
    assert not result.failed


@every_page
def test_links_and_commands_are_real(page):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    fenced = "\n".join(text.split("```")[1::2])
    for command in re.findall(r"(?m)^logitlab ([^#\n]+)", fenced):
        assert parser().parse_args(shlex.split(command)).command
