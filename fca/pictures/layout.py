"""Places the nodes and labels of one connected diagram in rows, and packs several diagrams on a page."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np

from ..ragged import Array, Ragged
from .annealing import ABOVE, BELOW, GAP, GRID, LABEL_GAP, Drawing, anneal, measure

_WIDEST_ROW = 1100.0
_LEAST_ROW_STEP = 58.0
_MOVES_PER_NODE = 1500
_MOST_ATTEMPTS = 12
# In tests of a line against another line or a node. A fixed amount, so that every machine draws the same.
_EFFORT = 120_000_000


class Placement(NamedTuple):
    """Centres and label boxes (left, top, right, bottom), measured from the top left corner."""

    centres: Array
    boxes: Array
    width: float
    height: float


def place(
    order: "nx.DiGraph[int]", radii: Array, widths: Array, heights: Array, widest_row: float = _WIDEST_ROW
) -> Placement:
    """Nodes are numbered from 0 and edges lead downwards. Labels are given as in `Drawing`."""
    random = np.random.default_rng(0)
    count, line_count = len(order), order.number_of_edges()
    move_cost = (1 + 2 * line_count / count) * (count + line_count)
    moves = int(np.clip(_EFFORT / move_cost, 100 * count, _MOVES_PER_NODE * count)) if line_count else 0
    attempts = int(np.clip(_EFFORT / 2 / (move_cost * max(moves, 1)), 1, min(_MOST_ATTEMPTS, count)))
    room = np.ceil((np.maximum(widths.max(axis=1) + GAP, 2 * GRID)) / GRID) * GRID
    layerings = [_rows(order, layers, room, widest_row) for layers in _layerings(order)]
    drawings = [
        _drawing(order, layerings[each % len(layerings)], room, radii, widths, heights) for each in range(attempts)
    ]
    best = min(drawings, key=lambda drawing: _improve(drawing, room, moves, random))

    _, boxes = _measured(best)
    centres = np.column_stack([best.x, best.y])
    corners = np.vstack([centres - radii[:, None], centres + radii[:, None], boxes[widths > 0].reshape(-1, 2)])
    origin = corners.min(axis=0)
    return Placement(centres - origin, boxes - np.tile(origin, 2), *(corners.max(axis=0) - origin))


def _layerings(order: "nx.DiGraph[int]") -> list[Array]:
    """Nodes as high as their lines allow, or if there is a bottom, also midway between the two ends."""
    down, up = np.zeros((2, len(order)), int)
    for depths, graph in ((down, order), (up, order.reverse(copy=False))):
        for depth, nodes in enumerate(nx.topological_generations(graph)):
            depths[nodes] = depth
    hanging = down.copy()
    for node in np.flatnonzero(down == 0).tolist():
        hanging[node] = min((down[lower] for lower in order.successors(node)), default=1) - 1
    return [(down + down.max() - up) // 2, hanging] if np.sum(up == 0) == 1 else [hanging]


def _rows(order: "nx.DiGraph[int]", layers: Array, room: Array, widest_row: float) -> list[Array]:
    """A layer that is far too wide for a page is dealt into several rows."""
    widest = max(widest_row, 2 * math.sqrt(room.sum() * _LEAST_ROW_STEP))
    rows = []
    for layer in np.unique(layers):
        nodes = np.array(
            sorted(np.flatnonzero(layers == layer).tolist(), key=lambda n: len(order.succ[n]) - len(order.pred[n]))
        )
        rows += np.array_split(nodes, min(math.ceil(room[nodes].sum() / widest), len(nodes)))
    return rows


def _drawing(
    order: "nx.DiGraph[int]", rows: list[Array], room: Array, radii: Array, widths: Array, heights: Array
) -> Drawing:
    count = len(order)
    x, y, row_of = np.zeros(count), np.zeros(count), np.zeros(count, int)
    reaches = radii[:, None] + LABEL_GAP + heights
    # Wide rows with many lines are set further apart, or the lines would lie flat.
    density = min(order.number_of_edges() / count / 2, 1)
    step = 0.7 * density * max(room[row].sum() for row in rows) / max(len(rows) - 1, 3)
    least_step = np.clip(step, _LEAST_ROW_STEP, 150)
    for number, row in enumerate(rows):
        ends = np.cumsum(room[row])
        x[row], row_of[row] = np.round((ends - room[row] / 2 - ends[-1] / 2) / GRID) * GRID, number
        if number:
            before = rows[number - 1]
            needed = reaches[before, BELOW].max() + reaches[row, ABOVE].max() + 1.6 * GAP
            y[row] = y[before[0]] + math.ceil(max(least_step, needed))
    lines = np.array(sorted(order.edges), np.int64).reshape(-1, 2)
    touching = Ragged.from_pairs(lines.ravel(), np.repeat(np.arange(len(lines)), 2), count)
    peers = Ragged.from_lists(rows[number].tolist() for number in row_of)
    return Drawing(x, np.zeros((count, 2), np.int64), y, radii, widths, heights, lines, touching, peers)


def _improve(drawing: Drawing, room: Array, moves: int, random: np.random.Generator) -> float:
    """Overlaps and obstructions cost little at first, so that nodes can pass each other. No overlap is left."""
    rows = [np.flatnonzero(drawing.y == height) for height in np.unique(drawing.y)]
    reach = max(room[row].sum() for row in rows) * 0.65 + GRID

    def run(heats: Array, cares: Array, crowdings: Array) -> float:
        chances = random.random((len(heats), 4))
        chances[:, 3] = random.exponential(size=len(heats))
        return anneal(drawing, chances, heats, cares, crowdings, reach)

    hot, cold, heat = moves * 5 // 6, moves // 6, 3 * (len(drawing.lines) / len(room)) ** 2 + 1
    run(np.geomspace(heat, heat / 25, hot), np.geomspace(0.05, 1, hot), np.geomspace(heat / 3, 2 * heat, hot))
    spans, _ = _measured(drawing)
    for row in rows:
        row = row[np.argsort(drawing.x[row], kind="stable")]
        overlaps = np.ceil((spans[row[:-1], 1] - spans[row[1:], 0]) / GRID - 1e-9)
        shifts = np.cumsum(np.append(0, np.maximum(overlaps, 0)))
        drawing.x[row] += (shifts - shifts[-1] // 2) * GRID
    return run(np.geomspace(heat / 25, 0.005, cold), np.ones(cold), np.full(cold, 1e7))


def _measured(drawing: Drawing) -> tuple[Array, Array]:
    spans, boxes = np.empty((len(drawing.x), 2)), np.empty((len(drawing.x), 2, 4))
    measure(drawing, spans, boxes)
    return spans, boxes


class Packing(NamedTuple):
    """Each box is given a cell (left, top, right, bottom), and the cells of a shelf fill it."""

    cells: Array
    width: float
    height: float


def pack(sizes: Sequence[tuple[float, float]], width: float, gap: float) -> Packing:
    """Puts boxes on shelves of about this width: the tallest first, each on the first shelf that has room."""
    shelves: list[list[int]] = []
    for box in sorted(range(len(sizes)), key=lambda box: -sizes[box][1]):
        fitting = (shelf for shelf in shelves if sum(sizes[each][0] + gap for each in shelf) + sizes[box][0] <= width)
        if (shelf := next(fitting, None)) is None:
            shelves.append(shelf := [])
        shelf.append(box)
    used = [sum(sizes[box][0] + gap for box in shelf) - gap for shelf in shelves]
    cells, top, widest = np.zeros((len(sizes), 4)), 0.0, max(used, default=0)
    for shelf, taken in zip(shelves, used, strict=True):
        left, bottom = 0.0, top + sizes[shelf[0]][1]
        for box in shelf:
            right = left + sizes[box][0] + (widest - taken) / len(shelf)
            cells[box], left = (left, top, right, bottom), right + gap
        top = bottom + gap
    return Packing(cells, widest, max(top - gap, 0))
