"""A matplotlib figure to draw on in points, from the top left corner."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from ..ragged import Array
from .lettering import FAMILY, LEADING, SIZE, Lettering
from .plots import AS_TEXT

INK = "#1a1a1a"
_MARGIN = 12.0


class _LiveText(Text):
    """Stays text in an SVG, to be searched and shown in the viewer's fonts. matplotlib has only a global switch."""

    def draw(self, renderer: Any) -> None:
        if not hasattr(renderer, "writer"):
            super().draw(renderer)
            return
        x, y = self.get_transform().transform(self.get_position())
        attributes = {
            "x": f"{x:.1f}",
            "y": f"{renderer.height - y:.1f}",
            "text-anchor": {"left": "start", "center": "middle", "right": "end"}[self.get_horizontalalignment()],
            "font-family": f"{FAMILY}, Verdana, sans-serif",
            "font-size": f"{self.get_fontsize():g}",
            "fill": str(self.get_color()),
        }
        renderer.writer.element("text", self.get_text(), attrib=attributes)


class Canvas:
    """What is drawn later lies on top."""

    def __init__(self, lettering: Lettering) -> None:
        self.lettering = lettering
        self._figure = Figure()
        self._figure.set_layout_engine("none")
        self._to_inches = Affine2D()
        self._transform = self._to_inches + self._figure.dpi_scale_trans

    def finished(self, left: float, top: float, right: float, bottom: float) -> Figure:
        """The figure, cut to these bounds and a margin."""
        self._to_inches.translate(_MARGIN - left, -bottom - _MARGIN).scale(1 / 72, -1 / 72)
        self._figure.set_size_inches((right - left + 2 * _MARGIN) / 72, (bottom - top + 2 * _MARGIN) / 72)
        return self._figure

    def lines(self, segments: Array, colour: str, width: float) -> None:
        self._add(LineCollection(list(segments), colors=colour, linewidths=width))

    def circle(
        self, centre: Sequence[float] | Array, radius: float, fill: Any, edge: str = "none", **style: Any
    ) -> None:
        self._add(Circle((centre[0], centre[1]), radius, facecolor=fill, edgecolor=edge, **{"linewidth": 0.8} | style))

    def box(self, box: Sequence[float] | Array, fill: Any, edge: Any = "none") -> None:
        left, top, right, bottom = box
        self._add(Rectangle((left, top), right - left, bottom - top, facecolor=fill, edgecolor=edge, linewidth=0.5))

    def text(
        self, x: float, top: float, lines: Sequence[str], align: str = "left", size: float = SIZE, colour: str = INK
    ) -> float:
        """Returns where the next line would start."""
        for number, line in enumerate(lines):
            baseline = top + size * (number * LEADING + 0.95)
            font: dict[str, Any] = {"family": self.lettering.families, "size": size, "color": colour}
            self._add(_LiveText(x, baseline, line, ha=align, va="baseline", **font, **AS_TEXT))
        return top + len(lines) * size * LEADING

    def _add(self, artist: Artist) -> None:
        artist.set(transform=self._transform, clip_on=False, zorder=1, snap=False)
        self._figure.add_artist(artist)
