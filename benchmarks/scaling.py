"""Show how a fit's time and memory grow with the rows, as a Markdown table."""

import tracemalloc
from functools import partial

from fit import milliseconds
from problems import gaussian
from race import medians

from logitlab import LogisticRegression


def main() -> None:
    print("| shape | X, MB | fit, ms | peak extra memory, as a share of X |")
    print("| --- | --: | --: | --: |")
    tall = [(n, 20, 2) for n in (100_000, 1_000_000, 10_000_000)]
    for n, d, K in [*tall, (2_000_000, 2, 2), (20_000, 500, 2), (100_000, 50, 10)]:
        X, y = gaussian(n, d, raw=False, seed=0, K=K)
        fit = partial(LogisticRegression().fit, X, y)
        seconds = medians({"fit": fit})["fit"]
        tracemalloc.start()
        fit()
        share = tracemalloc.get_traced_memory()[1] / X.nbytes
        tracemalloc.stop()
        name = f"{n:,} × {d}" + f", {K} classes" * (K > 2)
        print(f"| {name} | {X.nbytes / 1e6:,.0f} | {milliseconds(seconds)} | {share:.0%} |")


if __name__ == "__main__":
    main()
