"""Figures for the linear algebra refresher."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from logitlab.plots.canvas import BLUE, FAINT, RED, Picture, panels
from logitlab.shapes import Matrix, Vector


def normal_to_a_line(w: Vector, w0: float) -> Picture:
    """The line wᵀx + w₀ = 0, and w standing on it."""
    picture, (ax,) = panels()
    x = np.array([-1.0, 6.0])
    ax.plot(x, -(w0 + w[0] * x) / w[1], color=BLUE)
    _arrow(ax, np.array([2, -(w0 + 2 * w[0]) / w[1]]), w, "w")
    ax.set(xlabel="x₁", ylabel="x₂", xlim=x, ylim=(-1, 4), aspect="equal")
    return picture


def quadratic_forms(matrices: Mapping[str, Matrix]) -> Picture:
    """Contours of vᵀHv for each 2 × 2 matrix, with its eigenvectors and eigenvalues."""
    picture, axes = panels(len(matrices), height=3.4, share=True)
    v = np.stack(np.meshgrid(*[np.linspace(-1.6, 1.6, 80)] * 2), axis=-1)
    levels = np.linspace(0.4, 3.2, 8) ** 2
    for ax, (title, H) in zip(axes, matrices.items(), strict=True):
        heights = np.sum(v @ H * v, axis=-1)
        ax.contour(v[..., 0], v[..., 1], heights, [*-levels[::-1], *levels], colors=FAINT)
        eigenvalues, Q = np.linalg.eigh(H)
        for eigenvalue, q in zip(eigenvalues, Q.T, strict=True):
            _arrow(ax, np.zeros(2), q, f"{eigenvalue.round(9) + 0:g}")
        ax.set(title=title, xlabel="v₁", ylabel="v₂", aspect="equal")
        ax.label_outer()
    return picture


def _arrow(ax: Axes, foot: Vector, vector: Vector, label: str) -> None:
    ax.quiver(*foot, *vector, color=RED, angles="xy", scale_units="xy", scale=1, zorder=3)
    x, y = foot + 1.2 * vector
    ax.text(x, y, label, color=RED, ha="center", va="center", fontsize=13)
