"""The column that names the objects."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from ..errors import InputError
from ..option_names import option
from ..ragged import Array
from . import words
from .automatic import is_free_text
from .categories import writes_lists
from .column import FEW_VALUES, Column, Table, matching
from .quantities import AmbiguousError, may_be_quantities, quantities_of

# In fewer rows, categories are often all different by chance.
_TELLING_ROWS = 5
_NEARLY_ALL = 0.8
_PANDAS_BLANK = "Unnamed: 0"


def name_column(table: Table, free: Sequence[Column], kept: Sequence[Column], is_cross: bool) -> Column | None:
    """The one of the `free` columns that reads as names rather than as a property. `kept` are all but the ignored.

    If the user said that the table `is_cross`, the other columns may hold counts.
    """
    if not free or table.index is not None:
        return None
    first = free[0] if free[0] is kept[0] else None
    if first is not None and (not first.name or (_is_called_names(first) and _mostly_differ(first))):
        return first
    candidates = [column for column in free if not (column.is_marks or column.holds_lists or writes_lists(column))]
    if len(kept) < 2:
        return None
    telling = table.row_count >= _TELLING_ROWS
    # A DataFrame has an index for names, so it takes more to see them in a column.
    trusted = telling or not table.is_frame
    if first in candidates and first is not None and table.row_count > 1:
        heads_counts = is_cross and (first.counts_up or not first.rows_matching(words.NO).any())
        heads_crosses = len(kept) > 2 and (heads_counts or all(column.is_marks for column in kept[1:]))
        if _all_differ(first) and ((trusted and _is_words(first)) or (heads_crosses and _is_label(first))):
            return first
        if heads_crosses and trusted and _is_words(first) and _mostly_differ(first):
            return first
    for column in candidates:
        if _is_called_names(column) and _all_differ(column) and table.row_count > 1:
            return column
    if not telling:
        return None
    texts = [each for each in candidates if _is_words(each) and not _are_amounts(each)]
    # A name that repeats is numbered. Only the first column can be told from categories by fewer than eleven values.
    long_enough = [each for each in texts if each.has_many_values or (each is first and len(each) >= FEW_VALUES)]
    found = chain(filter(_all_differ, texts), filter(_nearly_all_differ, long_enough))
    return next((each for each in found if not is_free_text(each)), None)


def still_names(column: Column) -> bool:
    """For a column that was taken for names in fewer rows, where categories may all have differed."""
    return not column.name or 2 * column.different > len(column) or len(column) < _TELLING_ROWS


def is_saved_index(column: Column) -> bool:
    """Whole numbers under no heading, as pandas and R write the numbers of their rows."""
    return column.name in ("", _PANDAS_BLANK) and column.integers is not None


def identifiers(column: Column, rows: Array | None = None) -> Sequence[Any]:
    """The names in the given rows, or in all, in their own type. In text, plain integers are taken for integers."""
    named = column if rows is None else column.take(rows)
    if (named.originals is None or not named.is_text) and (integers := named.integers) is not None:
        counts = len(integers) and (np.diff(integers) == 1).all()
        return range(integers[0], integers[-1] + 1) if counts else list(integers.tolist())
    labels, codes = named.spelled
    if len(codes) and codes.min() < 0:
        raise nameless(named, int(np.argmin(codes)))
    names = labels.take(codes)
    if named.originals is None:
        # Padding must not change the type.
        trimmed = replace(named, cells=names)
        return list(names.to_pylist()) if trimmed.integers is None else identifiers(trimmed)
    pairs = zip(names.to_pylist(), named.originals(), strict=True)
    return [name if isinstance(value, str) else value for name, value in pairs]


def nameless(column: Column, row: int) -> InputError:
    message = f"{column.place(row)}: this object has no name."
    if column.name:
        message += f" If column {column.name!r} does not name the objects, "
        message += f"give {option('objects')}, or list it with {option('ignore')}"
    return InputError(message)


def _is_called_names(column: Column) -> bool:
    return words.words_of(column.name)[-1] in words.NAMES or column.name == _PANDAS_BLANK


def _is_words(column: Column) -> bool:
    labels = column.sample.spelled.labels
    return 2 * int(matching(labels, f"{words.FIGURE.pattern}|{words.MARK.pattern}").sum()) < len(labels)


def _are_amounts(column: Column) -> bool:
    """Such as 39 mm or Jan-19, which look like words."""
    sample = column.sample
    try:
        return may_be_quantities(sample) and 2 * len(quantities_of(sample).strays) < sample.filled
    except AmbiguousError:
        return True


def _is_label(column: Column) -> bool:
    """Whole numbers may name objects, unlike measurements, or marks with a slip among them."""
    return not matching(column.sample.spelled.labels, r"-?\d*[.,]\d+").any() and 2 * len(column.non_marks()) > len(
        column
    )


def _all_differ(column: Column) -> bool:
    return all(part.different == len(part) for part in (column.sample, column))


def _nearly_all_differ(column: Column) -> bool:
    are_different = all(part.different >= _NEARLY_ALL * len(part) for part in (column.sample, column))
    return are_different and column.filled == len(column)


def _mostly_differ(column: Column) -> bool:
    return all(2 * part.different > len(part) for part in (column.sample, column))
