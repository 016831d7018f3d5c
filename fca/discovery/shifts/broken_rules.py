"""Finds the rules that no earlier row broke, and that new rows break more than chance explains.

Take all rows together. If the new ones are like the others, a rule's k exceptions are all new with a chance of about
f^k, for the share f of new rows. The rules are put in an order that does not depend on which rows are new, and their
chances are added up until the risk is spent. So even one row can break a rule, if few rules have just one exception.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...ragged import Array
from ..risk import RISK
from .counting import padded, without
from .rows import RISK_OF_A_SEARCH, Rows

_FEWEST_FOLLOWERS = 30
_SMALLEST_SHARE = 0.01
# Each shorter premise must lead one to expect this many more exceptions than the rule has.
_LEAST_SPARED = 10
# Rules with the same exceptions break together, and count once. With more exceptions, the saving is not worth the work.
_MOST_EXCEPTIONS_MATCHED = 3


class BrokenRule(NamedTuple):
    """`breakers` are the numbers of the new rows that have the premise and lack the conclusion."""

    premise: Array
    conclusion: int
    breakers: Array
    log_p: float


class _Rules(NamedTuple):
    """For each rule: its attributes, with the conclusion first, and its exceptions among all rows and the new ones.

    Its `strength` is the fewest exceptions that a shorter premise leads one to expect.
    """

    attributes: Array
    exceptions: Array
    new_exceptions: Array
    strength: Array


def fewest_followers(rows: Rows) -> int:
    return max(_FEWEST_FOLLOWERS, math.ceil(_SMALLEST_SHARE * rows.all.size))


def broken_rules(rows: Rows, among_all: list[Array]) -> list[BrokenRule]:
    """The strongest first. `among_all` has the frequent combinations of each length."""
    rules = _Rules(*map(np.concatenate, zip(*_well_supported(rows, among_all), strict=True)))
    is_broken = rules.exceptions == rules.new_exceptions
    broken = rules.attributes[is_broken]
    # A rule whose followers are nearly all new was no rule before.
    is_broken[is_broken] = (rows.earlier_counts(broken) >= _FEWEST_FOLLOWERS) & rows.are_allowed(broken)
    if not is_broken.any():
        return []
    drawn = np.arange(rows.new.size)
    log_chances = np.cumsum(np.log((rows.new.size - drawn) / (rows.all.size - drawn)))[rules.exceptions - 1]
    weakness = log_chances - np.log(rules.strength)
    # No rule after the last broken one can change the outcome.
    order = sorted(
        np.flatnonzero(weakness <= weakness[is_broken].max()).tolist(),
        key=lambda rule: (weakness[rule], rows.plainness(rules.attributes[rule])),
    )
    found, seen, log_spent = [], set(), -math.inf
    for rule in order:
        conclusion = int(rules.attributes[rule, 0])
        premise = np.setdiff1d(rules.attributes[rule], conclusion)
        is_repeat = False
        if rules.exceptions[rule] <= _MOST_EXCEPTIONS_MATCHED:
            exceptions = rows.all.lacking(premise, conclusion).tobytes()
            is_repeat = exceptions in seen
            seen.add(exceptions)
        if not is_repeat:
            log_spent = float(np.logaddexp(log_spent, log_chances[rule]))
        if log_spent > math.log(RISK_OF_A_SEARCH):
            break
        if is_broken[rule]:
            log_p = log_spent + math.log(RISK / RISK_OF_A_SEARCH)
            found.append(BrokenRule(premise, conclusion, rows.new.lacking(premise, conclusion), log_p))
    return found


def _well_supported(rows: Rows, among_all: list[Array]) -> Iterator[_Rules]:
    """The rules that have exceptions, but no more than there are new rows."""
    for level in among_all:
        counts = rows.all.counts(level)
        is_common = counts >= fewest_followers(rows)
        for place in range(level.shape[1]):
            attributes = np.roll(level[is_common], -place, axis=1)
            groups = rows.all.counts(without(attributes, 0))
            exceptions, strength = groups - counts[is_common], groups.astype(float)
            for condition in range(1, level.shape[1]):
                shorter = without(attributes, condition)
                failing = 1 - rows.all.counts(shorter) / rows.all.counts(without(shorter, 0))
                strength = np.minimum(strength, failing * groups)
            is_kept = (exceptions > 0) & (exceptions <= rows.new.size) & (strength >= exceptions + _LEAST_SPARED)
            kept = attributes[is_kept]
            new_exceptions = rows.new.counts(without(kept, 0)) - rows.new.counts(kept)
            yield _Rules(padded(kept), exceptions[is_kept], new_exceptions, strength[is_kept])
