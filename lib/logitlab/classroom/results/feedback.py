"""What goes back to a student, whose deadline has passed."""

import io
import json
import re
import zipfile
from collections.abc import Iterable
from typing import NamedTuple

from logitlab.classroom.results.students import Student
from logitlab.classroom.scheme import autograded_points, full_points
from logitlab.classroom.tables import figure
from logitlab.course.marking.key import Key
from logitlab.course.tutor.verdict import BLANK_HINT, NOT_ATTEMPTED, Place, Verdict


class Section(NamedTuple):
    title: str
    marks: str = ""
    kind: str = ""  # passed, partial, wrong or blank
    evidence: str = ""  # which may hold the student's own text
    places: tuple[Place, ...] = ()
    advice: str = ""
    comment: str = ""  # the instructor's
    answer: str = ""  # a written answer, as HTML


def summary(student: Student, key: Key) -> list[str]:
    """The mark, and all that bears on it."""
    marks, result, full = student.marks, student.result, figure(full_points(key))
    lines = [f"Your mark is {figure(student.total)} out of {full}."]
    if marks.override is not None:
        lines.append("It was set by your instructor.")
    elif student.total is None:
        lines = ["This is not a mark of 0. Please speak to your instructor."]
    elif student.unmarked:
        lines = [
            f"The exercises earned {figure(result.score)} out of {figure(autograded_points(key))}."
        ]
        lines.append("Your written work has not been marked yet, so there is no total.")
    if marks.penalty and marks.override is None and student.total is not None:
        lines.append(f"A penalty of {figure(marks.penalty)}% applies.")
        lines += [f"Without it the mark would be {figure(student.earned)}."] * (
            not student.unmarked
        )
    if marks.shares:
        lines.append(f"You share the work that was handed in by {marks.shares}.")
    return lines


def sections(student: Student, key: Key) -> list[Section]:
    marks, result = student.marks, student.result
    found = [Section("From your instructor", comment=marks.comment)] * bool(marks.comment)
    if result.reason:
        title = "Not autograded" if student.total is not None else f"Not graded: {result.status}"
        found.append(Section(title, kind="blank", evidence=result.reason))
    found += map(_exercise, result.verdicts)
    for question in key["questions"]:
        number = question["number"]
        mark, writing = marks.written.get(number), result.written.get(number)
        if result.verdicts or number in marks.comments:
            section = Section(
                f"{number} {question['title']}",
                f"{figure(mark) or '–'}/{figure(question['points'])}",
                advice="No written answer was found." * (mark is None and not writing),
                comment=marks.comments.get(number, ""),
                answer=re.sub("<img[^<>]*>", "(your picture)", writing.html) if writing else "",
            )
            found.append(section)
    return found


def _exercise(verdict: Verdict) -> Section:
    blank = verdict.label == NOT_ATTEMPTED
    advice = ["No answer was found." if verdict.hint == BLANK_HINT else verdict.hint]
    advice += [verdict.reading]
    advice += [verdict.doubt, "This mark is pointed out to your instructor."] * bool(verdict.doubt)
    kind = "passed" if verdict.passed else "partial" if verdict.score else "wrong"
    return Section(
        verdict.headline.partition("   ")[0],
        verdict.headline.partition("   ")[2],
        kind="blank" if blank else kind,
        evidence=f"{verdict.evidence}\n{verdict.look}".strip(),
        places=verdict.places,
        advice=" ".join(filter(None, advice)),
    )


def brief(student: Student, key: Key) -> list[str]:
    """For a gradebook's column of comments. The first line shows where ours begins."""
    comments = [f"{s.title}: {s.comment}" for s in sections(student, key) if s.comment]
    return [f"Feedback on {key['title']}", " ".join(summary(student, key)), *comments]


def as_markdown(student: Student, key: Key) -> str:
    """Whatever a student could have chosen stands in an indented block, and so stays text."""

    def quoted(text: str) -> str:
        return "\n".join(f"    {line}" for line in text.splitlines())

    lines = summary(student, key)
    parts = [
        f"# Feedback on {key['title']}",
        *(map(quoted, lines) if student.marks.shares else lines),
    ]
    for s in sections(student, key):
        evidence = "\n".join([s.evidence, *map(str, s.places)]).strip("\n")
        advice = re.sub(r"(`[^`]*`)|([<\[$*_\\])", lambda m: m[1] or f"\\{m[2]}", s.advice)
        parts += [f"### {s.title}   {s.marks}".strip(), quoted(evidence), advice, s.comment]
    return "\n\n".join(filter(None, parts))


def in_the_form_of(name: str, markdown: str, page: bytes) -> bytes | None:
    """Feedback that will open under this name, which is the student's own upload's."""
    suffix = name.lower().removesuffix(".json").rpartition(".")[2]
    if suffix == "ipynb":
        cell = dict(cell_type="markdown", id="feedback", metadata={}, source=markdown)
        return json.dumps(dict(cells=[cell], metadata={}, nbformat=4, nbformat_minor=5)).encode()
    if suffix in ("py", "txt"):
        return "".join(f"# {line}\n" for line in markdown.splitlines()).encode(errors="replace")
    return zipped([("feedback.html", page)]) if suffix == "zip" else None


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
