"""The attributes that would narrow a concept, by column, the most surprising first."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr

from ...context import Context
from ...ragged import Array
from ...ranking import column_of, columns_in
from .group import Group


class Headings:
    """`names` are the columns that gave several attributes, and last None, which stands for all other attributes.

    `of` has the place in `names` of each attribute's heading.
    """

    def __init__(self, context: Context) -> None:
        sources = columns_in(context)
        columns = [column_of(name, sources) for name in context.attributes]
        several = [column for column, size in Counter(columns).items() if column is not None and size > 1]
        places: dict[str | None, int] = {column: place for place, column in enumerate(several)}
        self.names: list[str | None] = [*several, None]
        self.of = np.array([places.get(column, len(several)) for column in columns], np.int64)


class Way(NamedTuple):
    """`support` objects of the concept have the attribute. That is the `share` of them, against `base_share` of all.

    `rate` is the share of those objects that has the target, if there is one.
    """

    attribute: str
    support: int
    share: float
    base_share: float
    rate: float | None


class ColumnWays(NamedTuple):
    """The first `ways` of a heading, which has `total` of them."""

    heading: str | None
    ways: list[Way]
    total: int


def ways_to_narrow(
    group: Group,
    headings: Headings,
    *,
    most: int,
    target: int | None = None,
    by_target: bool = False,
    among: Array | None = None,
) -> list[ColumnWays]:
    """The attributes that some but not all of the objects have: `most` of each heading, unless just one would be left.

    The surprise is the likelihood ratio of an attribute's share here against its share of all objects. `by_target`,
    it is that of the target's rate with the attribute against its rate here. Equal surprises go by count.
    `among` marks the attributes that may be listed.
    """
    crosses, support = group.crosses, group.support
    narrows = (group.counts > 0) & (group.counts < support)
    attributes = np.flatnonzero(narrows if among is None else narrows & among)
    if not len(attributes):
        return []
    counts, places = group.counts[attributes], headings.of[attributes]
    shares, base_shares = counts / support, crosses.totals[attributes] / crosses.object_count
    surprises, rates = support * _divergence(shares, base_shares), None
    if target is not None:
        rates = group.with_attribute(target).counts[attributes] / counts
        if by_target:
            surprises = counts * _divergence(rates, group.counts[target] / support)
            # That the target's own column tells the target is no news.
            is_own = places == headings.of[target] if headings.names[headings.of[target]] else attributes == target
            surprises[is_own] = -1

    def way(index: int) -> Way:
        name, rate = crosses.context.attributes[attributes[index]], None if rates is None else float(rates[index])
        return Way(name, int(counts[index]), float(shares[index]), float(base_shares[index]), rate)

    listed: dict[int, list[Way]] = {}
    order, totals = np.lexsort([-counts, -surprises.round(9)]), np.bincount(places).tolist()
    for index, place in zip(order.tolist(), places[order].tolist(), strict=True):
        if len(ways := listed.setdefault(place, [])) < most or totals[place] == most + 1:
            ways.append(way(index))
    return [ColumnWays(headings.names[place], ways, totals[place]) for place, ways in listed.items()]


def _divergence(shares: Array, expected: Array) -> Array:
    """Kullback and Leibler's, for a yes or no."""
    return np.asarray(rel_entr(shares, expected) + rel_entr(1 - shares, 1 - expected))
