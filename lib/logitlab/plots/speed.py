"""Figures for the fast path: how well a sample stands in for all the rows, and what fits cost."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from logitlab.plots.canvas import BLUE, GREY, RED, Picture, panels
from logitlab.plots.curves import curves, draw_histories
from logitlab.shapes import Vector


def memory_by_rows(rows: Sequence[int], peaks: Mapping[str, ArrayLike]) -> Picture:
    """The megabytes that each way of building a Hessian needs, on an axis that starts at zero."""
    picture = curves(np.divide(rows, 1000), peaks, "thousands of rows", "temporaries (MB)")
    picture.axes[0].set_ylim(bottom=0)
    return picture


def sample_and_steps(ratios: Vector, errors: Mapping[str, ArrayLike], goal: float) -> Picture:
    """A sample's curvatures beside the errors of the steps that use it, on fixed scales."""
    picture, (left, right) = panels(2)
    _draw_ratios(left, {"": ratios})
    left.set(ylim=(0, 2.2), title="what the sample sees")
    draw_histories(right, errors, floor=1e-9)
    right.axhline(goal, color=GREY, linewidth=1)
    right.annotate("goal", (0, goal), (0, 3), textcoords="offset points", color=GREY)
    right.set(xlabel="step on all the rows", ylabel="largest error in a score")
    right.set(ylim=(5e-10, 1e2), title="how the steps go")
    right.legend(loc="lower left")
    return picture


def curvature_ratios(ratios: Mapping[str, Vector]) -> Picture:
    """For each estimate Ĥ, the eigenvalues of H⁻¹Ĥ in rising order."""
    picture, (ax,) = panels()
    _draw_ratios(ax, ratios)
    ax.legend(loc="upper left")
    return picture


def bills(costs: Mapping[str, tuple[float, float]]) -> Picture:
    """Each method's passes and Hessians, in units of all the rows."""
    picture, axes = panels(2, height=3.2)
    columns = zip(*costs.values(), strict=True)
    for ax, values, name, colour in zip(
        axes, columns, ("passes", "Hessians"), (BLUE, RED), strict=True
    ):
        bars = ax.barh(list(costs), values, height=0.6, color=colour)
        ax.bar_label(bars, [f"{round(value, 1):g}" for value in values], padding=4)
        ax.set(xlabel=name, xlim=(0, 1.12 * max(values)))
        ax.invert_yaxis()
    axes[1].tick_params(labelleft=False)
    return picture


def _draw_ratios(ax: Axes, ratios: Mapping[str, Vector]) -> None:
    ax.axhline(1, color=GREY, linewidth=1)
    for (label, values), marker in zip(ratios.items(), cycle("o^s")):
        ax.plot(np.arange(1, len(values) + 1), np.sort(values), marker, label=label)
    ax.locator_params(axis="x", integer=True)
    ax.set(xlabel="direction", ylabel="curvature: estimate ÷ truth")
