"""Analysts' additions live on the current lattice's nodes, or else on retired nodes. This moves them there."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ..gateway import Gateway, Row, Transaction
from ..gateway.labels import BY_LABEL, CONCEPT, OBJECT, RELATIONSHIPS, NodeKind
from ..gateway.statements import statement
from ..pool import run_all
from .additions import Node, copying, passing_on

if TYPE_CHECKING:
    from .matching import Matching, Roster

RETIRED = "FcaRetired"
NODES_AT_ONCE = 2000
# Reading this many relationships is quicker than planning the statement that could spare it.
_FEW_LINKS = 100_000
_STAMPS = ("fca_dataset", "fca_kind", "fca_retired_at", "fca_marks", "fca_origins")


@dataclass(eq=False)
class Published:
    """A lattice's properties. Its objects are read only if one of them has additions, unless they are `known`."""

    gateway: Gateway
    properties: Row
    known: "Roster | None" = None

    @cached_property
    def roster(self) -> "Roster | None":
        """None if part of the lattice is gone, since a row could then pass for the only one of its kind."""
        if self.known is not None:
            return self.known
        from .snapshot import read_back

        roster = read_back(self.gateway, self.properties).roster
        counts = roster.context.shape[0], len(roster.context.rows.values)
        is_whole = counts == (self.properties.get("object_count"), self.properties.get("cross_count"))
        return roster if is_whole and "token" not in self.properties else None

    @property
    def origins(self) -> list[str]:
        """Data with one of these is the same data."""
        return [self.properties[name] for name in ("source", "fingerprint") if self.properties.get(name)]

    def own_names(self, kind: NodeKind) -> dict[str, bool]:
        """The names of our own properties, as a map for Cypher to look them up in."""
        measures = self.properties.get("measures", []) if kind is CONCEPT else []
        return dict.fromkeys([kind.owner, *kind.identity, *kind.lasting, *kind.passing, *measures], True)

    def selector(self, kind: NodeKind) -> Row:
        return {"label": kind.label, "owner_key": kind.owner, "owner": self.properties["id"]}

    def kinds(self) -> list[NodeKind]:
        """Those of which it has a node, in the order of removal."""
        return [
            BY_LABEL[label] for label in self.gateway.read("lookup/kinds", lattice=self.properties["id"])[0]["labels"]
        ]

    def annotated(self) -> dict[NodeKind, list[str]]:
        """The ids of the nodes that have additions."""
        is_small = self.properties.get("cover_count", 0) + self.properties.get("cross_count", 0) < _FEW_LINKS
        linked = BY_LABEL if is_small else _labels_with_added_links(self.gateway)

        def search(kind: NodeKind) -> list[str]:
            text = statement(
                "annotations/candidates", label=kind.label, owner_key=kind.owner, may_be_linked=kind.label in linked
            )
            rows = self.gateway.table(text, {"owner": self.properties["id"], "ours": self.own_names(kind)})[1]
            return list(rows[0]["ids"])

        kinds = self.kinds()
        found = run_all("", [partial(search, kind) for kind in kinds])
        return {kind: ids for kind, ids in zip(kinds, found, strict=True) if ids}

    def find(self, transaction: Transaction, kind: NodeKind, ids: list[str]) -> list[Node]:
        """Locks these nodes, and returns those that have additions."""
        return _find(transaction, kind, ids, self.own_names(kind), self.selector(kind))

    def successors(self, transaction: Transaction, kind: NodeKind, identities: dict[str, Node]) -> dict[str, Node]:
        """By the id of an old node, this lattice's node that has the same identity as the one given for it."""
        parameters = {
            "owner": self.properties["id"],
            "ours": self.own_names(kind),
            "identity": list(kind.identity),
            "firsts": [node.first for node in identities.values()],
        }
        rows = transaction.run_text(statement("annotations/successors", label=kind.label), parameters)[0]["nodes"]
        found = {node.identity: node for node in map(Node.of, rows)}
        return {old: found[node.identity] for old, node in identities.items() if node.identity in found}

    def revive(self, transaction: Transaction) -> None:
        """A retired node whose concept, object or the like is back gives it its additions, and goes."""
        dataset = self.properties["dataset"]
        selector = {"label": RETIRED, "owner_key": "fca_dataset", "owner": dataset}
        for group in transaction.run("annotations/retired", dataset=dataset, origins=self.origins):
            kind = BY_LABEL[group["kind"]]
            ours = dict.fromkeys([*kind.identity, *kind.lasting, *_STAMPS], True)
            nodes = _find(transaction, kind, group["ids"], ours, selector)
            if kind is OBJECT:
                nodes = [node for node in nodes if self.roster and self.roster.claims(node.first, node.marks)]
            successors = self.successors(transaction, kind, {node.id: node for node in nodes})
            back = [node for node in nodes if node.id in successors]
            taken = self.own_names(kind)
            moves = [passing_on(each, successors[each.id].id, successors[each.id].properties, taken) for each in back]
            _apply(transaction, back, moves)
            transaction.run("remove/nodes", ids=[node.id for node in back], **selector)


@dataclass(eq=False)
class Succession:
    """From an old lattice to the current one, if the dataset still has one. `matching` may be known already."""

    old: Published
    new: Published | None
    matching: "Matching | None" = None

    def copy(self, transaction: Transaction, annotated: dict[NodeKind, list[str]]) -> int:
        """Part of the switch. Returns how many nodes had no successor, and were retired."""
        constraints = self.old.gateway.read("annotations/constraints") if annotated else []

        def plan(kind: NodeKind, old: Node, new_id: str | None, _held: dict[str, str], taken: Row) -> Row:
            assert new_id is not None
            # Two nodes cannot both hold a value that the user's constraint makes unique.
            return copying(old, new_id, taken, any(old.is_bound_by(each, kind.label) for each in constraints))

        retired = 0
        for kind, ids in annotated.items():
            for start in range(0, len(ids), NODES_AT_ONCE):
                nodes = self.old.find(transaction, kind, ids[start : start + NODES_AT_ONCE])
                retired += self._hand_over(transaction, kind, nodes, partial(plan, kind))
        return retired

    def settle(self, transaction: Transaction, kind: NodeKind, nodes: list[Node]) -> int:
        """Leaves these old nodes bare, and passes on what is not a mere copy. Returns how many were retired."""
        return self._hand_over(transaction, kind, nodes, passing_on)

    def _hand_over(self, transaction: Transaction, kind: NodeKind, nodes: list[Node], plan: Callable[..., Row]) -> int:
        changed = [node for node in nodes if node.changed_properties or node.lost_labels or node.has_news]
        successors = self._successors(transaction, kind, changed)
        retired = self._retire(transaction, kind, [n for n in changed if n.id not in successors and n.has_news])
        taken = self.new.own_names(kind) if self.new else {}
        moves = [
            plan(node, successors[node.id].id, successors[node.id].properties, taken)
            if node.id in successors
            else plan(node, retired.get(node.id), node.copied_properties, {})
            for node in nodes
        ]
        _apply(transaction, nodes, moves)
        return len(retired)

    def _successors(self, transaction: Transaction, kind: NodeKind, nodes: list[Node]) -> dict[str, Node]:
        if not nodes or self.new is None or self.old.properties.get("dropped"):
            return {}
        identities = {node.id: node for node in nodes}
        if kind is OBJECT:
            names = {node.id: self._next_name(node.first) for node in nodes}
            identities = {old: _named(name) for old, name in names.items() if name is not None}
        return self.new.successors(transaction, kind, identities)

    def _next_name(self, name: str) -> str | None:
        """The name of the row that is certainly the same."""
        before, after = self.old.roster, self.new.roster if self.new else None
        if after is None:
            return None
        if before is None or name not in before.context.object_numbers:
            return name if after.claims(name, None) else None
        if self.matching is None:
            from .matching import match

            self.matching = match(before, after)
        row = before.context.object_numbers[name]
        return after.context.objects[self.matching.successors[row]] if self.matching.certain[row] else None

    def _retire(self, transaction: Transaction, kind: NodeKind, nodes: list[Node]) -> dict[str, str]:
        """Makes a retired node for each, and returns its id."""
        if not nodes:
            return {}
        roster = self.old.roster if kind is OBJECT else None
        rows = transaction.run(
            "annotations/retire",
            nodes=[{"id": node.id, "marks": roster.marks(node.first) if roster else None} for node in nodes],
            dataset=self.old.properties["dataset"],
            kind=kind.label,
            lasting=[*kind.identity, *kind.lasting],
            origins=self.old.origins if self.old.properties.get("dropped") else None,
        )
        return {row["old"]: row["new"] for row in rows}


def _named(name: str) -> Node:
    return Node.of({"id": "", "identity": [name], "properties": []})


def _find(transaction: Transaction, kind: NodeKind, ids: list[str], ours: Row, selector: Row) -> list[Node]:
    rows = transaction.run("annotations/find", ids=ids, ours=ours, identity=list(kind.identity), **selector)
    return list(map(Node.of, rows[0]["nodes"]))


def _apply(transaction: Transaction, nodes: list[Node], moves: list[Row]) -> None:
    """A relationship is never copied, as it would count twice for whoever starts from its other end."""
    if moves:
        transaction.run("annotations/hand_over", moves=moves)
    if links := list({link for node in nodes for link in node.links}):
        successors = {move["old"]: move["new"] for move in moves}
        transaction.run("annotations/move_links", links=links, successors=successors)


def _labels_with_added_links(gateway: Gateway) -> set[str]:
    """Those whose nodes may have an analyst's relationship, anywhere in the database. The others need no search."""
    rows = gateway.read("annotations/link_counts")
    unexplained: Counter[str] = Counter()
    for row in rows:
        if row["type"] is None:
            unexplained[row["start"] or row["end"]] += row["count"]
    for link in RELATIONSHIPS:
        counts = [row for row in rows if row["type"] == link]
        total = sum(row["count"] for row in counts if not row["start"] and not row["end"])
        # If all of a type start and end where ours do, they are all ours.
        if all(sum(row["count"] for row in counts if row[side]) == total for side in ("start", "end")):
            for row in counts:
                unexplained[row["start"] or row["end"]] -= row["count"]
    return {label for label in BY_LABEL if unexplained[label]}
