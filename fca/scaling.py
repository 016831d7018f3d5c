"""Tables to contexts. A column of marks is one attribute; any other is scaled nominally, as column=value."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .context import Context, require_distinct
from .errors import InputError, unknown
from .ragged import Array, Ragged

_YES = frozenset({"1", "1.0", "x", "×", "✓", "✔", "true", "yes"})
_NO = frozenset({"0", "0.0", ".", "-", "false", "no"})
_IDENTIFIER = re.compile(r"(.*[ _-])?(id|name|object)|Unnamed: 0", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?[0-9]*[.,]?[0-9]+")

Place = Callable[[int], str]


@dataclass(frozen=True)
class ColumnRoles:
    """The column that names the objects, the columns to scale by value, and those to leave out."""

    objects: str | None = None
    nominal: Sequence[str] = ()
    ignore: Sequence[str] = ()

    def __post_init__(self) -> None:
        for role in ("nominal", "ignore"):
            names = getattr(self, role)
            object.__setattr__(self, role, [names] if isinstance(names, str) else list(map(str, names)))


@dataclass(frozen=True)
class Column:
    """Cell i is labels[codes[i]], or empty if its code is -1. `cells` are the values as they were given."""

    name: str
    labels: list[str]
    codes: Array
    cells: Array

    def rows_in(self, spellings: frozenset[str]) -> Array:
        return np.array([label.casefold() in spellings for label in self.labels] + [False])[self.codes]

    @property
    def is_marks(self) -> bool:
        return all(label.casefold() in _YES or label.casefold() in _NO for label in self.labels)


def column_of(name: str, cells: Array) -> Column:
    try:
        codes, values = pd.factorize(cells)
    except TypeError:
        raise InputError(f"column {name!r} holds lists or other collections; a cell needs one value") from None
    # Values that differ only in padding or type share a label.
    numbers: dict[str, int] = {}
    merged = [numbers.setdefault(label, len(numbers)) if label else -1 for label in map(_label, values)]
    return Column(name, list(numbers), np.array([*merged, -1])[codes], cells)


def _label(value: Any) -> str:
    # One missing value turns a column of integers into floats.
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return unicodedata.normalize("NFC", str(value)).strip()


def scale_frame(frame: pd.DataFrame, roles: ColumnRoles) -> Context:
    """The index names the objects, unless it is the default one and a column does."""
    columns = [column_of(_label(name), cells.to_numpy(object)) for name, cells in frame.items()]
    return scale(columns, roles, len(frame), lambda row: f"row {frame.index[row]!r}", frame.index)


def scale(
    columns: list[Column], roles: ColumnRoles, row_count: int, place: Place, index: "pd.Index[Any] | None" = None
) -> Context:
    """Without an `index`, the table is from a file, whose empty rows may be mere padding."""
    columns = [column for column in columns if column.name or column.labels]
    for name in (*roles.nominal, *roles.ignore, *([] if roles.objects is None else [roles.objects])):
        if all(column.name != str(name) for column in columns):
            raise unknown("column", str(name), [column.name for column in columns])
    require_distinct("column", [column.name for column in columns])
    filled = np.zeros(row_count, bool)
    for column in columns:
        filled |= column.codes >= 0
    columns = [column for column in columns if column.name not in roles.ignore or column.name == roles.objects]
    labelled = index is not None and not index.equals(pd.RangeIndex(row_count))
    names = _name_column(columns, roles, filled) if roles.objects is not None or not labelled else None
    columns = [column for column in columns if column is not names]

    # An empty row is an object only where an empty cell can mean "no" and objects have no names.
    blanks_count = names is None and all(column.is_marks and not column.rows_in(_NO).any() for column in columns)
    rows = np.arange(row_count) if index is not None or blanks_count else np.flatnonzero(filled)
    if names is not None:
        ids = _identifiers(names, rows, place)
    else:
        ids = list(range(1, len(rows) + 1)) if index is None else index.tolist()
    _require_clean_marks(columns, roles, place)
    return _context(ids, [replace(column, codes=column.codes[rows]) for column in columns], roles)


def _name_column(columns: list[Column], roles: ColumnRoles, filled: Array) -> Column | None:
    """The chosen column, or else the first if it reads as names rather than as a property."""
    if roles.objects is not None:
        return next(column for column in columns if column.name == str(roles.objects))
    if not columns or columns[0].name in roles.nominal:
        return None
    first, others = columns[0], columns[1:]
    distinct = len(first.labels) == filled.sum()
    if not first.name or (distinct and _IDENTIFIER.fullmatch(first.name)):
        return first
    if first.is_marks or not others or _mostly_marks(first):
        return None
    is_text = not all(map(_NUMBER.fullmatch, first.labels))
    heads_cross_table = all(column.is_marks for column in others) and 2 * len(first.labels) > filled.sum()
    return first if heads_cross_table or (distinct and is_text and len(first.labels) > 1) else None


def _identifiers(column: Column, rows: Array, place: Place) -> list[Any]:
    advice = f"If column {column.name!r} does not name the objects, list it as nominal" if column.name else ""
    first: dict[int, int] = {}
    for row, code in zip(rows.tolist(), column.codes[rows].tolist(), strict=True):
        if code < 0:
            raise InputError(f"{place(row)}: this object has no name. {advice}".strip())
        if first.setdefault(code, row) != row:
            earlier = place(first[code])
            raise InputError(f"{place(row)}: {column.labels[code]!r} already names {earlier}. {advice}".strip())
    ids = [
        column.labels[code] if isinstance(cell, str) else cell
        for code, cell in zip(first, column.cells[rows], strict=True)
    ]
    # Text has no types, so a column of plain integers is taken for integers; 007 stays text.
    if all(isinstance(name, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in ids):
        return list(map(int, ids))
    return ids


def _mostly_marks(column: Column) -> bool:
    strays = (column.codes >= 0) & ~column.rows_in(_YES | _NO)
    return bool(2 * strays.sum() < len(strays)) and bool(column.rows_in(_YES | _NO).any())


def _require_clean_marks(columns: list[Column], roles: ColumnRoles, place: Place) -> None:
    """In a cross table, a stray value is far more likely a slip than a column meant for scaling."""
    for column in columns:
        if not column.name:
            raise InputError(
                f"{place(int(np.argmax(column.codes >= 0)))}: {column.labels[0]!r} is in a column with no name"
            )
    free = [column for column in columns if column.name not in roles.nominal]
    if 2 * sum(column.is_marks for column in free) < len(free):
        return
    for column in free:
        if not column.is_marks and _mostly_marks(column):
            row = int(np.argmax((column.codes >= 0) & ~column.rows_in(_YES | _NO)))
            raise InputError(
                f"{place(row)}, column {column.name!r}: {column.labels[column.codes[row]]!r} is not a mark such "
                "as 1, 0, X or an empty cell. Correct it, or list the column as nominal to scale it by value"
            )


def _context(ids: list[Any], columns: list[Column], roles: ColumnRoles) -> Context:
    attributes: list[str] = []
    origins: dict[str, tuple[str, str | None]] = {}
    numbers = np.empty((len(ids), len(columns)), np.int32)
    for index, column in enumerate(columns):
        if column.is_marks and column.name not in roles.nominal:
            numbers[:, index] = np.where(column.rows_in(_YES), len(attributes), -1)
            attributes.append(column.name)
            origins[column.name] = (column.name, None)
        else:
            numbers[:, index] = np.where(column.codes < 0, -1, column.codes + len(attributes))
            attributes.extend(f"{column.name}={label}" for label in column.labels)
            origins.update({f"{column.name}={label}": (column.name, label) for label in column.labels})
    held = numbers >= 0
    return Context(ids, attributes, Ragged.from_sizes(held.sum(axis=1), numbers[held]), origins)
