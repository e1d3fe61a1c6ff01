"""Noisy gradients, and optimisers compared pass by pass (chapter 3)."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator

from logitlab.plots.canvas import BLUE, DASHES, GREY, INK, RED, Picture, panels
from logitlab.plots.contours import Landscape, draw_path
from logitlab.shapes import Matrix, Vector

_EXCESS = "loss above the minimum"


def gradient_clouds(samples: Mapping[str, Matrix], full: Vector) -> Picture:
    """Estimates of a gradient, each of shape (count, 2), around the true one."""
    picture, axes = panels(len(samples), height=3.4, share=True)
    reach = 2.5 * np.linalg.norm(full)
    for ax, (title, cloud) in zip(axes, samples.items(), strict=True):
        ax.scatter(cloud[:, 0], cloud[:, 1], s=8, color=BLUE, alpha=0.35, linewidths=0)
        style = {"arrowstyle": "-|>", "color": RED, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (full[0], full[1]), (0, 0), arrowprops=style)
        ax.plot(0, 0, "o", color=INK)
        ax.set(title=title, xlabel="∂/∂w₀", ylabel="∂/∂w₁", aspect="equal")
        ax.set(xlim=full[0] + np.array([-reach, reach]), ylim=full[1] + np.array([-reach, reach]))
        ax.label_outer()
    return picture


def per_pass(groups: Mapping[str, Mapping[str, Vector]], passes: int) -> Picture:
    """A panel for each group of runs. Each run's values are spread evenly over the passes."""
    picture, axes = panels(len(groups), height=3.9, share=True)
    for ax, (title, runs) in zip(axes, groups.items(), strict=True):
        for (label, excess), dashes in zip(runs.items(), cycle(DASHES)):
            _draw_excess(ax, excess, passes, label, dashes)
        ax.set_title(title)
        ax.label_outer()
    axes[-1].legend()
    return picture


def wandering(
    landscape: Landscape, path: Matrix, excess: Vector, passes: int, floor: float
) -> Picture:
    """A noisy path near the minimum, beside its loss and the level predicted for it."""
    picture, (plan, graph) = panels(2)
    landscape.draw(plan)
    plan.plot(*path.T, color=BLUE, linewidth=0.6, alpha=0.8)
    _draw_excess(graph, excess, passes, "measured")
    graph.axhline(floor, color=RED, linestyle="--", label="predicted floor")
    graph.set_ylim(1e-5, 1e4)
    graph.legend(loc="lower left")
    return picture


def rolling(landscape: Landscape, plain: Matrix, heavy: Matrix) -> Picture:
    """Paths without and with momentum, beside their distances from the minimum."""
    picture, (plan, graph) = panels(2)
    landscape.draw(plan)
    for label, path, colour, dashes in ("plain", plain, GREY, "--"), ("momentum", heavy, BLUE, "-"):
        draw_path(plan, path, colour)
        distance = np.linalg.norm(path - np.asarray(landscape.best), axis=1)
        graph.semilogy(distance, color=colour, linestyle=dashes, label=label)
    graph.set(xlabel="step", ylabel="distance from the minimum", ylim=(1e-8, 10))
    graph.legend(loc="lower left")
    return picture


def two_valleys(maps: Mapping[str, tuple[Landscape, Matrix]]) -> Picture:
    """Each path over its own loss."""
    picture, axes = panels(len(maps), height=4)
    for ax, (title, (landscape, path)) in zip(axes, maps.items(), strict=True):
        landscape.draw(ax)
        draw_path(ax, path, BLUE)
        ax.set_title(title)
    return picture


def _draw_excess(ax: Axes, excess: Vector, passes: int, label: str, dashes: str = "-") -> None:
    few = len(excess) < 50
    ax.semilogy(
        np.linspace(0, passes, len(excess)), excess, label=label, marker="o" if few else "",
        linestyle=dashes if few else "-", linewidth=1.8 if few else 1, markersize=4,
    )  # fmt: skip
    ax.set(xlabel="passes over the data", ylabel=_EXCESS)
    ax.yaxis.set(major_locator=LogLocator(numticks=6), minor_locator=NullLocator())
