"""A loss over two parameters, seen from above, with optimisers' paths across it."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from logitlab.plots.canvas import COLOURS, FAINT, INK, Picture, panels
from logitlab.shapes import Loss, Matrix, Vector


class Landscape:
    """A loss measured once on a grid, so that paths can be redrawn over it quickly."""

    def __init__(
        self,
        loss: Loss,
        xlim: tuple[float, float],
        ylim: tuple[float, float],
        labels: tuple[str, str] = ("θ₁", "θ₂"),
        best: Vector | None = None,
        equal: bool = True,
    ) -> None:
        """`best` is marked with a star. With `equal` scales, right angles look right."""
        self.xlim, self.ylim, self.labels, self.best, self.equal = xlim, ylim, labels, best, equal
        self.x, self.y = np.linspace(*xlim, 70), np.linspace(*ylim, 70)
        self.heights = self.measure(loss)

    def measure(self, function: Loss) -> Matrix:
        return np.array([[function(np.array([x, y])) for x in self.x] for y in self.y])

    def draw(self, ax: Axes) -> None:
        # Each contour encloses a set share of the picture, so a bowl's are evenly spaced.
        levels = np.unique(np.quantile(self.heights, np.linspace(0.07, 0.97, 10) ** 2))
        ax.contour(self.x, self.y, self.heights, levels, colors=FAINT, linewidths=1, linestyles="-")
        if self.best is not None:
            ax.plot(*self.best, "*", color=INK, markersize=11, zorder=4)
        ax.set(xlim=self.xlim, ylim=self.ylim, xlabel=self.labels[0], ylabel=self.labels[1])
        ax.set_aspect("equal" if self.equal else "auto")
        ax.locator_params(nbins=5)

    def paths(self, paths: Mapping[str, Matrix]) -> Picture:
        """All the paths on one map."""
        picture, (ax,) = panels(height=4.2)
        self.draw(ax)
        for (label, path), colour in zip(paths.items(), COLOURS, strict=False):
            draw_path(ax, path, colour, label)
        ax.legend()
        return picture

    def side_by_side(self, paths: Mapping[str, Matrix]) -> Picture:
        """Each path on its own map."""
        picture, axes = panels(len(paths), height=3.3 if len(paths) > 2 else 4.2, share=True)
        for ax, (title, path), colour in zip(axes, paths.items(), COLOURS, strict=False):
            self.draw(ax)
            draw_path(ax, path, colour)
            ax.set_title(title)
            ax.label_outer()
        return picture


def draw_path(ax: Axes, path: Matrix, colour: str, label: str | None = None) -> None:
    """Iterates joined in order, from a hollow circle at the start."""
    marker = "o" if len(path) < 200 else ""
    ax.plot(*path.T, color=colour, marker=marker, markersize=3.5, linewidth=1.3, label=label)
    ax.plot(*path[0], "o", color=colour, markerfacecolor="white", markersize=7, zorder=3)
