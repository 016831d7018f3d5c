"""Which row of yesterday's table is which of today's.

A name that one row alone bears on both days settles it. Row numbers and repeated names do not, so such rows are
compared by their attributes and their places.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..context import Context
from ..kernels.arrays import sums
from ..ragged import Array


@dataclass(frozen=True)
class Roster:
    """The objects of a published context, with its `fingerprint`."""

    context: Context
    fingerprint: str

    @cached_property
    def is_numbered(self) -> bool:
        """Whether the names only count the rows. If that is not known, 1, 2, 3 do, unless a column holds them."""
        if self.context.is_numbered is not None:
            return self.context.is_numbered
        if any(each["scale"] == "objects" and each["column"] for each in self.context.scaling):
            return False
        names = self.context.objects
        first = 0 if names[:1] == ["0"] else 1
        return all(name == str(number) for number, name in enumerate(names, first))

    @cached_property
    def given_names(self) -> Array:
        """As the source has them, where two may be alike. Numbered rows have none."""
        ids = self.context.source_ids
        return np.array([""] * len(ids) if self.is_numbered else list(map(str, ids)), object)

    @cached_property
    def name_identifies(self) -> Array:
        if self.is_numbered:
            return np.zeros(self.context.shape[0], bool)
        return ~pd.Index(self.given_names, dtype=object).duplicated(keep=False)

    def marks(self, name: str) -> list[str]:
        """What a later table must show to claim this row: its name, or else the very same table."""
        row = self.context.object_numbers.get(name)
        if row is None:
            return []
        place = f"place {self.fingerprint} {name}"
        return [place, f"name {name}"] if self.name_identifies[row] else [place]

    def claims(self, name: str, marks: list[str] | None) -> bool:
        """Whether the row of this name is certainly the one that left the marks. With none known, the name must do."""
        return not set(self.marks(name)).isdisjoint([f"name {name}"] if marks is None else marks)


class Matching(NamedTuple):
    """For each old row: its row in the new table or -1, whether that is `certain`, and whether it was `edited`.

    `changed_columns` are those that came, went or were cut anew. They make no row an edited one.
    """

    successors: Array
    certain: Array
    edited: Array
    changed_columns: dict[str, str]

    @property
    def is_continuation(self) -> bool:
        """Whether most old rows are surely still there, or at least look alike in the same place."""
        stayed = self.certain | (self.successors == np.arange(len(self.successors)))
        return bool(2 * stayed.sum() > len(stayed))


def match(old: Roster, new: Roster) -> Matching:
    columns = _changed_columns(old.context, new.context)
    old_keys, new_keys = (_row_keys(each.context, columns) for each in (old, new))
    successors = np.full(len(old_keys), -1)
    named = np.flatnonzero(new.name_identifies)
    found = places_of(old.given_names, new.given_names[named])
    certain = (found >= 0) & old.name_identifies
    successors[certain] = named[found[certain]]

    old_rest, new_rest = np.flatnonzero(~certain), unclaimed(successors, len(new_keys))
    contents = np.concatenate([old_keys[old_rest], new_keys[new_rest]])
    has_names = not (old.is_numbered or new.is_numbered)
    if has_names:
        contents += pd.factorize(np.concatenate([old.given_names[old_rest], new.given_names[new_rest]]))[0]
    before, after = np.split(pd.factorize(contents)[0], [len(old_rest)])
    places, certain[old_rest] = _align(before, after, has_names)
    successors[old_rest[places >= 0]] = new_rest[places[places >= 0]]
    if old.is_numbered and new.is_numbered:
        _pair_edited_rows(successors, len(new_keys))

    edited = successors >= 0
    edited[edited] = old_keys[edited] != new_keys[successors[edited]]
    return Matching(successors, certain, edited, columns)


def places_of(wanted: Array, among: Array) -> Array:
    """Where each stands among some distinct values, or -1."""
    return pd.Index(among, dtype=among.dtype).get_indexer(pd.Index(wanted, dtype=wanted.dtype))


def unclaimed(successors: Array, count: int) -> Array:
    """Those of `count` new rows that are nobody's successor."""
    return np.delete(np.arange(count), successors[successors >= 0])


def _changed_columns(old: Context, new: Context) -> dict[str, str]:
    """What happened to each. If that is half of them or more, the rest are too few to compare rows by."""
    before, after = (_cuts_by_column(each) for each in (old, new))
    changes = {name: "is new" for name in after if name not in before}
    changes |= {name: "is gone" for name in before if name not in after}
    changes |= {name: "is scaled anew" for name in after if name in before and before[name] != after[name]}
    return changes if 2 * len(changes) < len(before | after) else {}


def _cuts_by_column(context: Context) -> dict[str, object]:
    used = {column for column, _ in context.origins.values()}
    return {each["column"]: (each["scale"], each.get("cuts")) for each in context.scaling if each["column"] in used}


def counted_attributes(context: Context, changed_columns: dict[str, str]) -> Array:
    return np.array([context.origins.get(name, (None,))[0] not in changed_columns for name in context.attributes], bool)


def _row_keys(context: Context, changed_columns: dict[str, str]) -> Array:
    return sums(context.rows, context.attribute_keys * counted_attributes(context, changed_columns))


def _align(before: Array, after: Array, has_names: bool) -> tuple[Array, Array]:
    """Pairs equal rows, given as small numbers. Returns each old row's place or -1, and whether it is certain."""
    places, (dropped, window) = _by_both_ends(before, after), _as_a_window(before, after)
    is_window = int(np.sum(window >= 0)) > max(int(np.sum(places >= 0)), len(before) // 2)
    if is_window:
        places = window
    # A few rows may agree by chance, but not most of a table.
    certain = (places >= 0) & (2 * np.sum(places >= 0) > len(before))

    if len(before) == len(after) and not is_window:
        unmoved = np.flatnonzero((before == after) & (places < 0))
        places[unmoved] = unmoved
    old_rest, new_rest = np.flatnonzero(places < 0), unclaimed(places, len(after))
    if is_window:
        old_rest = old_rest[old_rest >= dropped]
    _, was, now = np.intersect1d(_counted(before[old_rest]), _counted(after[new_rest]), True, return_indices=True)
    places[old_rest[was]] = new_rest[now]

    # A row without a twin is known by its name too, or else by having kept a neighbour.
    kinds = len(before) + len(after)
    is_single = (np.bincount(before, minlength=kinds) == 1) & (np.bincount(after, minlength=kinds) == 1)
    follows = (places[:-1] >= 0) & (places[1:] == places[:-1] + 1)
    kept_neighbour = np.zeros(len(before), bool)
    kept_neighbour[1:] |= follows
    kept_neighbour[:-1] |= follows
    return places, certain | (is_single[before] & (has_names | kept_neighbour))


def _by_both_ends(before: Array, after: Array) -> Array:
    """The places of the rows above and below all that changed."""
    places = np.full(len(before), -1)
    head = _shared_start(before, after)
    tail = _shared_start(before[head:][::-1], after[head:][::-1])
    places[:head] = np.arange(head)
    places[len(before) - tail :] = np.arange(len(after) - tail, len(after))
    return places


def _as_a_window(before: Array, after: Array) -> tuple[int, Array]:
    """If the oldest rows were dropped from the top and new ones added below: how many went, and the others' places."""
    places = np.full(len(before), -1)
    found = before.tobytes().find(after[: max(min(len(before), len(after)) // 2, 1)].tobytes())
    dropped, misaligned = divmod(found, before.itemsize)
    if dropped > 0 and not misaligned:
        length = _shared_start(before[dropped:], after)
        # Of equal rows on both sides of the cut, nothing tells which went.
        first = int(np.argmax(np.append(after[:length] != before[dropped - 1], True)))
        places[dropped + first : dropped + length] = np.arange(first, length)
    return dropped, places


def _shared_start(before: Array, after: Array) -> int:
    """How many rows both begin with. Equal rows at the end of those do not count if one side has more of them."""
    size = min(len(before), len(after))
    differing = np.flatnonzero(before[:size] != after[:size])
    length = int(differing[0]) if len(differing) else size
    if length and before[length - 1] in (*before[length : length + 1], *after[length : length + 1]):
        others = np.flatnonzero(before[:length] != before[length - 1])
        return int(others[-1]) + 1 if len(others) else 0
    return length


def _counted(rows: Array) -> Array:
    """Distinct numbers, such that the third of some equal rows gets the same one in any table."""
    return rows.astype(np.int64) << 32 | pd.Series(rows).groupby(rows).cumcount().to_numpy()


def _pair_edited_rows(successors: Array, new_count: int) -> None:
    """A numbered row that differs, between neighbours that kept their places, is told as edited."""
    rows = np.arange(len(successors))
    stayed = np.concatenate([[True], successors == rows, [True]])
    is_free = np.isin(rows, unclaimed(successors, new_count))
    edited = (successors < 0) & is_free & stayed[:-2] & stayed[2:]
    successors[edited] = rows[edited]
