"""The look that every figure shares, and a figure that shows itself in a notebook."""

import io
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
)  # fmt: skip
INK, GREY, FAINT = "#222222", "#777777", "#C8C8C8"
COLOURS = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY)  # for successive curves
CLASS_COLOURS, CLASS_MARKERS = (BLUE, ORANGE, GREEN), ("o", "^", "s")  # for y = 0, 1, 2
DASHES = ("-", "--", "-.", ":")  # so that colour is never the only difference
DPI = 144
SCREEN_DPI = 96

mpl.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 11,
        "font.size": 11,
        "legend.fontsize": 10,
        "legend.edgecolor": "none",
        "lines.linewidth": 2,
        "lines.markersize": 5,
    }
)


class Picture(Figure):
    """A figure that needs no pyplot: end a cell with one, and it is shown once."""

    def png(self) -> bytes:
        buffer = io.BytesIO()
        FigureCanvasAgg(self).print_png(buffer, pil_kwargs={"compress_level": 3})
        return buffer.getvalue()

    @property
    def screen_width(self) -> int:
        return round(self.get_figwidth() * SCREEN_DPI)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return {"image/png": self.png()}, {"image/png": {"width": self.screen_width}}


def panels(
    columns: int = 1, rows: int = 1, height: float = 3.7, share: bool = False
) -> tuple[Picture, list[Axes]]:
    """A figure and its axes, row by row. With `share`, all have one scale."""
    picture = Picture((6.6 if columns == 1 else 9.2, height), DPI, layout="tight")
    grid = picture.subplots(rows, columns, sharex=share, sharey=share, squeeze=False)
    return picture, list(grid.flat)
