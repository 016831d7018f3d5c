"""The column that names the objects."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..ragged import Array
from . import words
from .automatic import is_free_text
from .column import Column, Table, flags, matching

# In fewer rows, categories are often all different by chance.
_TELLING_ROWS = 5


def name_column(table: Table, free: Sequence[Column], kept: Sequence[Column]) -> Column | None:
    """The one of the `free` columns that reads as names rather than as a property. `kept` are all but the ignored."""
    if not free or table.index is not None:
        return None
    first = free[0] if free[0] is kept[0] else None
    if first is not None and (not first.name or (_is_called_names(first) and _mostly_differ(first))):
        return first
    candidates = [column for column in free if not column.is_marks and not column.holds_lists]
    if len(kept) < 2:
        return None
    telling = table.row_count >= _TELLING_ROWS
    if len(kept) > 2 and sum(not column.is_marks for column in kept) == len(candidates) == 1:
        lone = candidates[0]
        repeats_allowed = _is_words(lone) and (telling or not table.is_frame) and lone is first
        if (lone is first and _all_differ(lone) and not _has_fractions(lone)) or (
            repeats_allowed and _mostly_differ(lone)
        ):
            return lone if 2 * len(lone.non_marks()) > len(lone) else None
    if first in candidates and first and (telling or not table.is_frame) and _is_words(first) and _all_differ(first):
        return first if table.row_count > 1 else None
    for column in candidates:
        if _is_called_names(column) and _all_differ(column) and table.row_count > 1:
            return column
    if not telling:
        return None
    return next((each for each in candidates if _is_words(each) and _all_differ(each) and not is_free_text(each)), None)


def identifiers(column: Column, rows: Array | None = None) -> list[Any]:
    """The names in the given rows, or in all, in their own type. Every row needs one."""
    if column.is_text and column.originals is None and (integers := _integers(column.cells)) is not None:
        return (integers if rows is None else integers[rows]).tolist()  # type: ignore[no-any-return]
    labels, codes = column.spelled
    if len(codes) and codes.min() < 0:
        advice = f" If column {column.name!r} does not name the objects, give --objects, or list it with --ignore"
        raise InputError(f"{column.place(int(np.argmin(codes)))}: this object has no name.{advice * bool(column.name)}")
    chosen = codes if rows is None else codes[rows]
    if column.originals is None:
        integers = _integers(labels)
        return labels.take(chosen).to_pylist() if integers is None else integers[chosen].tolist()  # type: ignore[no-any-return]
    originals = column.originals() if rows is None else column.take(rows).originals()  # type: ignore[misc]
    names = labels.take(chosen).to_pylist()
    return [name if isinstance(value, str) else value for name, value in zip(names, originals, strict=True)]


def _integers(texts: pa.Array) -> Array | None:
    """Text has no types, so plain integers are taken for integers; 007 stays text."""
    try:
        texts[:1].cast(pa.int64())
        integers = texts.cast(pa.int64())
    except pa.ArrowInvalid:
        return None
    return (
        np.asarray(integers.to_numpy()) if not texts.null_count and integers.cast(pa.string()).equals(texts) else None
    )


def _is_called_names(column: Column) -> bool:
    return words.words_of(column.name)[-1] in words.NAMES or column.name == "Unnamed: 0"


def _is_words(column: Column) -> bool:
    labels = column.sample.spelled.labels
    return column.is_text and 2 * int(matching(labels, words.FIGURE.pattern).sum()) < len(labels)


def _has_fractions(column: Column) -> bool:
    return bool(flags(pc.match_substring_regex(column.sample.spelled.labels, r"^-?\d*[.,]\d+$")).any())


def _all_differ(column: Column) -> bool:
    return all(len(part.spelled.labels) == len(part) for part in (column.sample, column))


def _mostly_differ(column: Column) -> bool:
    return all(2 * len(part.spelled.labels) > len(part) for part in (column.sample, column))
