"""Among one student's files, find the one to grade, and the written answers in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp

from logitlab.classroom import Ungraded
from logitlab.classroom.intake.archives import MAX_STUDENT_BYTES, File, unzip
from logitlab.classroom.intake.writing import Writing, find_writing
from logitlab.classroom.scheme import Scheme
from logitlab.course import CourseError
from logitlab.course.files import answered, declared_set, read_cells, recognise
from logitlab.course.marking.key import Key
from logitlab.course.marking.readings import Submission
from logitlab.course.marking.statements import Cell

MAX_NESTING = 2
DOCUMENTS = (".png", ".jpg", ".jpeg", ".heic", ".gif", ".webp", ".pdf", ".doc", ".docx", ".odt")


@dataclass
class Work:
    name: str
    submission: Submission
    written: dict[str, Writing]  # by number; an unanswered question is left out
    beside: list[int] = field(default_factory=list)  # the sizes of any pictures or documents


def choose(files: list[File], scheme: Scheme, scratch: Path) -> tuple[Work, list[str]]:
    """The student's work, and what else the instructor should know about their files."""
    key, found, others, damage = scheme["visible"], [], [], list[str]()
    opened = list(_opened(files, scratch, damage))
    for file in opened:
        if not file.path or re.search(r"(^|/)(lib/logitlab/|(start|hatch_build)\.py$)", file.name):
            continue
        try:
            cells = read_cells(file.path)
            belongs = _set_of(cells, key, file, scratch)
            if belongs == key["name"]:
                written = find_writing(cells, scheme, script=file.path.suffix.lower() == ".py")
                found.append(Work(file.name, Submission(cells, key["tasks"]), written))
            elif belongs:
                others.append(f"{file.name} answers {belongs}, not {key['name']}.")
        except (CourseError, OSError) as error:
            damage.append(str(error).replace(file.path.name, file.name, 1))
    started = []
    if len(found) > 1 or damage or others:
        # A blank copy is no rival, and must not earn a 0 while the real work is astray.
        started = [work for work in found if work.written or _answers(work, key)]
        found = _distinct(started, key) or ([] if damage or others else found[:1])
    if len(found) == 1:
        documents = [file for file in opened if file.name.lower().endswith(DOCUMENTS)]
        found[0].beside = sorted(file.size for file in documents)
        extra = [*(file.name for file in documents), *_other_drafts(found[0], started)]
        note = f"Also handed in, and not shown on the marking page: {', '.join(extra[:5])}."
        return found[0], damage + [note] * bool(extra and scheme["questions"])
    if found:
        names = " and ".join(work.name for work in found[:5])
        raise Ungraded(
            "several notebooks", f"{names} give different answers, so neither was chosen."
        )
    if damage:
        raise Ungraded("damaged file", " ".join(damage[:5]))
    if others:
        raise Ungraded("wrong problem set", " ".join(others[:5]))
    names = ", ".join([file.name for file in files if file.parts[-1]][:5]) or "nothing"
    raise Ungraded("no notebook", f"No file answers {key['name']}. Handed in: {names}.")


def _other_drafts(chosen: Work, started: list[Work]) -> list[str]:
    """Copies with the same code, but other words."""

    def words(work: Work) -> list[str]:
        return re.findall(r"\w+", " ".join(writing.text for writing in work.written.values()))

    others = (work for work in started if words(work) not in ([], words(chosen)))
    return [f"{work.name} (with a different written answer)" for work in others]


def _opened(files: list[File], scratch: Path, damage: list[str], depth: int = 0) -> Iterator[File]:
    """The files, with each zip replaced by its contents."""
    zips = [file for file in files if file.path and file.path.suffix.lower() == ".zip"]
    yield from (file for file in files if file not in zips)
    for file in zips if depth < MAX_NESTING else []:
        assert file.path
        # All of a student's zips share one allowance, however they are nested.
        room = MAX_STUDENT_BYTES - sum(path.stat().st_size for path in scratch.glob("*/*"))
        try:
            inside = unzip(file.path, file.name, Path(mkdtemp(dir=scratch)), room)
        except CourseError as error:
            damage.append(str(error))
            continue
        renamed = [inner._replace(parts=file.parts + inner.parts) for inner in inside]
        yield from _opened(renamed, scratch, damage, depth + 1)


def _set_of(cells: list[Cell], key: Key, file: File, scratch: Path) -> str | None:
    if name := declared_set(cells):
        return name
    if re.search(r"(^|/)notebooks/\w\w?_\w+\.ipynb$", file.name):
        return None  # a chapter, zipped up with the rest of the course folder
    best = max(filter(None, [key, recognise(cells, scratch)]), key=lambda k: answered(k, cells))
    return best["name"] if answered(best, cells) else None


def _answers(work: Work, key: Key) -> frozenset[str]:
    """The code that would be run, without its layout. Empty for a blank copy."""
    readings = (reading for task in key["tasks"] for reading in work.submission.readings(task))
    return frozenset(statement.form for reading in readings for statement, _ in reading.program)


def _distinct(found: list[Work], key: Key) -> list[Work]:
    """Copies and exports count once, and the one with the most writing stands for them."""
    ordered = sorted(found, key=lambda work: sum(w.size for w in work.written.values()))
    return list({_answers(work, key): work for work in ordered}.values())
