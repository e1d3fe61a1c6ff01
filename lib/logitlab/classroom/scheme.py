"""A mark scheme: all that grading needs to know of a problem set, as plain data."""

from typing import TypedDict

from logitlab.course.marking.key import Key


class Scheme(TypedDict):
    visible: Key  # the key that students hold
    hidden: Key
    solved: list[str]  # the code cells of the worked solution
    handout: list[str]  # the Markdown cells of the students' copy
    prompts: dict[str, str]  # the words that introduce each written answer, by number


def autograded_points(key: Key) -> int:
    return sum(task["points"] for task in key["tasks"])


def full_points(key: Key) -> int:
    return autograded_points(key) + sum(question["points"] for question in key["questions"])
