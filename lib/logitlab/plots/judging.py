"""Figures for judging a classifier."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from logitlab.metrics.scores import auc, calibration, roc_curve
from logitlab.plots.canvas import CLASS_COLOURS, FAINT, GREY, INK, Picture, panels
from logitlab.shapes import Vector


def threshold_and_cost(y: Vector, mu: Vector, t: float, grid: Vector, costs: Vector) -> Picture:
    """Whom the threshold t flags, beside the cost per person of each threshold on the grid."""
    picture, (left, right) = panels(2)
    for label, hatch in (0, ""), (1, "///"):
        left.hist(
            mu[y == label], np.linspace(0, 1, 41).tolist(), histtype="stepfilled", hatch=hatch,
            facecolor=(CLASS_COLOURS[label], 0.35), edgecolor=CLASS_COLOURS[label],
            label=f"y = {label}",
        )  # fmt: skip
    left.axvline(t, color=INK)
    missed, false = np.sum((mu <= t) & (y == 1)), np.sum((mu > t) & (y == 0))
    left.set(xlabel="predicted probability μ", ylabel="people", xlim=(0, 1))
    left.set_title(f"{missed:,} missed, {false:,} false alarms")
    left.legend(loc="upper right")
    cost = np.interp(t, grid, costs)
    right.plot(grid, costs, color=GREY)
    right.plot(t, cost, "o", color=INK, markersize=8)
    right.set(xlabel="threshold t", ylabel="cost per person", title=f"cost {cost:.2f}")
    return picture


def roc_curves(y: Vector, scores: Mapping[str, Vector]) -> Picture:
    """Each model's ROC curve and its area, over the diagonal of blind guessing."""
    picture, (ax,) = panels(height=4.6)
    for (name, s), dashes in zip(scores.items(), cycle(("-", "--", "-."))):
        ax.plot(*roc_curve(y, s), dashes, label=f"{name}: AUC {auc(y, s):.2f}")
    _draw_diagonal(ax)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    ax.legend(loc="lower right")
    return picture


def reliability(y: Vector, forecasts: Mapping[str, Vector], bins: int = 10) -> Picture:
    """A panel for each forecast: what happened against what was predicted, ± 2 standard errors."""
    picture, axes = panels(len(forecasts), height=3.5 if len(forecasts) > 2 else 4.2, share=True)
    for ax, (name, mu) in zip(axes, forecasts.items(), strict=True):
        predicted, observed, size = calibration(y, mu, bins)
        error = np.sqrt(observed * (1 - observed) / size)
        ax.errorbar(predicted, observed, 2 * error, fmt="o-", linewidth=1.3, markersize=4)
        _draw_diagonal(ax)
        ax.set(xlabel="predicted probability", ylabel="fraction with y = 1", title=name)
        ax.label_outer()
    return picture


def fold_by_fold(losses: Mapping[str, Vector]) -> Picture:
    """Each model's loss on each fold, with a line joining the losses on the same fold."""
    picture, (ax,) = panels()
    table = np.array(list(losses.values()))
    each = ax.plot(table, "o-", color=FAINT, linewidth=1, markersize=4)
    mean = ax.plot(table.mean(axis=1), "o-", markersize=7)
    ax.set_xticks(range(len(losses)), list(losses))
    ax.set_ylabel("held-out log-loss")
    ax.legend([each[0], mean[0]], ["one fold", "mean"])
    return picture


def _draw_diagonal(ax: Axes) -> None:
    ax.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1, zorder=1)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
