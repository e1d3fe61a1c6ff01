"""A mark scheme: all that grading needs to know of a problem set, as plain data."""

from typing import TypedDict

from logitlab.course.marking.key import Key, Task


class Scheme(TypedDict):
    visible: Key  # the key that students hold
    hidden: dict[str, list[Task]]  # several draws of each exercise, by name
    solved: list[str]  # the code cells of the worked solution
    solutions: dict[str, str]  # code that defines each answer, and needs no other
    search: bool  # whether the tutor looks for the line in each wrong answer
    handout: list[str]  # every cell of the students' copy
    questions: dict[str, str]  # the text of each written question, by number
    models: dict[str, str]  # and its model answer


def autograded_points(key: Key) -> float:
    return sum(task["points"] for task in key["tasks"])


def full_points(key: Key) -> float:
    return autograded_points(key) + sum(question["points"] for question in key["questions"])
