"""A compact copy of what a lattice's nodes and relationships say, stored beside them.

It lets the next runs tell what changed, and write only that, without reading the lattice back.
"""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from ..archive import opened, write_archive
from ..context import Context
from ..errors import InputError
from ..gateway import Gateway, Row
from ..kernels.arrays import renumbered, sums
from ..measure_table import COLUMNS, LISTS
from ..ragged import Array, Ragged
from .matching import Roster

if TYPE_CHECKING:
    from ..analysis.lattice import Lattice
    from ..formulas import Constraints

_PART_BYTES = 4 << 20
_ODD = np.int64(0x2545F4914F6CDD1D)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`values` has a column for each number or flag of the concepts, and one digest of all their `lists`.

    `links` has pairs of row numbers that end in a concept: the `covers`, where `objects` and `attributes` are
    introduced, the `covers of` a set, and the `members of` a set, each paired with itself. `sets` has their formulas.
    `writer` is the version that wrote the lattice, since another may word its nodes differently.
    """

    context: Context
    fingerprint: str
    keys: Array
    values: Mapping[str, Array]
    links: Mapping[str, Array]
    sets: Mapping[str, list[str]]
    writer: str | None

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.context, self.fingerprint)

    def parts(self) -> list[bytes]:
        arrays = {"keys": self.keys, **{f"values/{name}": each for name, each in self.values.items()}}
        # One end after the other compresses far better than pairs do.
        arrays |= {f"links/{number}": pairs.T.ravel() for number, pairs in enumerate(self.links.values())}
        facts: Row = {"values": list(self.values), "links": list(self.links), "sets": self.sets, "writer": self.writer}
        facts["is_numbered"] = self.context.is_numbered
        write_archive(file := io.BytesIO(), self.context, facts, arrays, compress=False)
        with pa.CompressedOutputStream(sink := pa.BufferOutputStream(), "zstd") as stream:
            stream.write(file.getbuffer())
        data = sink.getvalue().to_pybytes()
        return [data[start : start + _PART_BYTES] for start in range(0, len(data), _PART_BYTES)]

    def can_become(self, other: "Snapshot") -> bool:
        return self.writer == other.writer and self.values.keys() == other.values.keys()


def snapshot_of(lattice: "Lattice", sets: "Mapping[str, tuple[Constraints, Lattice]]") -> Snapshot:
    """`sets` has the formulas and the members of each named set."""
    from ..analysis.tables import further_columns

    context, incidence = lattice.context, lattice.incidence
    names = [name for name in (*COLUMNS, *further_columns(lattice)) if name not in (*LISTS, "key")]
    values = {name: lattice.measure(name) for name in names} | {"lists": _list_digests(lattice)}
    if lattice.scoring.target is not None:
        values["needs_target"] = lattice.needs_target

    own_concepts = lattice.rows_of(sums(incidence.rows, incidence.keys))
    owners, ranks = lattice.intents.owners(), lattice.intents.values
    introduced = lattice.supports[owners] == incidence.columns.sizes().astype(np.int32)[ranks]
    links = {
        "covers": lattice.covers,
        "objects": np.column_stack([incidence.object_at, own_concepts])[own_concepts >= 0],
        "attributes": np.column_stack([incidence.attribute_at[ranks[introduced]], owners[introduced]]),
    }
    for name, (_, members) in sets.items():
        rows = lattice.rows_of(members.keys.view(np.int64))
        links[f"members of {name}"] = np.column_stack([rows, rows])
        links[f"covers of {name}"] = rows[members.covers]
    formulas = {name: list(map(str, constraints.formulas)) for name, (constraints, _) in sets.items()}
    return Snapshot(context, context.fingerprint, lattice.keys, values, links, formulas, version("fca-graph"))


def _list_digests(lattice: "Lattice") -> Array:
    """For each concept, a number that changes if its intent or its generators are spelled differently."""
    numbers, keys, generators = lattice.incidence.attribute_at, lattice.context.attribute_keys, lattice.generators
    intents, sets = (renumbered(each, numbers) for each in (lattice.intents, generators.sets))
    of_generators = _in_order(_in_order(keys[sets.values], sets.offsets), generators.starts)
    return np.asarray(_in_order(keys[intents.values], intents.offsets) * _ODD + of_generators)


def _in_order(terms: Array, offsets: Array) -> Array:
    """For each list of terms, a digest that depends on their order."""
    places = np.arange(len(terms)) - np.repeat(offsets[:-1], np.diff(offsets))
    mixed = (terms + places + 1) * _ODD
    mixed = (mixed ^ (mixed >> 32)) * _ODD
    return sums(Ragged(offsets, np.arange(len(terms), dtype=np.int32)), mixed ^ (mixed >> 29))


def stored_snapshot(gateway: Gateway, lattice: Row) -> Snapshot | None:
    """None if the lattice has none that is whole."""
    parts = [row["bytes"] for row in gateway.read("lookup/snapshot", lattice=lattice["id"])]
    if len(parts) != lattice.get("snapshot_count"):
        return None
    try:
        data = pa.CompressedInputStream(pa.BufferReader(b"".join(parts)), "zstd").read()
        with opened(io.BytesIO(data)) as archive:
            facts: dict[str, Any] = archive.manifest
            return Snapshot(
                replace(archive.context(), is_numbered=facts["is_numbered"]),
                lattice["fingerprint"],
                archive.array("keys"),
                {name: archive.array(f"values/{name}") for name in facts["values"]},
                {name: archive.array(f"links/{n}").reshape(2, -1).T for n, name in enumerate(facts["links"])},
                facts["sets"],
                facts["writer"],
            )
    except (InputError, OSError):
        return None


def read_back(gateway: Gateway, lattice: Row, measure: str = "becr") -> Snapshot:
    """The stored snapshot, or else as much as comparing needs: the context, the supports and one measure."""
    if stored := stored_snapshot(gateway, lattice):
        return stored
    keys, supports, scores = gateway.read("lookup/scores", lattice=lattice["id"], measure=measure)[0].values()
    values = {measure: np.array(scores, float), "support": np.array(supports, np.int64)}
    keys = np.frombuffer(bytes.fromhex("".join(keys)), ">u8").astype(np.uint64)
    return Snapshot(_context_from_nodes(gateway, lattice), lattice["fingerprint"], keys, values, {}, {}, None)


def _context_from_nodes(gateway: Gateway, lattice: Row) -> Context:
    attributes, rows = gateway.read("lookup/rows", lattice=lattice["id"])[0].values()
    plain = Context.from_sets({name: held for name, _, held in rows}, [name for name, _, _ in attributes])
    # The second Ann is stored as "Ann (2)".
    names = [str(given) if name.startswith(f"{given} (") else name for name, given, _ in rows]
    origins = {name: (column, value) for name, column, value in attributes if column is not None}
    scaling = json.loads(lattice.get("scaling", "[]"))
    return Context(names, plain.attributes, plain.rows, origins, scaling=scaling)
