"""From a folder of sources to a finished site, with its decks in slides/."""

import tempfile
from importlib.util import find_spec
from pathlib import Path

from logitlab.course import CourseError, say
from logitlab.course.authoring.ledger import Ledger

LEDGER = ".published.json"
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
    _refuse_to_overwrite(out, {"index.html": b""})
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
    say(f"Open {out / 'index.html'}. The decks are in {out / 'slides'}.")


def deliver(built: Path, out: Path) -> None:
    paths = (path for path in built.rglob("*") if path.is_file())
    files = {path.relative_to(built).as_posix(): path.read_bytes() for path in paths}
    _refuse_to_overwrite(out, files)
    Ledger(out, LEDGER).replace(files.items())


def _refuse_to_overwrite(out: Path, files: dict[str, bytes]) -> None:
    ledger = Ledger(out, LEDGER)
    if theirs := sorted(name for name, content in files.items() if ledger.edited(name, content)):
        raise CourseError(
            f"Refusing to overwrite {', '.join(theirs)} in {out}, which someone else wrote or "
            "changed. Move what is in the way, or publish to another folder."
        )
