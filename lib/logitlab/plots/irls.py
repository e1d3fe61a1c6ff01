"""Figures for IRLS, all for a model with one feature x."""

from collections.abc import Mapping

import numpy as np

from logitlab.models.logistic import logistic, logit
from logitlab.plots.canvas import BLUE, GREEN, GREY, INK, ORANGE, RED, Picture, panels
from logitlab.plots.curves import draw_classes
from logitlab.shapes import Matrix, Vector


def logit_tangent(mu: float, b: tuple[float, float]) -> Picture:
    """The logit, and its tangent at μ, which reaches the heights b at the labels 0 and 1."""
    picture, (ax,) = panels()
    p = logistic(np.linspace(-7, 7, 300))
    ax.plot(p, logit(p), color=INK, label="logit")
    ax.plot([0, 1], b, "--", color=RED, label="its tangent at μ")
    ax.plot(mu, logit(np.array(mu)), "o", color=RED, markerfacecolor="white", markersize=8)
    ax.plot(0, b[0], "o", color=BLUE, markersize=10, label="b if y = 0")
    ax.plot(1, b[1], "^", color=ORANGE, markersize=10, label="b if y = 1")
    ax.set(xlabel="probability", ylabel="score", ylim=(-6, 6))
    ax.legend(loc="upper left", bbox_to_anchor=(0.05, 1))
    return picture


def two_scales(x: Vector, y: Vector, b: Vector, old: Vector, new: Vector, xlabel: str) -> Picture:
    """One step from the weights `old` to `new`: lines through b, and curves through y."""
    picture, (left, right) = panels(2)
    grid = np.linspace(x.min(), x.max(), 100)
    draw_classes(left, x, b, y)
    draw_classes(right, x, y, y)
    for w, style, colour, label in (old, "--", GREY, "before"), (new, "-", INK, "after"):
        left.plot(grid, w[0] + w[1] * grid, style, color=colour)
        right.plot(grid, logistic(w[0] + w[1] * grid), style, color=colour, label=label)
    left.set(xlabel=xlabel, ylabel="working response b", ylim=(-6, 11), title="the scale of scores")
    right.set(xlabel=xlabel, ylabel="label y", title="the scale of probabilities")
    right.legend(loc="lower left")
    return picture


def evened_out(x: Vector, misses: Vector, m: Vector, xlabel: str) -> Picture:
    """The misses b − s with their standard deviation 1/√m, before and after scaling by √m."""
    picture, axes = panels(2, share=True)
    order = np.argsort(x)
    scales = {"b − s": np.ones_like(m), "√m (b − s)": np.sqrt(m)}
    for ax, (name, scale) in zip(axes, scales.items(), strict=True):
        spread = (scale / np.sqrt(m))[order]
        ax.fill_between(x[order], -spread, spread, color=GREEN, alpha=0.2, lw=0, label="± 1 sd")
        draw_classes(ax, x, scale * misses, 1.0 * (misses > 0))
        ax.set(xlabel=xlabel, ylabel=name, ylim=(-8, 13))
    axes[0].set_title("as they come")
    axes[1].set_title("weighted")
    axes[1].legend(loc="upper left")
    return picture


def risk_band(
    x: Vector, y: Vector, grid: Vector, fits: Mapping[str, Vector], band: Matrix, xlabel: str
) -> Picture:
    """Fitted probabilities over the grid, inside a band whose two rows are its edges."""
    picture, (ax,) = panels()
    ax.fill_between(grid, band[0], band[1], color=GREY, alpha=0.25, lw=0, label="95% interval")
    for (label, risk), colour, dashes in zip(fits.items(), (INK, RED), ("-", "--"), strict=False):
        ax.plot(grid, risk, dashes, color=colour, label=label)
    draw_classes(ax, x, y, y)
    ax.set(xlabel=xlabel, ylabel="probability that y = 1")
    ax.legend(loc="lower left")
    return picture
