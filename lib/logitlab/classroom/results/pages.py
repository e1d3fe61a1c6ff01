"""The feedback pages, the marking page and the report. Jinja escapes all that a student wrote."""

import hashlib
import re
import zlib
from collections import Counter
from statistics import mean, median
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from logitlab.classroom.results import feedback
from logitlab.classroom.results.history import History, flags_of, versions
from logitlab.classroom.results.likeness import groups
from logitlab.classroom.results.sheet import Sheet
from logitlab.classroom.results.students import Student
from logitlab.classroom.scheme import Scheme, autograded_points
from logitlab.classroom.tables import figure
from logitlab.course.tutor.reply import prose
from logitlab.course.tutor.verdict import KNOWN_MISTAKE, NOT_ATTEMPTED, Verdict, section

MISTAKES_SHOWN = 5


class Pages:
    def __init__(self, scheme: Scheme, students: list[Student]) -> None:
        self._scheme, self._students, self._key = scheme, students, scheme["visible"]
        self.paths = _feedback_paths([student.name for student in students])
        self._groups = {n: groups(students, n, model) for n, model in scheme["models"].items()}
        self._templates = Environment(
            loader=PackageLoader(__package__),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.filters |= {"code": _code, "points": figure}
        self._templates.tests["startingwith"] = str.startswith
        self._templates.globals |= dict(key=self._key, paths=self.paths, groups=self._groups)

    def _page(self, template: str, **values: Any) -> bytes:
        return self._templates.get_template(template).render(values).encode(errors="replace")

    def feedback(self, student: Student) -> bytes:
        summary, sections = (f(student, self._key) for f in (feedback.summary, feedback.sections))
        return self._page("feedback.html", student=student, summary=summary, sections=sections)

    def marking(self, sheet: Sheet, history: History) -> bytes:
        from logitlab.classroom.results.typesetting import typeset  # late, as it is slow to load

        return self._page(
            "marking.html",
            scheme=self._scheme,
            sheet=sheet,
            folder_id=history.id,
            merged=history.merged,
            typeset=typeset,
            flags=lambda student: flags_of(sheet, student.name),
            version=lambda student, number: versions(student.result, [number])[number],
            lot=lambda student: zlib.crc32(
                student.name.encode()
            ),  # which late arrivals cannot move
        )

    def report(self, notes: list[str]) -> bytes:
        graded = [s.result for s in self._students if s.result.score is not None]
        scores, most = [result.score or 0 for result in graded], autograded_points(self._key)
        spread = Counter(map(int, scores))
        return self._page(
            "report.html",
            students=self._students,
            notes=notes,
            scores=scores,
            autograded=most,
            spread=[spread[score] for score in range(int(most) + 1)],
            middle=(mean(scores), median(scores)) if scores else None,
            slips=Counter(
                _title(v.slip) for r in graded for v in r.verdicts if v.slip
            ).most_common(),
            exercises=[_summary(each) for each in zip(*(r.verdicts for r in graded), strict=True)],
        )


def _summary(verdicts: tuple[Verdict, ...]) -> dict[str, Any]:
    tried = [v for v in verdicts if v.label != NOT_ATTEMPTED]
    mistakes = Counter(
        (
            v.hint if v.label == KNOWN_MISTAKE else _title(v.slip or v.label),
            v.see and section(v.see, v.sections),
        )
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


def _title(name: str) -> str:
    return f"{name[0].upper()}{name[1:]}."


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
    return Markup(prose(text))
