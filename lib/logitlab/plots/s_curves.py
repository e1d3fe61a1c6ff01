"""Lines and S-curves through yes-or-no labels, for a model with one feature x."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from logitlab.models.logistic import logistic
from logitlab.plots.canvas import CLASS_COLOURS, FAINT, GREEN, GREY, INK, RED, Picture, panels
from logitlab.plots.curves import draw_classes
from logitlab.shapes import Vector


def draw_shares(ax: Axes, x: Vector, y: Vector) -> None:
    """The share of 1s in each of up to 20 equal slices of x, if it holds at least 10 rows."""
    slices = min(20, len(x) // 15)
    counts, ones, totals = (np.histogram(x, slices, weights=a)[0] for a in (None, 1.0 * y, x))
    full = counts >= 10
    ax.plot(
        totals[full] / counts[full], ones[full] / counts[full], "s", color=INK,
        markerfacecolor="white", label="share of 1s", zorder=4,
    )  # fmt: skip


def draw_fit(ax: Axes, span: tuple[float, float], w: Vector, curved: bool) -> None:
    """A line or a logistic curve across the span, and a rule where it passes ½."""
    grid = np.linspace(*span, 300)
    s = w[0] + w[1] * grid
    if curved:
        ax.plot(grid, logistic(s), color=GREEN, label="logistic", zorder=3.5)
    else:
        ax.plot(grid, s, "--", color=RED, label="least squares", zorder=3.5)
    half_way = ((0 if curved else 0.5) - w[0]) / w[1]
    ax.axvline(half_way, color=GREEN if curved else RED, linestyle=":", linewidth=1.5)
    ax.axhline(0.5, color=FAINT, linewidth=1, zorder=0)
    ax.set_xlim(span)


def label_fits(y: Vector, fits: Mapping[str, tuple[Vector, Vector]], curved: bool) -> Picture:
    """A panel for each named feature x and its weights w. Labels are jittered to show crowds."""
    picture, axes = panels(len(fits))
    jitter = np.random.default_rng(0).uniform(-0.04, 0.04, len(y))
    for ax, (name, (x, w)) in zip(axes, fits.items(), strict=True):
        draw_classes(ax, x, y + jitter, y, size=8)
        draw_shares(ax, x, y)
        span = float(x.min() - 0.03 * np.ptp(x)), float(x.max() + 0.2 * np.ptp(x))
        draw_fit(ax, span, w, curved)
        ax.set(xlabel=name, ylabel="y", ylim=(-0.25, 1.3), yticks=[0, 0.5, 1])
    axes[-1].legend(loc="center right", markerscale=1.3)
    return picture


def dragged(x: Vector, y: Vector, line: Vector, curve: Vector | None = None) -> Picture:
    """Fits to a few HbA1c readings, of which the last is ringed as the one that moves."""
    picture, (ax,) = panels()
    draw_classes(ax, x, y, y, size=55)
    ax.plot(x[-1], y[-1], "o", color=INK, markerfacecolor="none", markersize=15)
    fits = {"least squares": (line, False), "logistic": (curve, True)}
    counts = []
    for name, (w, curved) in fits.items():
        if w is not None:
            draw_fit(ax, (4, 17), w, curved)
            says_yes = w[0] + w[1] * x > (0 if curved else 0.5)
            counts.append(f"{name}: {np.sum(says_yes != y)} wrong")
    ax.set(xlabel="HbA1c (%)", ylabel="y", ylim=(-0.25, 1.4), yticks=[0, 0.5, 1])
    ax.set_title(";   ".join(counts))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return picture


def odds_ladder(odds: Mapping[str, float]) -> Picture:
    """The logistic function, with a mark at each of the named odds."""
    picture, (ax,) = panels()
    s = np.linspace(-6, 6, 200)
    ax.hlines([0, 1], -6, 6, color=FAINT, linewidth=1)
    ax.plot(s, logistic(s), color=GREEN)
    for name, value in odds.items():
        point = np.log(value), value / (1 + value)
        ax.plot(*point, "o", color=INK)
        side, offset = ("right", (-8, 2)) if value < 1 else ("left", (8, -11))
        ax.annotate(name, point, offset, textcoords="offset points", ha=side)
    ax.set(xlabel="score s, the log-odds", ylabel="probability μ")
    return picture


def two_noises(line: float, mu: float, sigma: float) -> Picture:
    """What a normal and a Bernoulli distribution say about the label of one example."""
    picture, (left, right) = panels(2, height=3.3)
    grid = np.linspace(-0.7, 1.7, 200)
    left.fill_between(grid, _normal(grid, line, sigma), color=RED, alpha=0.4, linewidth=0)
    left.set(ylabel="probability density", title="normal, centred on the line")
    right.bar([0, 1], [1 - mu, mu], 0.08, color=CLASS_COLOURS[:2])
    right.set(ylabel="probability", title="Bernoulli, with mean μ")
    for ax in left, right:
        ax.set(xlabel="label y", xlim=(-0.7, 1.7), ylim=(0, None), xticks=[0, 0.5, 1])
    return picture


def bells_and_curves(
    x: Vector,
    y: Vector,
    moments: tuple[Vector, Vector, Vector],
    fits: Mapping[str, Vector],
    xlabel: str,
) -> Picture:
    """Each class's histogram under its fitted bell, and the probabilities that the fits give."""
    picture, (left, right) = panels(2)
    *centres, Sigma = moments
    slices = min(30, len(x) // 10)
    grid, edges = np.linspace(x.min(), x.max(), 300), np.linspace(x.min(), x.max(), slices + 1)
    for k, colour in enumerate(CLASS_COLOURS[:2]):
        left.hist(x[y == k], edges.tolist(), color=colour, alpha=0.35, label=f"y = {k}")
        bell = _normal(grid, centres[k].item(), np.sqrt(Sigma.item()))
        left.plot(grid, np.sum(y == k) * (edges[1] - edges[0]) * bell, color=colour)
    draw_shares(right, x, y)
    for (name, w), colour, dashes in zip(fits.items(), (GREEN, GREY), ("-", "--"), strict=True):
        right.plot(grid, logistic(w[0] + w[1] * grid), dashes, color=colour, label=name)
    left.set(xlabel=xlabel, ylabel="count", title="the feature, given the label")
    right.set(xlabel=xlabel, ylabel="probability that y = 1", title="the label, given the feature")
    left.legend()
    right.legend(loc="lower right")
    return picture


def _normal(x: Vector, centre: float, sigma: float) -> Vector:
    return np.exp(-(((x - centre) / sigma) ** 2) / 2) / (sigma * (2 * np.pi) ** 0.5)
