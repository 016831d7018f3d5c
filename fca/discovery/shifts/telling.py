"""`fca.shifts`: what sets new rows apart from earlier ones, in words."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Unpack, cast

import numpy as np

from ...context import Context
from ...formulas import ConstraintSource
from ...ragged import Array
from ...readers import is_file, read_context
from ...reading_options import ReadingOptions
from ..listing import require_limit
from . import wording
from .broken_rules import BrokenRule, broken_rules, fewest_followers
from .combinations import FEWEST_NEW_ROWS, Combination, fewest_to_be_missed, shifted_combinations
from .matching import matched
from .results import Shift, Shifts
from .rows import Rows

_MOST = 0.5


def shifts(
    earlier: Any,
    new: Any,
    *,
    constraints: ConstraintSource | None = None,
    top: int | None = 10,
    **reading: Unpack[ReadingOptions],
) -> Shifts:
    """What is commoner or rarer among new rows than chance explains, and the exact rules that they break.

    Parameters
    ----------
    earlier
        A `Context`, or any source of `read_context`, whose options may follow.
    new
        The new rows alone. Unless they are a `Context`, they are read with the same options and the earlier scales.
    constraints
        Attribute-dependency formulas that each shift's concept, among all the rows, must satisfy.
    top
        The most shifts to give. None gives all.

    Examples
    --------
    >>> import fca
    >>> earlier = {n: ["tea"] if n % 2 else ["coffee"] for n in range(400)}
    >>> new = {n: ["tea"] if n % 2 else ["coffee"] for n in range(15)} | {n: ["cocoa"] for n in range(15, 20)}
    >>> print(fca.shifts(earlier, new)[0])
    5 of the 20 new rows (25%) have cocoa; before, none did.
    """
    require_limit("shifts", top)
    earlier = read_context(earlier, **reading)
    new = _read_like(earlier, new, reading)
    items, notes = [], []
    if earlier.shape[0] and new.shape[0]:
        both = matched(earlier, new)
        rows = Rows(both, constraints)
        among_new = rows.new.frequent(rows.attributes, FEWEST_NEW_ROWS)
        among_all = rows.all.frequent(rows.attributes, min(fewest_followers(rows), fewest_to_be_missed(rows)))
        combinations = shifted_combinations(rows, among_new.levels, among_all.levels)
        told = _in_turn(rows, combinations, broken_rules(rows, among_all.levels))
        items = [Shift(rank, **fields) for rank, fields in enumerate(islice(told, top), 1)]
        if both.unmatched:
            notes.append(wording.not_compared(both.unmatched))
        if among_new.is_cut_short or among_all.is_cut_short:
            notes.append("The table is wide, so combinations were sought only among its commonest attributes.")
    if not items and top != 0:
        notes.insert(0, wording.why_none(earlier.shape[0], new.shape[0], is_constrained=constraints is not None))
    return Shifts(new, items, notes)


def _read_like(earlier: Context, source: Any, reading: ReadingOptions) -> Context:
    """A few rows show too little of their layout. A `Scaler` would not do, since it drops values that are new."""
    layout = dict(earlier.layout) if earlier.scaling else {}
    if not (is_file(source) and earlier.source):
        layout.pop("header", None)
    return read_context(source, reuse=earlier.scaling, **cast(ReadingOptions, layout | dict(reading)))


def _in_turn(rows: Rows, combinations: Iterable[Combination], rules: list[BrokenRule]) -> Iterator[dict[str, Any]]:
    """The combinations, and then the broken rules, but for those whose breakers have mostly been told of."""
    is_told = np.zeros(rows.new.size, bool)
    for found in combinations:
        has_it = rows.all.holders(found.attributes)
        rule = _rule_behind(found, np.flatnonzero(has_it), rules)
        yield wording.of_combination(rows, found) if rule is None else wording.of_rule(rows, rule, found.attributes)
        has_it = has_it[: rows.new.size]
        rules = [each for each in rules if not _says_the_same(each, found, np.flatnonzero(has_it))]
        # What most new rows have does not account for the few that break a rule.
        if found.is_commoner and has_it.mean() <= _MOST:
            is_told |= has_it
    for rule in rules:
        if is_told[rule.breakers].mean() < _MOST:
            is_told[rule.breakers] = True
            yield wording.of_rule(rows, rule, rule.premise)


def _rule_behind(found: Combination, holders: Array, rules: list[BrokenRule]) -> BrokenRule | None:
    """A rule whose premise is part of the combination, and which just the rows with the combination break."""
    for rule in rules:
        is_part = 0 < len(rule.premise) < len(found.attributes) and np.isin(rule.premise, found.attributes).all()
        if is_part and np.array_equal(rule.breakers, holders):
            return rule
    return None


def _says_the_same(rule: BrokenRule, found: Combination, new_holders: Array) -> bool:
    if found.is_commoner:
        return np.array_equal(rule.breakers, new_holders)
    return rule.conclusion in found.attributes and bool(
        np.isin(found.attributes, [*rule.premise, rule.conclusion]).all()
    )
