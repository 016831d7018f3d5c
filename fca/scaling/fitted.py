"""A column of new rows, under the scale that was fitted to that column before. Nothing is chosen here."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..option_names import option
from ..ragged import Array, Ragged
from ..text import tidy
from . import words
from .categories import SEPARATORS, has_inner_capital, split, unbracketed, word_of
from .column import LIST_SEPARATOR, Coded, Column, flags
from .quantities import quantities_as
from .scales import Scaled, apply, by_rank, with_words
from .spec import Scale

log = logging.getLogger("fca")

_SAME_WORD = {"true": "yes", "false": "no"}


def apply_fitted(column: Column, entry: Mapping[str, Any], values: Mapping[str, str]) -> Scaled:
    """`entry` is the column's in `Context.scaling`, and `values` gives the value that each of its attributes means."""
    scale, notation = Scale.recorded(entry), entry.get("notation", {})
    column = _with_fitted_missing(column, notation)
    if scale.scale == "cross":
        if scale.value is None and "marks" not in notation:
            _require_none(column, column.non_marks(), "mark such as 1, 0, X or an empty cell")
        return apply(column, scale)
    if scale.cuts:
        holds = "dates" if isinstance(scale.cuts[0], str) else "numbers"
        return _cut(column, scale, {"holds": holds, **notation})
    if scale.order is not None:
        order = list(map(tidy, scale.order))
        return by_rank(column.name, scale, order, _categories(column, order, notation))
    attributes: list[tuple[str, str | None]] = list(values.items())
    if scale.scale == "multi":
        column = column if scale.separator else unbracketed(column)
        return Scaled(scale, "", attributes, column.values.codes, _items(column, scale, list(values.values())))
    return Scaled(scale, "", attributes, _categories(column, list(values.values()), notation, bool(scale.exact)))


def _cut(column: Column, scale: Scale, notation: Mapping[str, Any]) -> Scaled:
    quantities, known = quantities_as(column, notation), notation.get("words", [])
    strays, codes = quantities.strays, np.full(len(column), -1, np.int32)
    if len(strays):
        codes[strays] = positions(column.values.labels.to_pylist(), known)[column.values.codes[strays]]
    _require_none(column, strays[codes[strays] < 0], quantities.kind)
    scaled = apply(column, scale, quantities._replace(strays=strays[:0]))
    return with_words(scaled, column.name, Coded(pa.array(known, pa.string()), codes))


def _require_none(column: Column, strays: Array, kind: str) -> None:
    if len(strays):
        advice = f"Correct it, or list it with {option('missing')}"
        raise column.error(strays[0], f"is not a {kind}, as in the fitted column. {advice}")


def _with_fitted_missing(column: Column, notation: Mapping[str, Any]) -> Column:
    """Whether ? and NA are values depends on the rest of a column, which a few new rows do not show."""
    missing = column.notation.missing
    if missing is None and (column.is_text or "missing" in notation):
        missing = notation.get("missing", words.USUALLY_MISSING)
    return replace(column, notation=replace(column.notation, missing=missing))


def _categories(column: Column, known: Sequence[str], notation: Mapping[str, Any], exact: bool = False) -> Array:
    """For each row, the number of its value among the known ones, or -1."""
    labels = column.values.labels.to_pylist()
    codes = column.values.per_row(positions(labels, known, exact), -1)
    if "holds" in notation:
        quantities = quantities_as(column, notation)
        is_read = ~np.isnan(quantities.values)
        distinct, which = np.unique(quantities.values[is_read] + 0.0, return_inverse=True)
        codes[is_read] = positions([str(quantities.cut_at(value)) for value in distinct.tolist()], known, True)[which]
    if len(unseen := np.flatnonzero((codes < 0) & (column.values.codes >= 0))):
        example = column.text_at(unseen[0])
        log.info("%s: values such as %r were not fitted, and give no attribute.", column.name, example)
    return codes


def _items(column: Column, scale: Scale, known: Sequence[str]) -> Ragged:
    """For each distinct cell, the numbers of the known items that it lists."""
    separator = LIST_SEPARATOR if column.holds_lists else scale.separator or _new_separator(column, known)
    missing = [word for word in column.missing_words if word not in known]
    whole_cells = Column(column.name, column.values.labels, replace(column.notation, missing=missing), column.place)
    items, held = split(whole_cells, separator, known)
    return renumbered(held, positions(items.coded.labels.to_pylist(), known))


def _new_separator(column: Column, known: Sequence[str]) -> str:
    """Where the fitted cells had none. A mark that stands within a known item is not one."""
    for mark in SEPARATORS:
        if flags(pc.match_substring(column.values.labels, mark)).any() and not any(mark in item for item in known):
            return mark
    return LIST_SEPARATOR


def renumbered(lists: Ragged, numbers: Array) -> Ragged:
    """Each value v becomes numbers[v], and is dropped if that is -1."""
    values = numbers[lists.values]
    return Ragged.from_pairs(lists.owners()[values >= 0], values[values >= 0], lists.length)


def positions(labels: Sequence[str], known: Sequence[str], exact: bool = False) -> Array:
    """Where each label stands among the known ones, or -1. Another spelling counts if it fits just one of them."""
    number_of = {label: number for number, label in enumerate(known)}
    found = np.array([number_of.get(label, -1) for label in labels], np.int32)
    if exact or not (found < 0).any():
        return found
    are_marks = all(words.MARK.fullmatch(label) for label in known)
    alike: dict[str, list[int]] = defaultdict(list)
    for number, label in enumerate(known):
        alike[_plainest(label, are_marks)].append(number)
    for index in np.flatnonzero(found < 0).tolist():
        if len(candidates := alike[_plainest(labels[index], are_marks)]) == 1:
            found[index] = candidates[0]
    return found


def _plainest(label: str, among_marks: bool) -> str:
    """What the spellings of one value have in common. X and 1 mean yes only among other marks."""
    word = word_of(label)
    if among_marks and words.MARK.fullmatch(word or label):
        return "yes" if re.fullmatch(words.YES, word or label, re.IGNORECASE) else "no"
    if label.lower() == "no":
        return "no"
    if word is not None and not has_inner_capital(label):
        return _SAME_WORD.get(word, word)
    # A column of whole numbers with a gap is saved as 7.0.
    return re.sub(r"^(-?\d+)\.0$", r"\1", label)
