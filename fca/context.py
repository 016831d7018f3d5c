"""A formal context: objects, attributes, and which object has which attribute."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .errors import InputError, unknown
from .ragged import Array, Ragged

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Context:
    """`rows` lists, for each object, the ascending numbers of its attributes.

    `source_ids` are the objects' identifiers in their own type. `origins` gives the column and the value
    that a scaled attribute came from. `source` says where the data was read, if from a file.
    """

    source_ids: Sequence[Any]
    attributes: Sequence[str]
    rows: Ragged
    origins: Mapping[str, tuple[str, str | None]] = field(default_factory=dict)
    source: str | None = None

    def __post_init__(self) -> None:
        require_distinct("attribute", self.attributes)
        require_distinct("object", self.objects)
        # Kernels trust these numbers without checking them.
        values = self.rows.values
        in_range = not len(values) or 0 <= values.min() <= values.max() < len(self.attributes)
        ascending = np.all((np.diff(values) > 0) | (np.diff(self.rows.owners()) > 0))
        if self.rows.length != len(self.objects) or not in_range or not ascending:
            raise InputError("a context needs one row of ascending attribute numbers for each object")

    @staticmethod
    def from_frame(
        frame: "pd.DataFrame", *, objects: str | None = None, nominal: Sequence[str] = (), ignore: Sequence[str] = ()
    ) -> "Context":
        """A column of marks becomes one attribute, and any other column one `column=value` for each value.

        `objects` is the column that names the objects, `nominal` forces columns to be scaled by value, and
        `ignore` leaves columns out.
        """
        from .scaling import ColumnRoles, scale_frame

        return scale_frame(frame, ColumnRoles(objects, nominal, ignore))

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
        return list(map(str, self.source_ids))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.source_ids), len(self.attributes)

    @cached_property
    def attribute_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.attributes)}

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
        return pd.DataFrame(crosses, index=list(self.source_ids), columns=list(self.attributes))

    def __repr__(self) -> str:
        return f"<Context of {self.shape[0]:,} objects and {self.shape[1]:,} attributes>"


def plain(text: str) -> str:
    """Text in the form in which people type it: composed (NFC), with ordinary spaces."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def require_distinct(kind: str, names: Sequence[str]) -> None:
    if len(set(names)) == len(names):
        return
    first: dict[str, int] = {}
    for number, name in enumerate(names, 1):
        if first.setdefault(name, number) != number:
            raise InputError(f"{kind}s {first[name]} and {number} are both named {name!r}; rename one")
