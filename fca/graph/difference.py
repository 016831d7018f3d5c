"""What must be written to turn one stored lattice into another. A first load is the difference from nothing."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..context import Context
from ..gateway.labels import ATTRIBUTE, CONCEPT, OBJECT, NodeKind
from ..kernels.arrays import sums
from ..ragged import Array
from .matching import places_of, unclaimed
from .snapshot import Snapshot

NO_PAIRS = np.zeros((0, 2), np.int64)


class Links(NamedTuple):
    """Pairs of row numbers in the new lattice. A node that goes takes its relationships along, so none is listed."""

    added: Array
    removed: Array


@dataclass(frozen=True, eq=False)
class Difference:
    old: Snapshot | None
    new: Snapshot

    def added(self, kind: NodeKind) -> Array:
        """The rows of the objects, attributes or concepts that have no node yet."""
        objects, attributes = self.new.context.shape
        counts = {OBJECT: objects, ATTRIBUTE: attributes, CONCEPT: len(self.new.keys)}
        return unclaimed(self._successors[kind], counts[kind])

    def removed(self, kind: NodeKind) -> list[str]:
        """The names or keys of the nodes that must go. An object whose attributes changed is written anew."""
        if self.old is None:
            return []
        rows = np.flatnonzero(self._successors[kind] < 0).tolist()
        if kind is CONCEPT:
            return [f"{key:016x}" for key in self.old.keys[rows].tolist()]
        names = self.old.context.objects if kind is OBJECT else self.old.context.attributes
        return [names[row] for row in rows]

    def changed_values(self) -> tuple[Array, dict[str, Array]]:
        """The rows of the concepts that stay, and for each column whether each of them has another value."""
        if self.old is None:
            return np.zeros(0, np.int64), {}
        was = np.flatnonzero(self._successors[CONCEPT] >= 0)
        now = self._successors[CONCEPT][was]
        return now, {name: _differ(self.old.values[name][was], after[now]) for name, after in self.new.values.items()}

    def links(self, name: str, start: NodeKind) -> Links:
        """One of the snapshot's lists of pairs, which lead from nodes of the kind `start` to concepts."""
        wanted = self.new.links[name]
        if self.old is None or name not in self.old.links:
            return Links(wanted, NO_PAIRS)
        pairs = self.old.links[name]
        held = np.column_stack([self._successors[start][pairs[:, 0]], self._successors[CONCEPT][pairs[:, 1]]])
        held = held[(held[:, 0] >= 0) & (held[:, 1] >= 0)]
        found = places_of(_codes(held), _codes(wanted))
        return Links(np.delete(wanted, found[found >= 0], axis=0), held[found < 0])

    @cached_property
    def _successors(self) -> dict[NodeKind, Array]:
        """For each old node, the new row that it can serve for, or -1."""
        if self.old is None:
            return dict.fromkeys((OBJECT, ATTRIBUTE, CONCEPT), np.zeros(0, np.int64))
        before, after = self.old.context, self.new.context
        old_digests, new_digests = _attribute_digests(before), _attribute_digests(after)
        objects = places_of(np.array(before.objects, object), np.array(after.objects, object))
        was = np.flatnonzero(objects >= 0)
        now = objects[was]
        differs = sums(before.rows, old_digests)[was] != sums(after.rows, new_digests)[now]
        for old_facts, new_facts in zip(_identifiers(before), _identifiers(after), strict=True):
            differs |= old_facts[was] != new_facts[now]
        objects[was[differs]] = -1
        concepts = places_of(self.old.keys, self.new.keys)
        return {OBJECT: objects, ATTRIBUTE: places_of(old_digests, new_digests), CONCEPT: concepts}


def _attribute_digests(context: Context) -> Array:
    facts = (json.dumps([name, context.origins.get(name)]).encode() for name in context.attributes)
    return np.frombuffer(b"".join(hashlib.sha256(each).digest()[:8] for each in facts), np.int64).copy()


def _identifiers(context: Context) -> tuple[Array, Array]:
    """Each `source_id`, and its type: 7 and "7" have one name."""
    ids = context.source_ids
    return np.fromiter(ids, object, len(ids)), np.fromiter(map(type, ids), object, len(ids))


def _codes(pairs: Array) -> Array:
    return np.asarray(pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1])


def _differ(before: Array, after: Array) -> Array:
    """Two unknown values are alike."""
    return np.asarray((before != after) & ~(pd.isna(before) & pd.isna(after)))
