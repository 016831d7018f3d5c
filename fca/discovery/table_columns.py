"""Which attributes are the values of one column.

In baskets or a cross table each attribute is a column of its own, unless some turn out to be the values of a column
that has lost its name, as in a table that was saved as lists of numbers.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..context import Context
from ..errors import InputError, unknown
from ..lattice.incidence import Incidence
from ..ragged import Array
from ..ranking import column_of, columns_in
from .pairs import CommonPairs
from .roles import Role, roles_of

_TRIES_FOR_A_COLUMN = 200


class TableColumn(NamedTuple):
    """`ranks` are its attributes. It is `exclusive` if it has several, and no object has two of them."""

    name: str
    ranks: list[int]
    exclusive: bool
    role: Role


def table_columns(context: Context, incidence: Incidence, names: list[str], pairs: CommonPairs) -> list[TableColumn]:
    """`names` are the attributes by rank."""
    sources, by_source = columns_in(context), defaultdict(list)
    for rank, name in enumerate(names):
        by_source[column_of(name, sources)].append(rank)
    nested = {name for chain in context.chains for name in chain}
    measured = {entry["column"] for entry in context.scaling if "cuts" in entry}
    columns, loose = [], []
    for source, ranks in by_source.items():
        if source is not None and any(names[rank] in nested for rank in ranks):
            columns.append(TableColumn(source, ranks, False, Role.MEASUREMENT))
        elif source is not None and len(ranks) > 1 and _exclude_each_other(incidence, ranks):
            columns.append(TableColumn(source, ranks, True, Role.MEASUREMENT if source in measured else _role(ranks)))
        else:
            loose += ranks
    for ranks in _grouped(sorted(loose), incidence, pairs):
        name = " / ".join(sorted(names[rank] for rank in ranks))
        columns.append(TableColumn(name, ranks, len(ranks) > 1, _role(ranks)))
    # An item in a basket is no heading, whatever it is called.
    named = roles_of([column.name for column in columns if column.name in by_source])
    return [column._replace(role=named[column.name]) if column.name in named else column for column in columns]


def attributes_about(context: Context, names: list[str], about: str) -> list[int]:
    """The ranks of a column's attributes, or of one attribute."""
    sources = columns_in(context)
    if ranks := [rank for rank, name in enumerate(names) if about in (name, column_of(name, sources))]:
        return ranks
    left_out = {entry["column"]: entry["description"] for entry in context.scaling}
    if about in left_out:
        raise InputError(f"the column {about!r} gives no attribute to ask about ({left_out[about]}); give it a scale")
    raise unknown("column", about, dict.fromkeys(column_of(name, sources) or name for name in context.attributes))


def _role(ranks: list[int]) -> Role:
    return Role.YES_OR_NO if len(ranks) <= 2 else Role.CATEGORY


def _exclude_each_other(incidence: Incidence, ranks: list[int]) -> bool:
    has_one = np.zeros(incidence.object_count, bool)
    for rank in ranks:
        has_one[incidence.columns.at(rank)] = True
    return bool(np.count_nonzero(has_one) == incidence.columns.sizes()[ranks].sum())


def _grouped(ranks: list[int], incidence: Incidence, pairs: CommonPairs) -> list[list[int]]:
    """Groups of which every object has exactly one attribute, and each other attribute alone."""
    counts, total = incidence.columns.sizes(), incidence.object_count
    common = np.array([rank for rank in reversed(ranks) if rank >= pairs.first and 0 < counts[rank] < total], np.int64)
    # may_follow[i, j]: the rarer attribute j shares no object with i.
    may_follow = np.triu(pairs.counts[np.ix_(common - pairs.first, common - pairs.first)].T == 0, 1)
    counts, is_free, groups = counts[common], np.ones(len(common), bool), []
    for start in np.flatnonzero(counts + may_follow @ counts >= total).tolist():
        if is_free[start] and (group := _completed(start, is_free, may_follow, counts, total)):
            is_free[group] = False
            groups.append(common[group].tolist())
    in_groups = set(common[~is_free].tolist())
    return groups + [[rank] for rank in ranks if rank not in in_groups]


def _completed(start: int, is_free: Array, may_follow: Array, counts: Array, total: int) -> list[int]:
    """A bounded depth-first search for attributes that share no object, and together have all."""
    stack = [([start], is_free)]
    for _ in range(_TRIES_FOR_A_COLUMN):
        if not stack:
            break
        group, allowed = stack.pop()
        allowed, missing = allowed & may_follow[group[-1]], total - counts[group].sum()
        if not missing:
            return group
        if counts[allowed].sum() >= missing:
            stack += [([*group, following], allowed) for following in np.flatnonzero(allowed)[::-1].tolist()]
    return []
