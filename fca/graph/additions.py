"""What an analyst has added to a node, and how it passes to the node's successor. Nothing here talks to Neo4j.

At the switch the successor gets a copy, since older queries still read the old node. That node records digests of
what was copied, so that later it can give up the copies and pass on only what has been written to it since.
"""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ..gateway import Row

COPIED = "fca_copied"


@dataclass(frozen=True)
class Node:
    """`properties` has a digest of each value that was added, and `links` the ids of added relationships."""

    id: str
    identity: str
    properties: dict[str, str]
    labels: list[str]
    links: list[str]
    marks: list[str] | None
    copied_properties: dict[str, str]
    copied_labels: list[str]
    first: Any

    @staticmethod
    def of(row: Row) -> "Node":
        values = dict(row["properties"])
        copied_properties, copied_labels = json.loads(values.pop(COPIED, "[{}, []]"))
        return Node(
            row["id"],
            json.dumps(row["identity"]),
            {name: hashlib.sha256(repr(value).encode()).hexdigest()[:16] for name, value in values.items()},
            row.get("labels", []),
            row.get("links", []),
            row.get("marks"),
            copied_properties,
            copied_labels,
            next(iter(row["identity"]), None),
        )

    @property
    def changed_properties(self) -> list[str]:
        """Those that were set or removed since the copy, or all if there was none."""
        names = self.properties | self.copied_properties
        return [name for name in names if self.properties.get(name) != self.copied_properties.get(name)]

    @property
    def gained_labels(self) -> list[str]:
        return [label for label in self.labels if label not in self.copied_labels]

    @property
    def lost_labels(self) -> list[str]:
        return [label for label in self.copied_labels if label not in self.labels]

    @property
    def has_news(self) -> bool:
        """Whether it holds anything that no other node has."""
        changed = (name in self.properties for name in self.changed_properties)
        return bool(any(changed) or self.gained_labels or self.links)

    def is_bound_by(self, constraint: Row, own_label: str) -> bool:
        return constraint["label"] in (own_label, *self.labels) and not self.properties.keys().isdisjoint(
            constraint["properties"]
        )


def copying(old: Node, new_id: str, taken: Collection[str], must_give_up: bool) -> Row:
    """The move at the switch, when the old node is the truth. `taken` are the successor's own properties."""
    move = _move(old, new_id, _renamed(old.properties, taken), old.labels, [])
    if must_give_up:
        return move
    copied = json.dumps([old.properties, old.labels]) if old.properties or old.labels else None
    return move | {"given_up_names": [], "given_up_labels": [], "copied": copied}


def passing_on(old: Node, new_id: str | None, held: Mapping[str, str], taken: Collection[str]) -> Row:
    """Any later move. The successor, which has `held` these properties, keeps a value that it was given meanwhile."""
    names = _renamed(old.changed_properties, taken)
    untouched = [pair for pair in names if held.get(pair[1]) == old.copied_properties.get(pair[0])]
    return _move(old, new_id, untouched, old.gained_labels, old.lost_labels)


def _renamed(names: Collection[str], taken: Collection[str]) -> list[list[str]]:
    return [[name, f"own_{name}" if name in taken else name] for name in names]


def _move(old: Node, new_id: str | None, names: list[list[str]], gained: list[str], lost: list[str]) -> Row:
    """One of the $moves of annotations/hand_over."""
    return {
        "old": old.id,
        "new": new_id,
        "names": names,
        "gained_labels": gained,
        "lost_labels": lost,
        "given_up_names": list(old.properties),
        "given_up_labels": old.labels,
        "copied": None,
    }
