"""The values of a column as categories, with the spellings of one value merged."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..ragged import Array, Ragged
from . import words
from .column import FEW_VALUES, LIST_SEPARATOR, Coded, Column, matching
from .quantities import (
    AmbiguousError,
    Quantities,
    has_codes,
    has_months,
    has_trimmings,
    may_be_quantities,
    quantities_of,
)

SEPARATORS = ";|,"
# The share of a column that may be other text, and leave it a column of numbers.
RARE = 0.1
_WORDS = re.compile(r"[^\W\d_]{3,}(?:[ /&'-]+[^\W\d_]+)*")

# With more digits than a float tells apart.
_LONG_DECIMAL = r"[-+]?[0.,]*[1-9](?:[.,]?\d){14,}[.,]?[1-9]0*"
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*["]"""
_LIST = rf"[\[{{](?:{_QUOTED}|[^\[\]{{}}'\":])*[\]}}]"
_LIST_OF_TEXTS = rf"\[(?:\s*(?:{_QUOTED}),?)*\s*\]"
_ITEM = re.compile(rf"{_QUOTED}|[^\s{SEPARATORS}][^{SEPARATORS}]*")


class Categories(NamedTuple):
    """`respelt` gives, for each word that was taken for another, that other. `notation` is that of numbers or dates."""

    coded: Coded
    respelt: dict[str, str]
    notation: Mapping[str, Any] | None = None

    def remark(self) -> str:
        if not self.respelt:
            return ""
        typed, meant = next(iter(self.respelt.items()))
        more = len(self.respelt) - 1
        return f"; {typed!r} read as {meant!r}" + (f", and {more:,} more like it" if more else "")


def categories_of(column: Column) -> Categories:
    """2.50 is 2.5, 31/01/2024 is 2024-01-31, and Red is red. Months, and codes such as 007, stay as typed."""
    coded = column.values
    if may_be_quantities(column) and not has_codes(column) and not has_months(column):
        with suppress(AmbiguousError):
            quantities = quantities_of(column)
            if not len(quantities.strays) and (quantities.are_dates or not has_trimmings(column)):
                distinct = Coded.of(pa.array(quantities.values + 0.0, from_pandas=True))
                if len(distinct.labels) < len(coded.labels) and matching(coded.labels, _LONG_DECIMAL).any():
                    return Categories(coded, {})
                labels = [str(quantities.cut_at(value)) for value in distinct.labels.to_pylist()]
                return Categories(Coded(pa.array(labels, pa.string()), distinct.codes), {}, quantities.notation)
    return merged_words(coded)


def words_among(column: Column, quantities: Quantities) -> tuple[Coded, Array]:
    """The few or rare words among numbers or dates, such as Unknown, and the rows that hold any other text."""
    strays, none = quantities.strays, Coded(pa.array([], pa.string()), np.zeros(0, np.int32))
    if not len(strays) or np.isnan(quantities.values).all():
        return none, strays
    labels, codes = column.values
    is_word = matching(labels, words.WORD) & np.isin(np.arange(len(labels)), codes[strays])
    found = merged_words(column.values.without(~is_word)).coded
    is_text_column = len(found.labels) > FEW_VALUES and len(strays) > RARE * column.filled
    return (none, strays) if is_text_column else (found, strays[found.codes[strays] < 0])


def word_of(label: str) -> str | None:
    """The label without its letter case, width or final full stop. None unless it is made of words."""
    word = unicodedata.normalize("NFKC", label).removesuffix(".")
    return word.casefold() if _WORDS.fullmatch(word) else None


def has_inner_capital(label: str) -> bool:
    return bool(re.search("[a-z][A-Z]", label))


def merged_words(coded: Coded, known: Collection[str] = ()) -> Categories:
    """The spellings of a word take the most frequent one. With `known` words, from a fitted scaling, none is chosen."""
    if known:
        return Categories(coded, {})
    labels: list[str] = coded.labels.to_pylist()
    groups: dict[str, list[int]] = defaultdict(list)
    for code, label in enumerate(labels):
        if word := word_of(label):
            groups[word].append(code)
    alike = [codes for codes in groups.values() if len(codes) > 1]
    # Beside AaBb, letter case carries meaning in AABB too.
    if not alike or any(has_inner_capital(labels[code]) for codes in alike for code in codes):
        return Categories(coded, {})
    counts = coded.counts()
    respelt: dict[str, str] = {}
    for codes in alike:
        usual = labels[max(codes, key=lambda code: (counts[code], -len(labels[code].encode()), labels[code]))]
        respelt |= {labels[code]: usual for code in codes if labels[code] != usual}
    return Categories(coded.renamed(pa.array([respelt.get(label, label) for label in labels])), respelt)


def both_sides(column: Column) -> Coded:
    """A yes/no column, with each side under its most frequent spelling."""
    coded = categories_of(column).coded
    labels, counts, is_yes = (
        np.array(coded.labels.to_pylist(), object),
        coded.counts(),
        matching(coded.labels, words.YES),
    )
    for side in (is_yes, ~is_yes):
        if side.any():
            labels[side] = max(zip(counts[side], labels[side], strict=True))[1]
    return coded.renamed(pa.array(labels, pa.string()))


def writes_lists(column: Column) -> bool:
    """Whether each cell is a list of texts as programs print it, such as ['tea', 'jam']."""
    if not column.is_text or not matching(column.sample.values.labels, _LIST_OF_TEXTS).all():
        return False
    return len(column.values.labels) > 1 and bool(matching(column.values.labels, _LIST_OF_TEXTS).all())


def unbracketed(column: Column) -> Column:
    """If each cell is written like ['tea', 'jam'], [1, 2] or {a,b}, the column of those lists."""
    labels, codes = column.values
    if column.holds_lists or not len(labels) or not matching(labels, _LIST).all():
        return column
    lists = [LIST_SEPARATOR.join(map(_unquoted, _ITEM.findall(label[1:-1]))) for label in labels.to_pylist()]
    return replace(column, cells=pa.array(lists, pa.string()).take(pa.array(codes, mask=codes < 0)), holds_lists=True)


def _unquoted(item: str) -> str:
    if item.startswith('"'):
        return str(json.loads(item, strict=False)).encode(errors="replace").decode()
    return re.sub(r"\\(['\\])", r"\1", item[1:-1]) if item.startswith("'") else item


def split(column: Column, separator: str, known: Collection[str] = ()) -> tuple[Categories, Ragged]:
    """The items that the cells list, and for each of the column's labels the numbers of its items."""
    lists = pc.split_pattern(column.values.labels, separator)
    items = merged_words(Column(column.name, lists.flatten(), column.notation, column.place).values, known)
    owners: Array = pc.list_parent_indices(lists).to_numpy()
    present = items.coded.codes >= 0
    return items, Ragged.from_pairs(owners[present], items.coded.codes[present], len(lists))
