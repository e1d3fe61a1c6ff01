"""Time `check` on a right answer to every exercise, in a real kernel, as a student sees it.

python benchmarks/check.py
"""

import time
from pathlib import Path
from statistics import median

from jupyter_client.manager import run_kernel

from logitlab.course.authoring.problem_set import ProblemSet

ROOT = Path(__file__).parents[1]


def main() -> None:
    times = {}
    for path in sorted(ROOT.glob("solutions/*.py")):
        with run_kernel() as kernel:
            for cell in ProblemSet(path).cells(solved=True):
                if cell.kind != "code":
                    continue
                shown: list[object] = []
                start = time.perf_counter()
                kernel.execute_interactive(cell.source, output_hook=shown.append)
                if cell.source.startswith('check("'):
                    times[cell.source] = 1000 * (time.perf_counter() - start)
                    assert "✓" in str(shown), cell.source
    slowest = max(times, key=times.__getitem__)
    print(f"{len(times)} first checks: a median of {median(times.values()):.0f} ms.")
    print(f"The slowest is {slowest}, at {times[slowest]:.0f} ms.")


if __name__ == "__main__":
    main()
