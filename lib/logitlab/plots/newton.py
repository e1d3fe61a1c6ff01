"""Figures for Newton-Raphson."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from logitlab.optimize.run import Run
from logitlab.plots.canvas import BLUE, GREY, INK, RED, Picture, panels
from logitlab.plots.contours import Landscape, draw_path
from logitlab.plots.descent import Curve
from logitlab.shapes import Loss, Matrix, Vector

Span = tuple[float, float]


def tangents(slope: Curve, path: Vector, span: Span) -> Picture:
    """The graph of L′, and the tangent that leads from each iterate to the next."""
    picture, (ax,) = panels()
    _draw_tangents(ax, slope, path, span)
    for k, theta in enumerate(path):
        ax.annotate(f"θ{chr(0x2080 + k)}", (theta, 0), (-4, -16), textcoords="offset points")
    return picture


def tangents_and_loss(loss: Curve, slope: Curve, result: Run, span: Span) -> Picture:
    """A run's tangents on L′, beside where its iterates fall on L."""
    picture, (left, right) = panels(2)
    path, theta = result.path[:5], np.linspace(*span, 300)
    _draw_tangents(left, slope, path, span)
    left.set_title("the first four tangents")
    right.plot(theta, loss(theta), color=BLUE)
    right.set(xlim=span, ylim=right.get_ylim(), xlabel="θ", ylabel="L(θ)", title=str(result))
    draw_path(right, np.column_stack([path, loss(path)]), RED)
    return picture


def _draw_tangents(ax: Axes, slope: Curve, path: Vector, span: Span) -> None:
    theta = np.linspace(*span, 300)
    ax.axhline(0, color=GREY, linewidth=1)
    ax.plot(theta, slope(theta), color=BLUE)
    ax.set(xlim=span, ylim=ax.get_ylim(), xlabel="θ", ylabel="L′(θ)")
    for here, there, height in zip(path, path[1:], slope(path), strict=False):
        ax.plot([here, here], [0, height], ":", color=GREY, linewidth=1.3)
        ax.plot([here, there], [height, 0], "o-", color=RED, linewidth=1.3, markersize=4)
    ax.plot(path[0], 0, "o", color=RED, markerfacecolor="white", markersize=7)


def fitted_parabolas(
    loss: Curve, model: Callable[[Vector, float], Vector], path: Vector, span: Span
) -> Picture:
    """For each step, the parabola model(θ, θₖ) and the jump to its lowest point."""
    picture, axes = panels(len(path) - 1, height=3.1, share=True)
    theta = np.linspace(*span, 300)
    for k, (ax, (here, there)) in enumerate(zip(axes, pairwise(path), strict=True), start=1):
        ax.plot(theta, loss(theta), color=BLUE, label="L")
        ax.plot(theta, model(theta, here), "--", color=RED, linewidth=1.5, label="parabola")
        ax.plot(here, loss(here), "o", color=RED, markerfacecolor="white", markersize=7)
        ax.plot([there, there], [model(there, here), loss(there)], "o:", color=INK, markersize=4)
        ax.set(title=f"step {k}", xlabel="θ", ylabel="L(θ)", ylim=(0, 1.05 * loss(theta).max()))
        ax.label_outer()
    axes[-1].legend(loc="upper left")
    return picture


def fitted_bowls(landscape: Landscape, models: Sequence[Loss], path: Matrix) -> Picture:
    """For each step, the quadratic model's contour through the iterate, and the jump."""
    picture, axes = panels(len(models), height=3.9, share=True)
    for k, (ax, model) in enumerate(zip(axes, models, strict=True)):
        landscape.draw(ax)
        heights, level = landscape.measure(model), [model(path[k])]
        ax.contour(landscape.x, landscape.y, heights, level, colors=RED, linestyles="--")
        draw_path(ax, path[k : k + 2], RED)
        ax.set_title(f"step {k + 1}")
        ax.label_outer()
    return picture
