"""Puts the new and the earlier rows into one context, and settles which attributes mean the same in both."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...context import Context
from ...ragged import Array, Ragged
from ...ranking import column_of

# Under these scales a value gives an attribute as soon as some row has it.
_BY_VALUE = ("nominal", "dichotomic", "attributes")


class Matched(NamedTuple):
    """The `context` has the `new_count` new rows, and then the earlier ones.

    `columns` gives each attribute's column, if it has one. The `unmatched` columns were added, dropped or scaled anew.
    """

    context: Context
    new_count: int
    is_compared: Array
    columns: list[str | None]
    unmatched: list[str]


def matched(earlier: Context, new: Context) -> Matched:
    # In the earlier order, the many earlier rows can stay as they are.
    names = list(dict.fromkeys([*earlier.attributes, *new.attributes]))
    origins = {**earlier.origins, **new.origins}
    sources = {name: origins.get(name, (None,))[0] for name in names}
    columns = {name: column_of(name, sources) for name in names}
    number = {name: index for index, name in enumerate(names)}
    renumbered = np.array([number[name] for name in new.attributes], np.int32)[new.rows.values]
    rows = Ragged.joined([Ragged.from_pairs(new.rows.owners(), renumbered, new.shape[0]), earlier.rows])
    context = Context([*new.objects, *earlier.source_ids], names, rows, origins)

    before, now = ({entry["column"]: entry for entry in each.scaling} for each in (earlier, new))
    # A column that is blank in all new rows gives them no attribute, and is still there.
    in_new = {columns[name] for name in new.attributes} | now.keys()
    in_both = {columns[name] for name in earlier.attributes} & in_new

    def means_the_same(name: str) -> bool:
        column = columns[name]
        is_shared = name in earlier.attribute_numbers and name in new.attribute_numbers
        if is_shared and not (column in before and column in now):
            return True
        return column in in_both and _scale(before.get(column)) == _scale(now.get(column))

    # That new rows have later dates is no news.
    dated = {entry["column"] for entry in [*earlier.scaling, *new.scaling] if _holds_dates(entry)}
    undated = [name for name in names if columns[name] not in dated]
    compared = set(filter(means_the_same, undated))
    unmatched = dict.fromkeys(columns[name] or name for name in undated if name not in compared)
    is_compared = np.array([name in compared for name in names], bool)
    return Matched(context, new.shape[0], is_compared, list(columns.values()), list(unmatched))


def _scale(entry: Mapping[str, Any] | None) -> list[Any] | None:
    """What decides a column's attributes, besides its values. A column with no record is taken to go by value."""
    if entry is None or entry["scale"] in _BY_VALUE:
        return None
    return [entry.get(key) for key in ("scale", "cuts", "order", "value")]


def _holds_dates(entry: Mapping[str, Any]) -> bool:
    return bool(entry.get("notation", {}).get("holds") == "dates")
