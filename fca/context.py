"""A formal context: objects, attributes, and which object has which attribute."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from .concept import Concept
from .declarations import documenting
from .errors import InputError, require_known, unknown
from .ragged import Array, Ragged
from .reading_options import OF_TABLES, TableOptions
from .text import numbered_repeats

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Context:
    """`rows` lists, for each object, the ascending numbers of its attributes.

    `source_ids` are the objects' identifiers in their own type. `origins` gives the column and the value
    that a scaled attribute came from. `source` says where the data was read, unless it came from Python.

    `scaling` records what was done with each column of a table, and `layout` the reading options that the
    table itself settled. Each of the `chains` lists the nested cuts of an ordinal column, loosest first.
    `is_numbered` says whether the identifiers are only the numbers of a table's rows, if that is known.
    """

    source_ids: Sequence[Any]
    attributes: Sequence[str]
    rows: Ragged
    origins: Mapping[str, tuple[str, str | None]] = field(default_factory=dict)
    source: str | None = None
    scaling: list[dict[str, Any]] = field(default_factory=list)
    chains: list[list[str]] = field(default_factory=list)
    layout: dict[str, Any] = field(default_factory=dict)
    is_numbered: bool | None = None

    def __post_init__(self) -> None:
        require_distinct("attribute", self.attributes)
        # Kernels trust these numbers without checking them.
        rows = self.rows
        if rows.length != len(self.source_ids) or not (rows.is_within(len(self.attributes)) and rows.is_ascending()):
            raise InputError("a context needs one row of ascending attribute numbers for each object")

    @staticmethod
    @documenting(OF_TABLES.values())
    def from_frame(frame: "pd.DataFrame", **options: Unpack[TableOptions]) -> "Context":
        """Scales a DataFrame. The options are those of `read_context`."""
        from .readers import read_context

        return read_context(frame, **options)

    @staticmethod
    def from_sets(rows: Mapping[Any, Iterable[str]], attributes: Sequence[str] | None = None) -> "Context":
        """From each object's attribute names. `attributes` fixes their order, and may add unused ones."""
        held = [list(names) for names in rows.values()]
        if attributes is None:
            attributes = list(dict.fromkeys(name for names in held for name in names))
        number = {name: index for index, name in enumerate(attributes)}
        try:
            lists = [sorted({number[name] for name in names}) for names in held]
        except KeyError as missing:
            raise unknown("attribute", str(missing.args[0]), attributes) from None
        return Context(list(rows), [str(name) for name in attributes], Ragged.from_lists(lists))

    @cached_property
    def objects(self) -> list[str]:
        """Distinct names. The second object called Ann is `Ann (2)`."""
        return numbered_repeats(map(str, self.source_ids))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.source_ids), len(self.attributes)

    @cached_property
    def attribute_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.attributes)}

    @cached_property
    def object_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.objects)}

    @cached_property
    def columns(self) -> Ragged:
        """For each attribute, the ascending numbers of its objects."""
        return Ragged.from_pairs(self.rows.values, self.rows.owners(), len(self.attributes))

    def concept(self, *, attributes: Iterable[str] | None = None, objects: Iterable[Any] | None = None) -> Concept:
        """The concept of the objects that have all the `attributes`, or of all that the `objects` share.

        No lattice is built. With no attributes it is the top, and with no objects the bottom.
        """
        if attributes is not None and objects is None:
            members = self.objects_with(_numbers("attribute", attributes, self.attribute_numbers))
        elif objects is not None and attributes is None:
            members = _numbers("object", objects, self.object_numbers)
        else:
            raise InputError("a concept is given either by attributes=[...] or by objects=[...]")
        return Concept(self, self.attributes_of(members))

    def objects_with(self, attributes: Array) -> Array:
        """Derivation, in numbers: the objects that have all of these distinct attributes."""
        return _shared(self.columns.take(attributes), self.shape[0])

    def objects_with_any(self, attributes: Iterable[int]) -> Array:
        """In numbers: the objects that have at least one of these attributes."""
        return np.unique(self.columns.take(np.fromiter(attributes, np.int64)).values)

    def attributes_of(self, objects: Array) -> Array:
        """Derivation, in numbers: the attributes that all of these distinct objects have."""
        return _shared(self.rows.take(objects), self.shape[1])

    @cached_property
    def attribute_keys(self) -> Array:
        """The terms whose sum over an intent is the concept's key."""
        digests = b"".join(hashlib.sha256(name.encode()).digest()[:8] for name in self.attributes)
        return np.frombuffer(digests, ">i8").astype(np.int64)

    @cached_property
    def fingerprint(self) -> str:
        """A SHA-256 of the names and crosses, whatever format they were read from."""
        names = json.dumps([self.objects, list(self.attributes)]).encode()
        return hashlib.sha256(names + self.rows.offsets.tobytes() + self.rows.values.tobytes()).hexdigest()

    def to_frame(self) -> "pd.DataFrame":
        """The cross table, as booleans."""
        import pandas as pd

        crosses = np.zeros(self.shape, bool)
        crosses[self.rows.owners(), self.rows.values] = True
        distinct = len(set(self.source_ids)) == len(self.source_ids)
        return pd.DataFrame(
            crosses, index=list(self.source_ids) if distinct else self.objects, columns=list(self.attributes)
        )

    def __repr__(self) -> str:
        return f"<Context of {self.shape[0]:,} objects and {self.shape[1]:,} attributes>"


def _numbers(kind: str, names: Iterable[Any], numbers: Mapping[str, int]) -> Array:
    texts = [str(names)] if isinstance(names, str | int) else list(map(str, names))
    require_known(kind, texts, numbers)
    return np.unique(np.array([numbers[text] for text in texts], np.int64))


def _shared(lists: Ragged, value_count: int) -> Array:
    return np.flatnonzero(np.bincount(lists.values, minlength=value_count) == lists.length)


def require_distinct(kind: str, names: Sequence[str]) -> None:
    if len(set(names)) == len(names):
        return
    first: dict[str, int] = {}
    for number, name in enumerate(names, 1):
        if first.setdefault(name, number) != number:
            raise InputError(f"{kind}s {first[name]} and {number} are both named {name!r}; rename one")
