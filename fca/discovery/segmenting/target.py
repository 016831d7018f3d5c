"""What the segments are to explain: an attribute, or a column of numbers."""

import re
from typing import NamedTuple

import numpy as np

from ...context import Context
from ...errors import InputError, unknown
from ...ragged import Array
from ...ranking import column_of, columns_in
from ...scaling import words
from ...scaling.column import Column, Table
from ...scaling.quantities import may_be_quantities, quantities_of
from ..sentences import listed

# Under these scales a cell lists several things, and each is a matter of its own.
_LISTING_SCALES = ("multi", "attributes", "baskets")


class Target(NamedTuple):
    """`values` has a number for each object, or NaN if it is unknown. Unless the target `is_numeric`, that is 1 or 0.

    No condition may use the `own` attributes, which are those of the target's `column`.
    """

    name: str
    values: Array
    is_numeric: bool
    column: str | None = None
    own: tuple[str, ...] = ()


def target_in(context: Context, table: Table | None, name: str) -> Target:
    """A yes/no column and its yes are the same target, whichever of the two the scaling made an attribute."""
    sources = columns_in(context)
    heading, _, value = name.rpartition("=")
    if name not in sources and sources.get(heading) == heading and _is_yes(value):
        name = heading
    column = column_of(name, sources) if name in sources else name
    own = tuple(each for each in context.attributes if column is not None and column_of(each, sources) == column)
    cells = next((each for each in table.columns if each.name == column), None) if table is not None else None
    yeses = [each for each in own if _is_yes(each.removeprefix(f"{column}="))]
    if name not in sources and len(own) == 2 and len(yeses) == 1 and (cells is None or cells.is_marks):
        name = yeses[0]
    if name in sources:
        if not own or any(each["column"] == column and each["scale"] in _LISTING_SCALES for each in context.scaling):
            column, own, cells = None, (name,), None
        return Target(name, _ones_and_zeros(context, cells, name, own), False, column, own)
    if cells is not None and may_be_quantities(cells):
        has_words = any(each["column"] == column and "words" in each.get("notation", {}) for each in context.scaling)
        return Target(name, _numbers(cells, has_words), True, column, own)
    if own:
        raise InputError(f"the target must be one value of the column {name!r}, which has {listed(sorted(own))}")
    columns = {entry["column"]: entry for entry in context.scaling}
    for each in (name, heading):
        if columns.get(each, {}).get("scale") == "ignore":
            raise InputError(f"the column {each!r} cannot be the target, since it is {columns[each]['description']}")
    raise unknown("attribute or column", name, [*context.attributes, *columns], "the target")


def _is_yes(value: str) -> bool:
    return bool(re.fullmatch(words.YES, value, re.IGNORECASE))


def _ones_and_zeros(context: Context, cells: Column | None, name: str, own: tuple[str, ...]) -> Array:
    """A blank is unknown if the column has a way to say no, and otherwise it means no."""

    def having(names: tuple[str, ...]) -> Array:
        has_one = np.zeros(context.shape[0], bool)
        has_one[context.objects_with_any(context.attribute_numbers[each] for each in names)] = True
        return has_one

    values = having((name,))
    if cells is not None:
        is_known = cells.values.codes >= 0
    else:
        is_known = having(own) | any(name in chain for chain in context.chains)
    return np.where(is_known | (is_known == values).all(), values, np.nan)


def _numbers(cells: Column, has_words: bool) -> Array:
    """If the scaling found that it `has_words` among its numbers, their rows are unknown."""
    quantities = quantities_of(cells)
    if quantities.are_dates:
        raise InputError(f"the column {cells.name!r} holds dates; the target must be an attribute or hold numbers")
    texts = quantities.strays[:0] if has_words else quantities.strays
    if len(strays := np.union1d(texts, np.flatnonzero(np.isinf(quantities.values)))):
        raise cells.error(strays[0], "is not a number, which the target must be")
    return quantities.values.copy()
