"""The feedback pages and the report. Jinja escapes everything that came from a student."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import mean, median
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from logitlab.classroom.assessment import Result
from logitlab.classroom.results.sheet import Marks
from logitlab.classroom.scheme import autograded_points, full_points
from logitlab.course.marking.key import Key
from logitlab.course.tutor.verdict import KNOWN_MISTAKE, NOT_ATTEMPTED, Verdict

MISTAKES_SHOWN = 5


@dataclass
class Student:
    name: str
    result: Result
    marks: Marks

    @property
    def total(self) -> float | None:
        return self.marks.total(self.result.score)

    @property
    def unmarked(self) -> list[str]:
        """The written answers that still wait for a mark."""
        waiting = [number for number in self.result.written if number not in self.marks.written]
        return waiting if self.marks.override is None else []


def render(key: Key, students: list[Student], notes: list[str]) -> Iterator[tuple[str, bytes]]:
    """Each page's path and content."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"code": _code, "points": lambda value: f"{round(value, 2):g}"}
    templates.globals |= dict(key=key, autograded=autograded_points(key), full=full_points(key))

    def page(template: str, **values: Any) -> bytes:
        return templates.get_template(template).render(values).encode(errors="replace")

    paths = _feedback_paths([student.name for student in students])
    for student in students:
        yield paths[student.name], page("feedback.html", student=student, blank=NOT_ATTEMPTED)
    graded = [student.result for student in students if student.result.score is not None]
    scores = [result.score or 0 for result in graded]
    yield (
        "report.html",
        page(
            "report.html",
            students=students,
            paths=paths,
            notes=notes,
            scores=scores,
            spread=[scores.count(score) for score in range(autograded_points(key) + 1)],
            middle=(mean(scores), median(scores)) if scores else None,
            exercises=[_summary(each) for each in zip(*(r.verdicts for r in graded), strict=True)],
        ),
    )


def _summary(verdicts: tuple[Verdict, ...]) -> dict[str, Any]:
    tried = [v for v in verdicts if v.label != NOT_ATTEMPTED]
    mistakes = Counter(
        (v.hint if v.label == KNOWN_MISTAKE else f"{v.label[0].upper()}{v.label[1:]}.", v.see)
        for v in tried
        if not v.passed
    )
    return dict(
        first=verdicts[0],
        mean=mean(v.score for v in verdicts),
        passed=sum(v.passed for v in verdicts),
        partial=sum(0 < v.score < v.points for v in verdicts),
        wrong=sum(not v.score for v in tried),
        blank=len(verdicts) - len(tried),
        mistakes=mistakes.most_common(MISTAKES_SHOWN),
    )


def _feedback_paths(names: list[str]) -> dict[str, str]:
    """A file name that every system accepts, and that no two students share."""
    alike = Counter(name.casefold() for name in names)
    paths = {}
    for name in names:
        safe = re.sub(r'[\x00-\x1f<>:"/\\|?*~]|^[. ]', "_", name)[:60]
        device = re.fullmatch(r"(?i)(con|prn|aux|nul|(com|lpt)\d)(\..*)?", safe)
        if safe != name or device or alike[name.casefold()] > 1:
            safe = f"{safe.replace('.', '_')}~{hashlib.sha256(name.encode()).hexdigest()[:8]}"
        paths[name] = f"feedback/{safe}.html"
    return paths


def _code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))
