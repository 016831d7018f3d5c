"""A table, whatever it was read from. Work is done on each distinct value, not on each cell."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError, unknown
from ..option_names import option
from ..ragged import Array
from ..text import tidy
from . import words

# Joins the items of a cell that holds a list.
LIST_SEPARATOR = "\x1f"
FEW_VALUES = 10
SAMPLE_ROWS = 1_000

Place = Callable[[int], str]


def flags(booleans: pa.Array) -> Array:
    return np.asarray((booleans.fill_null(False) if booleans.null_count else booleans).to_numpy(zero_copy_only=False))


def matching(labels: pa.Array, pattern: str) -> Array:
    return flags(pc.match_substring_regex(labels, f"(?i)^(?:{pattern})$"))


class Coded(NamedTuple):
    """Cell i is labels[codes[i]], or has no value if its code is -1. Labels are distinct texts."""

    labels: pa.Array
    codes: Array

    @staticmethod
    def of(cells: pa.Array) -> "Coded":
        encoded = pc.dictionary_encode(cells)
        codes = encoded.indices
        return Coded(encoded.dictionary, (codes.fill_null(-1) if codes.null_count else codes).to_numpy())

    def per_row(self, per_label: Array, absent: Any) -> Array:
        return np.append(per_label, np.array(absent, per_label.dtype)).take(self.codes)

    def renamed(self, labels: pa.Array) -> "Coded":
        """Labels that get one name are merged."""
        if labels.equals(self.labels):
            return self
        merged = Coded.of(labels)
        return Coded(merged.labels, self.per_row(merged.codes, -1))

    def without(self, dropped: Array) -> "Coded":
        if not dropped.any():
            return self
        numbers = np.where(dropped, -1, np.cumsum(~dropped) - 1).astype(np.int32)
        return Coded(self.labels.filter(~dropped), self.per_row(numbers, -1))

    def counts(self) -> Array:
        return np.bincount(self.codes + 1, minlength=len(self.labels) + 1)[1:]


@dataclass(frozen=True)
class Notation:
    """How a table writes its values. The first three are the user's.

    A number such as 1,234 reads two ways. `likely_decimal` decides, unless it is written with `doubtful_mark`.
    """

    missing: Sequence[str] | None = None
    decimal: str | None = None
    date_format: str | None = None
    likely_decimal: str = "."
    doubtful_mark: str | None = ","


@dataclass(frozen=True, eq=False)
class Column:
    """`cells` are text or numbers. `originals` gives the values in their own types, if the source has types.

    A column with a `fault` could not be read, which is an error only once its cells are asked for.
    """

    name: str
    cells: pa.Array
    notation: Notation
    place: Place
    originals: Callable[[], list[Any]] | None = None
    holds_lists: bool = False
    fault: str | None = None

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def is_text(self) -> bool:
        return bool(pa.types.is_string(self.cells.type))

    def take(self, rows: Array) -> "Column":
        place, originals = self.place, self.originals

        def chosen() -> list[Any]:
            return list(map(originals().__getitem__, rows.tolist())) if originals else []

        cells = self.cells.take(rows)
        return replace(self, cells=cells, place=lambda row: place(int(rows[row])), originals=originals and chosen)

    @property
    def sample(self) -> "Column":
        """Rows from all over the column, which rule most things out without a pass over the rest."""
        return self if len(self) <= SAMPLE_ROWS else self._sample

    @cached_property
    def _sample(self) -> "Column":
        return self.take(np.linspace(0, len(self) - 1, SAMPLE_ROWS).astype(np.int64))

    @cached_property
    def spelled(self) -> Coded:
        """Every cell that is not empty, trimmed and composed."""
        if self.fault:
            advice = f"To leave it out, give {option('ignore', [self.name])}"
            raise InputError(f"column {self.name!r} {self.fault}. {advice}")
        raw = Coded.of(self.cells)
        labels = pc.utf8_trim_whitespace(raw.labels.cast(pa.string()))
        if (foreign := ~flags(pc.string_is_ascii(labels))).any():
            composed = pa.array(map(_composed, labels.filter(foreign).to_pylist()), pa.string())
            labels = pc.replace_with_mask(labels, foreign, composed)
        coded = raw.renamed(labels)
        return coded.without(flags(pc.equal(coded.labels, "")))

    @cached_property
    def values(self) -> Coded:
        """The cells that are not missing."""
        labels = self.spelled.labels
        missing = flags(pc.is_in(labels, pa.array(self.missing_words, pa.string())))
        if self.notation.missing is None and missing.any():
            others = labels.filter(~missing)
            query = flags(pc.equal(labels, "?"))
            if not (len(others) and matching(others, f"{words.MARK.pattern}|{words.FIGURE.pattern}").all()):
                missing = missing & ~query
                if _are_two_letter_codes(others):
                    missing = missing & ~flags(pc.equal(labels, "NA"))
        return self.spelled.without(missing)

    @property
    def missing_words(self) -> Sequence[str]:
        """In a column of numbers or marks."""
        return words.USUALLY_MISSING if self.notation.missing is None else self.notation.missing

    def unusual_missing(self, by_value: bool = False) -> dict[str, Any]:
        """For the record: the texts that were missing, unless they are the usual ones. Categories may be ? or NA."""
        missing = list(self.missing_words)
        if by_value and self.is_text:
            texts = pa.array(missing, pa.string())
            missing = texts.filter(~flags(pc.is_in(texts, self.values.labels))).to_pylist()
        return {} if missing == list(words.USUALLY_MISSING) else {"missing": missing}

    @cached_property
    def filled(self) -> int:
        return int(np.count_nonzero(self.values.codes >= 0))

    @property
    def has_many_values(self) -> bool:
        return any(len(column.values.labels) > FEW_VALUES for column in (self.sample, self))

    @cached_property
    def integers(self) -> Array | None:
        """The cells as numbers, if all are plain integers; 007 is not."""
        cells = self.cells
        if cells.null_count or not (self.is_text or pa.types.is_signed_integer(cells.type)):
            return None
        try:
            cells[:1].cast(pa.int64())
            integers = cells.cast(pa.int64())
        except pa.ArrowInvalid:
            return None
        return np.asarray(integers.to_numpy()) if integers.cast(cells.type).equals(cells) else None

    @cached_property
    def different(self) -> int:
        """How many different cells there are. Identifiers often count up, which takes no hashing to see."""
        return len(self) if self.counts_up else len(self.spelled.labels)

    @property
    def counts_up(self) -> bool:
        return self.integers is not None and bool((self.integers[1:] > self.integers[:-1]).all())

    @cached_property
    def is_marks(self) -> bool:
        """Whether it is a yes/no column. One with no values is."""
        mark = words.MARK.pattern
        if self.sample is not self and not matching(self.sample.values.labels, rf"{mark}|\?").all():
            return False
        return bool(matching(self.values.labels, mark).all())

    def rows_matching(self, pattern: str) -> Array:
        return self.values.per_row(matching(self.values.labels, pattern), False)

    def non_marks(self) -> Array:
        """The rows that hold a value other than a mark."""
        return np.flatnonzero((self.values.codes >= 0) & ~self.rows_matching(words.MARK.pattern))

    def text_at(self, row: int) -> str:
        cell = self.cells[int(row)].cast(pa.string()).as_py()
        return tidy(cell or "")

    def error(self, row: int, complaint: str) -> InputError:
        return InputError(f"{self.place(int(row))}, column {self.name!r}: {self.text_at(row)[:80]!r} {complaint}")


def _composed(label: str) -> str:
    text = tidy(label)
    return unicodedata.normalize("NFKC", text) if text.isdecimal() else text


def _are_two_letter_codes(labels: pa.Array) -> bool:
    return len(labels) > 0 and bool(flags(pc.match_substring_regex(labels, "^[A-Z]{2}$")).all())


@dataclass(frozen=True)
class Table:
    """`index` holds a DataFrame's own object names, and `has_header` is false if the columns got numbers for names.

    `numbers` are those of the rows of a sorted or filtered DataFrame, for objects that nothing names.
    """

    columns: list[Column]
    row_count: int
    index: Sequence[Any] | None = None
    has_header: bool = True
    is_frame: bool = False
    numbers: Sequence[int] | None = None

    def take(self, rows: Array) -> "Table":
        if len(rows) == self.row_count:
            return self
        return replace(self, columns=[column.take(rows) for column in self.columns], row_count=len(rows))

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        """By its name, or else by its number from 1."""
        if name in self._by_name:
            return self._by_name[name]
        if name.isdecimal() and 1 <= int(name) <= len(self.columns):
            return self.columns[int(name) - 1]
        raise unknown("column", name, self._by_name)
