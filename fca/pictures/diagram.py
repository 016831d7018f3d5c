"""The line diagram: one drawing for files, notebooks and the report."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.figure import Figure

from ..files import format_of, replacing
from ..ragged import Array
from . import PICTURE_FORMATS
from .annealing import ABOVE, BELOW
from .canvas import Canvas
from .excerpt import Excerpt, excerpt_of
from .legend import MUTED, SMALL, draw_legend
from .lettering import shortened
from .marks import Shading, draw_label, draw_node
from .page import FRAME_MARGIN, Page, page_of
from .plots import picture_bytes
from .sources import source_of

if TYPE_CHECKING:
    from ..analysis.lattice import Lattice
    from ..formulas import ConstraintSource
    from ..graph import Graph

_NARROWEST = 400.0
_TITLE_SIZE = 12.0
_LINE = ("#555555", 0.7)
_HALO = 3.0


class Diagram:
    """Shows itself in a notebook. `excerpt` holds the concepts that are drawn, and their covers."""

    def __init__(self, excerpt: Excerpt) -> None:
        self.excerpt = excerpt

    def __repr__(self) -> str:
        return f"<Diagram of {len(self.excerpt.concepts):,} concepts>"

    def to_bytes(self, format: str) -> bytes:
        """As "svg", "png" or "pdf". In an SVG, each node is a group with the id `concept-KEY`."""
        return picture_bytes(_figure(self.excerpt, page_of(self.excerpt, needs_fonts=format != "svg")), format)

    def to_svg(self) -> str:
        """The `svg` element alone, to put in a page."""
        return svg_element(self.to_bytes("svg"))

    def save(self, path: str | PathLike[str]) -> None:
        """The file's ending chooses the format."""
        content = self.to_bytes(format_of(Path(path), PICTURE_FORMATS))
        with replacing(Path(path)) as file:
            file.write(content)

    def _repr_svg_(self) -> str:
        return self.to_svg()


def draw(
    source: "Lattice | Graph",
    dataset: str | None = None,
    *,
    constraints: "ConstraintSource | None" = None,
    highlight: "ConstraintSource | None" = None,
    **options: Any,
) -> Diagram:
    """The line diagram of a lattice, or of a dataset in a graph: all of a small one, and the best of a large one.

    Only the concepts that satisfy `constraints` are drawn, and those that satisfy `highlight` get a ring. The
    options are `by`, `top`, `colour` (a measure), `title`, and the filters of a ranking.
    """
    from ..formulas import as_constraints

    kept, ringed = (as_constraints(each) if each else None for each in (constraints, highlight))
    view = source_of(source, dataset)
    excerpt = excerpt_of(view, constraints=kept, highlight=ringed, **options)
    view.require_unchanged()
    return Diagram(excerpt)


def svg_element(file: bytes) -> str:
    text = file.decode()
    return text[text.index("<svg") :]


def bare_svg(excerpt: Excerpt, page: Page) -> str:
    """With no title and no legend, for a page that gives those in text which does not shrink."""
    canvas = Canvas(page.lettering)
    _draw_concepts(canvas, excerpt, page)
    return svg_element(picture_bytes(canvas.finished(0, 0, page.width, page.height), "svg"))


def _figure(excerpt: Excerpt, page: Page) -> Figure:
    canvas, width = Canvas(page.lettering), max(page.width, _NARROWEST)
    left = (page.width - width) / 2
    title = page.lettering.wrapped(shortened(excerpt.title), width, _TITLE_SIZE) if excerpt.title else []
    notes = page.lettering.wrapped(" ".join(shortened(note, 400) for note in excerpt.notes), width, SMALL)
    top = -14 - 1.25 * (len(title) * _TITLE_SIZE + len(notes) * SMALL)
    canvas.text(left, canvas.text(left, top, title, size=_TITLE_SIZE) + 2, notes, size=SMALL, colour=MUTED)
    if excerpt.concepts.empty:
        return canvas.finished(left, top, left + width, 0)
    _draw_concepts(canvas, excerpt, page)
    bottom = draw_legend(canvas, excerpt, page, Shading(excerpt.scores), left, page.height + 14, width)
    return canvas.finished(left, top, left + width, bottom)


def _draw_concepts(canvas: Canvas, excerpt: Excerpt, page: Page) -> None:
    for box, heading in page.panels:
        canvas.box(box, "white", "#888888")
        corner = box[:2] + FRAME_MARGIN
        draw_label(canvas, (*corner, box[2] - FRAME_MARGIN, corner[1] + heading.height), heading, ABOVE, "left")
    draw_lines(canvas, page.centres, page.radii, excerpt.covers)
    for boxes, blocks in zip(page.boxes, page.blocks, strict=True):
        for label in (ABOVE, BELOW):
            draw_label(canvas, boxes[label], blocks[label], label)
    shading = Shading(excerpt.scores)
    for concept, key in enumerate(excerpt.concepts["key"]):
        ringed = excerpt.highlighted is not None and excerpt.highlighted[concept]
        shade = shading.of(shading.values[concept])
        draw_node(canvas, page.centres[concept], page.radii[concept], shade, ringed, f"concept-{key}")


def draw_lines(canvas: Canvas, centres: Array, radii: Array, covers: Array) -> None:
    """In a crowd a line may pass behind a node. A halo breaks it there, so only a node's own lines touch it."""
    canvas.lines(centres[covers], *_LINE)
    for centre, radius in zip(centres, radii, strict=True):
        canvas.circle(centre, radius + _HALO, "white")
    near, far = np.vstack([covers, covers[:, ::-1]]).T
    directions = centres[far] - centres[near]
    directions *= ((radii[near] + _HALO + 0.2) / np.hypot(*directions.T))[:, None]
    canvas.lines(np.stack([centres[near], centres[near] + directions], axis=1), *_LINE)
