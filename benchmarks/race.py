"""A fair race: everyone must reach the same loss, each peer at its loosest tolerance."""

import _thread
import os
import threading
import time
import warnings
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
import peers

from logitlab.models import logistic, penalties, softmax

GAP = 1e-8  # how far above the least loss a fit may stop, relative to it
PATIENCE = 1.25  # a peer is stopped once it has taken this many times as long as the best

# On a busy machine only processor time means anything, and then only with one BLAS thread.
clock = time.process_time if os.environ.get("BENCHMARK_CLOCK") == "cpu" else time.perf_counter


def objective(W: np.ndarray, X: np.ndarray, y: np.ndarray, l2: float, l1: float) -> float:
    """The book's objective, by the book's formulas."""
    S = X @ W[1:] + W[0]
    if W.shape[1] == 1:
        losses = logistic.cross_entropy(S[:, 0], y)
    else:
        losses = softmax.log_sum_exp(S) - S[np.arange(len(y)), y]
    return losses.sum() + penalties.l2_penalty(W, l2) + penalties.l1_penalty(W, l1)


def timed(job: Callable, cap: float) -> tuple[float, object]:
    """The seconds that a job takes and its result, or None for a job stopped at the cap."""
    done, start = threading.Event(), clock()

    def watch() -> None:
        while not done.wait(0.02):
            if clock() - start > cap:
                _thread.interrupt_main()
                return

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        watcher.start()
        result = job()
        seconds = clock() - start
        done.set()
        watcher.join()
    except KeyboardInterrupt:
        if clock() - start < cap:
            raise
        return cap, None
    return seconds, result


def medians(jobs: dict[str, Callable], seconds: float = 0.1) -> dict[str, float]:
    """Each job's median time. They take turns, so that a busy machine slows them alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(3):
        for name, job in jobs.items():
            if sum(times[name]) > 3:
                continue
            time.sleep(0.1)  # the last job's BLAS threads spin for a while before they rest
            turn_ends = clock() + seconds
            while (start := clock()) < turn_ends:
                job()
                times[name].append(clock() - start)
    return {name: median(values) for name, values in times.items()}


def loosest(fit: Callable, loss: Callable, target: float, cap: float) -> tuple[float, float] | None:
    """The loosest power of ten that reaches the target within the cap, and its time."""
    results: dict[int, float | None] = {}  # the seconds, or None for a loss that is too high
    power = -2
    while -12 <= power <= 0 and power not in results:
        seconds, W = timed(partial(fit, 10.0**power), cap)
        if W is None:
            break
        if seconds < 0.05:  # a first call may have paid for imports, which would hide a quick peer
            seconds = min(seconds, timed(partial(fit, 10.0**power), cap)[0])
        results[power] = seconds if loss(W) <= target else None
        power += 1 if results[power] else -1
    passed = [power for power, seconds in results.items() if seconds]
    return (10.0 ** max(passed), results[max(passed)]) if passed else None


def race(X, y, l2: float, l1: float = 0.0, first: str = "") -> tuple[float, str, float]:
    """Our median time, and the name and median time of the fastest peer."""
    loss = partial(objective, X=X, y=y, l2=l2, l1=l1)
    our_loss = loss(peers.ours(X, y, l2, l1))

    def checked_loss(W: np.ndarray) -> float:
        if (value := loss(W)) * (1 + GAP) < our_loss:
            raise AssertionError(f"A peer reached {value}, but logitlab stopped at {our_loss}.")
        return value

    field, jobs, took = peers.able_to_fit(y.max() + 1, l2, l1), {}, {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name in sorted(field, key=lambda name: name != first):
            fit = partial(field[name], X, y, l2, l1)
            cap = max(PATIENCE * min(took.values(), default=60), 0.2)
            if found := loosest(fit, checked_loss, our_loss * (1 + GAP), cap):
                jobs[name], took[name] = partial(fit, found[0]), found[1]
        near = PATIENCE * min(took.values()) + 0.02
        close = {name: jobs[name] for name in sorted(took, key=took.get)[:3] if took[name] < near}
        times = medians({"ours": partial(peers.ours, X, y, l2, l1), **close})
    ours, best = times.pop("ours"), min(times, key=times.get)
    return ours, best, times[best]
