"""From a folder of sources to a finished site, with its decks in slides/."""

import tempfile
from importlib.util import find_spec
from pathlib import Path

from logitlab.course import CourseError
from logitlab.publishing.delivery import deliver, refuse_to_overwrite

BUILDERS = "myst_nb", "furo", "sphinx_copybutton", "sphinx_revealjs", "sphinx-mathjax-offline"


def publish(root: Path, out: Path) -> None:
    """Nothing reaches `out` unless everything builds without a warning."""
    if not all(map(find_spec, BUILDERS)):
        raise CourseError(
            f'Publishing needs a few more packages. In {root}, run: pip install -e ".[publish]"'
        )
    from logitlab.publishing.decks import chapter_deck, read_routes, write_decks
    from logitlab.publishing.pages import read_pages, run
    from logitlab.publishing.site import write_site

    # Whatever can be found wrong quickly is found before the chapters are run.
    refuse_to_overwrite(out, ["index.html"])
    pages = read_pages(root)
    routes = read_routes(root / "lectures" / "routes.yml", pages)
    for page in pages:
        print(f"running {page.name}", flush=True)
        run(page)
    decks = [chapter_deck(page) for page in pages if page.slides]
    with tempfile.TemporaryDirectory() as scratch:
        print("building the site and the decks", flush=True)
        write_site(root, pages, routes, Path(scratch))
        write_decks([*decks, *routes], Path(scratch, "slides"))
        deliver(Path(scratch), out)
    print(f"Open {out / 'index.html'}. The decks are in {out / 'slides'}.")
