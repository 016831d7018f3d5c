"""What changed from one lattice to the next: first in the table, then in its patterns, and last in its concepts."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property, reduce
from typing import TYPE_CHECKING

import numpy as np

from ..context import Context
from ..discovery.sentences import listed
from ..gateway import Gateway, Row
from ..ragged import Array
from .history import LISTED_CHANGES, Entry
from .matching import Matching, Roster, counted_attributes, match, unclaimed
from .snapshot import Snapshot

if TYPE_CHECKING:
    from ..formulas import Constraints

_ROUNDING = 1e-9
# How many of a row's attributes its sentence names.
_TOLD = 6


@dataclass(frozen=True, eq=False)
class Changes:
    old: Snapshot
    new: Snapshot

    @cached_property
    def matching(self) -> Matching:
        return match(self.old.roster, self.new.roster)

    @cached_property
    def _added(self) -> Array:
        return unclaimed(self.matching.successors, self.new.context.shape[0])

    def list_objects(self, entry: Entry) -> None:
        successors, _, is_edited, columns = self.matching
        texts = [{"text": f"The column {name} {change}."} for name, change in columns.items()]
        entry.add("column", len(texts), texts[:LISTED_CHANGES])
        removed, edited = np.flatnonzero(successors < 0), np.flatnonzero(is_edited)
        old, new = self.old.roster, self.new.roster
        entry.add("added", len(self._added), _whole_rows(new, self._added, "gained", "was added"))
        entry.add("removed", len(removed), _whole_rows(old, removed, "lost", "was removed"))
        entry.add("edited", len(edited), self._edits(edited[:LISTED_CHANGES]))

    def _edits(self, rows: Array) -> Iterator[Row]:
        old, new = self.old.context, self.new.context
        old_counted, new_counted = (counted_attributes(each, self.matching.changed_columns) for each in (old, new))
        for was, now in zip(rows.tolist(), self.matching.successors[rows].tolist(), strict=True):
            before, after = _names(old, was, old_counted), _names(new, now, new_counted)
            gained = [name for name in after if name not in before]
            lost = [name for name in before if name not in after]
            parts = [f"{verb} {listed(names, _TOLD)}" for verb, names in (("gained", gained), ("lost", lost)) if names]
            text = f"{_subject(self.new.roster, now)} {', and '.join(parts)}."
            yield {"object": new.objects[now], "gained": gained, "lost": lost, "text": text}

    def list_shifts(self, entry: Entry, constraints: "Sequence[Constraints]") -> None:
        """Among the rows that were added or edited."""
        from ..discovery.shifts import shifts

        context, matching = self.new.context, self.matching
        rows = np.union1d(self._added, matching.successors[matching.edited])
        if not len(rows):
            return
        if self.new.roster.is_numbered and not matching.is_continuation:
            # Rows that look like earlier ones may be new too, and the rest alone would be an odd sample.
            rows = np.arange(context.shape[0])
        fresh = replace(context, source_ids=[context.objects[row] for row in rows], rows=context.rows.take(rows))
        found = shifts(self.old.context, fresh, constraints=constraints or None)
        entry.add("shift", len(found), (asdict(each) | {"intent": each.attributes} for each in found))

    def list_concepts(self, entry: Entry, measure: str, gateway: Gateway, old_id: int, new_id: int) -> None:
        """The intents are read from the graph, which holds both lattices."""
        old, new = self.old, self.new
        _, was, now = np.intersect1d(old.keys, new.keys, assume_unique=True, return_indices=True)
        for change, side, lattice, staying in (
            ("appeared", new, new_id, now),
            ("vanished", old, old_id, was),
        ):
            rows = np.delete(np.arange(len(side.keys)), staying)
            best = rows[_best(side, rows, side.values["support"][rows])]
            concepts = _concepts(gateway, side, lattice, best, "support")
            # A group is often there on both days, and only its description is not the same.
            for moment, snapshot in (("before", old), ("after", new)):
                supports = _supports(snapshot.context, [each["intent"] for each in concepts])
                concepts = [each | {moment: count} for each, count in zip(concepts, supports, strict=True)]
            entry.add(change, len(rows), concepts)

        # The top would head the list whenever rows are added.
        sizes = old.context.shape[0], new.context.shape[0]
        telling = (old.values["support"][was] < sizes[0]) | (new.values["support"][now] < sizes[1])
        for change, name, kind in (("support", "support", int), ("score", measure, float)):
            before, after = old.values[name][was].astype(kind), new.values[name][now].astype(kind)
            with np.errstate(invalid="ignore"):
                distance = np.abs(after - before)
            moved = np.flatnonzero(telling & (distance > _ROUNDING * np.minimum(np.abs(before), np.abs(after)) + 1e-14))
            best = moved[_best(new, now[moved], distance[moved])]
            values = zip(before[best].tolist(), after[best].tolist(), strict=True)
            concepts = _concepts(gateway, new, new_id, now[best], name)
            entry.add(
                change,
                len(moved),
                (each | {"before": pair[0], "after": pair[1]} for each, pair in zip(concepts, values, strict=True)),
            )


def _concepts(gateway: Gateway, side: Snapshot, lattice: int, rows: Array, measure: str) -> list[Row]:
    keys = [f"{key:016x}" for key in side.keys[rows].tolist()]
    intents = gateway.read("lookup/intents_of", lattice=lattice, keys=keys)[0]["intents"] if keys else []
    return [{"key": key, "intent": intent, "measure": measure} for key, intent in zip(keys, intents, strict=True)]


def _best(side: Snapshot, rows: Array, weights: Array) -> Array:
    """The places of those rows that are listed, heaviest first."""
    return np.lexsort([side.keys[rows], -side.values["support"][rows], -weights])[:LISTED_CHANGES]


def _whole_rows(roster: Roster, rows: Array, side: str, verb: str) -> Iterator[Row]:
    for row in rows[:LISTED_CHANGES].tolist():
        names = _names(roster.context, row)
        text = f"{_subject(roster, row)} {verb}" + (f", with {listed(names, _TOLD)}." if names else ".")
        yield {"object": roster.context.objects[row], side: names, "text": text}


def _subject(roster: Roster, row: int) -> str:
    name = roster.context.objects[row]
    return f"Row {name}" if roster.is_numbered else name


def _names(context: Context, row: int, counted: Array | None = None) -> list[str]:
    held = context.rows.at(row)
    return [context.attributes[number] for number in (held if counted is None else held[counted[held]]).tolist()]


def _supports(context: Context, intents: list[list[str]]) -> list[int]:
    """How many objects have all of each. An attribute that the context lacks is one that nobody has."""
    from scipy.sparse import csr_array

    if not intents:
        return []
    count, rows = context.shape[0], context.rows
    columns = csr_array((np.ones(len(rows.values), bool), rows.values, rows.offsets), shape=context.shape).tocsc()

    @cache
    def holders(name: str) -> Array:
        flags, number = np.zeros(count, bool), context.attribute_numbers.get(name)
        if number is not None:
            flags[columns.indices[columns.indptr[number] : columns.indptr[number + 1]]] = True
        return np.packbits(flags)

    everyone = np.packbits(np.ones(count, bool))
    return [int(np.bitwise_count(reduce(np.bitwise_and, map(holders, each), everyone)).sum()) for each in intents]
