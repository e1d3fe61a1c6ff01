"""Figures for many classes: probabilities, regions, and small square images."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from numpy.typing import NDArray

from logitlab.plots.canvas import BLUE, CLASS_COLOURS, CLASS_MARKERS, INK, RED, Picture, panels
from logitlab.shapes import Matrix, Vector


def three_stages(classes: Sequence[str], s: Vector, positive: Vector, p: Vector) -> Picture:
    """One example's scores, the same made positive, and those normalised."""
    picture, axes = panels(3, height=3.2)
    stages = {"scores s": s, "make positive: exp(s)": positive, "normalise: p": p}
    for ax, (title, heights) in zip(axes, stages.items(), strict=True):
        bars = ax.bar(classes, heights, color=CLASS_COLOURS)
        ax.bar_label(bars, [f"{height:.2f}".replace("-", "−") for height in heights], padding=2)
        ax.axhline(0, color=INK, linewidth=0.8)
        ax.tick_params(axis="x", labelsize=10)
        ax.margins(y=0.15)
        ax.set_title(title)
    axes[2].set_ylim(0, 1.1)
    return picture


def regions(
    features: Matrix,
    labels: NDArray[Any],
    models: Mapping[str, Callable[[Matrix], Matrix]],
    axis_labels: tuple[str, str],
) -> Picture:
    """Three classes over two features, coloured by the probabilities that each model gives."""
    picture, axes = panels(len(models), height=4.2, share=True)
    room = np.ptp(features, axis=0) / 15
    low, high = features.min(axis=0) - room, features.max(axis=0) + room
    across, up = np.meshgrid(*np.linspace(low, high, 120).T)
    colours = np.array([to_rgb(colour) for colour in CLASS_COLOURS])
    for ax, (title, model) in zip(axes, models.items(), strict=True):
        P = model(np.column_stack([across.ravel(), up.ravel()])).reshape(*across.shape, 3)
        extent = low[0], high[0], low[1], high[1]
        ax.imshow(0.65 + 0.35 * P @ colours, extent=extent, origin="lower", aspect="auto")
        for k, name in enumerate(np.unique(labels)):
            lead = P[..., k] - np.delete(P, k, axis=-1).max(axis=-1)
            ax.contour(across, up, lead, [0], colors=INK, linewidths=1)
            points = features[labels == name]
            ax.scatter(
                points[:, 0], points[:, 1], s=18, color=CLASS_COLOURS[k],
                marker=CLASS_MARKERS[k], linewidths=0, label=name,
            )  # fmt: skip
        ax.set(xlabel=axis_labels[0], ylabel=axis_labels[1], title=title)
        ax.label_outer()
    axes[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return picture


def _tiles(rows: Matrix, titles: Sequence[str], **style: Any) -> Picture:
    """Each row of 64 numbers as an 8 × 8 image, five to a line."""
    lines = -(-len(rows) // 5)
    picture, axes = panels(5, lines, height=2.1 * lines + 0.5)
    for ax, row, title in zip(axes, rows, titles, strict=False):
        ax.imshow(row.reshape(8, 8), **style)
        ax.set_title(title)
    for ax in axes:
        ax.set_axis_off()
    return picture


def digit_images(pixels: Matrix, titles: Sequence[str]) -> Picture:
    """Handwriting, one row of `pixels` an image, in black on white."""
    return _tiles(pixels, titles, cmap="gray_r")


def weight_images(weights: Matrix) -> Picture:
    """Row k holds digit k's weights: orange if positive, blue if negative, all on one scale."""
    colours = LinearSegmentedColormap.from_list("signed", [BLUE, "white", RED])
    limit = np.abs(weights).max()
    titles = [str(k) for k in range(len(weights))]
    return _tiles(weights, titles, cmap=colours, vmin=-limit, vmax=limit)


def confusion_grid(counts: NDArray[Any]) -> Picture:
    """Counts by true class (rows) and predicted class (columns). Only the mistakes are shaded."""
    picture, (ax,) = panels(height=4.6)
    mistakes = counts - np.diag(np.diag(counts))
    colours = LinearSegmentedColormap.from_list("mistakes", ["white", RED])
    ax.imshow(mistakes, cmap=colours, aspect="auto")
    for true, predicted in np.argwhere(counts).tolist():
        ax.text(predicted, true, str(counts[true, predicted]), ha="center", va="center")
    ticks = range(len(counts))
    ax.set(xticks=ticks, yticks=ticks, xlabel="predicted digit", ylabel="true digit")
    return picture
