"""Put wrong answers that were written blind to the tutor, and count what it makes of them.

    python benchmarks/tutor.py benchmarks/wrong_answers/held_out.txt [--replies]

An answer starts at a line `### name | its mistake`, and its faulty lines end in `# BUG`.
Whether a reply names the mistake takes a reader to judge, so --replies prints them all.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from logitlab.classroom.sandbox.launcher import Launcher
from logitlab.course import BOOK
from logitlab.course.files import key_paths, read_key
from logitlab.course.marking.jobs import Job, Outcomes
from logitlab.course.marking.statements import Cell
from logitlab.course.runners.inline import run_inline
from logitlab.course.runners.process import ProcessRunner
from logitlab.course.tutor.review import mark
from logitlab.course.tutor.verdict import KNOWN_MISTAKE, Verdict

LAUNCH = Launcher()


def answers(path: Path) -> Iterator[tuple[str, str, str]]:
    for entry in re.split(r"(?m)^### ", path.read_text(encoding="utf-8"))[1:]:
        head, _, code = entry.partition("\n")
        name, _, mistake = head.partition(" | ")
        yield name.strip(), mistake, code.strip()


def outcome(verdict: Verdict, code: str) -> str:
    faulty = {n for n, line in enumerate(code.split("\n"), start=1) if "# BUG" in line}
    if verdict.passed:
        return "accepted"
    if faulty & {place.line for place in verdict.places}:
        return "a faulty line is marked"
    if verdict.label == KNOWN_MISTAKE:
        return "a known mistake"
    if verdict.places:
        return "only other lines are marked"
    return "a remark, and no line" if verdict.hint or verdict.note else "the evidence alone"


class Timed:
    """Marks in a worker, which can be stopped, and searches in this process, as `check` does."""

    searching = 0.0

    def __call__(self, jobs: list[Job]) -> list[Outcomes]:
        if not (jobs and jobs[0]["study"]):
            return ProcessRunner(LAUNCH)(jobs)
        start = time.perf_counter()
        reports = run_inline(jobs)
        self.searching += time.perf_counter() - start
        assert all("value" in report[0][0] for report in reports), reports
        return reports


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--replies", action="store_true")
    args = parser.parse_args()
    keys = {t["name"]: k for k in map(read_key, key_paths(BOOK).values()) for t in k["tasks"]}
    counts, seconds = Counter[str](), []

    for number, (name, mistake, code) in enumerate(answers(args.answers), start=1):
        runner = Timed()
        (verdict,) = mark(keys[name], [Cell(re.sub(r" *# BUG.*", "", code))], runner, [name])
        counts[outcome(verdict, code)] += 1
        seconds.append(runner.searching)
        if args.replies:
            print(f"### {number} [{outcome(verdict, code)}, {seconds[-1]:.1f} s] {mistake}")
            print(f"{code}\n{verdict}\n", flush=True)
    for what, count in counts.most_common():
        print(f"{count:4} {count / counts.total():6.1%}  {what}")
    print(f"The search takes a median of {median(seconds):.2f} s, and at most {max(seconds):.1f}.")


if __name__ == "__main__":
    main()
