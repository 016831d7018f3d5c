"""An earlier run's choice for a column is kept while it fits the data, so that the attributes keep their names."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..option_names import option
from .automatic import PASSING_REASONS
from .column import FEW_VALUES, Column
from .cuts import QUARTILES
from .scales import Scaled, apply, not_a_mark
from .spec import SCALES, Scale

Entry = Mapping[str, Any]

# A small first sample must not make every later amount or name a category.
_OUTGROWN_VALUES = 5 * FEW_VALUES
# Cuts are stale if one bin holds over this share of the values, and new cuts would lower that share by this much.
_CROWDED, _RELIEF = 0.75, 0.25


def is_reusable(entry: Entry, column: Column) -> bool:
    if not entry["automatic"] or entry["scale"] not in SCALES or entry.get("reason") in PASSING_REASONS:
        return False
    # Whether marks give one attribute or two is decided for the whole table.
    return not (entry["scale"] == "ignore" and column.is_marks)


def reused(column: Column, entry: Entry, choose: Callable[[], Scaled]) -> Scaled:
    """The column under its earlier automatic scale, or else under the one that `choose` gives, with a note."""
    scale = Scale.recorded(entry)
    if entry.get("pinned"):
        return _as_before(column, scale, entry)
    if scale.scale == "ignore":
        return _if_now_usable(column, entry, choose)
    if scale.scale == "dichotomic" and not column.is_marks:
        return judged_again(choose(), entry, "it has other values now")
    if scale.scale == "nominal" and len(column.values.labels) > _OUTGROWN_VALUES:
        fresh = choose()
        return fresh if fresh.scale.scale == "nominal" else judged_again(fresh, entry, "it has many more values now")
    return _unless_stale(_as_before(column, scale, entry), entry, choose)


def with_earlier_cuts(column: Column, scale: Scale, entry: Entry | None) -> Scaled:
    """The column under a given scale, with the cuts that were computed for the same request."""
    if entry is None or "method" not in entry or scale.cuts is not None or entry["scale"] != scale.scale:
        return apply(column, scale)
    same_method = (scale.method == "width") == (entry["method"] == "width")
    same_count = scale.bins == entry.get("bins") or (scale.bins is None and entry.get("bins") == QUARTILES)
    if scale.order is not None or not same_method or not same_count:
        return apply(column, scale)
    kept = apply(column, replace(scale, cuts=entry["cuts"], method=entry["method"], bins=entry.get("bins")))
    return kept if entry.get("pinned") else _unless_stale(kept, entry, lambda: apply(column, scale))


def judged_again(fresh: Scaled, entry: Entry, cause: str) -> Scaled:
    return fresh.noting(f"judged again, since {cause}. The last run had: {entry['description']}")


def _as_before(column: Column, scale: Scale, entry: Entry) -> Scaled:
    try:
        if scale.scale == "cross" and "marks" not in entry.get("notation", {}) and not column.is_marks:
            raise not_a_mark(column, column.non_marks()[0])
        return apply(column, scale)
    except InputError as error:
        advice = f"This scale is the last run's; a run with {option('rescale', True)} chooses anew"
        raise InputError(f"{error}. {advice}") from None


def _if_now_usable(column: Column, entry: Entry, choose: Callable[[], Scaled]) -> Scaled:
    kept = apply(column, Scale.recorded(entry))
    try:
        fresh = choose()
    except InputError as question:
        # A column that gave nothing is no reason to stop a run that worked.
        return kept.noting(f"may be usable now, but {question}")
    return kept if fresh.codes is None else judged_again(fresh, entry, "its values are of use now")


def _unless_stale(kept: Scaled, entry: Entry, choose: Callable[[], Scaled]) -> Scaled:
    if not kept.scale.cuts:
        return kept
    before = entry.get("notation", {})
    units = [(before.get(key), kept.notation.get(key)) for key in ("unit", "currency")]
    has_new_unit = any(old and new and old.removesuffix("s") != new.removesuffix("s") for old, new in units)
    share = _fullest_share(kept)
    if not has_new_unit and share <= _CROWDED:
        return kept
    fresh = choose()
    if fresh.codes is None:
        return kept
    if has_new_unit:
        return judged_again(fresh, entry, "its unit has changed")
    if share - _fullest_share(fresh) < _RELIEF:
        return kept
    return judged_again(fresh, entry, f"{share:.0%} of its values fell in one bin")


def _fullest_share(scaled: Scaled) -> float:
    """Of the rows with a value, apart from words among numbers. It is 0 if they are too few to tell."""
    assert scaled.codes is not None
    kinds = len(scaled.attributes) if scaled.held is None else scaled.held.length
    counts = np.bincount(scaled.codes + 1, minlength=kinds + 1)[1 : 1 + kinds - len(scaled.notation.get("words", ()))]
    return float(counts.max() / counts.sum()) if counts.sum() > FEW_VALUES else 0
