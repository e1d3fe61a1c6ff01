"""Which written answers are word for word the same, or repeat the model answer."""

import re
from collections import defaultdict
from typing import NamedTuple

from logitlab.classroom.results.students import Student

PHRASE = 5  # words
REPEATS = 0.6  # the share of its phrases that an answer has in common with the model


class Group(NamedTuple):
    students: list[Student]  # whose answers are identical
    repeats_model: bool


def groups(students: list[Student], number: str, model: str) -> list[Group]:
    """Those that repeat the model come first, then the largest groups, and blanks last."""
    alike: dict[str, list[Student]] = defaultdict(list)
    for student in students:
        if not student.marks.shares:
            writing = student.result.written.get(number)
            alike[" ".join(writing.text.split()) if writing else ""].append(student)
    theirs = _phrases(model)

    def repeats(text: str) -> bool:
        mine = _phrases(text)
        return len(mine & theirs) > REPEATS * max(min(len(mine), len(theirs)), PHRASE)

    found = {text: Group(group, repeats(text)) for text, group in alike.items()}
    order = sorted(
        found, key=lambda t: (not t, not found[t].repeats_model, -len(found[t].students))
    )
    return [found[text] for text in order]


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return {tuple(words[start : start + PHRASE]) for start in range(len(words) - PHRASE + 1)}
