"""Publishing: its rules on a tiny book, and then the whole of the real one in a browser."""

import ast
import inspect
import json
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from logitlab.cli import main
from logitlab.course import CourseError
from logitlab.course.authoring.notebooks import problem_cells, worked_in
from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.authoring.recording import starter
from logitlab.models.irls import irls
from logitlab.publishing import publish as publish_module
from logitlab.publishing.decks import read_routes
from logitlab.publishing.listing import for_a_slide
from logitlab.publishing.pages import read_pages
from logitlab.publishing.publish import BUILDERS, deliver, publish

ROOT = Path(__file__).parents[2]
PAGES = read_pages(ROOT)
DECKS = [*(page.name for page in PAGES if page.slides), "route_optimisation", "route_softmax"]
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")

pytestmark = [
    pytest.mark.filterwarnings("ignore:Proactor event loop:RuntimeWarning"),
    pytest.mark.xdist_group("site"),  # so that it is built once
]
needs_builders = pytest.mark.skipif(
    not all(map(find_spec, BUILDERS)), reason="needs the publish extra"
)

TINY = """\
# 1. Tiny

Before anything.

<!-- #region slide="First" -->
If $a < b$, see [the chapter](01_tiny.ipynb).
<!-- #endregion -->

After the first.

## 1.1 More

Before the second, as §1.1 says.

```python slide="Second"
from logitlab.plots.canvas import panels
from logitlab.plots.moving import Slider, explore

print("for the notes")
explore(lambda k: panels()[0], k=Slider("k", [1, 2], start=1))
```

*Figure 1.1. Empty "axes",
and no more.*

```python slide="+" code=true
print(6 * 7)
```
"""
ROUTE = (
    "short: {title: Short, subtitle: Brief, slides: [01_tiny: [Second, {slide: First, as: Last}]]}"
)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def tiny_book(folder, chapter=TINY, routes=ROUTE):
    return write(folder, {"lectures/01_tiny.md": chapter, "lectures/routes.yml": routes})


def soup(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def test_prose_becomes_the_notes_of_the_slide_that_it_belongs_to(tmp_path):
    first, second = read_pages(tiny_book(tmp_path))[0].slides
    said = [" ".join(" ".join(c.source for c in s.notes).split()) for s in (first, second)]
    assert said[0] == "Before anything. After the first."
    assert said[1].startswith("Before the second")
    assert (first.section, second.section, len(second.cells)) == ("", "1.1 More", 2)


def test_the_short_routes_are_a_lecture_long_and_repeat_nothing():
    routes = read_routes(ROOT / "lectures" / "routes.yml", PAGES)
    long, short = ([(slide.section, slide.title) for slide in route.slides] for route in routes)
    assert 30 <= len(set(long)) == len(long) <= 36
    assert 13 <= len(set(short)) == len(short) <= 17


def test_code_trimmed_for_a_slide_is_the_same_code():
    def meaning(source):
        tree = ast.parse(source)
        for node in ast.walk(tree):
            node.annotation = node.returns = None
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = "".join(node.value.split())
        return ast.dump(tree)

    for path in [*ROOT.glob("lib/logitlab/optimize/*.py"), *ROOT.glob("lib/logitlab/models/*.py")]:
        source = path.read_text(encoding="utf-8")
        assert meaning(for_a_slide(source)) == meaning(source), path.name
    trimmed = for_a_slide(inspect.getsource(irls))
    assert trimmed.startswith("def irls(X, y, w):")
    assert "needs no division" in trimmed
    assert for_a_slide("%time fit()") == "%time fit()"


def test_the_route_in_the_guide_works(tmp_path):
    guide = (ROOT / "docs" / "publishing.md").read_text(encoding="utf-8")
    write(tmp_path, {"routes.yml": guide.split("```yaml")[1].split("```")[0]})
    (route,) = read_routes(tmp_path / "routes.yml", PAGES)
    assert [slide.title for slide in route.slides][::2] == ["The Hessian", "IRLS, in brief"]


def test_publishing_again_replaces_its_own_files_and_no_others(tmp_path):
    out = write(tmp_path / "out", {"CNAME": "mine", "slides/guest.html": "mine"})
    deliver(write(tmp_path / "a", {"index.html": "1", "slides/old.html": "1", "b.html": "1"}), out)
    write(out, {"b.html": "edited"})
    deliver(write(tmp_path / "b", {"index.html": "2"}), out)
    left = {p.name: p.read_text() for p in out.rglob("[!.]*") if p.is_file()}
    assert left == {"CNAME": "mine", "guest.html": "mine", "b.html": "edited", "index.html": "2"}


@pytest.mark.parametrize("published_before", [False, True])
def test_a_file_in_the_way_stops_everything(tmp_path, published_before):
    out = tmp_path / "out"
    if published_before:
        deliver(write(tmp_path / "a", {"index.html": "1"}), out)
    write(out, {"index.html": "mine"})
    with pytest.raises(CourseError, match=r"Refusing to overwrite index\.html"):
        deliver(write(tmp_path / "b", {"index.html": "2", "a.html": "2"}), out)
    assert {p.name: p.read_text() for p in out.glob("*.html")} == {"index.html": "mine"}


def test_without_the_builders_the_command_says_how_to_get_them(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tiny_book(tmp_path))
    monkeypatch.setattr(publish_module, "BUILDERS", ["a_builder_that_is_missing"])
    assert main(["publish", "-o", "out"]) == 1
    assert '".[publish]"' in capsys.readouterr().err


@needs_builders
def test_a_tiny_book_reaches_the_site_and_the_decks(tmp_path, monkeypatch):
    monkeypatch.chdir(tiny_book(tmp_path))
    assert main(["publish", "-o", "my site"]) == 0
    out = tmp_path / "my site"
    deck, page = soup(out / "slides/01_tiny.html"), soup(out / "notebooks/01_tiny.html")
    first, second = deck.select(".content")
    assert r"\(a < b\)" in first.text
    assert first.a["href"] == "../notebooks/01_tiny.html"
    assert second.img["alt"] == page.article.img["alt"] == 'Empty "axes", and no more.'
    assert [block.text.strip() for block in second("pre")] == ["print(6 * 7)", "42"]
    assert "for the notes" in deck.select(".notes")[1].text
    assert page.find("a", string="§1.1")
    assert [h.text for h in soup(out / "slides/short.html")("h2")] == ["Second", "Last"]


@needs_builders
@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("# 1. Tiny", "Tiny", "must begin with a title"),
        ('"First"', '"Second"', "two slides called 'Second'"),
        ('"First"', '"+"', "before its first slide"),
        ('"First"', '"Renamed"', "the slide 'First' of 01_tiny"),
        ("subtitle: Brief, ", "", "a title, a subtitle and slides"),
        ("]]}", "", "a title, a subtitle and slides"),
        ("6 * 7", "6 / 0", "stopped at ZeroDivisionError"),
        ("6 * 7", "__import__('numpy').log(0)", "gave a warning"),
        ("*Figure 1.1. ", "*", "has no caption"),
        ("(01_tiny.ipynb)", "(02_gone.ipynb)", "02_gone"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(tmp_path, old, new, complaint):
    tiny_book(tmp_path, TINY.replace(old, new), ROUTE.replace(old, new))
    with pytest.raises(CourseError, match=complaint):
        publish(tmp_path, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("host") / "book"
    publish(ROOT, out)
    return out


@needs_builders
def test_every_link_on_the_site_leads_somewhere(site):
    pages = {path: soup(path) for path in site.rglob("*.html")}
    anchors = {path: {tag["id"] for tag in page(id=True)} for path, page in pages.items()}
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src"))
            if link.scheme:
                assert tag.name == "a" or link.scheme == "data", (path.name, tag)
                continue
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            assert target.is_file(), (path.name, link)
            assert not link.fragment or link.fragment in anchors[target], (path.name, link)


@needs_builders
@pytest.mark.parametrize("name", [page.name for page in PAGES])
def test_a_page_has_its_figures_and_its_download(site, name):
    source = (ROOT / "lectures" / f"{name}.md").read_text(encoding="utf-8")
    page = soup(site / "notebooks" / f"{name}.html").article
    captions = page.select(".figure-caption")
    assert len(page("img")) == len(captions) == len(re.findall(r"(?m)^\*Figure ", source))
    for image, caption in zip(page("img"), captions, strict=True):
        assert re.search("[A-Za-z]+", image["alt"])[0] in caption.text
    assert page.find("a", href=f"../downloads/notebooks/{name}.ipynb")
    assert not worked_in(site / "downloads" / "notebooks" / f"{name}.ipynb")


@needs_builders
@pytest.mark.parametrize("path", sorted(ROOT.glob("solutions/*.py")), ids=lambda path: path.stem)
def test_exercises_are_published_blank(site, path):
    problems = ProblemSet(path)
    blank = problem_cells(problems, solved=False)
    page = soup(site / "exercises" / f"{path.stem}.html").article
    shown = [block.text.strip() for block in page.select(".cell_input pre")]
    assert shown == [cell.source.strip() for cell in blank if cell.cell_type == "code"]
    assert all(starter(exercise).strip() in shown for _, exercise in problems.exercises)
    assert not page(string=re.compile(r"^Solution\b"))
    download = json.loads((site / "downloads/exercises" / f"{path.stem}.ipynb").read_bytes())
    assert ["".join(cell["source"]) for cell in download["cells"]] == [c.source for c in blank]


@needs_builders
def test_the_reference_holds_the_docstrings(site):
    entry = soup(site / "reference" / "models.html").find(id="logitlab.models.irls.irls").parent
    assert irls.__doc__.splitlines()[0] in entry.text
    assert soup(site / "reference" / "estimator.html").find(id="logitlab.LogisticRegression.fit")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM or not all(map(find_spec, BUILDERS)):
        pytest.skip("needs chromium and the publish extra")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, site):
    """Opens a page. The test fails if a script breaks, or asks for anything outside the site."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    trouble = []

    def visit(name, base=None):
        base = base or site.as_uri()

        def guard(route):
            if route.request.url.startswith(base):
                return route.continue_()
            trouble.append(route.request.url)
            return route.abort()

        context.route("**/*", guard)
        page = context.new_page()
        page.on("pageerror", trouble.append)
        page.on("requestfailed", lambda request: trouble.append(request.url))
        page.on("response", lambda response: response.status < 400 or trouble.append(response.url))
        page.goto(f"{base}/{name}")
        if name.startswith("slides/"):
            page.wait_for_selector(".reveal.ready", state="attached")
        return page

    yield visit
    context.close()
    assert not trouble


# Measures where the ink is, and so does not lean on the deck's own idea of what fits.
MEASURE = """() => Reveal.getSlides().slice(1).map((slide, index) => {
    Reveal.slide(index + 1);
    const all = (selector) => [...slide.querySelectorAll(selector)];
    const smallest = (selector) =>
        Math.min(99, ...all(selector).map((e) => parseFloat(getComputedStyle(e).fontSize)));
    const [title, footer] = all("h2, footer").map((e) => e.getBoundingClientRect());
    const boxes = all(".content > *, .content svg").map((e) => e.getBoundingClientRect());
    return {
        title: slide.querySelector("h2").textContent,
        spills: boxes.some((b) => b.top < title.bottom || b.bottom > footer.top || b.right > 1230)
            || all("h2, pre").some((e) => e.scrollWidth > e.clientWidth),
        words: smallest(".content :is(p:not(.caption), li, td)"),
        code: smallest(".content pre"),
    };
})"""
LOOSE_MATHS = """() => {
    document.querySelectorAll("pre, code, mjx-container, script").forEach((e) => e.remove());
    return document.body.textContent.match(/.{0,30}([$]|\\\\[a-z([]).{0,30}/g);
}"""


def assert_maths_is_typeset(page):
    page.evaluate("window.MathJax?.startup.promise")
    errors = page.locator("[data-mjx-error]")
    assert not errors.evaluate_all("all => all.map((e) => e.dataset.mjxError)")
    assert not page.evaluate(LOOSE_MATHS)


@pytest.mark.parametrize("name", DECKS)
def test_every_slide_fits_in_large_type_and_prints_on_one_page(visit, name):
    page = visit(f"slides/{name}.html")
    slides = page.evaluate(MEASURE)
    assert len(slides) >= 15
    assert not [s for s in slides if s["spills"] or s["words"] < 24 or s["code"] < 18]
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == len(slides) + 1
    assert_maths_is_typeset(page)


def test_the_speaker_sees_the_notes_and_the_audience_does_not(visit):
    page = visit("slides/08_irls.html")
    page.keyboard.press("ArrowRight")
    words = "Our data are the 23 space shuttle flights"
    assert not page.locator(".notes").get_by_text(words).is_visible()
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    speaker.value.get_by_text(words).wait_for()
    mirror = speaker.value.frame_locator("#current-slide iframe")
    assert mirror.locator(".present h2").inner_text() == page.locator(".present h2").inner_text()


def test_a_deck_prints_with_its_notes(visit):
    page = visit("slides/08_irls.html?print-pdf&showNotes=separate-page")
    page.locator(".speaker-notes-pdf", has_text="space shuttle").wait_for()
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) > 1.5 * page.locator(".frame").count()


def test_every_page_typesets_its_maths_and_fits_a_phone(visit, site):
    for path in [site / "index.html", *site.glob("notebooks/*"), *site.glob("exercises/*")]:
        page = visit(path.relative_to(site).as_posix())
        page.set_viewport_size({"width": 400, "height": 800})
        page.evaluate("window.MathJax?.startup.promise")
        assert page.evaluate("document.documentElement.scrollWidth") <= 400, path.name
        assert_maths_is_typeset(page)
        page.close()


@pytest.mark.parametrize("hosted", [False, True], ids=["from disk", "from a host"])
def test_a_reader_can_search_and_go_on_to_the_slides(visit, site, hosted):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            base = f"http://127.0.0.1:{server.server_port}/{site.name}" if hosted else None
            page = visit("index.html", base)
            page.get_by_placeholder("Search").fill("shuttle")
            page.keyboard.press("Enter")
            page.locator("#search-results a[href*='notebooks/08_irls']").first.click()
            page.wait_for_load_state("networkidle")
            page.get_by_role("link", name="Slides", exact=True).click()
            page.wait_for_selector(".reveal.ready")
            assert page.locator("h1").inner_text() == "Iteratively reweighted least squares"
        finally:
            server.shutdown()
