"""Object–attribute pairs, alone or as two columns of a log."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ..context import Context
from ..errors import InputError
from ..limits import require_counts
from ..option_names import option
from ..ragged import Array, Ragged
from ..reading_options import ReadingOptions
from ..scaling import words
from ..scaling.automatic import is_free_text
from ..scaling.categories import merged_words, split
from ..scaling.column import FEW_VALUES, LIST_SEPARATOR, Column, Table, matching
from ..scaling.objects import identifiers, nameless
from ..scaling.scales import Scaled
from ..scaling.spec import Scale
from ..scaling.table import NAMES_OBJECTS, record

_TELLING_ROWS = 8
_MANY_OBJECTS = 100
_NARROW_COLUMNS = 4
_SMALLEST_MEAN_GROUP = 1.25
_LARGEST_MEAN_GROUP = 30
_LOG_COLUMNS = 12
_MOST_PER_LINE = 3
_NEARLY_ALL = 0.9
_MOST = 0.8


class Pairing(NamedTuple):
    objects: Column
    attributes: Column


def chosen_pairing(table: Table, columns: list[Column], options: ReadingOptions) -> Pairing:
    """For a table that is known to hold pairs."""
    objects, attributes = (
        None if name is None else table.column(name) for name in (options["objects"], options["attributes"])
    )
    others = [column for column in columns if column is not objects and column is not attributes]
    if objects is not None and objects is attributes:
        raise InputError(f"column {objects.name!r} cannot hold both the objects and the attributes")
    if objects is not None and attributes is not None:
        return Pairing(objects, attributes)
    if objects is None and attributes is None:
        if found := _oriented(*others) if len(others) == 2 else _log(columns):
            return found
    elif len(others) == 1:
        return Pairing(objects or others[0], others[0]) if attributes is None else Pairing(others[0], attributes)
    raise InputError(
        f"pairs need two columns, and there are {len(columns)}; "
        f"name them with {option('objects')} and {option('attributes')}"
    )


def inferred_pairing(table: Table, columns: list[Column], named: Column | None) -> Pairing | None:
    """None for a table with one object a row. `named` is the column that the user gave for the objects."""
    if len(columns) < 2 or table.index is not None:
        return None
    if len(columns) == 2:
        return _two_columns(table, columns, named)
    if len(columns) <= _NARROW_COLUMNS:
        varied = [column for column in columns if column is named or column.different > 1]
        if len(varied) == 2 and _is_called(_oriented(*varied).attributes, words.ITEMS):
            return _two_columns(table, varied, named)
    found = _log(columns)
    if found is not None and named in (None, found.objects):
        return found
    if named is None:
        _require_no_sales(columns)
    return _list_by_structure(columns, named)


def _is_called(column: Column, vocabulary: set[str]) -> bool:
    return not vocabulary.isdisjoint(words.words_of(column.name))


def _oriented(first: Column, second: Column) -> Pairing:
    """The objects come first, unless the columns' names say otherwise."""

    def as_objects(column: Column) -> int:
        return -1 if _is_called(column, words.ITEMS) else int(_is_called(column, words.HOLDERS - {"name", "id"}))

    return Pairing(second, first) if as_objects(second) > as_objects(first) else Pairing(first, second)


def _two_columns(table: Table, columns: list[Column], named: Column | None) -> Pairing | None:
    pairing = _oriented(*columns) if named is None else Pairing(named, columns[columns[0] is named])
    objects, attributes = pairing
    if not objects.name or objects.is_marks or attributes.is_marks or _are_amounts(attributes):
        return None
    says_items, says_holders = _is_called(attributes, words.ITEMS), _is_called(objects, words.HOLDERS)
    if len(objects.spelled.labels) == table.row_count:
        if table.has_header and not (says_items and says_holders):
            return None
        if (listing := matching(attributes.values.labels, ".*[,;|].*")).any():
            as_multi = option("columns", [f"{attributes.name}=multi"])
            advice = f"give {as_multi} to split the cells, or {option('shape', 'pairs')} to keep them"
            row = int(np.argmax(attributes.values.per_row(listing, False)))
            raise attributes.error(row, f"may list several attributes; {advice}")
        return pairing
    if named is not None or says_items:
        return pairing
    # What is said of one object only is a name or a remark, and would make no concept.
    is_shared = attributes.different < _NEARLY_ALL * table.row_count or table.row_count < _TELLING_ROWS
    if not table.has_header and is_shared:
        return pairing
    if attributes.different == table.row_count and not is_shared and not says_holders:
        return None
    if _are_amounts(objects):
        return None
    distinct = _distinct_pairs(objects, attributes)
    # A list of pairs has little reason to say anything twice; rows of two categories soon must.
    if 2 * distinct <= table.row_count and not says_holders:
        return None
    is_list = distinct == table.row_count >= _TELLING_ROWS or objects.different > _MANY_OBJECTS
    if is_shared and not _are_figures(attributes) and not is_free_text(attributes) and (says_holders or is_list):
        return pairing
    raise InputError(
        f"cannot tell whether each row pairs an object ({objects.name}) with an attribute ({attributes.name}), or "
        f"is an object of its own; give {option('shape', 'pairs')} or {option('shape', 'many-valued')}"
    )


def _are_amounts(column: Column) -> bool:
    labels = column.sample.values.labels
    fractions = pc.any(pc.match_substring_regex(labels, r"\d[.,:/-]\d")).as_py()
    return bool(fractions and matching(labels, words.FIGURE.pattern).all())


def _log(columns: list[Column]) -> Pairing | None:
    """A log numbers its transactions, and within one of them only the item varies."""
    for key in filter(_numbers_transactions, columns):
        found = list(islice(_varying(columns, key), 2))
        if len(found) == 1 and not found[0].is_marks and not _are_figures(found[0]):
            return Pairing(key, found[0])
    return None


def _varying(columns: list[Column], key: Column) -> Iterator[Column]:
    """The columns that differ between some rows with the same key."""
    owners = key.spelled.codes
    firsts = np.append(_first_rows(owners), np.argmin(owners))[owners]
    return (column for column in columns if (column.spelled.codes != column.spelled.codes[firsts]).any())


def _list_by_structure(columns: list[Column], named: Column | None) -> Pairing | None:
    """A list of who has what, under any headings. Other columns may describe the holder, the item or the line.

    Each holder has a run of rows, the runs differ in length, and an item recurs in many runs but not within one.
    """
    if len(columns) > _LOG_COLUMNS or not len(columns[0]):
        return None
    repeating = sorted(filter(_may_be_paired, columns), key=lambda column: -column.different)
    for key in (column for column in repeating if named in (None, column)):
        items = [column for column in repeating if column is not key and _is_list(key, column, len(columns))]
        if not items:
            continue
        item = max(items, key=lambda each: (_is_called(each, words.ITEMS), not _is_numbered(each)))
        per_line = list(_varying(list(_varying(columns, key)), item))
        is_plain = _is_numbered(key) or _is_called(item, words.ITEMS) or named is not None
        if is_plain and not per_line:
            return Pairing(key, item)
        has_names = any(each.different == len(each) and not _are_figures(each) for each in per_line)
        is_narrow = len(columns) <= _NARROW_COLUMNS
        may_be_lines = is_narrow or (_is_numbered(key) and len(per_line) <= _MOST_PER_LINE)
        if named is None and may_be_lines and (not has_names or _is_called(item, words.ITEMS)):
            raise _rows_or_values(key, item)
    return None


def _may_be_paired(column: Column) -> bool:
    """Names or codes that repeat, and no measurements, dates or years."""
    labels = column.sample.values.labels
    if column.is_marks or column.holds_lists or matching(labels, r"(1[89]|20)\d\d").all():
        return False
    if _are_amounts(column) and not _is_numbered(column):
        return False
    return column.different > 1 and len(column) >= _SMALLEST_MEAN_GROUP * column.different


def _is_list(key: Column, item: Column, width: int) -> bool:
    owners = key.spelled.codes
    is_said = width <= _NARROW_COLUMNS and _is_called(item, words.ITEMS)
    if key.filled < _MOST * len(key) or _is_called(key, words.ITEMS) or (_are_figures(item) and not is_said):
        return False
    runs = 1 + np.count_nonzero(np.diff(owners[owners >= 0]))
    is_grouped = _NEARLY_ALL * runs <= key.different and len(key) >= _TELLING_ROWS
    is_code = _is_numbered(key) and _is_called(key, words.IDENTIFIERS)
    if not (is_said or is_grouped or is_code):
        return False
    distinct = _distinct_pairs(key, item)
    if distinct < _MOST * len(key) or distinct < _SMALLEST_MEAN_GROUP * max(key.different, item.different):
        return False
    # In a panel or an experiment, nearly every subject has the same number of rows.
    return is_said or np.bincount(key.spelled.counts()).max() < _MOST * key.different


def _distinct_pairs(first: Column, second: Column) -> int:
    return len(
        np.unique(first.spelled.codes.astype(np.int64) * (len(second.spelled.labels) + 1) + second.spelled.codes)
    )


def _is_numbered(column: Column) -> bool:
    """A program that takes the numbers for amounts saves 12 as 12.0 or 1.2E+01."""
    return bool(matching(column.sample.spelled.labels, r"\D*\d+|\d+\.0+|[\d.]+e\+\d+").all())


def _numbers_transactions(column: Column) -> bool:
    is_purchase = _is_called(column, words.PURCHASES)
    if not is_purchase and not _is_called(column, {"id"}) and not re.fullmatch(r"column\d+", column.name):
        return False
    if column.is_marks or not _is_numbered(column):
        return False
    # An id that repeats now and then is a slip in a table, not a transaction.
    least, mean = (2, 1) if is_purchase else (FEW_VALUES + 1, _SMALLEST_MEAN_GROUP)
    is_grouped = column.different >= least and mean < len(column) / column.different <= _LARGEST_MEAN_GROUP
    return is_grouped and bool(column.spelled.codes.min() >= 0)


def _first_rows(codes: Array) -> Array:
    """The row in which each label first occurs, which is the order in which labels are numbered."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def _are_figures(column: Column) -> bool:
    """Numbers that are not said to identify anything."""
    are_codes = _is_called(column, words.IDENTIFIERS | words.CODES)
    return not are_codes and bool(matching(column.values.labels, words.FIGURE.pattern).all())


def _require_no_sales(columns: list[Column]) -> None:
    """Lines of orders, with quantities or prices, can be analysed by order or by line."""
    items = [column for column in columns if _is_called(column, words.ITEMS) and not column.is_marks]
    for key in columns if items else ():
        name = words.words_of(key.name)
        holders = words.HOLDERS if len(columns) <= _NARROW_COLUMNS else words.PURCHASES
        is_key = name[0] in holders and (len(name) == 1 or name[-1] in words.IDENTIFIERS)
        if is_key and key not in items and not key.is_marks and key.different < len(key):
            raise _rows_or_values(key, items[0])


def _rows_or_values(key: Column, item: Column) -> InputError:
    return InputError(
        f"{key.name!r} repeats, so the objects may be its values or the rows. "
        f"Give {option('shape', 'many-valued')} for the rows, "
        f"or {option('objects', key.name)} with {option('attributes', item.name)}"
    )


def _whole_numbers(column: Column) -> Column:
    """A table with a gap saves its identifiers as 7.0."""
    labels = column.values.labels
    if not column.is_text or not matching(labels, r"\d+\.0").any() or not matching(labels, r"\d+(\.0)?").all():
        return column
    return replace(column, cells=pc.replace_substring_regex(column.cells, r"\.0\s*$", ""))


def pairs_context(table: Table, pairing: Pairing, automatic: bool, known: Collection[str] = ()) -> Context:
    """A pair with no attribute gives an object that has none. `known` are the attributes of a fitted scaling."""
    objects, attributes = pairing
    objects = _whole_numbers(objects)
    owners = objects.values.codes
    if len(owners) and owners.min() < 0:
        raise nameless(objects, int(np.argmin(owners)))
    ids = identifiers(objects, _first_rows(owners))
    if attributes.holds_lists:
        categories, lists = split(attributes, LIST_SEPARATOR, known)
        listed = attributes.values.codes >= 0
        held = lists.take(attributes.values.codes[listed])
        owners, codes = owners[listed][held.owners()], held.values
    else:
        categories = merged_words(_whole_numbers(attributes).values, known)
        present = categories.coded.codes >= 0
        owners, codes = owners[present], categories.coded.codes[present]
    require_counts(len(ids), len(categories.coded.labels))
    names = categories.coded.labels.to_pylist()
    description = f"names {len(names):,} attributes{categories.remark()}"
    roles = {
        objects.name: NAMES_OBJECTS,
        attributes.name: Scaled(Scale("attributes"), description, notation=attributes.unusual_missing()),
    }
    unused = Scaled(Scale("ignore", reason="not one of the pair"), "left out: not one of the pair")
    return Context(
        ids,
        names,
        Ragged.from_pairs(owners, codes, len(ids)),
        {name: (attributes.name, name) for name in names},
        scaling=[record(column.name, roles.get(column.name, unused), automatic) for column in table.columns],
        layout={"shape": "pairs", "objects": objects.name, "attributes": attributes.name},
    )
