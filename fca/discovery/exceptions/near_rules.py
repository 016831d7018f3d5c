"""Finds the rules that have exceptions, but far fewer than chance would give.

A rule must beat what its shorter premises predict, by a test that is corrected for the search: G. I. Webb,
"Discovering Significant Patterns", Machine Learning, 2007. Here two conditions must also beat their two effects
combined. Enough small effects make anything rare, and whoever is left then is only the tail of a trend.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import bdtr

from ...context import Context
from ...progress import Progress
from ...ragged import Array, Ragged
from ..risk import RISK
from .conditions import FEWEST_FOLLOWERS, Condition

# Effects never combine exactly, so two conditions must beat the odds that they predict by this factor.
_MARGIN = 4
_MOST_PAIRED = 256
# Steps in counting premises of two conditions: this many in any table, or this many for each cross.
_PAIRING_WORK = 200_000_000
_PAIRING_WORK_PER_CROSS = 400
_COUNTS_AT_ONCE = 4_000_000


class Rule(NamedTuple):
    premise: tuple[Condition, ...]
    conclusion: Condition


def are_nearly_all(followers: Any, group: Any) -> Any:
    """At most a tenth may fail, and in a larger group a smaller share: 5 of 100, or 50 of 10,000."""
    failing = group - followers
    return (followers >= FEWEST_FOLLOWERS) & (failing <= followers / FEWEST_FOLLOWERS) & (2 * failing <= group**0.5)


class _Counts(NamedTuple):
    """For each of some rules: its premise's last condition, its conclusion, its objects, and how many of them fail."""

    premises: Array
    conclusions: Array
    groups: Array
    failing: Array


class RuleSearch:
    """`premises` are the conditions that a premise may have, and only the first `paired_count` may be one of two."""

    def __init__(self, context: Context, conditions: list[Condition]) -> None:
        self._conditions, object_count = conditions, context.shape[0]
        self.premises = [each for each in conditions if not each.is_range]
        # After the conclusions, one more count for each column says in how many objects it is not blank.
        columns = {column: place for place, column in enumerate(dict.fromkeys(each.column for each in conditions))}
        known = [np.arange(object_count) if each is None else context.objects_with_any(each.values) for each in columns]
        self._known_at = np.array([len(conditions) + columns[each.column] for each in conditions], np.int64)
        self._holders = _matrix([each.objects for each in self.premises], object_count)
        self._targets = _matrix([each.objects for each in conditions] + known, object_count).T.tocsr()
        self._base_odds = self._failing_odds(self._targets.sum(axis=0)[None, :])[0]
        self.paired_count = self._affordable_pairs()

    def rules(self) -> Iterator[Rule]:
        # A rare value of a column is ordinary, but it is odd to lack a mark that all others have.
        for each in self._conditions:
            if each.column is None and are_nearly_all(len(each.objects), self._targets.shape[0]):
                yield Rule((), each)
        with Progress("Seeking exceptions") as progress:
            yield from self._with_one_condition(progress)
            yield from self._with_two_conditions(progress)

    def _with_one_condition(self, progress: Progress) -> Iterator[Rule]:
        step = max(1, _COUNTS_AT_ONCE // self._targets.shape[1])
        for start in range(0, len(self.premises), step):
            progress.show(f"one condition, {start / len(self.premises):.0%}")
            counts = self._nearly_kept(self._holders[start : start + step] @ self._targets)
            counts = counts._replace(premises=counts.premises + start)
            yield from self._beyond_chance((), counts, self._base_odds[counts.conclusions], len(self.premises))

    def _with_two_conditions(self, progress: Progress) -> Iterator[Rule]:
        holders = self._holders[: self.paired_count]
        odds, rows = self._failing_odds((holders @ self._targets).toarray()), holders.T.tocsr()
        for first, anchor in enumerate(self.premises[: self.paired_count]):
            progress.show(f"two conditions, {first / self.paired_count:.0%}")
            counts = self._nearly_kept(rows[anchor.objects][:, :first].T.tocsr() @ self._targets[anchor.objects])
            one, other = odds[first, counts.conclusions], odds[counts.premises, counts.conclusions]
            expected = np.minimum.reduce([one, other, one * other / self._base_odds[counts.conclusions]])
            yield from self._beyond_chance((anchor,), counts, expected / _MARGIN, self.paired_count**2 // 2)

    def _nearly_kept(self, table: csr_array) -> _Counts:
        """From a row of counts for each premise, the rules that a few objects fail."""
        cells = table.tocoo()
        is_rule = (cells.col < len(self._conditions)) & (cells.data >= FEWEST_FOLLOWERS)
        premises, conclusions, followers = cells.row[is_rule], cells.col[is_rule], cells.data[is_rule]
        known = table[:, len(self._conditions) :].toarray()
        groups = known[premises, self._known_at[conclusions] - len(self._conditions)]
        kept = (followers < groups) & are_nearly_all(followers, groups)
        return _Counts(premises[kept], conclusions[kept], groups[kept], (groups - followers)[kept])

    def _beyond_chance(
        self, start: tuple[Condition, ...], counts: _Counts, odds: Array, premise_count: int
    ) -> Iterator[Rule]:
        """`odds` are those of failing that chance would give."""
        chances = bdtr(counts.failing, counts.groups, odds / (1 + odds))
        kept = chances * premise_count * len(self._conditions) <= RISK
        for last, conclusion in zip(counts.premises[kept].tolist(), counts.conclusions[kept].tolist(), strict=True):
            rule = Rule((*start, self.premises[last]), self._conditions[conclusion])
            if len({each.subject for each in (*rule.premise, rule.conclusion)}) > len(rule.premise):
                yield rule

    def _failing_odds(self, table: Array) -> Array:
        """For each row of counts and each conclusion. Half an object on both sides keeps them finite."""
        followers = table[:, : len(self._conditions)]
        odds: Array = (table[:, self._known_at] - followers + 0.5) / (followers + 0.5)
        return odds

    def _affordable_pairs(self) -> int:
        budget = max(_PAIRING_WORK, _PAIRING_WORK_PER_CROSS * self._holders.nnz)
        count, target_sizes = min(len(self.premises), _MOST_PAIRED), self._targets.sum(axis=1)
        while self._holders[:count].sum(axis=0).astype(float) ** 2 @ target_sizes / 2 > budget:
            count = count * 3 // 4
        return count


def _matrix(lists: list[Array], object_count: int) -> csr_array:
    """A row of ones for each list of objects."""
    rows = Ragged.from_sizes(np.array(list(map(len, lists))), np.concatenate(lists))
    return csr_array((np.ones(len(rows.values), np.int32), rows.values, rows.offsets), (len(lists), object_count))
