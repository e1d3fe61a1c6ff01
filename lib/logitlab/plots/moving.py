"""Figures that the reader can move."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import ipywidgets
from IPython.display import display

from logitlab.plots.canvas import Picture


@dataclass(frozen=True)
class Slider:
    """A control with a label, the values that it can take, and the one that it starts nearest."""

    label: str
    values: Iterable[float]
    start: float

    def widget(self) -> ipywidgets.SelectionSlider:
        values = list(self.values)
        return ipywidgets.SelectionSlider(
            options=[(f"{value:.4g}", value) for value in values],
            value=min(values, key=lambda value: abs(value - self.start)),
            description=self.label,
            style={"description_width": "initial"},
            layout={"width": "32em", "max_width": "95%"},
        )


def explore(draw: Callable[..., Picture], **sliders: Slider) -> None:
    """Show draw(**values), and draw it again whenever a slider moves.

    The output also holds the first picture, which is what a reader without a kernel sees.
    """
    controls = {name: slider.widget() for name, slider in sliders.items()}

    def picture() -> Picture:
        return draw(**{name: control.value for name, control in controls.items()})

    def redraw(_: Any) -> None:
        image.value = picture().png()

    first = picture()
    still, width = first.png(), first.screen_width
    image = ipywidgets.Image(value=still, layout={"width": f"{width}px", "max_width": "100%"})
    for control in controls.values():
        control.observe(redraw, "value")
    live = ipywidgets.VBox([*controls.values(), image])._repr_mimebundle_()
    bundle = live | {"image/png": still, "text/plain": "<a figure with sliders>"}
    display(bundle, raw=True, metadata={"image/png": {"width": width}})
