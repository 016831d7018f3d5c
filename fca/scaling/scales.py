"""One column under one scale (Ganter and Wille, Formal Concept Analysis, section 1.3).

With cuts at 18 and 65, an age of 30 has the attribute 18<=age<65 under bins, age>=18 under the ordinal scale,
and age>=18 and age<=65 under the interordinal one.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..limits import require_within
from ..option_names import option
from ..ragged import Array, Ragged
from ..text import tidy
from . import words
from .categories import SEPARATORS, Categories, both_sides, categories_of, split, unbracketed, words_among
from .column import FEW_VALUES, LIST_SEPARATOR, Coded, Column, flags
from .cuts import QUARTILES, cuts_by
from .quantities import Quantities, position_of, quantities_of
from .spec import Scale

_LISTED = 5
_YES_LETTERS, _NO_LETTERS = "y|t", r"n|f|\?"


@dataclass(frozen=True)
class Scaled:
    """Row i has the attribute codes[i], or the attributes held.at(codes[i]) if there is `held`; -1 gives none.

    `attributes` pairs each name with the value that it stands for, and `scale` has its cuts filled in.
    `notation` tells how the cells were read, so that new rows can be read alike. `notes` are for the user.
    """

    scale: Scale
    description: str
    attributes: list[tuple[str, str | None]] = field(default_factory=list)
    codes: Array | None = None
    held: Ragged | None = None
    chains: list[list[str]] = field(default_factory=list)
    notation: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()

    def noting(self, *notes: str) -> "Scaled":
        return replace(self, notes=[*self.notes, *notes])


def apply(column: Column, scale: Scale, quantities: Quantities | None = None) -> Scaled:
    """`quantities` saves reading the column's numbers again."""
    if scale.scale == "ignore":
        return _ignore(scale)
    is_by_value = scale.scale in _BY_VALUE or scale.order is not None
    if scale.order is not None:
        scaled = _ordered(column, scale, scale.order)
    elif is_by_value:
        scaled = _BY_VALUE[scale.scale](column, scale)
    else:
        scaled = _cut(column, scale, quantities or quantities_of(column))
    return replace(scaled, notation={**scaled.notation, **column.unusual_missing(is_by_value)})


def _cut(column: Column, scale: Scale, quantities: Quantities) -> Scaled:
    found, strays = words_among(column, quantities)
    if len(strays):
        other = "" if scale.scale == "bins" else " give the order of the values,"
        advice = (
            f"Correct it, list it with {option('missing')},{other} "
            f"or list the column with {option('nominal')} or {option('ignore')}"
        )
        raise column.error(strays[0], f"is not a {quantities.kind}. {advice}")
    if scale.cuts is None:
        by_value = scale.scale != "bins" and scale.bins is None and not column.has_many_values
        method = scale.method or ("values" if by_value else "quantiles")
        bins = None if method == "values" else scale.bins or QUARTILES
        scale = replace(scale, method=method, bins=bins, cuts=cuts_by(method, quantities, bins or 0))
    cuts = sorted(scale.cuts or [], key=position_of)
    if any(isinstance(cut, str) != quantities.are_dates for cut in cuts) and not np.isnan(quantities.values).all():
        holds = "dates" if quantities.are_dates else "numbers"
        raise InputError(f"column {column.name!r} holds {holds}, so its cuts must be {holds} too; got {cuts}")
    if not cuts:
        return _ignore(Scale("ignore", reason="constant"))
    points, labels = np.array(list(map(position_of, cuts))), list(map(str, cuts))
    cut = _bins if scale.scale == "bins" else _nested
    scaled = cut(column.name, replace(scale, cuts=cuts), labels, points, quantities.values)
    scaled = replace(scaled, notation=quantities.notation, notes=_sentinels(column, quantities))
    return with_words(scaled, column.name, found)


def with_words(scaled: Scaled, name: str, found: Coded) -> Scaled:
    """Each word among the numbers gets an attribute, after those of the cuts."""
    texts = found.labels.to_pylist()
    if not texts or scaled.codes is None:
        return scaled
    first_code = first = len(scaled.attributes)
    held = scaled.held
    if held is not None:
        first_code = held.length
        held = Ragged.joined([held, Ragged.from_lists([first + number] for number in range(len(texts)))])
    told = "is a value of its own" if len(texts) == 1 else "are values of their own"
    return replace(
        scaled,
        attributes=[*scaled.attributes, *((f"{name}={text}", text) for text in texts)],
        codes=np.where(found.codes < 0, scaled.codes, first_code + found.codes),
        held=held,
        notation={**scaled.notation, "words": texts},
    ).noting(f"{_listed(list(map(repr, texts)))} {told}, beside the {scaled.notation['holds']}")


def _sentinels(column: Column, quantities: Quantities) -> list[str]:
    """Notes on a whole number that recurs far from all the others, as a code for no value does."""
    values, notes = quantities.values, []
    if quantities.are_dates or not len(values):
        return []
    for extreme in (float(np.fmin.reduce(values)), float(np.fmax.reduce(values))):
        rows = np.flatnonzero(values == extreme)
        if len(rows) < 2 or not extreme or not extreme.is_integer():
            continue
        others = values[(values < extreme) | (values > extreme)]
        if len(others) < FEW_VALUES:
            continue
        low, high = others.min(), others.max()
        if extreme < 0 <= low or max(low - extreme, extreme - high) > high - low > 0:
            text = column.text_at(rows[0])
            advice = f"If it means no value, give {option('missing', [text])}"
            notes.append(f"{text} recurs, and stands apart from the other numbers. {advice}")
    return notes


def _ignore(scale: Scale) -> Scaled:
    return Scaled(scale, f"left out: {scale.reason}" if scale.reason else "left out")


def _cross(column: Column, scale: Scale) -> Scaled:
    notation = {}
    if scale.value is not None:
        crosses = column.values.per_row(flags(pc.equal(column.values.labels, tidy(scale.value))), False)
    elif column.is_marks:
        crosses = column.rows_matching(words.YES)
    else:
        crosses, notation = _loose_marks(column), {"marks": "loose"}
    description = "one attribute" + ("" if scale.value is None else f", for {scale.value!r}")
    return Scaled(scale, description, [(column.name, None)], crosses.astype(np.int8) - 1, notation=notation)


def _loose_marks(column: Column) -> Array:
    """Where the user says that a column holds crosses, Y, t and any number above 0 are crosses too."""
    crosses = column.rows_matching(f"{words.YES}|{_YES_LETTERS}")
    is_known = column.rows_matching(f"{words.MARK.pattern}|{_YES_LETTERS}|{_NO_LETTERS}") | (column.values.codes < 0)
    if not is_known.all() and not (quantities := quantities_of(column)).are_dates:
        crosses, is_known = crosses | (quantities.values > 0), is_known | ~np.isnan(quantities.values)
    if not is_known.all():
        raise not_a_mark(column, int(np.argmin(is_known)))
    return np.asarray(crosses)


def not_a_mark(column: Column, row: int) -> InputError:
    advice = f"Correct it, or list the column with {option('nominal')} to scale it by value"
    return column.error(row, f"is not a mark such as 1, 0, X or an empty cell. {advice}")


def _nominal(column: Column, scale: Scale) -> Scaled:
    if scale.exact:
        return _by_label(column, scale, column.values)
    categories = categories_of(column)
    return replace(_by_label(column, scale, categories.coded, categories.remark()), notation=categories.notation or {})


def _dichotomic(column: Column, scale: Scale) -> Scaled:
    coded, _, notation = Categories(both_sides(column), {}) if column.is_marks else categories_of(column)
    if len(coded.labels) > 2:
        rarest = int(np.argmax(coded.codes == np.argmin(coded.counts())))
        raise column.error(rarest, f"is one of {len(coded.labels):,} values, but a dichotomic column has two")
    return replace(_by_label(column, scale, coded), notation=notation or {})


def _multi(column: Column, scale: Scale) -> Scaled:
    if scale.separator in (None, ",") and (listed := unbracketed(column)) is not column:
        column, scale = listed, replace(scale, separator=None)
    found = (mark for mark in SEPARATORS if pc.any(pc.match_substring(column.values.labels, mark)).as_py())
    if not column.holds_lists:
        scale = replace(scale, separator=scale.separator or next(found, None))
    items, held = split(column, LIST_SEPARATOR if column.holds_lists else scale.separator or LIST_SEPARATOR)
    return replace(_by_label(column, scale, items.coded, items.remark()), codes=column.values.codes, held=held)


def _by_label(column: Column, scale: Scale, coded: Coded, remark: str = "") -> Scaled:
    count = len(coded.labels)
    require_within("attributes", count, f"column {column.name!r}")
    attributes = [(f"{column.name}={label}", label) for label in coded.labels.to_pylist()]
    kind = "multi-value" if scale.scale == "multi" else scale.scale
    description = f"{kind}, 1 value" if count == 1 else f"{kind}, {count:,} values"
    return Scaled(scale, description + remark, attributes, coded.codes)


def _ordered(column: Column, scale: Scale, order: list[str]) -> Scaled:
    labels = list(map(tidy, order))
    categories = categories_of(column)
    ranks, ranks_as_typed = (pc.index_in(each.labels, pa.array(labels)) for each in (categories.coded, column.values))
    if not ranks_as_typed.null_count:
        scaled = by_rank(column.name, scale, labels, column.values.per_row(ranks_as_typed.to_numpy(), -1))
    elif not ranks.null_count:
        scaled = by_rank(column.name, scale, labels, categories.coded.per_row(ranks.to_numpy(), -1))
    else:
        stray = int(np.argmax(categories.coded.per_row(flags(ranks.is_null()), False)))
        raise column.error(stray, f"is not in the order that was given: {_listed(labels)}")
    # An order such as 1.0, 2.0 is matched as text, since the numbers would be spelt 1 and 2.
    return scaled if ranks.null_count else replace(scaled, notation=categories.notation or {})


def by_rank(name: str, scale: Scale, order: list[str], ranks: Array) -> Scaled:
    """`ranks` gives the place of each row's value in the order, or -1."""
    return _nested(name, scale, order, np.arange(len(order)), np.where(ranks < 0, np.nan, ranks))


def _bins(name: str, scale: Scale, labels: list[str], points: Array, values: Array) -> Scaled:
    attributes: list[tuple[str, str | None]] = [(f"{name}<{labels[0]}", f"<{labels[0]}")]
    attributes += [(f"{low}<={name}<{high}", f"[{low}, {high})") for low, high in pairwise(labels)]
    attributes.append((f"{name}>={labels[-1]}", f">={labels[-1]}"))
    return Scaled(scale, f"{len(attributes)} bins at {_listed(labels)}", attributes, _reached(points, values))


def _nested(name: str, scale: Scale, labels: list[str], points: Array, values: Array) -> Scaled:
    count, codes = len(labels), _reached(points, values)
    signs = [[f">={label}" for label in labels]]
    held = [list(range(reached)) for reached in range(count + 1)]
    if scale.scale == "interordinal":
        signs.append([f"<={label}" for label in reversed(labels)])
        # Odd codes are the values that lie exactly on a cut.
        codes = np.where(codes < 0, -1, 2 * codes.astype(np.int32) - np.isin(values, points))
        held = [[*range((code + 1) // 2), *range(count, 2 * count - code // 2)] for code in range(2 * count + 1)]
    attributes: list[tuple[str, str | None]] = [(name + sign, sign) for chain in signs for sign in chain]
    chains = [[name + sign for sign in chain] for chain in signs]
    return Scaled(scale, f"{scale.scale} at {_listed(labels)}", attributes, codes, Ragged.from_lists(held), chains)


def _reached(points: Array, values: Array) -> Array:
    """How many cuts each value reaches, or -1 if it is missing."""
    codes = -np.isnan(values).astype(np.int16)
    for point in points:
        codes += values >= point
    return codes


def _listed(labels: Sequence[str]) -> str:
    return ", ".join(labels if len(labels) <= _LISTED + 1 else [*labels[: _LISTED - 1], "...", labels[-1]])


_BY_VALUE: dict[str, Callable[[Column, Scale], Scaled]] = {
    "cross": _cross,
    "nominal": _nominal,
    "dichotomic": _dichotomic,
    "multi": _multi,
}
