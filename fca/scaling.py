"""Tables to contexts. A column of marks is one attribute; any other is scaled nominally, as column=value."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .context import Context, plain, require_distinct
from .errors import InputError, require_known
from .ragged import Array, Ragged

log = logging.getLogger("fca")

_ZERO_FRACTION = r"([.,]0*)?(e[+-]?0+)?"
_YES = re.compile(rf"1{_ZERO_FRACTION}|[x×✓✔]|true|yes", re.IGNORECASE)
_NO = re.compile(rf"0{_ZERO_FRACTION}|[.-]|false|no", re.IGNORECASE)
_MARK = re.compile(f"{_YES.pattern}|{_NO.pattern}", re.IGNORECASE)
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
    cells: Any

    def rows_in(self, spelling: re.Pattern[str]) -> Array:
        return np.array([bool(spelling.fullmatch(label)) for label in self.labels] + [False])[self.codes]

    @cached_property
    def is_marks(self) -> bool:
        return all(map(_MARK.fullmatch, self.labels))

    @cached_property
    def strays(self) -> Array:
        """The rows that hold something other than a mark."""
        return np.flatnonzero((self.codes >= 0) & ~self.rows_in(_MARK))

    @property
    def is_mostly_marks(self) -> bool:
        return any(map(_MARK.fullmatch, self.labels)) and 2 * len(self.strays) < len(self.codes)


def column_of(name: str, cells: Any) -> Column:
    try:
        codes, values = pd.factorize(cells)
    except TypeError:
        raise InputError(f"column {name!r} holds lists or other collections; a cell needs one value") from None
    # Values that differ only in padding or type share a label.
    numbers: dict[str, int] = {}
    merged = [numbers.setdefault(label, len(numbers)) if label else -1 for label in map(_label, values)]
    return Column(name, list(numbers), np.array([*merged, -1], np.int32)[codes], cells)


def _label(value: Any) -> str:
    # One missing value turns a column of integers into floats.
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return plain(str(value)).strip()


def scale_frame(frame: pd.DataFrame, roles: ColumnRoles) -> Context:
    """The index names the objects, unless it is the default one and a column does."""
    columns = [column_of(_label(name), cells.array) for name, cells in frame.items()]
    return scale(columns, roles, len(frame), lambda row: f"row {frame.index[row]!r}", frame.index)


def scale(
    columns: list[Column], roles: ColumnRoles, row_count: int, place: Place, index: "pd.Index[Any] | None" = None
) -> Context:
    """Without an `index`, the table is from a file, whose empty rows may be mere padding."""
    columns = [column for column in columns if column.name or column.labels]
    chosen = [*roles.nominal, *roles.ignore, *([] if roles.objects is None else [str(roles.objects)])]
    require_known("column", chosen, [column.name for column in columns])
    for number, column in enumerate(columns[1:], 2):
        if not column.name:
            raise InputError(
                f"{place(int(np.argmax(column.codes >= 0)))}: {column.labels[0]!r} is in column {number}, which has "
                "no name. The first row must name the columns, with no title above it"
            )
    require_distinct("column", [column.name for column in columns])
    filled = np.zeros(row_count, bool)
    for column in columns:
        filled |= column.codes >= 0
    columns = [column for column in columns if column.name not in roles.ignore or column.name == roles.objects]
    labelled = index is not None and not index.equals(pd.RangeIndex(row_count))
    names = (
        _name_column(columns, roles, int(filled.sum()), index is None)
        if roles.objects is not None or not labelled
        else None
    )
    columns = [column for column in columns if column is not names]

    # An empty row is an object only where an empty cell can mean "no" and objects have no names.
    blanks_count = names is None and all(column.is_marks and not column.rows_in(_NO).any() for column in columns)
    rows = np.arange(row_count) if index is not None or blanks_count else np.flatnonzero(filled)
    if names is not None:
        ids = _identifiers(names, rows, place)
    else:
        ids = list(range(1, len(rows) + 1)) if index is None else index.tolist()
    _require_clean_marks(columns, roles, place)
    if names is not None and names.name and roles.objects is None:
        log.info("Column %r names the objects; list it as nominal to make attributes of it instead.", names.name)
    for column in columns:
        if len(column.labels) == len(rows) > 2 and column.name not in roles.nominal:
            log.info("Column %r has another value in every row; it could name the objects, or be ignored.", column.name)
    return _context(ids, [replace(column, codes=column.codes[rows]) for column in columns], roles)


def _name_column(columns: list[Column], roles: ColumnRoles, row_count: int, from_file: bool) -> Column | None:
    """The chosen column, or else the first if it reads as names rather than as a property."""
    if roles.objects is not None:
        return next(column for column in columns if column.name == str(roles.objects))
    if not columns or (columns[0].name and columns[0].name in roles.nominal):
        return None
    first, others = columns[0], columns[1:]
    # Names that repeat are still taken for names, so that the repeat is reported.
    distinct, mostly_distinct = len(first.labels) == row_count, 2 * len(first.labels) > row_count
    if not first.name or (mostly_distinct and _IDENTIFIER.fullmatch(first.name)):
        return first
    if first.is_marks or first.is_mostly_marks or not others:
        return None
    heads_cross_table = len(others) > 1 and all(column.is_marks for column in others)
    # A DataFrame has an index for names, so it takes more to see them in a column.
    if not from_file:
        return first if heads_cross_table and distinct else None
    is_text = not all(map(_NUMBER.fullmatch, first.labels))
    return first if (heads_cross_table and mostly_distinct) or (is_text and distinct and row_count > 1) else None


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


def _require_clean_marks(columns: list[Column], roles: ColumnRoles, place: Place) -> None:
    """In a cross table, a stray value is far more likely a slip, or a row of totals, than something to scale."""
    free = [column for column in columns if column.name not in roles.nominal]
    suspects = [column for column in free if not column.is_marks and column.is_mostly_marks]
    clean = sum(column.is_marks for column in free)
    nearly_clean = clean + sum(len(column.strays) == 1 for column in suspects)
    for column in suspects:
        label = column.labels[column.codes[column.strays[0]]]
        # Beside a single column of marks, small numbers are as likely to be counts.
        among_marks = 2 * clean >= len(free) and (clean > 1 or not _NUMBER.fullmatch(label))
        if among_marks or nearly_clean > max(2, len(free) / 2):
            raise InputError(
                f"{place(column.strays[0])}, column {column.name!r}: {label!r} is not a mark such as 1, 0, X or an "
                "empty cell. Correct it, or list the column as nominal to scale it by value"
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
