"""Where a written answer goes. A person marks it."""

import re

from logitlab.course.marking.key import Key, Question
from logitlab.course.marking.statements import Cell

ANSWER_PROMPT = "**Your answer to {}:**"
ANSWER_BLANK = "*Double-click here, and write in place of this line.*"


def unanswered(key: Key, cells: list[Cell]) -> list[Question]:
    """The questions with nothing between their prompt and the next heading."""
    text = "\n".join(cell.source for cell in cells if not cell.source.startswith("check.score()"))

    def is_blank(question: Question) -> bool:
        _, prompt, rest = text.partition(ANSWER_PROMPT.format(question["number"]))
        answer = re.split(r"(?m)^## ", rest)[0].replace(ANSWER_BLANK, "")
        return bool(prompt) and not answer.strip()

    return list(filter(is_blank, key["questions"]))
