"""How a concept and its labels look, in the diagram and in its legend alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from ..ragged import Array
from .canvas import INK, Canvas
from .lettering import PADDING, Block
from .page import RING

# Lightness falls evenly, so the scale survives grey print and colour blindness.
SHADE_STOPS = ["#f7fcc9", "#a1dab4", "#41b6c4", "#2c7fb8", "#1d2f83"]
SHADES = LinearSegmentedColormap.from_list("shades", SHADE_STOPS)
HIGHLIGHT = "#e6550d"
# Fill and edge, above a node and below it. A line shows faintly through.
LABEL_STYLES = (("#e0e0e0c4", "none"), ("#ffffffc4", "#a0a0a0"))


class Shading:
    """Spreads the shades over a measure's finite values. Infinite ones take the ends, and unknown ones none."""

    def __init__(self, values: Array) -> None:
        self.values = values
        finite = values[np.isfinite(values)]
        self.range = (float(finite.min()), float(finite.max())) if len(finite) else None

    def of(self, value: float) -> Any:
        low, high = self.range or (0, 0)
        if np.isnan(value):
            return None
        if np.isinf(value):
            return "#000000" if value > 0 else "#ffffff"
        return SHADES((value - low) / (high - low) if high > low else 0.5)


def draw_node(
    canvas: Canvas,
    centre: Sequence[float] | Array,
    radius: float,
    shade: Any,
    ringed: bool = False,
    name: str | None = None,
) -> None:
    """A node with no shade is struck through."""
    if ringed:
        canvas.circle(centre, radius + RING - 1.1, "white", HIGHLIGHT, linewidth=2.2)
    canvas.circle(centre, radius, shade or "white", INK, gid=name)
    if shade is None:
        canvas.lines(np.array(centre) + 0.7 * radius * np.array([[[-1, 1], [1, -1]]]), INK, 0.8)


def draw_label(canvas: Canvas, box: Sequence[float] | Array, block: Block, label: int, align: str = "center") -> None:
    if block.lines:
        canvas.box(box, *LABEL_STYLES[label])
        x = (box[0] + box[2]) / 2 if align == "center" else box[0] + PADDING
        canvas.text(x, box[1] + PADDING / 2, block.lines, align)
