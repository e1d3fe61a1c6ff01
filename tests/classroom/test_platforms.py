"""Platforms' downloads and gradebooks, and the marks sheet, as people really save them."""

import openpyxl
import pytest

from class_helpers import write, zipped
from logitlab.classroom.assessment import Result
from logitlab.classroom.intake import archives, handins
from logitlab.classroom.platforms import Handin
from logitlab.classroom.results import gradebook
from logitlab.classroom.results.sheet import Marks, Sheet
from logitlab.classroom.results.students import Student
from logitlab.course import CourseError
from logitlab.course.tutor.verdict import Verdict

KEY = {
    "name": "08_irls",
    "title": "Problem set 8: IRLS",
    "tasks": [{"points": 19}],
    "questions": [{"number": "8.6", "title": "Why", "points": 3}],
}
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 8 (7),Homework 8 (9),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,22.00,(read only)
"Un, Élève",11,007,eu1,A,4.50,{},80
"Two, Student",12,008,st2@example.org,A,,EX,
"Three, Student",13,009,st3,A,1.00,,
"""
MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,Élève Un,Submitted,{},22.00,-,"one, two
three"
Participant 13,Student Three,No submission,,22.00,-,
"""
GERMAN = """\
ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)
Teilnehmer/in11;Élève Un;Zur Bewertung abgegeben;{};22,00;-
Teilnehmer/in13;Student Three;Keine Abgabe;;22,00;-
"""
CLASS = [Handin("un_11", "11"), Handin("two_12", "12"), Handin("stranger_99", "99")]
TOTALS = {"un_11": 16.5, "two_12": 3, "stranger_99": 1}


def collect(folder, names):
    write(folder, {"download.zip": zipped(dict.fromkeys(names, ""))})
    found = handins.collect(folder / "download.zip", folder, folder / "out")
    return {h.student: (h.id, [file.parts[-1][-7:] for file in h.files]) for h in found}


@pytest.mark.parametrize("wrapper", ["", "submissions/"])
@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["one_11_501_08_a.ipynb", "one_LATE_12_502_b.ipynb", "one_11_503_c.ipynb"],
            {"one_11": ("11", ["a.ipynb", "c.ipynb"]), "one_12": ("12", ["b.ipynb"])},
        ),
        (
            ["anon_11_501_a.ipynb", "LATE_anon_12_502_b.ipynb", "two_13_link.html"],
            {
                "anon_11": ("11", ["a.ipynb"]),
                "anon_12": ("12", ["b.ipynb"]),
                "two_13": ("13", ["nk.html"]),
            },
        ),
        (
            ["anon_x7Kp2_501_a.ipynb", "LATE_anon_x7Kp2_502_b.ipynb", "anon_12345_503_c.ipynb"],
            {
                "anon_x7Kp2": ("anon x7Kp2", ["a.ipynb", "b.ipynb"]),
                "anon_12345": ("anon 12345", ["c.ipynb"]),
            },
        ),
        (
            ["ps_8_20231234_a.ipynb", "PS_8_20231235_b.ipynb"],
            {"ps_8_20231234_a": ("", ["a.ipynb"]), "PS_8_20231235_b": ("", ["b.ipynb"])},
        ),
        (
            [f"ml_2_2023_{c}.ipynb" for c in "abc"],
            {f"ml_2_2023_{c}": ("", [f"{c}.ipynb"]) for c in "abc"},
        ),
        (
            [
                "E\u0301 Un_11_assignsubmission_file/a.ipynb",
                "B_C_12_assignsubmission_file_/b.ipynb",
                "D_13_assignsubmission_file_c.ipynb",
            ],
            {
                "É Un_11": ("11", ["a.ipynb"]),
                "B_C_12": ("12", ["b.ipynb"]),
                "D_13": ("13", ["c.ipynb"]),
            },
        ),
        (
            [
                "Set_8_s_one_attempt_2026-10-02-09-00-00_b.ipynb",
                "Set_8_s_one_attempt_2026-10-01-23-00-00_a.ipynb",
                "Set_8_s_one_attempt_2026-10-01-23-00-00.txt",
                "Set_8_one_attempt_2026-10-01-23-00-00_c.ipynb",
            ],
            {"s_one": ("", ["b.ipynb"]), "one": ("", ["c.ipynb"])},
        ),
        (
            ["one_11_501_x/a.ipynb", "two\\b.ipynb", "c.ipynb", "export.csv", ".DS_Store"],
            {"one_11_501_x": ("", ["a.ipynb"]), "two": ("", ["b.ipynb"]), "c": ("", ["c.ipynb"])},
        ),
    ],
    ids=[
        "canvas",
        "anonymous",
        "codes",
        "homework",
        "own names",
        "moodle",
        "blackboard",
        "folders",
    ],
)
def test_downloads_are_sorted_by_student(tmp_path, wrapper, names, expected):
    assert collect(tmp_path, [wrapper + name for name in names]) == expected


@pytest.mark.parametrize("name", ["../a.ipynb", "a/../../a.ipynb", "/a.ipynb", "..\\a.ipynb"])
def test_a_zip_that_points_outside_itself_is_refused(tmp_path, name):
    with pytest.raises(CourseError, match="points outside"):
        collect(tmp_path / "in", ["b.ipynb", name])
    assert [path.name for path in tmp_path.rglob("*.*")] == ["download.zip"]


def test_a_zip_past_the_limits_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    path = write(tmp_path, {"a.zip": zipped({"a.ipynb": "0" * 3_000_000, "b.py": ""})}) / "a.zip"
    with pytest.raises(CourseError, match="over 2 MB"):
        archives.unzip(path, "a.zip", tmp_path, 2_000_000)
    monkeypatch.setattr(archives, "MAX_STUDENT_BYTES", 1_000_000)
    with pytest.raises(CourseError, match="over 1 MB"):  # far too well packed to be notebooks
        archives.unzip(path, "a.zip", tmp_path, archives.MAX_CLASS_BYTES)
    monkeypatch.setattr(archives, "MAX_ENTRIES", 1)
    with pytest.raises(CourseError, match="over 1 files"):
        archives.unzip(path, "a.zip", tmp_path, archives.MAX_CLASS_BYTES)
    assert list(tmp_path.iterdir()) == [path]


def test_one_corrupt_file_does_not_spoil_the_download(tmp_path):
    content = bytearray(zipped({"a.ipynb": "a" * 99, "b.ipynb": "b"}))
    content[39] ^= 0xFF
    write(tmp_path, {"a.zip": bytes(content), "cut.zip": bytes(content[:60])})
    found = handins.collect(tmp_path / "a.zip", tmp_path, tmp_path / "out")
    assert [handin.files[0].path.read_text() for handin in found] == ["", "b"]
    with pytest.raises(CourseError, match="damaged, or is not a zip"):
        handins.collect(tmp_path / "cut.zip", tmp_path, tmp_path / "out")


def fill(folder, export, column=None, students=CLASS, totals=TOTALS, written=True):
    """Gives the export as filled, whole, and the notes."""
    export = gradebook.read_export(
        write(folder, {"export.csv": export}) / "export.csv", KEY, column
    )
    export.comment = lambda *_: None
    results = {
        name: Result("graded", "a", [Verdict("8.1", "f", n, 19)]) for name, n in totals.items()
    }
    marks = Marks({"8.6": 0} if written else {})
    notes = gradebook.fill(export, [Student(h, results[h.student], marks) for h in students], KEY)
    return export.table.encode(), "\n".join(notes)


def european(text):
    return text.replace('"', "").replace(",", ";").replace("; ", ", ").replace(".", ",")


@pytest.mark.parametrize(
    ("export", "mark", "encoding"),
    [
        (CANVAS, "16.5", "utf-8"),
        (CANVAS.replace("\n", "\r\n"), "16.5", "utf-8-sig"),
        (CANVAS.replace("    P", "P").replace(".00", "").replace("00", ""), "16.5", "cp1252"),
        (european(CANVAS), "16,5", "utf-8-sig"),
        ("Autumn term\n\n" + CANVAS.upper() + ",,,,,,,\n", "16.5", "utf-8"),
        (CANVAS.replace("22.00", "100"), "75", "utf-8"),
        (CANVAS.replace("22.00", '"1,000.00"'), "750", "utf-8"),
        (european(CANVAS).replace("22,00", "1.010,00"), "757,5", "utf-8"),
        (MOODLE.replace("22.00", '"1,000.00"'), "750", "utf-8"),
        (CANVAS.replace("22.00", "100").replace("Points Possible", "Puntos"), "75", "utf-8"),
        ("Student,ID,IRLS (1)\nUn,11,{}\nThree,13,\nPoints Possible,,44\n", "33", "utf-8"),
        (MOODLE, "16.5", "utf-8-sig"),
        (MOODLE.replace("Identifier", "Identifiant").replace("Grade", "Note"), "16.5", "utf-8"),
        (GERMAN, "16,5", "cp1252"),
        (
            "Grade,Maximum Grade,Full name,Identifier\n{},22,Un,Participant 11\n"
            ",22,Three,Participant 13\n",
            "16.5",
            "utf-8",
        ),
        (CANVAS.replace(",1", ", 1"), "16.5", "utf-8"),
    ],
    ids=range(16),
)
def test_a_gradebook_gains_the_marks_and_no_other_change(tmp_path, export, mark, encoding):
    filled, notes = fill(tmp_path, export.format("").encode(encoding))
    assert filled == export.format(mark).encode(encoding)
    assert "stranger_99" in notes.splitlines()[-1]
    assert "no submission" in notes
    assert "three" in notes.lower()


def test_a_mark_that_changes_is_named(tmp_path):
    assert "Un, Élève (was 12)" in fill(tmp_path, CANVAS.format("12"))[1]
    assert "Changed" not in fill(tmp_path, CANVAS.format("16.50"))[1]


def test_an_assignment_worth_the_autograded_points_is_not_scaled(tmp_path):
    export = CANVAS.replace("22.00", "19")
    assert fill(tmp_path, export.format(""), written=False)[0].decode() == export.format("16.5")


@pytest.mark.parametrize("name", ["élève_un", "EU1", "11", "007", "ps_8_20231234_x"])
def test_a_folder_is_matched_by_name_login_or_id(tmp_path, name):
    export = CANVAS.replace("007", "20231234") if "2023" in name else CANVAS
    filled, _ = fill(tmp_path, export.format(""), None, [Handin(name)], {name: 5})
    assert filled.decode() == export.format(5)


def test_canvas_gets_back_only_our_column(tmp_path):
    path = write(tmp_path, {"export.csv": CANVAS.format("")}) / "export.csv"
    table = gradebook.read_export(path, KEY, None).to_import()
    assert table.header == [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        "Homework 8 (9)",
    ]
    assert [row[-1] for row in table.rows[1:]] == ["Manual Posting", "22.00", "", "EX", ""]


@pytest.mark.parametrize(
    ("titles", "chosen"),
    [
        (["Problem set 7"], None),
        (["Reading assignment 8"], None),
        (["Problem set 8 (late)"], None),
        (["Exercise 8.1"], None),
        (["Problem set 8", "HW 8"], None),
        (["marked IRLS"], None),
        (["IRLS", "Reading assignment 8"], None),
        (["marked IRLS", "Problem set 8"], 1),
        (["Problem set 18", "Reading assignment 8", "HW08: IRLS"], 2),
    ],
)
def test_only_a_sure_column_is_filled(tmp_path, titles, chosen):
    header = ",".join(f"{title.removeprefix('marked ')} (1{n})" for n, title in enumerate(titles))
    cells = ",".join("5" * title.startswith("marked") for title in titles)
    text = f"Student,ID,{header}\nPoints Possible,{',22' * len(titles)}\nUn,11,{cells}\n"
    path = write(tmp_path, {"export.csv": text}) / "export.csv"
    if chosen is None:
        with pytest.raises(CourseError, match="--column"):
            gradebook.read_export(path, KEY, None)
    else:
        assert gradebook.read_export(path, KEY, None).column == 2 + chosen


@pytest.mark.parametrize("points", ["", "0.00", "many", '"1,000"', "(read only)"])
def test_points_that_cannot_be_scaled_to_are_named(tmp_path, points):
    with pytest.raises(CourseError, match="Points Possible for 'Homework 8"):
        fill(tmp_path, CANVAS.format("").replace("22.00", points))


@pytest.mark.parametrize(
    "header",
    [
        "Identifier,Full name,Status,Group,Grade,Maximum Grade",
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung",
        "Tunniste,Koko nimi,Tila,Ryhmä,Arvosana,Maksimiarvosana",
    ],
)
def test_a_moodle_groups_mark_goes_to_its_members_and_to_nobody_else(tmp_path, header):
    rows = [(7, "Una Other", "Team B"), (8, "Two", "Équipe A/1"), (9, "Three", "Équipe A/1")]
    export = header + "".join(f"\nParticipant {n},{who},-,{team},,22" for n, who, team in rows)
    team = Handin("Equipe A1_7", "7")
    filled, notes = fill(tmp_path, export, None, [team], {team.student: 5})
    known = "Ryhmä" not in header
    assert [line.split(",")[4] for line in filled.decode().splitlines()[1:]] == [
        "",
        *["5" * known] * 2,
    ]
    assert known or "not found in the gradebook: Equipe A1_7" in notes


def test_a_group_with_a_like_name_gets_nothing_and_a_members_own_row_wins(tmp_path):
    export = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Ann,Team 1.1,{},22\n"
    export += "Participant 2,Bob,Team 11,,22\nParticipant 3,Cy,Team 1.1,{},22\n"
    students, totals = [Handin("Team 1.1_2", "2"), Handin("Cy")], {"Team 1.1_2": 9, "Cy": 4}
    assert fill(tmp_path, export.format("", ""), None, students, totals)[
        0
    ].decode() == export.format(9, 4)


def test_a_name_that_fits_two_people_fills_neither(tmp_path):
    export = CANVAS.format("").replace("Three, Student", "Un, Élève")
    filled, notes = fill(tmp_path, export, None, [Handin("Élève Un")], {"Élève Un": 5})
    assert filled.decode() == export
    assert "not found in the gradebook: Élève Un" in notes


def test_the_column_is_asked_for_and_never_guessed(tmp_path):
    export = CANVAS.replace("Homework 8", "Week nine")
    with pytest.raises(CourseError, match=r"--column.*Week nine"):
        fill(tmp_path, export.format(""))
    assert fill(tmp_path, export.format(""), "week nine")[0].decode() == export.format("16.5")


@pytest.mark.parametrize("export", [b"", b"a,b\n1,2\n", zipped({"a": ""}), CANVAS.encode("utf-16")])
def test_what_is_no_gradebook_is_refused(tmp_path, export):
    with pytest.raises(CourseError, match="CSV UTF-8"):
        fill(tmp_path, export)


def sheet(folder, text):
    path = write(folder, {"written.csv": text}) / "written.csv"
    return Sheet(path, KEY, {name: name for name in ["007", "=x", "É"]}, [])


@pytest.mark.parametrize(
    "text",
    [
        "student,8.6 (out of 3),override,comment\n007,2.5,,\n'=x,,9,Late\nÉ,,,\n",
        "\ufeffMarks\r\n\r\nComment;OVERRIDE; 8.6;Student\r\n;;2,50;7\r\n;;;\r\nLate;9;;=x\r\n;;;é",
        "student\t8.6\toverride\tcomment\nÉ\n'=x\t\t9\tLate\n007\t 2.5 \ngone\n007\n",
    ],
)
def test_the_marks_sheet_is_read_however_it_was_saved(tmp_path, text):
    read = sheet(tmp_path, text)
    assert {name: read.marks(name) for name in read.rows} == {
        "007": Marks({"8.6": 2.5}),
        "=x": Marks({}, 9, "Late"),
        "É": Marks(),
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("007,4,,", "Row 2 .* '4' under 8.6. Give a number from 0 to 3"),
        ("007,2/3,,", "'2/3' under 8.6"),
        ("007,-1,,", "'-1' under 8.6"),
        ("007,nan,,", "'nan' under 8.6"),
        ("007,,23,", "from 0 to 22"),
        ("007,2,5,,", "more cells than the header"),
        ("008,2,,", "'008', who is not among"),
        ("007,2,,\n7,1,,", "Row 3 .* different marks"),
        ('007,2,,"open\n=x,1,,', "quotes are closed"),
    ],
)
def test_a_slip_in_the_marks_sheet_is_named(tmp_path, row, message):
    with pytest.raises(CourseError, match=message):
        sheet(tmp_path, f"student,8.6 (out of 3),override,comment\n{row}\n")


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ("Total by hand,comment", "9,", "no column 'override'"),
        ("override,override", "9,8", "two columns called 'override'"),
        ("override,penalty", ",0.1", "as in 10%"),
        ("override,penalty", ",110%", "from 0 to 100"),
    ],
)
def test_a_column_is_never_silently_dropped_or_misread(tmp_path, header, row, message):
    with pytest.raises(CourseError, match=message):
        sheet(tmp_path, f"student,8.6,{header}\n007,,{row}\n")


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    marks = book.create_sheet()
    for row in ["Week 8"], [], ["Student", 8.6, "Override", "Penalty"], [7, 2.5, None, 0.1], ["É"]:
        marks.append(row)
    marks["D4"].number_format = "0%"
    book.save(path := tmp_path / "written.xlsx")
    names = {name: name for name in ["007", "É"]}
    assert Sheet(path, KEY, names, []).marks("007") == Marks({"8.6": 2.5}, penalty=10)
    marks["B5"] = "=1+1"  # which no spreadsheet has worked out
    book.save(path)
    with pytest.raises(CourseError, match=r"Row 5 .* '=1\+1'"):
        Sheet(path, KEY, names, [])
    path.write_bytes(b"not a workbook")
    with pytest.raises(CourseError, match="damaged"):
        Sheet(path, KEY, names, [])


def test_another_sets_sheet_is_refused(tmp_path):
    with pytest.raises(CourseError, match="another problem set"):
        sheet(tmp_path, "student,7.6 (out of 3),override,comment\n")
