"""What it means to fit: losses, likelihoods, slopes and critical points (chapter 1)."""

from collections.abc import Mapping

import numpy as np

from logitlab.plots.canvas import BLUE, FAINT, GREY, INK, RED, Picture, panels
from logitlab.plots.contours import Landscape
from logitlab.shapes import Loss, Vector


def line_and_point(
    x: Vector, y: Vector, w: Vector, loss: float, landscape: Landscape, labels: tuple[str, str]
) -> Picture:
    """One choice of w seen twice: as a line through the data, and as a point on the map."""
    picture, (data, plan) = panels(2)
    fitted = w[0] + w[1] * x
    data.vlines(x, y, fitted, color=FAINT, linewidth=0.6)
    data.scatter(x, y, s=10, color=GREY, linewidths=0, zorder=3)
    data.axline((0, w[0]), slope=w[1], color=RED, zorder=4)
    data.set(xlabel=labels[0], ylabel=labels[1], ylim=(y.min() - 1, y.max() + 1))
    data.set_title("a line among the data")
    landscape.draw(plan)
    plan.plot(*w, "o", color=RED, markersize=9, zorder=5)
    plan.set_title(f"a point among the lines: L = {loss:.1f}")
    return picture


def minimisers(theta: Vector, losses: Mapping[str, Vector], xlabel: str) -> Picture:
    """Each loss with its lowest points marked. One still falling at the edge gets no mark."""
    picture, axes = panels(len(losses), height=3.1)
    for ax, (title, values) in zip(axes, losses.items(), strict=True):
        lowest = np.isclose(values[1:-1], values.min(), rtol=1e-9, atol=0)
        ax.plot(theta, values, color=BLUE)
        ax.plot(theta[1:-1][lowest], values[1:-1][lowest], "o", color=RED, markersize=6)
        ax.set(title=title, xlabel=xlabel)
    axes[0].set_ylabel("L")
    return picture


def same_place(theta: Vector, graphs: Mapping[str, Vector], best: float) -> Picture:
    """Several functions of θ, each with a line through the same θ."""
    picture, axes = panels(len(graphs), height=3.1)
    for ax, (title, values) in zip(axes, graphs.items(), strict=True):
        ax.plot(theta, values, color=BLUE)
        ax.axvline(best, color=RED, linestyle="--", linewidth=1.3)
        ax.set(title=title, xlabel="θ")
    return picture


def compass_rose(
    landscape: Landscape, w: Vector, g: Vector, degrees: Vector, slopes: Vector
) -> Picture:
    """The gradient g at w, beside the slope measured in every direction from w."""
    picture, (plan, graph) = panels(2)
    landscape.draw(plan)
    arrow = 0.2 * np.ptp(landscape.ylim) * g / np.linalg.norm(g)
    for sign, colour, label in (1, RED, "∇L"), (-1, BLUE, "−∇L"):
        style = {"arrowstyle": "-|>", "color": colour, "linewidth": 2, "shrinkA": 0}
        plan.annotate("", tuple(w + sign * arrow), tuple(w), arrowprops=style)
        plan.annotate(label, tuple(w + 1.3 * sign * arrow), color=colour, ha="center", va="center")
        bearing = np.degrees(np.arctan2(sign * g[1], sign * g[0])) % 360
        graph.axvline(bearing, color=colour, linestyle="--", linewidth=1.3)
        graph.annotate(f" {label}", (bearing, 0.05 * slopes.max()), color=colour)
    plan.plot(*w, "o", color=INK, zorder=5)
    graph.axhline(0, color=FAINT, linewidth=1)
    graph.plot(degrees, slopes, color=INK)
    graph.set(xlabel="direction (degrees anticlockwise from east)", ylabel="slope of L")
    graph.set_xticks(range(0, 361, 90))
    return picture


def critical_points(losses: Mapping[str, Loss]) -> Picture:
    """Where each loss is higher (red) and lower (blue) than at the origin."""
    picture, axes = panels(len(losses), height=2.9, share=True)
    grid = np.linspace(-1, 1, 40)
    for ax, (title, loss) in zip(axes, losses.items(), strict=True):
        rise = np.array([[loss(np.array([a, b])) for a in grid] for b in grid]) - loss(np.zeros(2))
        levels = np.abs(rise).max() * np.linspace(-1, 1, 13)
        ax.contourf(grid, grid, rise, levels, cmap="RdBu_r")
        ax.plot(0, 0, "o", color=INK)
        ax.set(title=title, xlabel="θ₁", ylabel="θ₂", aspect="equal")
        ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        ax.label_outer()
    return picture
