"""The logistic model with two features: probability surfaces and their straight boundaries."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from logitlab.models.logistic import logistic
from logitlab.plots.canvas import BLUE, DPI, GREEN, GREY, INK, ORANGE, Picture, panels
from logitlab.plots.curves import draw_classes
from logitlab.shapes import Matrix, Vector

_SHADES = LinearSegmentedColormap.from_list("probability", [BLUE, "#F4F4F4", ORANGE])
_EDGE = 4  # the features are standardised, so this leaves room for every row
_Z1, _Z2 = np.meshgrid(*[np.linspace(-_EDGE, _EDGE, 41)] * 2)


def _scores(w: Vector) -> Matrix:
    return np.asarray(w[0] + w[1] * _Z1 + w[2] * _Z2)


def draw_map(ax: Axes, X: Matrix, y: Vector, w: Vector, names: Sequence[str]) -> None:
    """The rows over shades of μ, with the boundary, and v = (w₁, w₂) standing on it."""
    ax.imshow(
        logistic(_scores(w)), _SHADES, vmin=0, vmax=1, alpha=0.35, origin="lower",
        extent=(-_EDGE, _EDGE, -_EDGE, _EDGE), interpolation="bilinear",
    )  # fmt: skip
    draw_classes(ax, X[:, 1], X[:, 2], y, size=18)
    v = w[1:]
    if v.any():  # otherwise μ is the same everywhere, and there is no boundary
        foot = -w[0] * v / (v @ v)
        ax.axline(tuple(foot), tuple(foot + np.array([-v[1], v[0]])), color=INK, linewidth=1.5)
        ax.quiver(*foot, *v, color=INK, angles="xy", scale_units="xy", scale=1, zorder=5)
    ax.set(xlim=(-_EDGE, _EDGE), ylim=(-_EDGE, _EDGE), xlabel=names[0], ylabel=names[1])
    ax.locator_params(nbins=4)


def map_and_profile(X: Matrix, y: Vector, w: Vector, names: Sequence[str]) -> Picture:
    """The model from above, and the same rows placed by their scores."""
    picture, (left, right) = panels(2, height=4.2)
    draw_map(left, X, y, w, names)
    s, grid = X @ w, np.linspace(-15, 15, 200)
    draw_classes(right, s, y, y, size=18)
    right.plot(grid, logistic(grid), color=GREEN)
    right.axvline(0, color=INK, linewidth=1.5)
    right.set(xlabel="score s", ylabel="probability μ", xlim=(-15, 15), yticks=[0, 0.5, 1])
    right.set_title(f"{np.sum((s > 0) != y)} of {len(y)} on the wrong side")
    right.legend(loc="center right")
    return picture


def surface_grid(w1s: Sequence[float], w2s: Sequence[float]) -> Picture:
    """The surface of μ over the plane, with w₀ = 0: a column for each w₁ and a row for each w₂."""
    picture = Picture((9.2, 2.3 * len(w2s)), DPI)
    picture.subplots_adjust(left=0, right=0.97, bottom=0.05, top=0.95, wspace=0.05, hspace=0.2)
    for k, (w2, w1) in enumerate(product(w2s, w1s), start=1):
        ax = picture.add_subplot(len(w2s), len(w1s), k, projection="3d")
        mu = logistic(_scores(np.array([0, w1, w2])))
        ax.plot_surface(_Z1, _Z2, mu, cmap=_SHADES, vmin=0, vmax=1, edgecolor=GREY, lw=0.15,
                        rstride=2, cstride=2)  # fmt: skip
        ax.set(xticks=[], yticks=[], zticks=[0, 1], zlim=(0, 1))
        ax.set_title(f"v = ({w1:g}, {w2:g})".replace("-", "−"), pad=0)
        ax.set_xlabel("z₁", labelpad=-14)
        ax.set_ylabel("z₂", labelpad=-14)
        ax.set_zlabel("μ", labelpad=-12)
        ax.tick_params(pad=-2)
        ax.view_init(25, -105)
    return picture
