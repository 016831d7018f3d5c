"""Where everything in a line diagram goes: labels are set in type, and the parts are placed and packed."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx
import numpy as np

from ..ragged import Array
from .excerpt import Excerpt
from .labels import labels_of
from .layout import Packing, pack, place
from .lettering import PADDING, Block, Lettering, short_names, shortened

SMALLEST_RADIUS, LARGEST_RADIUS = 3.5, 11.0
# The outer edge of a highlight, from the edge of its node.
RING = 3.5
FRAME_MARGIN = 8.0

_MOST_ATTRIBUTES, _MOST_OBJECTS = 60, 8
_MOST_REPEATED_OBJECTS = 80
_PART_GAP, _FRAME_GAP = 14.0, 12.0
_NARROWEST_PAGE = 480.0
_PAGE_SHAPE = 1.2


class Panel(NamedTuple):
    box: Array
    heading: Block


@dataclass(frozen=True)
class Page:
    """In points from the top left corner. Each concept has two `blocks` and `boxes`: above it and below it."""

    lettering: Lettering
    centres: Array
    radii: Array
    blocks: list[tuple[Block, Block]]
    boxes: Array
    panels: list[Panel]
    width: float
    height: float
    is_abridged: bool
    names_objects: bool


def radius_of(support: Array, largest: int) -> Array:
    """The area grows evenly with the support."""
    return np.sqrt(SMALLEST_RADIUS**2 + (LARGEST_RADIUS**2 - SMALLEST_RADIUS**2) * support / max(largest, 1))


def page_of(excerpt: Excerpt, needs_fonts: bool) -> Page:
    labels, supports = labels_of(excerpt), excerpt.concepts["support"].to_numpy(float)
    attribute, named = short_names(excerpt.attributes), short_names(excerpt.rows or ())
    above = [_listed([attribute[name] for name in names], _MOST_ATTRIBUTES) for names in labels.attributes]
    is_abridged = any(len(names) > _MOST_ATTRIBUTES for names in labels.attributes[:-1])
    if above and len(excerpt.concepts["intent"].iat[-1]) == len(attribute) and len(above[-1]) > _MOST_OBJECTS * 2:
        above[-1] = [f"(all {len(attribute):,} attributes)"]
    elif above:
        is_abridged |= len(labels.attributes[-1]) > _MOST_ATTRIBUTES
    below = [_listed([named[name] for name in names], _MOST_OBJECTS) for names in labels.objects]
    # In a part of a lattice an object can have many places, and then names would bury the lines.
    names_objects = excerpt.rows is not None and sum(map(len, below)) <= max(len(named), _MOST_REPEATED_OBJECTS)
    if not names_objects:
        below = [[f"{support:,.0f}"] for support in supports]
    shared = [[text for name, text in attribute.items() if name in frame.shared] for frame in labels.frames]
    is_abridged |= any(len(names) > _MOST_ATTRIBUTES for names in shared)
    headings = [_listed(names, _MOST_ATTRIBUTES) for names in shared]

    prose = [shortened(excerpt.title), *excerpt.notes, excerpt.highlight_name]
    lettering = Lettering([*prose, *(name for names in above + below + headings for name in names)], needs_fonts)
    blocks = [(lettering.block(upper), lettering.block(lower)) for upper, lower in zip(above, below, strict=True)]
    radii = radius_of(supports, int(supports.max(initial=0)))
    sizes = np.array([[block[1:] for block in pair] for pair in blocks], float).reshape(-1, 2, 2)
    centres, boxes = np.zeros((len(blocks), 2)), np.zeros((len(blocks), 2, 4))

    def placed(part: list[int]) -> tuple[float, float]:
        order = nx.relabel_nodes(labels.order.subgraph(part), {node: number for number, node in enumerate(part)})
        outer = radii[part] + RING * np.array(excerpt.highlighted or [False] * len(blocks))[part]
        centres[part], boxes[part], width, height = place(
            order, outer, sizes[part, :, 0].copy(), sizes[part, :, 1].copy()
        )
        return width, height

    part_sizes = [list(map(placed, frame.parts)) for frame in labels.frames]
    panels, corners, packing = _arranged(part_sizes, headings, lettering)
    for part, corner in zip((part for frame in labels.frames for part in frame.parts), corners, strict=True):
        centres[part] += corner
        boxes[part] += np.tile(corner, 2)
    return Page(
        lettering, centres, radii, blocks, boxes, panels, packing.width, packing.height, is_abridged, names_objects
    )


def _listed(names: list[str], most: int) -> list[str]:
    return names if len(names) <= most else [*names[: most - 2], f"(+{len(names) - most + 2:,} more)"]


def _arranged(
    part_sizes: list[list[tuple[float, float]]], headings: list[list[str]], lettering: Lettering
) -> tuple[list[Panel], list[Array], Packing]:
    """The frames and each part's corner, for the arrangement that must shrink least to fit a page."""
    area = sum((width + _PART_GAP) * (height + _PART_GAP) for sizes in part_sizes for width, height in sizes)
    widest = max((width for sizes in part_sizes for width, _ in sizes), default=0) + 2 * FRAME_MARGIN

    def arrangement(page_width: float) -> tuple[list[Panel], list[Array], Packing]:
        insides = [pack(sizes, page_width - 2 * FRAME_MARGIN, _PART_GAP) for sizes in part_sizes]
        widths = [max(inside.width, 160) if names else 0 for names, inside in zip(headings, insides, strict=True)]
        blocks = [lettering.block(names, width - 2 * PADDING) for names, width in zip(headings, widths, strict=True)]
        sizes = [
            (width + 2 * FRAME_MARGIN, block.height + inside.height + 3 * FRAME_MARGIN) if width else inside[1:]
            for width, block, inside in zip(widths, blocks, insides, strict=True)
        ]
        packing, panels, corners = pack(sizes, page_width, _FRAME_GAP), [], []
        for cell, names, inside, parts in zip(packing.cells, headings, insides, part_sizes, strict=True):
            body = cell
            if names:
                panels.append(Panel(cell, lettering.block(names, cell[2] - cell[0] - 2 * (FRAME_MARGIN + PADDING))))
                body = cell + np.array([0, panels[-1].heading.height + FRAME_MARGIN, 0, 0])
            origin = (body[:2] + body[2:] - (inside.width, inside.height)) / 2
            for (left, _, right, bottom), (width, height) in zip(inside.cells, parts, strict=True):
                corners.append(origin + np.array([(left + right - width) / 2, bottom - height]))
        return panels, corners, packing

    widths = np.maximum(np.linspace(1.1, 1.8, 15) * math.sqrt(area), max(widest, _NARROWEST_PAGE))
    return min(map(arrangement, np.unique(widths)), key=lambda each: max(each[2].width, each[2].height / _PAGE_SHAPE))
