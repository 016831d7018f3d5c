"""Finds the combinations of up to three attributes that are commoner or rarer among the new rows than chance explains.

They are contrast sets, tested as in G. I. Webb, "Discovering Significant Patterns", Machine Learning, 2007.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.special import rel_entr

from ...ragged import Array
from ..evidence import LEAST_ODDS_RATIO, log_fisher
from ..risk import RISK
from .counting import LONGEST, padded, without
from .rows import RISK_OF_A_SEARCH, Rows

FEWEST_NEW_ROWS = 3

# Each attribute of a combination needs this evidence among the rows that have the others.
_LEAST_OF_A_PART = -math.log(RISK)
# In ranking, this many more rows are expected. Else a few rows of a kind never seen would beat many of a rare kind.
_EXTRA_EXPECTED = 0.3
# Where one thing rose as another fell, the rows that are there are easier to look into than those that are not.
_RARER_WEIGHT = 0.75
_LEAST_SHARE_LEFT = 0.25


class Combination(NamedTuple):
    attributes: Array
    is_commoner: bool
    log_p: float


class _Table(NamedTuple):
    """Of `total` rows, `new` are new, `holders` have a combination, and `both` are both. Any may be an array."""

    total: Any
    new: Any
    holders: Any
    both: Any

    def evidence(self, signs: Array) -> Array:
        """The G of `evidence.association` for many tables at once: for a rise where the sign is 1, else for a fall."""
        total, new, holders, both = (np.asarray(each, float) for each in self)
        cells = [both, new - both, holders - both, total - new - holders + both]
        margins = [new * holders, new * (total - holders), (total - new) * holders, (total - new) * (total - holders)]
        evidence = sum(rel_entr(cell, each / np.maximum(total, 1)) for cell, each in zip(cells, margins, strict=True))
        rising, falling = cells[0] * cells[3], cells[1] * cells[2]
        is_marked = np.where(signs > 0, rising > LEAST_ODDS_RATIO * falling, falling > LEAST_ODDS_RATIO * rising)
        return np.where(is_marked, evidence, 0.0)

    def with_more_expected(self, signs: Array) -> "_Table":
        """With further earlier rows that have what is commoner."""
        extra = np.where(signs > 0, _EXTRA_EXPECTED * (self.total - self.new) / self.new, 0)
        return self._replace(total=self.total + extra, holders=self.holders + extra)


def fewest_to_be_missed(rows: Rows) -> int:
    """With fewer rows than this, it is no surprise if a combination has no new one."""
    counts = np.arange(1, rows.all.size - rows.new.size + 1)
    evidence = _Table(rows.all.size, rows.new.size, counts, 0).evidence(np.array(-1))
    return 1 + int(np.count_nonzero(evidence < _log_tries(rows, 1) - math.log(RISK)))


def shifted_combinations(rows: Rows, among_new: list[Array], among_all: list[Array]) -> Iterator[Combination]:
    """Each is the most striking given those before it. The lists have the frequent combinations of each length."""
    found = [(_beyond_chance(rows, level, 1), 1) for level in among_new]
    found += [(_beyond_chance(rows, level, -1), -1) for level in among_all]
    combinations = np.concatenate([padded(level) for level, _ in found])
    sizes = [len(level) for level, _ in found]
    signs = np.repeat([sign for _, sign in found], sizes)
    tries = np.repeat([_log_tries(rows, level.shape[1]) for level, _ in found], sizes)

    is_left, waiting = np.ones(rows.all.size, bool), np.flatnonzero(rows.are_allowed(combinations))
    while len(waiting):
        table = _table(rows, combinations[waiting], is_left)
        is_news = table.evidence(signs[waiting]) >= tries[waiting] - math.log(RISK)
        scores = _scores(table, signs[waiting], tries[waiting])[is_news]
        waiting = waiting[is_news]
        if not len(waiting):
            return
        best = min(waiting[scores == scores.max()], key=lambda each: rows.plainness(combinations[each]))
        attributes, is_commoner = np.unique(combinations[best]), bool(signs[best] > 0)
        yield Combination(attributes, is_commoner, _log_p(rows, attributes, is_commoner))
        side = _side_to_keep(rows, attributes, is_left)
        if side is None:
            waiting = waiting[~np.isin(combinations[waiting], _of_same_columns(rows, attributes)).any(axis=1)]
        else:
            is_left = side


def _log_tries(rows: Rows, length: int) -> float:
    """The logarithm of the factor that corrects a p-value. Each length and direction has an equal part of the risk."""
    parts = 2 * LONGEST * RISK / RISK_OF_A_SEARCH
    return math.log(parts * max(1, math.comb(len(rows.attributes), length)))


def _table(rows: Rows, combinations: Array, is_counted: Array | None = None) -> _Table:
    total, new = rows.all.size, rows.new.size
    if is_counted is not None:
        total, new = int(is_counted.sum()), int(is_counted[:new].sum())
    return _Table(total, new, rows.all.counts(combinations, is_counted), rows.new.counts(combinations, is_counted))


def _beyond_chance(rows: Rows, combinations: Array, sign: int) -> Array:
    """Those of one length that rose, or fell, and in which each attribute matters."""
    length, signs = combinations.shape[1], np.array(sign)
    table = _table(rows, combinations)
    is_strong = table.evidence(signs) >= _log_tries(rows, length) - math.log(RISK)
    strong, holders, both = combinations[is_strong], table.holders[is_strong], table.both[is_strong]
    is_kept = np.ones(len(strong), bool)
    for place in range(length):
        others = _table(rows, without(strong, place))
        is_kept &= _Table(others.holders, others.both, holders, both).evidence(signs) >= _LEAST_OF_A_PART
    return np.asarray(strong[is_kept])


def _scores(table: _Table, signs: Array, tries: Array) -> Array:
    evidence = table.with_more_expected(signs).evidence(signs)
    return np.asarray(np.where(signs > 0, evidence, _RARER_WEIGHT * evidence) - tries)


def _log_p(rows: Rows, attributes: Array, is_commoner: bool) -> float:
    total, new, (holders,), (both,) = _table(rows, attributes[None, :])
    if not is_commoner:
        holders, both = total - holders, new - both
    return log_fisher(total, new, int(holders), int(both)) + _log_tries(rows, len(attributes))


def _side_to_keep(rows: Rows, told: Array, is_left: Array) -> Array | None:
    """The rows with what was told, or those without it. On either side, whatever merely follows from it is gone.

    It is the side with more to compare. There is none if, say, nearly all new rows have a value that is itself new.
    """

    def comparable(is_counted: Array) -> int:
        return int(min(is_counted[: rows.new.size].sum(), is_counted[rows.new.size :].sum()))

    has_it = rows.all.holders(told)
    side = max(is_left & ~has_it, is_left & has_it, key=comparable)
    return side if comparable(side) >= _LEAST_SHARE_LEFT * comparable(is_left) else None


def _of_same_columns(rows: Rows, attributes: Array) -> list[int]:
    columns = {rows.columns[number] for number in attributes.tolist()} - {None}
    return [*attributes.tolist(), *(number for number, column in enumerate(rows.columns) if column in columns)]
