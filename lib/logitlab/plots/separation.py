"""Figures for fits that run away or are not unique, and for the penalties that cure them."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from logitlab.models.logistic import logistic
from logitlab.plots.canvas import BLUE, COLOURS, FAINT, GREEN, GREY, INK, RED, Picture, panels
from logitlab.plots.contours import Landscape
from logitlab.plots.curves import draw_classes, draw_histories
from logitlab.shapes import Matrix, Vector


def _draw_fits(ax: Axes, x: Vector, y: Vector, fits: Mapping[str, Vector], xlabel: str) -> None:
    """One S-curve for each (intercept, slope), over the labels."""
    room = np.ptp(x) / 8
    grid = np.linspace(x.min() - room, x.max() + room, 400)
    styles = zip((INK, RED, GREEN), ("-", "--", ":"), strict=True)
    for (label, w), (colour, dashes) in zip(fits.items(), styles, strict=False):
        ax.plot(grid, logistic(w[0] + w[1] * grid), dashes, color=colour, label=label)
    draw_classes(ax, x, y, y, size=70)
    ax.set(xlabel=xlabel, ylabel="probability that y = 1", ylim=(-0.06, 1.06))


def s_curves(x: Vector, y: Vector, fits: Mapping[str, Vector], xlabel: str = "x") -> Picture:
    """Up to three fits to one feature x."""
    picture, (ax,) = panels()
    _draw_fits(ax, x, y, fits, xlabel)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return picture


def balanced_residuals(x: Vector, y: Vector, w: Vector) -> Picture:
    """A fit, with each label tied to its fitted probability by its residual."""
    picture, (ax,) = panels()
    mu = logistic(w[0] + w[1] * x)
    _draw_fits(ax, x, y, {"best fit": w}, "x")
    ax.vlines(x, mu, y, color=RED, linestyle=":", label="y − μ")
    for place, label, fitted in zip(x, y, mu, strict=True):
        ax.text(place + 0.05, (label + fitted) / 2, f"{label - fitted:+.2f}".replace("-", "−"))
    ax.legend(loc="upper left")
    return picture


def runaway(path: Matrix, losses: Vector, gradients: Vector) -> Picture:
    """The length of each iterate, beside its loss and the length of its gradient."""
    picture, (left, right) = panels(2)
    draw_histories(left, {"loss": losses, "length of the gradient": gradients})
    left.set(xlabel="step", ylabel="size", title="these say that we have arrived")
    left.legend()
    right.plot(np.linalg.norm(path, axis=1), color=GREEN)
    right.set(xlabel="step", ylabel="‖w‖", title="this says that we never will")
    return picture


def landscapes(maps: Mapping[str, Landscape]) -> Picture:
    """Several losses from above, each under its title."""
    picture, axes = panels(len(maps), height=3.9)
    for ax, (title, landscape) in zip(axes, maps.items(), strict=True):
        landscape.draw(ax)
        ax.set_title(title)
    return picture


def tug_of_war(
    slopes: Vector, loss: Vector, penalty: Vector, x: Vector, y: Vector, w: Vector
) -> Picture:
    """The loss and the penalty against the slope, beside the fit w that minimises their sum."""
    picture, (left, right) = panels(2)
    left.plot(slopes, loss, "--", color=BLUE, label="loss")
    left.plot(slopes, penalty, ":", color=RED, label="penalty")
    left.plot(slopes, loss + penalty, color=INK, label="their sum")
    left.plot(w[1], np.interp(w[1], slopes, loss + penalty), "*", color=INK, markersize=14)
    left.set(xlabel="slope w₁", ylabel="cost", ylim=(-0.15, 4), title=f"best slope {w[1]:.2f}")
    left.legend(loc="lower right", bbox_to_anchor=(1, 0.08))
    _draw_fits(right, x, y, {"penalised fit": w}, "x")
    right.legend(loc="upper left")
    return picture


def regularisation_paths(
    strengths: Vector, paths: Mapping[str, Matrix], features: Sequence[str], named: Sequence[str]
) -> Picture:
    """Each weight against the penalty's strength. The `named` features are picked out."""
    picture, axes = panels(len(paths), height=4, share=True)
    for ax, (penalty, path) in zip(axes, paths.items(), strict=True):
        ax.semilogx(strengths, path, color=FAINT, linewidth=1)
        for name, colour, dashes in zip(named, COLOURS, ("-", "--", "-."), strict=False):
            ax.plot(strengths, path[:, features.index(name)], dashes, color=colour, label=name)
        ax.set(xlabel=penalty, title=f"{penalty.upper()} penalty")
    axes[0].set_ylabel("weight")
    axes[0].legend()
    return picture


def validation_curve(strengths: Vector, training: Vector, held_out: Matrix) -> Picture:
    """Mean losses against l2. `held_out` has one row a strength and one column a fold."""
    picture, (ax,) = panels()
    mean = held_out.mean(axis=1)
    ax.semilogx(strengths, held_out, color=FAINT, linewidth=1)[0].set_label("single folds")
    ax.plot(strengths, mean, color=RED, label="held-out rows")
    ax.plot(strengths, training, "--", color=BLUE, label="training rows")
    ax.axvline(strengths[mean.argmin()], color=GREY, linestyle=":", linewidth=1)
    ax.set(xlabel="l2", ylabel="cross-entropy per row", ylim=(0, 1.2 * mean.max()))
    ax.legend(loc="upper center", bbox_to_anchor=(0.68, 1))
    return picture
