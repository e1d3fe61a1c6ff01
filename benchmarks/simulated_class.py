"""A simulated class for problem set 8, as Canvas would deliver it.

    python benchmarks/simulated_class.py DIR [STUDENTS]

writes DIR/submissions.zip and DIR/export.csv, on which to try `logitlab grade`.
"""

import json
import random
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from logitlab.classroom.preparation import find_set
from logitlab.course.authoring.notebooks import notebook_text, problem_cells
from logitlab.course.authoring.problem_set import Part, ProblemSet
from logitlab.course.authoring.recording import source_of, starter, trial
from logitlab.course.exercise import Exercise
from logitlab.course.marking.readings import Submission
from logitlab.course.marking.statements import Cell
from logitlab.course.marking.writing import ANSWER_BLANK

WRITING = [
    "At $w = 0$ every $\\mu$ is 1/2, so the weights are all 1/4 and cancel. Then $b = 4y - 2$.",
    "The weights are equal, so it is ordinary least squares on targets of $\\pm 2$.\n\n"
    "The fit is linear in its targets, so the scores are $4 x^\\top v - 2$, positive past 1/2.",
    "I think the targets are just y, because the scores start at 0.",
    ANSWER_BLANK,
]


class Answer(NamedTuple):
    code: str
    score: int  # what it deserves


def answers(problems: ProblemSet, count: int, loops: bool) -> Iterator[dict[str, Answer]]:
    """Each student's answers by name. With `loops`, one student in 300 has an endless loop."""
    rng = random.Random(0)
    choices = {e.name: _choices(problems, p, e) for p, e in problems.exercises}
    for student in range(count):
        skill = rng.betavariate(5, 2)
        chosen = {
            name: rng.choice(right if rng.random() < skill else wrong)
            for name, (right, wrong) in choices.items()
        }
        if loops and student % 300 == 20:
            loop = "def robust_line(X, y, delta, steps):\n    while steps > 0:\n        w = X.T @ y"
            chosen["robust_line"] = Answer(loop, 0)
        yield chosen


def _choices(
    problems: ProblemSet, part: Part, exercise: Exercise
) -> tuple[list[Answer], list[Answer]]:
    task, set_up = part.task(0), problems.source[1].source.split("\n")

    def answer(function: object) -> Answer:
        assert callable(function)
        # A mistake may lean on helpers from the grading cells, which must then come with it.
        cells = [*problems.source, Cell(source_of(function, exercise.name))]
        program = Submission(cells, [task]).readings(task)[0].program
        code = "\n\n".join(s.source for s, _ in program if s.source not in set_up)
        return Answer(code, trial(function, task).score)

    right = [answer(function) for function in (exercise.solution, *exercise.alternatives)]
    wrong = [answer(mistake.function) for mistake in exercise.mistakes]
    slips = [
        task["starter"],
        right[0].code.replace("return ", "result = "),
        right[0].code.replace("return ", "return ("),
    ]
    return right, wrong[:1] * 3 + wrong + [Answer(code, 0) for code in slips]


def write_class(folder: Path, count: int) -> dict[str, int | None]:
    """Write the download and the gradebook. Gives each student's due, or None if there is none."""
    problems = find_set("08")
    blank = notebook_text(problem_cells(problems, solved=False))
    starters = {starter(exercise): exercise.name for _, exercise in problems.exercises}
    rows = ["Student,ID,SIS Login ID,Section,Problem set 8 (808)", "    Points Possible,,,,22.00"]
    due: dict[str, int | None] = {}
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / "submissions.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for index, chosen in enumerate(answers(problems, count, loops=True)):
            notebook = json.loads(blank)
            for cell in notebook["cells"]:
                source = "".join(cell["source"]).replace(ANSWER_BLANK, WRITING[index % 4])
                cell["source"] = chosen[starters[source]].code if source in starters else source
            text, student = json.dumps(notebook), f"student{index:04}_{5000 + index}"
            due[student] = sum(answer.score for answer in chosen.values())
            if index % 100 == 50:  # cut short in the upload
                text, due[student] = text[:2000], None
            download.writestr(f"{student}_{90000 + index}_08_irls.ipynb", text)
            rows.append(f"Student {index:04},{5000 + index},s{index:04},A,")
    rows.append(f"Student {count:04},{5000 + count},s{count:04},A,")  # who handed nothing in
    (folder / "export.csv").write_text("\n".join([*rows, ""]), encoding="utf-8")
    return due


if __name__ == "__main__":
    write_class(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 300)
