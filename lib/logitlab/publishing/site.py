"""The book as a static site: lay out its pages for Sphinx, and let Sphinx do the rest."""

import pkgutil
import re
import shutil
import subprocess
import sys
import tempfile
from copy import deepcopy
from importlib.resources import files
from pathlib import Path

from nbformat import NotebookNode

from logitlab import models, optimize
from logitlab.course import CourseError
from logitlab.course.authoring.notebooks import lecture_cells, notebook_text, problem_cells
from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.publishing.decks import TEMPLATES, Deck
from logitlab.publishing.pages import CAPTION, Page, alt_text

SECTION = re.compile(r"(?m)^## (\w+)\.(\d+) ")
# A § inside code, maths or a link's text is matched by the first branches, and so left alone.
CITATION = re.compile(r"`[^`]*`|\$+[^$]*\$+|\[[^\[\]]*\]\(|§(\w+)\.(\d+)")


def write_site(root: Path, pages: list[Page], routes: list[Deck], out: Path) -> None:
    sets = [ProblemSet(path) for path in sorted(root.glob("solutions/*.py"))]
    names = {problems.name for problems in sets}
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch)
        for page in pages:
            name = f"notebooks/{page.name}.ipynb"
            links = {"Slides": f"../slides/{page.name}.html"} if page.slides else {}
            if page.name in names:
                links["Problem set"] = f"../exercises/{page.name}.html"
            clean = lecture_cells(root / "lectures" / f"{page.name}.md")
            _write(out / "downloads" / name, notebook_text(clean))
            _write(source / name, _for_sphinx(name, page.cells, links))
        for problems in sets:
            name, blank = f"exercises/{problems.name}.ipynb", problem_cells(problems, solved=False)
            _write(out / "downloads" / name, notebook_text(blank))
            _write(source / name, _for_sphinx(name, blank, {}))
        index = TEMPLATES.get_template("index.md").render(pages=pages, sets=names, routes=routes)
        _write(source / "index.md", index)
        for name, text in _reference().items():
            _write(source / "reference" / f"{name}.rst", text)
        _sphinx(source, out)
    mathjax = files("sphinx-mathjax-offline") / "static" / "mathjax" / "tex-svg-full.js"
    shutil.copyfile(str(mathjax), out / "_static" / "mathjax.js")


def _for_sphinx(name: str, cells: list[NotebookNode], links: dict[str, str]) -> str:
    """The notebook with what a web page adds: links, alt text, and captions set apart."""
    cells = deepcopy(cells)
    for cell in cells:
        if "caption" in cell.metadata:
            cell.metadata["mystnb"] = {"image": {"alt": alt_text(cell)}}
        if cell.cell_type == "markdown":
            text = CITATION.sub(_link, cell.source)
            text = CAPTION.sub(r"{.figure-caption}\n**\1** \2\n\n", text)
            if name.startswith("notebooks/"):  # exercises are numbered as sections are
                text = SECTION.sub(r"(section-\1-\2)=\n\g<0>", text)
            cell.source = text
    buttons = [f'<a href="{link}">{label}</a>' for label, link in links.items()]
    buttons.append(f'<a href="../downloads/{name}" download>Download the notebook</a>')
    title, _, rest = cells[0].source.partition("\n")
    cells[0].source = f'{title}\n\n<p class="buttons">{"".join(buttons)}</p>\n\n{rest}'
    return notebook_text(cells)


def _link(found: re.Match[str]) -> str:
    return f"[{found[0]}](#section-{found[1]}-{found[2]})".lower() if found[1] else found[0]


def _reference() -> dict[str, str]:
    """The reference pages by name, each a list of modules whose docstrings Sphinx reads."""
    optimisers, formulas = (
        [module.name for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")]
        for package in (optimize, models)
    )
    pages = {
        "optimize": ("Optimisers", optimisers),
        "models": ("Models", formulas),
        "estimator": ("The estimator", ["logitlab"]),
        "data": ("Data and metrics", ["logitlab.datasets", "logitlab.metrics"]),
    }
    render = TEMPLATES.get_template("reference.rst").render
    return {name: render(title=title, modules=modules) for name, (title, modules) in pages.items()}


def _sphinx(source: Path, out: Path) -> None:
    command = [sys.executable, "-X", "utf8", "-m", "sphinx", "--quiet", "--no-color"]
    command += ["--fail-on-warning", "--conf-dir", str(Path(__file__).parent)]
    command += ["--doctree-dir", str(source / "_build" / "doctrees"), str(source)]
    built = source / "_build" / "html"  # myst-nb leaves its working files beside this folder
    result = subprocess.run([*command, str(built)], capture_output=True, encoding="utf-8")
    if result.returncode:
        complaints = result.stderr.replace(str(source.resolve()), "").strip()
        raise CourseError(f"The site did not build cleanly, so nothing was written.\n{complaints}")
    shutil.copytree(built, out, dirs_exist_ok=True)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
