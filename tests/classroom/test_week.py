"""A week of set 8 on each platform: grade, mark in a browser, take resubmissions, and regrade.

Set CLASS_SIZE in the environment to try a larger class.
"""

import json
import os
import shutil
import zipfile

import nbformat
import openpyxl
import pytest

from class_helpers import logitlab, rows, write, zipped
from logitlab.classroom.tables import Table
from set_8 import PROBLEMS

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
SIZE = int(os.environ.get("CLASS_SIZE", 16))
MODEL = PROBLEMS.parts[-1].solved[-1].source.removeprefix("**Solution.** ")
POINTS = [3, 3, 4, 4, 5]


def prose(n):
    return [MODEL, "Equal weights cancel.", f"Since $M = I/4$, we get $b = 4y - 2$, says {n}."][
        min(n % 8, 2)
    ]


def work(n, text=None, skipped=None):
    """Student n leaves out exercise n mod 6, if there is one."""
    skipped = n % 6 if skipped is None else skipped
    parts = [p.blank if k == skipped else p.solved for k, p in enumerate(PROBLEMS.parts[:5])]
    cells = [(c.kind, c.source) for part in parts for c in part if c.kind == "code"]
    cells.append(("markdown", f"**Your answer to 8.6:**\n\n{text or prose(n)}"))
    return json.dumps({"cells": [dict(cell_type=kind, source=source) for kind, source in cells]})


def autograded(n):
    return 19 - sum(POINTS[n % 6 : n % 6 + 1])


class Canvas:
    column = "Problem set 8 (80)"

    def student(self, n):
        return f"élève{n}_{500 + n}"

    def file(self, n, again=False):
        return f"élève{n}{'_LATE' * again}_{500 + n}_{9000 + n + 1000 * again}_08_irls.ipynb"

    def export(self):
        lines = [
            "Student,ID,Section,Quiz (7),Problem set 8 (80)",
            "    Points Possible,,,5.00,44.00",
        ]
        return lines + [f"Élève {n},{500 + n},A,3," for n in range(SIZE + 1)]


class Moodle(Canvas):
    column = "Grade"

    def student(self, n):
        return f"Élève {n}_{500 + n}"

    def file(self, n, again=False):
        return f"{self.student(n)}_assignsubmission_file/08_irls.ipynb"

    def export(self):
        status = ["Submitted for grading", "Submitted for grading - 2 hours late"]
        lines = ["Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments"]
        return lines + [
            f"Participant {500 + n},Élève {n},{status[n == 2]},,44.00," for n in range(SIZE + 1)
        ]


class Blackboard:
    export = None

    def student(self, n):
        return f"user{n}"

    def file(self, n, again=False):
        return f"Set 8_user{n}_attempt_2027-01-0{4 + again}-09-30-00_08_irls.ipynb"


class Week:
    def __init__(self, platform, folder, capsys):
        self.platform, self.folder, self.out, self._capsys = (
            platform,
            folder,
            folder / "out",
            capsys,
        )
        self.files = {platform.file(n): work(n) for n in range(SIZE)}

    def grade(self, code=0):
        write(self.folder, {"class.zip": zipped(self.files)})
        words = ["grade", "08", self.folder / "class.zip", "-o", self.out, "--unconfined"]
        if self.platform.export:
            write(self.folder, {"export.csv": "\n".join(self.platform.export())})
            words += ["--gradebook", self.folder / "export.csv"]
        assert logitlab(self.folder, *words) == code
        return "".join(self._capsys.readouterr())

    def resubmit(self, n, notebook):
        if self.platform.export:
            del self.files[self.platform.file(n)]
        self.files[self.platform.file(n, again=True)] = notebook

    def edit(self, changes):
        """Change cells of the sheet, each given by the student's number and a column's title."""
        sheet = rows(self.out / "written.csv")
        header = list(next(iter(sheet.values())))
        for (n, column), text in changes.items():
            name = self.platform.student(n)
            sheet.setdefault(name, dict.fromkeys(header, "") | {"student": name})[column] = text
        table = Table([header, *(list(row.values()) for row in sheet.values())])
        write(self.out, {"written.csv": table.for_excel()})

    def cell(self, n, column, file="written.csv"):
        return rows(self.out / file)[self.platform.student(n)][column]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-background-networking"]
        )


def open_page(browser, week):
    page = browser.new_context(offline=True).new_page()
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(error))
    page.goto((week.out / "marking.html").as_uri())
    return page


def export(page, week):
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    download.value.save_as(week.out / download.value.suggested_filename)
    assert not page.errors


def box(page, week, n):
    return page.get_by_label(f"Mark for {week.platform.student(n)}", exact=True)


@pytest.mark.slow
@pytest.mark.xdist_group("week")
@pytest.mark.parametrize(
    "platform", [Canvas(), Moodle(), Blackboard()], ids=lambda p: type(p).__name__
)
def test_every_mark_is_as_due(platform, browser, tmp_path, capsys):
    week, name = Week(platform, tmp_path, capsys), platform.student
    assert f"count 0 for now: {SIZE}" in week.grade()
    written = {name(n): [1, 2, 2.5][min(n % 8, 2)] for n in range(SIZE)}
    for part in "0/2", "1/2":  # two markers, each with a browser of their own
        page = open_page(browser, week)
        assert page.locator("math").count() > SIZE
        assert page.get_by_text("also in the model answer").count() == 1
        page.select_option("#share", part)
        page.locator(".row:visible .mark").first.focus()
        while who := page.evaluate("document.activeElement.closest('.row')?.dataset.student"):
            page.keyboard.type(str(written[who]))
            page.keyboard.press("Tab")
            page.keyboard.insert_text("=Say <why>, é.")
            page.keyboard.press("Shift+Enter")
        progress = page.inner_text("#progress")
        page.reload()
        assert page.inner_text("#progress") == progress
        assert page.locator("datalist option").count() == 1
        export(page, week)
    assert "still to mark" not in week.grade()
    assert week.cell(3, "8.6 comment") == "'=Say <why>, é."

    week.edit(
        {(2, "penalty (%)"): "10%", (4, "override"): "20", (SIZE, "shares the work of"): name(5)}
    )
    week.resubmit(2, work(2, skipped=9))
    week.resubmit(3, work(3, text="A second thought."))
    week.resubmit(4, work(4, skipped=0))
    for said in week.grade(), week.grade(), (week.out / "report.html").read_text(encoding="utf-8"):
        assert f"at {name(3)} (8.6 changed since marked); {name(4)} (override changed" in said
    assert week.cell(2, "late")
    page.reload()
    page.select_option("#share", "0/1")
    assert page.locator(".again:visible").count() == 1
    box(page, week, 3).press("Enter")  # the mark stands
    export(page, week)
    week.edit({(4, "look again"): ""})
    assert "Look again" not in week.grade()

    due = {n: autograded(n) + written[name(n)] for n in range(SIZE)}
    due |= {2: round(0.9 * 21.5, 2), 4: 20, SIZE: due[5]}
    assert {n: float(week.cell(n, "total", "final.csv")) for n in due} == due
    if not platform.export:
        assert not (week.out / "feedback.zip").exists()
        return
    filled = list(rows(week.out / "gradebook.csv").values())[-SIZE - 1 :]
    assert [float(row[platform.column]) for row in filled] == [2 * mark for mark in due.values()]
    with zipfile.ZipFile(week.out / "feedback.zip") as upload:
        sent = {file: upload.read(file).decode() for file in upload.namelist()}
    if isinstance(platform, Moodle):
        assert len(sent) == SIZE + 1
        text = sent[f"{name(2)}_assignsubmission_file/feedback.html"]
        assert "=Say &lt;why&gt;, &#233;." in filled[2]["Feedback comments"]
    else:
        assert sent.keys() == week.files.keys()
        notebook = nbformat.reads(sent[platform.file(2, again=True)], 4)
        nbformat.validate(notebook)
        text = notebook.cells[0].source
    assert "19.35 out of 22" in text
    assert "penalty of 10%" in text


@pytest.mark.slow
@pytest.mark.xdist_group("week")
def test_no_export_overwrites_what_its_marker_had_not_seen(browser, tmp_path, capsys):
    week = Week(Canvas(), tmp_path, capsys)
    week.grade()
    first, second = open_page(browser, week), open_page(browser, week)
    for page, mark in (first, "1"), (second, "2"):
        box(page, week, 2).fill(mark)
        box(page, week, 3 + int(mark)).fill("9")
        page.keyboard.press("Control+s")  # refused, since 9 is out of range
        box(page, week, 3 + int(mark)).fill(mark)
        export(page, week)
    week.resubmit(5, work(5, text="Written while it was being marked."))
    said = week.grade()
    assert "élève2_502 (8.6 is '2' in marks-" in said
    assert "élève5_505 (8.6 changed since marked)" in said
    assert len(list(week.out.glob("marks-*"))) == 2
    week.edit({(4, "8.6 (out of 3)"): "3"})
    box(first, week, 6).fill("0")
    export(first, week)
    week.grade()
    assert [week.cell(n, "8.6 (out of 3)") for n in (2, 4, 6)] == ["1", "3", "0"]
    first.reload()
    assert box(first, week, 4).input_value() == "3"


def test_a_regrade_lists_what_moved_and_a_workbook_is_merged(tmp_path, capsys):
    week = Week(Blackboard(), tmp_path, capsys)
    week.files = dict(list(week.files.items())[:3])
    week.grade()
    book = openpyxl.Workbook()
    for row in ["student", "8.6", "override"], ["user0", 2.5], ["user1", 1]:
        book.active.append(row)
    book.save(week.out / "written.xlsx")
    assert "Moved" not in week.grade()
    week.edit({(0, "8.6 (out of 3)"): "3"})
    week.resubmit(1, work(1, skipped=9))
    assert (
        "Moved since the last run: user0 (total 18.5 to 19); user1 (autograded 16 to 19)."
        in week.grade()
    )
    assert [week.cell(n, "total", "final.csv") for n in (0, 1)] == ["19", "20"]
    for name in "written.csv", "written.xlsx":
        (week.out / name).unlink()
    assert "held marks last time" in week.grade(code=1)


def test_marks_follow_anonymous_work_to_its_author(tmp_path, capsys):
    week = Week(Canvas(), tmp_path, capsys)
    week.files = {"anon_x7Kp2_9001_08_irls.ipynb": work(1)}
    assert "until it is posted" in week.grade()
    sheet = week.out / "written.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"x7Kp2,", b"x7Kp2,2"))
    week.files = {week.platform.file(1): work(1)}
    assert "Look again" not in week.grade()
    assert rows(week.out / "gradebook.csv")["Élève 1"][Canvas.column] == "36"


def test_marks_follow_when_moodle_lifts_blind_marking_and_notice_a_new_photo(tmp_path, capsys):
    week = Week(Moodle(), tmp_path, capsys)
    folder = "Participant_501_assignsubmission_file"
    week.files = {f"{folder}/a.ipynb": work(1), f"{folder}/proof.jpg": "first"}
    week.grade()
    sheet = week.out / "written.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"_501,", b"_501,2"))
    week.files = {name.replace("Participant", "Élève 1"): data for name, data in week.files.items()}
    assert "Look again" not in week.grade()
    assert week.cell(1, "total", "final.csv") == "18"
    week.files[max(week.files)] = "another"
    assert "8.6 changed since marked" in week.grade()


def test_a_draft_with_other_words_is_pointed_out(tmp_path, capsys):
    week = Week(Blackboard(), tmp_path, capsys)
    week.files = {
        "ann/final.ipynb": work(1),
        "ann/draft.ipynb": work(1, "I must ask about this one."),
    }
    week.files["bob/a.ipynb"] = work(2)
    week.grade()
    assert "final.ipynb (with a different written" in (week.out / "marking.html").read_text("utf-8")


def test_a_workbook_that_disagrees_with_the_sheet_is_never_ignored(tmp_path, capsys):
    def save_as(*cells):
        book = openpyxl.Workbook()
        for row in ["student", "8.6", "override"], ["user0", *cells]:
            book.active.append(row)
        book.properties.title = str(cells)  # as any saving changes the file
        book.save(week.out / "written.xlsx")

    week = Week(Blackboard(), tmp_path, capsys)
    week.files = {week.platform.file(0): work(0)}
    week.grade()
    week.edit({(0, "override"): "10"})
    save_as(2, None)
    assert "user0 (override is '' in written.xlsx)" in week.grade()
    week.edit({(0, "8.6 (out of 3)"): "0", (0, "override"): ""})
    assert "Look again" not in week.grade()
    save_as(2, None, "")
    assert "user0 (8.6 is '2' in written.xlsx)" in week.grade()


@pytest.mark.slow
@pytest.mark.xdist_group("week")
def test_a_markers_last_word_wins_in_whatever_order_exports_arrive(browser, tmp_path, capsys):
    week = Week(Blackboard(), tmp_path, capsys)
    week.files = {week.platform.file(0): work(0)}
    week.grade()
    page, held = open_page(browser, week), []
    for mark in "3", "1", "2":
        box(page, week, 0).fill(mark)
        export(page, week)
        held += [path.rename(tmp_path / path.name) for path in week.out.glob("marks-*")]
    for index, due, shown in (0, "3", "2"), (2, "2", "2"), (1, "2", "2"):
        held[index].rename(week.out / held[index].name)
        assert "Look again" not in week.grade()
        page.reload()
        assert (week.cell(0, "8.6 (out of 3)"), box(page, week, 0).input_value()) == (due, shown)
    assert page.inner_text("#progress") == "1 of 1 marked"
