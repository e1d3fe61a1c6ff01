"""Plain graphs: functions, histories and scattered points."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from logitlab.plots.canvas import CLASS_COLOURS, CLASS_MARKERS, DASHES, GREY, Picture, panels
from logitlab.shapes import Vector


def curves(
    x: ArrayLike,
    lines: Mapping[str, ArrayLike],
    xlabel: str,
    ylabel: str,
    points: tuple[ArrayLike, ArrayLike] | None = None,
    log: str = "",
) -> Picture:
    """Labelled curves over one x, with any data behind. `log` is "x", "y" or "xy"."""
    picture, (ax,) = panels()
    if points is not None:
        ax.scatter(*points, s=16, color=GREY, alpha=0.5, linewidths=0)
    for (label, y), dashes in zip(lines.items(), cycle(DASHES)):
        ax.plot(x, y, linestyle=dashes, label=label)
    ax.set(xlabel=xlabel, ylabel=ylabel, **{f"{axis}scale": "log" for axis in log})
    ax.legend()
    return picture


def histories(
    errors: Mapping[str, ArrayLike],
    ylabel: str,
    xlabel: str = "step",
    floor: float = 1e-16,
    log_steps: bool = False,
) -> Picture:
    """Errors step by step on a log scale, where a steady rate is a straight line."""
    picture, (ax,) = panels()
    draw_histories(ax, errors, floor)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    if log_steps:
        ax.set_xscale("symlog", linthresh=1, linscale=0.4)
        ax.set_xlim(left=0)
    ax.legend()
    return picture


def draw_histories(ax: Axes, errors: Mapping[str, ArrayLike], floor: float = 1e-16) -> None:
    """Errors below the floor, which a log scale might not be able to show, are drawn on it."""
    for (label, error), dashes in zip(errors.items(), cycle(DASHES)):
        values = np.maximum(error, floor)
        ax.semilogy(values, linestyle=dashes, marker="o" if len(values) < 20 else "", label=label)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    ax.yaxis.set(major_locator=LogLocator(numticks=6), minor_locator=NullLocator())


def draw_classes(ax: Axes, x: Vector, height: Vector, y: Vector, size: float | Vector = 40) -> None:
    """Points at (x, height), in the colour and shape of their labels y."""
    sizes, alpha = np.broadcast_to(size, len(y)), 0.75 if len(y) < 200 else 0.3
    for label, colour, marker in zip(np.unique(y), CLASS_COLOURS, CLASS_MARKERS, strict=False):
        rows = y == label
        ax.scatter(
            x[rows], height[rows], sizes[rows], colour, marker=marker, alpha=alpha,
            linewidths=0, label=f"y = {label:g}", zorder=3,
        )  # fmt: skip
