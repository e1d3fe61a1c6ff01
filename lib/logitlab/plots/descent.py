"""Figures for gradient descent and convexity."""

from collections.abc import Callable, Mapping

import numpy as np

from logitlab.optimize.run import Run
from logitlab.plots.canvas import BLUE, GREEN, GREY, INK, RED, Picture, panels
from logitlab.plots.contours import Landscape, draw_path
from logitlab.plots.curves import draw_histories
from logitlab.shapes import Vector

Curve = Callable[[Vector], Vector]


def path_and_progress(landscape: Landscape, result: Run, excess: Vector, steps: int) -> Picture:
    """A run on the map, beside how far above the minimum each of its first steps is."""
    picture, (left, right) = panels(2, height=4)
    landscape.draw(left)
    draw_path(left, result.path[: steps + 1], BLUE)
    left.set_title(f"the first {steps} steps")
    draw_histories(right, {"loss": excess[: steps + 1]})
    right.set(xlim=(0, steps), ylim=(1e-12, 1e3), xlabel="step", ylabel="loss above its minimum")
    right.set_title(str(result))
    return picture


def bounces(paths: Mapping[str, Vector]) -> Picture:
    """Runs on the parabola θ²/2, one to a panel."""
    picture, axes = panels(len(paths), height=2.9, share=True)
    theta = np.linspace(-2.2, 2.2, 100)
    for ax, (title, path) in zip(axes, paths.items(), strict=True):
        ax.plot(theta, theta**2 / 2, color=GREY, linewidth=1.3)
        draw_path(ax, np.column_stack([path, path**2 / 2]), BLUE)
        ax.set(title=title, xlabel="θ", ylabel="L(θ)")
        ax.label_outer()
    return picture


def sufficient_decrease(along: Callable[[float], float], slope: float, tried: Vector) -> Picture:
    """The loss along a ray, the line that it must get under, and the step sizes tried."""
    picture, (ax,) = panels()
    eta, start = np.linspace(0, 1.05 * tried[0], 200), along(0)
    heights = [along(value) for value in eta]
    ax.plot(eta, heights, color=BLUE, label="the loss after the step")
    ax.plot(eta, start + eta * slope, ":", color=GREY, label="what the slope promises")
    ax.plot(eta, start + eta * slope / 4, "--", color=INK, label="a quarter of the promise")
    ax.plot(tried[:-1], [along(t) for t in tried[:-1]], "X", color=RED, ms=10, label="refused")
    ax.plot(tried[-1], along(tried[-1]), "o", color=GREEN, ms=10, label="accepted")
    ax.set(xlabel="step size η", ylabel="loss", ylim=(-0.1 * max(heights), 1.05 * max(heights)))
    ax.legend(loc="upper left")
    return picture


def chords(
    cases: Mapping[str, tuple[Curve, float, float]], span: tuple[float, float] = (-2, 2)
) -> Picture:
    """Each curve with its chord from a to b, shaded wherever the curve is the higher."""
    picture, axes = panels(len(cases), height=3.1)
    theta = np.linspace(*span, 300)
    for ax, (title, (f, a, b)) in zip(axes, cases.items(), strict=True):
        ends, between = np.array([a, b]), np.linspace(a, b, 200)
        chord = np.interp(between, ends, f(ends))
        ax.plot(theta, f(theta), color=BLUE)
        ax.plot(ends, f(ends), "o--", color=INK, linewidth=1.5)
        ax.fill_between(between, chord, np.maximum(chord, f(between)), color=RED, alpha=0.4, lw=0)
        ax.set(title=title, xlabel="θ")
    axes[0].set_ylabel("L(θ)")
    return picture


def theory_and_measurement(
    x: Vector, theory: Vector, measured: Vector, xlabel: str, ylabel: str
) -> Picture:
    """A predicted curve and measured points, on log scales."""
    picture, (ax,) = panels()
    ax.loglog(x, theory, color=GREY, label="theory")
    ax.loglog(x, measured, "o", color=BLUE, markersize=7, label="measured")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.legend()
    return picture
