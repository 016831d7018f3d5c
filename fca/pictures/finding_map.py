"""A line diagram of the findings' concepts, each under the concepts of the attributes that it names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import networkx as nx
import numpy as np

from ..concept import Concept
from ..context import Context
from ..discovery.sentences import counted
from ..lattice.order import cover_pairs, upper_covers_among
from ..ragged import Ragged
from .annealing import ABOVE, BELOW
from .canvas import Canvas
from .diagram import draw_lines, svg_element
from .layout import place
from .lettering import LEADING, SIZE, Lettering, short_names
from .marks import draw_label, draw_node
from .plots import picture_bytes

_FINDING_SHADE = "#1d5fa0"
_FINDING_RADIUS, _ATTRIBUTE_RADIUS = 11.0, 5.0
_LABEL_WIDTH = 140.0
# In points: what a laptop shows at once, with room for the rows to spread.
_WIDEST_ROW = 760.0


@dataclass(frozen=True)
class Node:
    """A concept, the named `attributes` whose concept it is, and the `ranks` of the findings about it."""

    concept: Concept
    attributes: list[str] = field(default_factory=list)
    ranks: list[int] = field(default_factory=list)


def nodes_of(context: Context, findings: Sequence[Mapping[str, Any]]) -> list[Node]:
    """By ascending intent size."""
    nodes: dict[str, Node] = {}

    def node_of(attributes: Sequence[str]) -> Node:
        concept = context.concept(attributes=attributes)
        return nodes.setdefault(concept.key, Node(concept))

    for name in dict.fromkeys(name for each in findings for name in (*each["premise"], *each["conclusion"])):
        node_of([name]).attributes.append(name)
    for each in findings:
        node_of([*each["premise"], *each["conclusion"]]).ranks.append(each["rank"])
    return sorted(nodes.values(), key=lambda node: len(node.concept.attribute_numbers))


def finding_map(context: Context, nodes: Sequence[Node]) -> list[str]:
    """An `svg` element for each connected part, so that a narrow page can stack them. The first finding's leads.

    Each node is a group with the id `concept-KEY`.
    """
    intents = Ragged.from_lists(node.concept.attribute_numbers.tolist() for node in nodes)
    order: nx.DiGraph[int] = nx.DiGraph()
    order.add_nodes_from(range(len(nodes)))
    order.add_edges_from(cover_pairs(upper_covers_among(intents, context.shape[1]))[:, ::-1].tolist())
    parts = [sorted(part) for part in nx.weakly_connected_components(order)]
    parts.sort(key=lambda part: min(rank for number in part for rank in nodes[number].ranks))
    short = short_names(name for node in nodes for name in node.attributes)
    lettering = Lettering(short.values(), needs_fonts=False)
    return [
        _drawn([nodes[number] for number in part], nx.relabel_nodes(order.subgraph(part), part.index), short, lettering)
        for part in parts
    ]


def _drawn(nodes: Sequence[Node], order: "nx.DiGraph[int]", short: Mapping[str, str], lettering: Lettering) -> str:
    blocks = []
    for node in nodes:
        names = [line for name in node.attributes for line in lettering.wrapped(short[name], _LABEL_WIDTH)]
        count = [counted(node.concept.support, "row")]
        above, below = (names + count, []) if names else ([], count)
        blocks.append([lettering.boxed(above), lettering.boxed(below)])
    radii = np.array([_FINDING_RADIUS if node.ranks else _ATTRIBUTE_RADIUS for node in nodes])
    widths = np.array([[block.width for block in pair] for pair in blocks], float)
    heights = np.array([[block.height for block in pair] for pair in blocks], float)
    centres, boxes, width, height = place(order, radii, widths, heights, _WIDEST_ROW)

    canvas = Canvas(lettering)
    draw_lines(canvas, centres, radii, np.array(order.edges, np.int64).reshape(-1, 2))
    for number, node in enumerate(nodes):
        for label in (ABOVE, BELOW):
            draw_label(canvas, boxes[number, label], blocks[number][label], label)
        shade = _FINDING_SHADE if node.ranks else "white"
        draw_node(canvas, centres[number], radii[number], shade, name=f"concept-{node.concept.key}")
        if node.ranks:
            x, y = centres[number]
            canvas.text(x, y - SIZE * LEADING / 2, [",".join(map(str, node.ranks))], "center", colour="white")
    return svg_element(picture_bytes(canvas.finished(0, 0, width, height), "svg"))
