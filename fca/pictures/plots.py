"""One measure against another, and any figure as a file's bytes."""

import io
import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter
from numpy.typing import ArrayLike

from ..errors import require_known
from ..ragged import Array
from . import PICTURE_FORMATS

# Without a date, the same picture gives the same file.
_METADATA: dict[str, dict[str, Any]] = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "png": {},
    "pdf": {"CreationDate": None},
}
# Users' names are neither mathtext nor TeX.
AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}

_MOST_DOTS = 1000
_CELLS = (60, 40)
_DOTS_PER_INCH = 200
_MOST_PIXELS = 40e6
_BLUES = LinearSegmentedColormap.from_list("blues", ["#9ecae1", "#3182bd", "#08306b"])


def scatter(x: ArrayLike, y: ArrayLike, x_name: str, y_name: str, title: str) -> Figure:
    """Finite points with their least-squares line. Colour counts equal points or, if there are many, near ones."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    figure = Figure(figsize=(6.4, 4.4), layout="constrained")
    axes = figure.add_subplot()
    axes.set_title(textwrap.fill(title, 70, max_lines=3), fontsize=11, **AS_TEXT)
    axes.set_xlabel(x_name, **AS_TEXT)
    axes.set_ylabel(y_name, **AS_TEXT)
    axes.spines[["top", "right"]].set_visible(False)
    if len(x):
        _draw_points(figure, axes, x, y)
    if len(x) and np.ptp(x) > 0:
        across = x - x.mean()
        slope, ends = across @ (y - y.mean()) / (across @ across), np.array([x.min(), x.max()])
        axes.plot(ends, y.mean() + slope * (ends - x.mean()), color="#d95f02", label="least-squares line")
        figure.legend(loc="outside lower right", frameon=False, fontsize=9)
    return figure


def _draw_points(figure: Figure, axes: Axes, x: Array, y: Array) -> None:
    if len(x) > _MOST_DOTS:
        grid, x_edges, y_edges = np.histogram2d(x, y, _CELLS)
        columns, rows = np.nonzero(grid)
        x, y = (x_edges[columns] + x_edges[columns + 1]) / 2, (y_edges[rows] + y_edges[rows + 1]) / 2
        counts, marker, label = grid[columns, rows].astype(np.int64), "s", "concepts in the cell"
    else:
        points, counts = np.unique([x, y], axis=1, return_counts=True)
        (x, y), marker, label = points, "o", "concepts at the point"
    norm = LogNorm(1, max(counts.max(), 2))
    dots = axes.scatter(x, y, s=26, c=counts, marker=marker, cmap=_BLUES, norm=norm, linewidths=0)
    if counts.max() > 1:
        ticks = LogLocator(subs=(1, 2, 5) if counts.max() < 1000 else (1,))
        bar = figure.colorbar(dots, label=label, ticks=ticks, format=StrMethodFormatter("{x:,.0f}"), aspect=30)
        bar.ax.yaxis.set_minor_formatter(NullFormatter())


def picture_bytes(figure: Figure, format: str) -> bytes:
    """The figure as "svg", "png" or "pdf". A very large PNG gets a lower resolution."""
    require_known("picture format", [format], PICTURE_FORMATS)
    resolution = min(_DOTS_PER_INCH, (_MOST_PIXELS / figure.get_size_inches().prod()) ** 0.5)
    file = io.BytesIO()
    figure.savefig(file, format=format, dpi=resolution, metadata=_METADATA[format], facecolor="white")
    return file.getvalue()
