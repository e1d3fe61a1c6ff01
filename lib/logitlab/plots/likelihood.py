"""Figures for the likelihood of labels, cross-entropy, and the loss over two weights."""

from collections.abc import Mapping

import numpy as np

from logitlab.models.logistic import logistic
from logitlab.plots.canvas import (
    BLUE,
    CLASS_COLOURS,
    DPI,
    FAINT,
    GREEN,
    GREY,
    INK,
    RED,
    Picture,
    panels,
)
from logitlab.plots.contours import Landscape, draw_path
from logitlab.plots.curves import draw_classes
from logitlab.plots.s_curves import draw_shares
from logitlab.shapes import Matrix, Vector


def chances(x: Vector, y: Vector, w: Vector, xlabel: str) -> Picture:
    """A curve, with a bar as long as the probability that it gives to each observed label."""
    picture, (ax,) = panels()
    grid = np.linspace(x.min() - 0.3, x.max() + 0.3, 200)
    mu = logistic(w[0] + w[1] * x)
    p = np.where(y == 1, mu, 1 - mu)
    ax.hlines([0, 1], grid[0], grid[-1], color=FAINT, linewidth=1)
    ax.vlines(x, 1 - y, mu, colors=[CLASS_COLOURS[int(label)] for label in y], linewidth=6)
    ax.plot(grid, logistic(w[0] + w[1] * grid), color=GREEN)
    draw_classes(ax, x, y, y, size=60)
    for place, label, chance in zip(x, y, p, strict=True):
        ax.text(place, -0.08 if label else 1.08, f"{chance:.2f}", ha="center", va="center")
    ax.set(xlabel=xlabel, ylabel="probability μ", ylim=(-0.17, 1.17), yticks=[0, 0.5, 1])
    ax.set_title(f"likelihood = {np.prod(p):.3g}")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return picture


def three_views(grid: Vector, likelihood: Vector, xlabel: str) -> Picture:
    """A likelihood, its log and minus its log, which all favour the same point."""
    picture, axes = panels(3, height=3.1)
    views = {
        "likelihood: neither": likelihood,
        "log-likelihood: concave": np.log(likelihood),
        "loss: convex": -np.log(likelihood),
    }
    best = np.argmax(likelihood)
    for ax, (title, values) in zip(axes, views.items(), strict=True):
        ax.plot(grid, values, color=BLUE)
        ax.plot(grid[best], values[best], "*", color=INK, markersize=11)
        ax.set(xlabel=xlabel, title=title)
    return picture


def floor_and_excess(q: Vector, surprise: Vector, p: float, entropy: float) -> Picture:
    """The cross-entropy of each forecast q, split into the entropy of p and the rest."""
    picture, (ax,) = panels()
    ax.plot(q, surprise, color=INK, label="cross-entropy H(p, q)")
    ax.fill_between(q, entropy, surprise, color=RED, alpha=0.3, lw=0, label="KL(p ‖ q)")
    ax.fill_between(q, 0, entropy, color=BLUE, alpha=0.3, lw=0, label="entropy H(p)")
    ax.plot(p, entropy, "*", color=INK, markersize=12)
    ax.set(xlabel="forecast probability of a 1", ylabel="average surprise")
    ax.set(xlim=(0, 1), ylim=(0, 3))
    ax.legend(loc="upper center")
    return picture


def bowl(landscape: Landscape) -> Picture:
    """A loss as a surface, and as contours."""
    picture = Picture((9.2, 4), DPI, layout="tight")
    left, right = picture.add_subplot(121, projection="3d"), picture.add_subplot(122)
    left.plot_surface(
        *np.meshgrid(landscape.x, landscape.y), landscape.heights, cmap="Blues_r",
        edgecolor=GREY, linewidth=0.2, rstride=3, cstride=3,
    )  # fmt: skip
    left.set(xlabel=landscape.labels[0], ylabel=landscape.labels[1], title="the loss L")
    left.locator_params(nbins=4)
    left.view_init(25, -120)
    landscape.draw(right)
    return picture


def descent_and_fit(
    landscape: Landscape,
    path: Matrix,
    x: Vector,
    y: Vector,
    scores: Mapping[str, Vector],
    xlabel: str,
) -> Picture:
    """A path over the loss, beside the curves given by the named scores of the rows."""
    picture, (left, right) = panels(2)
    landscape.draw(left)
    draw_path(left, path, RED)
    draw_shares(right, x, y)
    order = np.argsort(x)
    for (name, s), colour, dashes in zip(scores.items(), (RED, GREEN), ("-", "--"), strict=True):
        right.plot(x[order], logistic(s[order]), dashes, color=colour, label=name)
    right.set(xlabel=xlabel, ylabel="probability that y = 1", ylim=(-0.03, 1))
    right.legend(loc="upper left")
    return picture
