"""What is to be written, cut into the parameters of the load statements."""

import datetime
import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..analysis.lattice import Lattice
from ..captions import cut_caption
from ..context import Context
from ..discovery.covers.results import Cover
from ..discovery.results import Findings
from ..discovery.segmenting import Segments
from ..gateway import Row
from ..gateway.labels import ATTRIBUTE, CONCEPT, CONCEPT_PROPERTIES, OBJECT, SET, NodeKind
from ..gateway.statements import statement
from ..kernels.arrays import renumbered
from ..ragged import Array, cut
from ..ranking import RULE_KINDS
from ..records import is_null
from ..rules import Rules
from .difference import Difference, Links
from .snapshot import Snapshot

# Sized to take a fraction of a second each, and little of the server's memory.
_NODES = 4_000
_LIST_ITEMS = 400_000
_RELATIONSHIPS = 25_000


class Batch(NamedTuple):
    """A statement's text. The parameters are made only when the batch's turn comes."""

    text: str
    parameters: Callable[[], Row]


def _spans(weights: Array, most_weight: int, most_rows: int) -> list[tuple[int, int]]:
    """Runs of rows, each within both limits but for a single heavy row."""
    running = np.cumsum(np.maximum(weights, most_weight / most_rows)) // most_weight
    ends = np.flatnonzero(np.diff(running, append=-1)) + 1
    return list(pairwise([0, *ends.tolist()]))


def _chunked(text: str, size: int, constants: Row, **columns: Array) -> Iterator[Batch]:
    def parameters(start: int) -> Row:
        return constants | {name: values[start : start + size].tolist() for name, values in columns.items()}

    for start in range(0, len(next(iter(columns.values()))), size):
        yield Batch(text, partial(parameters, start))


def _texts(values: Any) -> Array:
    return np.array(list(values), object)


def attribute_batches(context: Context, rows: Array) -> Iterator[Batch]:
    names = _texts(context.attributes)[rows]
    origins = [context.origins.get(name, (None, None)) for name in names]
    column, value = (_texts(origin[part] for origin in origins) for part in (0, 1))
    return _chunked(statement("load/attributes"), _RELATIONSHIPS, {}, name=names, column=column, value=value)


def object_batches(context: Context, rows: Array) -> Iterator[Batch]:
    def parameters(chosen: Array) -> Row:
        held, numbers = context.rows.take(chosen), chosen.tolist()
        used, positions = np.unique(held.values, return_inverse=True)
        return {
            "name": [context.objects[number] for number in numbers],
            "source_id": [_storable(context.source_ids[number]) for number in numbers],
            "attributes": [context.attributes[number] for number in used.tolist()],
            "has": cut(tuple(positions.tolist()), held.offsets),
        }

    for start, stop in _spans(context.rows.sizes()[rows], _RELATIONSHIPS, _NODES):
        yield Batch(statement("load/objects"), partial(parameters, rows[start:stop]))


def _storable(identifier: Any) -> Any:
    """The identifier itself if Neo4j has its type, and otherwise its text."""
    if isinstance(identifier, np.number | np.bool_):
        identifier = identifier.item()
    fits = not isinstance(identifier, int) or -(1 << 63) <= identifier < 1 << 63
    return identifier if fits and isinstance(identifier, str | int | float | datetime.date) else str(identifier)


def _list_properties(lattice: Lattice, rows: Array) -> Row:
    """A list for each property. Inner lists are tuples, which the garbage collector soon stops visiting."""
    names = _texts(lattice.context.attributes)
    generators = lattice.generators.take(rows)
    shortest = lattice.spelled(generators.sets.take(generators.starts[:-1]), names, tuple)
    used = np.unique(lattice.incidence.attribute_at[generators.sets.values])
    quoted = np.empty(len(names), object)
    quoted[used] = [json.dumps(name, ensure_ascii=False) for name in names[used]]
    as_json = [f"[{items}]" for items in map(",".join, lattice.spelled(generators.sets, quoted, tuple))]
    return {
        "intent": lattice.spelled(lattice.intents.take(rows), names, tuple),
        "generators": cut(tuple(as_json), generators.starts),
        "shortest_generator": shortest,
        "caption": [cut_caption(text) or "(all)" for text in map(", ".join, shortest)],
    }


def _nullable(values: Array) -> Any:
    """Neo4j would store NaN as a number."""
    if values.dtype.kind == "f" and np.isnan(values).any():
        values = np.where(np.isnan(values), np.array(None), values)
    return values.tolist()


def _concept_properties(lattice: Lattice, snapshot: Snapshot, rows: Array, columns: Iterable[str]) -> Row:
    """The properties that some columns of the snapshot stand for."""
    properties: Row = {}
    for name in columns:
        properties |= (
            _list_properties(lattice, rows) if name == "lists" else {name: _nullable(snapshot.values[name][rows])}
        )
    return properties


def _list_sizes(lattice: Lattice) -> Array:
    generators = lattice.generators
    return np.asarray(lattice.intents.sizes() + np.diff(generators.sets.offsets[generators.starts]))


def concept_batches(lattice: Lattice, difference: Difference) -> tuple[list[Batch], list[Batch]]:
    """The new concepts with the covers inside each batch, which need no look-up; and the other covers that differ."""
    rows, covers = difference.added(CONCEPT), difference.links("covers", CONCEPT)
    spans = _spans(_list_sizes(lattice)[rows], _LIST_ITEMS, _NODES)
    batch_of, place_of = np.full((2, len(lattice)), -1, np.int32)
    batch_of[rows] = np.repeat(np.arange(len(spans)), [stop - start for start, stop in spans])
    place_of[rows] = np.arange(len(rows))
    lowers, uppers = batch_of[covers.added].T
    is_inside = (lowers == uppers) & (lowers >= 0)
    inside = place_of[covers.added[is_inside]]

    def parameters(start: int, stop: int) -> Row:
        lower, upper = (inside[slice(*np.searchsorted(inside[:, 0], [start, stop]))] - start).T.tolist()
        further = _concept_properties(lattice, difference.new, rows[start:stop], difference.new.values)
        standing = {name: further.pop(name) for name in CONCEPT_PROPERTIES if name != "key"}
        keys = lattice.measure("key")[rows[start:stop]].tolist()
        return standing | {"key": keys, "further": further, "lower": lower, "upper": upper}

    concepts = [Batch(statement("load/concepts"), partial(parameters, *span)) for span in spans]
    return concepts, list(_cover_batches(lattice.measure("key"), Links(covers.added[~is_inside], covers.removed), None))


def value_batches(lattice: Lattice, difference: Difference) -> Iterator[Batch]:
    """For the concepts that stay. Those with the same properties to change come together."""
    rows, changed = difference.changed_values()
    changed = {name: flags for name, flags in changed.items() if flags.any()}
    if not changed:
        return
    # Leverage changes with every new object. In its order, a batch rewrites few pages of its index.
    order = np.lexsort([difference.new.values["leverage"][rows], *changed.values()])
    order = order[np.any(list(changed.values()), axis=0)[order]]
    weights = _list_sizes(lattice)[rows] * changed.get("lists", False)

    def parameters(chosen: Array) -> Row:
        columns = [name for name, flags in changed.items() if flags[chosen].any()]
        values = _concept_properties(lattice, difference.new, rows[chosen], columns)
        return {"keys": lattice.measure("key")[rows[chosen]].tolist(), "values": values}

    for start, stop in _spans(weights[order], _LIST_ITEMS, _NODES):
        yield Batch(statement("load/concept_values"), partial(parameters, order[start:stop]))


def _cover_batches(keys: Array, covers: Links, set_name: str | None) -> Iterator[Batch]:
    def parameters(start: int) -> Row:
        used, positions = np.unique(covers.added[start : start + _RELATIONSHIPS], return_inverse=True)
        lower, upper = positions.reshape(-1, 2).T.tolist()
        return {"set": set_name, "keys": keys[used].tolist(), "lower": lower, "upper": upper}

    for start in range(0, len(covers.added), _RELATIONSHIPS):
        yield Batch(statement("load/covers", in_set=set_name is not None), partial(parameters, start))
    link = "SUBCONCEPT_OF" if set_name is None else "CONSTRAINED_SUBCONCEPT_OF"
    yield from _unlinking(CONCEPT, link, CONCEPT, *keys[covers.removed].T, set_name=set_name)


def _unlinking(
    start: NodeKind, link: str, end: NodeKind, starts: Array, ends: Array, *, set_name: str | None = None
) -> Iterator[Batch]:
    text = statement("remove/pairs", start=start.label, type=link, end=end.label)
    return _chunked(text, _NODES, {"set": set_name}, starts=starts, ends=ends)


def detail_batches(lattice: Lattice, difference: Difference) -> Iterator[Batch]:
    """The maximal concepts, and where each object and attribute is introduced."""
    keys, context = lattice.measure("key"), lattice.context
    yield from _chunked(statement("load/tops"), _RELATIONSHIPS, {}, keys=keys[lattice.upper_covers.sizes() == 0])
    for kind, names in ((OBJECT, _texts(context.objects)), (ATTRIBUTE, _texts(context.attributes))):
        added, removed = difference.links(f"{kind.noun}s", kind)
        text = statement("load/introductions", label=kind.label)
        yield from _chunked(text, _NODES, {}, names=names[added[:, 0]], keys=keys[added[:, 1]])
        yield from _unlinking(kind, "INTRODUCED_IN", CONCEPT, names[removed[:, 0]], keys[removed[:, 1]])


def rule_batches(rules: Rules) -> Iterator[Batch]:
    lattice, scores = rules.lattice, rules.scores
    names = _texts(lattice.context.attributes)

    def parameters(start: int, stop: int) -> Row:
        rows = np.arange(start, stop)
        sides = [
            renumbered(side.take(rows), lattice.incidence.attribute_at) for side in (rules.premises, rules.conclusions)
        ]
        used = np.unique(np.concatenate([side.values for side in sides]))
        premise, conclusion = (cut(tuple(np.searchsorted(used, side.values).tolist()), side.offsets) for side in sides)
        premises, conclusions = (map(", ".join, cut(names[side.values].tolist(), side.offsets)) for side in sides)
        return {
            "attributes": names[used].tolist(),
            "premise": premise,
            "conclusion": conclusion,
            "caption": [
                cut_caption(f"{left} → {right}".strip()) for left, right in zip(premises, conclusions, strict=True)
            ],
            "kind": _texts(RULE_KINDS)[scores.kind[rows]].tolist(),
            "key": lattice.measure("key")[scores.concept[rows]].tolist(),
            **{name: _nullable(getattr(scores, name)[rows]) for name in ("support", "confidence", "lift")},
        }

    for span in _spans(rules.premises.sizes() + rules.conclusions.sizes(), _RELATIONSHIPS, _NODES):
        yield Batch(statement("load/rules"), partial(parameters, *span))


def finding_batch(findings: Findings) -> Batch:
    records = _records(findings.columns)
    return Batch(statement("load/findings"), lambda: {"findings": records})


def _records(columns: dict[str, list[Any]]) -> list[Row]:
    return [
        {name: None if is_null(value) else value for name, value in zip(columns, row, strict=True)}
        for row in zip(*columns.values(), strict=True)
    ]


def group_batches(label: str, groups: Segments | Cover) -> Iterator[Batch]:
    """The segments or factors as nodes with this label, and their tagger."""
    records = _records(groups.columns)
    weights = np.array([sum(len(value) for value in each.values() if isinstance(value, list)) for each in records])
    for start, stop in _spans(weights, _LIST_ITEMS, _NODES):
        yield Batch(statement("load/groups"), partial(dict, label=label, groups=records[start:stop]))
    yield Batch(statement("load/tagger"), lambda: {"label": label, "json": groups.tagger.to_json()})


def member_batches(label: str, groups: Segments | Cover) -> Iterator[Batch]:
    """By object, so that two batches seldom wait for the same one."""
    members = groups.members
    order = np.argsort(members.values, kind="stable")
    names = _texts(groups.context.objects)[members.values[order]]
    return _chunked(
        statement("load/group_members"), _NODES, {"label": label}, names=names, positions=members.owners()[order]
    )


def set_batches(name: str, keys: Array, members: Links, covers: Links) -> Iterator[Batch]:
    """The relationships of a named set, whose node must be there. The pairs are places among the `keys`."""
    yield from _chunked(statement("load/set_members"), _RELATIONSHIPS, {"set": name}, keys=keys[members.added[:, 0]])
    leaving = keys[members.removed[:, 0]]
    yield from _unlinking(CONCEPT, "SATISFIES", SET, leaving, _texts([name] * len(leaving)))
    yield from _cover_batches(keys, covers, name)


def set_node_batch(name: str, formulas: list[str], concept_count: int, cover_count: int) -> Batch:
    properties = {"formulas": formulas, "concept_count": concept_count, "cover_count": cover_count}
    return Batch(statement("load/set"), lambda: {"set": name, "properties": properties})


def snapshot_batches(parts: list[bytes]) -> Iterator[Batch]:
    for number, part in enumerate(parts):
        yield Batch(statement("load/snapshot"), partial(dict, part=number, bytes=part))
