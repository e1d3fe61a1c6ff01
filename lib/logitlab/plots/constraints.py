"""Figures for constraints, duality and kinks."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from logitlab.plots.canvas import BLUE, GREEN, GREY, INK, RED, SKY, Picture, panels
from logitlab.plots.contours import Landscape
from logitlab.plots.curves import draw_histories
from logitlab.shapes import Matrix, Vector


def on_the_fence(
    land: Landscape, w: Vector, height: float, downhill: Vector, losses: Vector
) -> Picture:
    """A point w on a circle, its contour, and the losses at 0°, 1°, 2°, … round that circle."""
    picture, (left, right) = panels(2, height=4.2)
    _draw_disc(left, land, float(np.linalg.norm(w)))
    left.contour(land.x, land.y, land.heights, [height], colors=INK, linewidths=1.3)
    _draw_arrow(left, w, w, SKY, "∇c", width=0.016)
    _draw_arrow(left, w, downhill, RED, "−∇L")
    left.plot(*w, "o", color=INK, zorder=6)
    left.legend(loc="lower left")
    right.plot(losses)
    right.plot(np.degrees(np.arctan2(w[1], w[0])), height, "o", color=INK, markersize=8)
    right.set(xlabel="angle round the fence (degrees)", ylabel="loss")
    return picture


def floors(multipliers: Vector, dual: Vector, best: float) -> Picture:
    """The dual function, under the lowest loss that the constraint allows."""
    picture, (ax,) = panels()
    ax.axhline(best, color=GREEN, linestyle="--", label="the best allowed loss")
    ax.plot(multipliers, dual, label="the floor D(λ)")
    ax.plot(multipliers[dual.argmax()], dual.max(), "o", color=INK)
    ax.set(xlabel="multiplier λ", ylabel="loss")
    ax.legend(loc="lower center")
    return picture


def step_and_project(land: Landscape, radius: float, path: Matrix, trials: Matrix) -> Picture:
    """Each step from path[k] to trials[k], and the projection from there to path[k + 1]."""
    picture, (ax,) = panels(height=4.4)
    _draw_disc(ax, land, radius)
    steps = ax.plot(*np.stack([path[:-1], trials[:-1]]).transpose(2, 0, 1), color=RED, lw=1.3)
    returns = ax.plot(*np.stack([trials[:-1], path[1:]]).transpose(2, 0, 1), "--", c=GREEN, lw=1.3)
    ax.plot(*path.T, "o", color=INK, markersize=4)
    ax.legend([steps[0], returns[0]], ["gradient step", "projection"], loc="lower left")
    return picture


def kinks(land: Landscape, theta: Vector, step: Vector) -> Picture:
    """Lines that stay under |θ| at its kink, and a subgradient step from a kink of `land`."""
    picture, (left, right) = panels(2)
    x = np.linspace(-1, 1, 3)
    left.plot(x, np.abs(x), color=INK, label="|θ|")
    for slope, colour, dashes in (-0.6, BLUE, "--"), (0.0, GREEN, "-."), (0.6, RED, ":"):
        left.plot(x, slope * x, dashes, color=colour, linewidth=1.5, label=f"g = {slope:g}")
    left.set(xlabel="θ", title="many slopes fit under a kink")
    left.legend(loc="upper center")
    land.draw(right)
    corners = theta[0] * np.array([[1, 0, -1, 0, 1], [0, 1 / 3, 0, -1 / 3, 0]])
    right.plot(*corners, color=INK, linewidth=1.3)
    _draw_arrow(right, theta, step, RED, "−ηg", scale=1)
    right.set_title("a step can leave the contour")
    right.legend(loc="upper left")
    return picture


def zero_or_not(gaps: Mapping[str, Vector], weights: Mapping[str, Vector]) -> Picture:
    """How fast each method's loss falls, and what becomes of a weight that should be zero."""
    picture, (left, right) = panels(2)
    draw_histories(left, gaps, floor=1e-12)
    left.set(xlabel="step", ylabel="loss above the minimum")
    left.legend()
    for weight, dashes in zip(weights.values(), ("-", "--"), strict=True):
        right.plot(weight, dashes, linewidth=1.5)
    right.set(xlabel="step", ylabel="weight of bill length")
    return picture


def in_the_triangle(land: Landscape, paths: Mapping[str, Matrix]) -> Picture:
    """Paths over the first two of three shares that are non-negative and sum to 1."""
    picture = land.side_by_side({title: path[:, :2] for title, path in paths.items()})
    for ax in picture.axes:
        ax.fill([0, 1, 0], [0, 0, 1], facecolor=(GREEN, 0.12), edgecolor=GREY)
    return picture


def _draw_disc(ax: Axes, land: Landscape, radius: float) -> None:
    land.draw(ax)
    ax.add_patch(Circle((0, 0), radius, facecolor=(GREEN, 0.12), edgecolor=GREY))


def _draw_arrow(
    ax: Axes,
    tail: Vector,
    arrow: Vector,
    colour: str,
    label: str,
    width: float = 0.009,
    scale: float = 1.25,
) -> None:
    ax.quiver(
        *tail, *arrow, color=colour, label=label, width=width,
        angles="xy", scale_units="xy", scale=scale, zorder=5,
    )  # fmt: skip
