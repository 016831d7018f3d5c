"""Reduced labels that stay true for any set of concepts.

An attribute is written at each highest concept that has it, and an object at each lowest one. In a whole lattice
that is once. The best concepts of a large one are mostly incomparable and alike, so the parts of the diagram that
share many attributes go into a frame, whose heading states those once.
"""

from dataclasses import dataclass
from itertools import combinations

import networkx as nx

from .excerpt import Excerpt

# A frame must spare the reader this many names.
_LEAST_SAVING = 6


@dataclass(frozen=True)
class Frame:
    """Connected parts of the diagram, each a list of concepts, and the attributes that all of them have."""

    parts: list[list[int]]
    shared: frozenset[str]
    top_count: int

    @property
    def saving(self) -> int:
        return (self.top_count - 1) * len(self.shared)

    def __add__(self, other: "Frame") -> "Frame":
        return Frame(self.parts + other.parts, self.shared & other.shared, self.top_count + other.top_count)


@dataclass(frozen=True)
class Labels:
    """`order` has an edge from each upper cover to its lower. A frame that shares nothing is not drawn."""

    order: "nx.DiGraph[int]"
    frames: list[Frame]
    attributes: list[list[str]]
    objects: list[list[str]]


def labels_of(excerpt: Excerpt) -> Labels:
    intents = list(map(frozenset, excerpt.concepts["intent"]))
    order: nx.DiGraph[int] = nx.DiGraph()
    order.add_nodes_from(range(len(intents)))
    order.add_edges_from(excerpt.covers[:, ::-1].tolist())
    frames = _frames(order, intents)
    headed = {concept: frame.shared for frame in frames for part in frame.parts for concept in part}
    attributes = []
    for concept, intent in enumerate(excerpt.concepts["intent"]):
        inherited = headed[concept].union(*(intents[upper] for upper in order.predecessors(concept)))
        attributes.append([name for name in intent if name not in inherited])
    objects: list[list[str]] = [[] for _ in intents]
    for name, row in (excerpt.rows or {}).items():
        held = frozenset(row)
        homes = {concept for concept, intent in enumerate(intents) if intent <= held}
        for concept in homes:
            if homes.isdisjoint(order.successors(concept)):
                objects[concept].append(name)
    return Labels(order, frames, attributes, objects)


def _frames(order: "nx.DiGraph[int]", intents: list[frozenset[str]]) -> list[Frame]:
    """Joins the two frames that together save most, while any do."""
    alone = {}
    for part in sorted(map(sorted, nx.weakly_connected_components(order))):
        tops = [intents[concept] for concept in part if not order.in_degree(concept)]
        alone[part[0]] = Frame([part], frozenset.intersection(*tops), len(tops))
    frames = dict(alone)

    def gain(one: int, other: int) -> int:
        return (frames[one] + frames[other]).saving - frames[one].saving - frames[other].saving

    gains = {pair: gain(*pair) for pair in combinations(frames, 2)}
    while gains and gains[best := max(gains, key=gains.__getitem__)] > 0:
        kept, gone = best
        frames[kept] += frames.pop(gone)
        gains = {pair: gain(*pair) if kept in pair else known for pair, known in gains.items() if gone not in pair}
    worthwhile = [frame for frame in frames.values() if frame.saving >= _LEAST_SAVING]
    rest = [alone[part[0]] for frame in frames.values() if frame.saving < _LEAST_SAVING for part in frame.parts]
    # Beside other frames, a long label reads better as a heading too.
    return worthwhile + [
        frame if worthwhile and len(frame.shared) >= _LEAST_SAVING else Frame(frame.parts, frozenset(), 0)
        for frame in rest
    ]
