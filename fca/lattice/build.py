"""Builds a lattice within limits."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..context import Context
from ..errors import InputError
from ..kernels.arrays import renumbered
from ..measures.ranking import Support, support_count
from ..ragged import Array, Ragged
from . import DEFAULT_MAX_CONCEPTS, dual
from .incidence import Incidence, incidence_of, inverse
from .lattice import Lattice
from .limits import TOO_BIG_FOR_MEMORY, BoundedSearch, most_cells, refusal
from .pruning import priorities, requirements_of
from .search import Found
from .steps import link, tree_of

if TYPE_CHECKING:
    from ..constraints import Constraints, ConstraintSource

_LARGEST_LIMIT = 1 << 30


def build_lattice(
    context: Context,
    min_support: Support = 0,
    constraints: "ConstraintSource | None" = None,
    *,
    max_concepts: int = DEFAULT_MAX_CONCEPTS,
) -> Lattice:
    """The concepts with at least `min_support` objects (a count, or a percentage such as "5%").

    With `constraints`, only the compatible concepts are generated. Covers, generators and measures are
    computed on first use. Raises LimitError, which names a support that fits, past `max_concepts`.
    """
    if not 1 <= max_concepts <= _LARGEST_LIMIT:
        raise InputError(f"the concept limit must be between 1 and {_LARGEST_LIMIT:,}; got {max_concepts}")
    support = support_count(min_support or 0, context.shape[0])
    incidence = incidence_of(context)
    if constraints is not None:
        from ..constraints import as_constraints

        return _build_compatible(context, incidence, support, as_constraints(constraints), max_concepts)

    search = BoundedSearch(incidence, requirements_of(incidence), max_concepts)
    if not support and dual.is_wide(incidence):
        lattice = _build_from_transpose(context, incidence, max_concepts)
        if isinstance(lattice, str):
            raise search.refusal(context.source, support, lattice)
        return lattice
    found = search.run(support)
    if isinstance(found, str):
        raise search.refusal(context.source, support, found)
    intents, supports = _with_ends(incidence, found, support)
    return Lattice(context, incidence, intents, supports, support, partial(link, incidence, tree_of(found), intents))


def _build_from_transpose(context: Context, incidence: Incidence, limit: int) -> Lattice | str:
    transpose = dual.transpose(incidence)
    found = BoundedSearch(transpose, requirements_of(transpose), limit).run(0)
    if isinstance(found, str):
        return found
    extents, intent_sizes = _with_ends(transpose, found, 0)
    if intent_sizes.sum() > most_cells():
        return TOO_BIG_FOR_MEMORY
    links = partial(dual.upright_links, transpose, tree_of(found), extents)
    return Lattice(context, incidence, *dual.upright_concepts(transpose, extents), 0, links)


def _build_compatible(
    context: Context, incidence: Incidence, support: int, constraints: "Constraints", limit: int
) -> Lattice:
    from ..constraints.clauses import clauses_on
    from ..constraints.evaluation import violations

    clauses, number = clauses_on(context, constraints), context.attribute_numbers
    pruning = [
        ([number[name] for name, _ in clause.left], [number[name] for name, _ in clause.right])
        for clause in clauses
        if clause.is_positive
    ]
    ordered = incidence_of(context, priorities(pruning, incidence.attribute_count))
    # The other clauses are applied afterwards, so their candidates need room.
    room = limit if len(pruning) == len(clauses) else max(limit, DEFAULT_MAX_CONCEPTS)
    search = BoundedSearch(ordered, requirements_of(ordered, pruning), room, tentative=True)
    found = search.run(support)
    if isinstance(found, str):
        raise replace(search, limit=limit).refusal(context.source, support, found)
    intents, supports = _with_ends(ordered, found, support)
    intents = renumbered(intents, inverse(incidence.attribute_at)[ordered.attribute_at])
    rows = np.flatnonzero(~violations(Lattice(context, incidence, intents, supports, support), clauses))
    if len(rows) > limit:
        fitting = int(np.sort(supports[rows])[-limit - 1]) + 1
        raise refusal(context.source, f"has more than {limit:,} concepts", fitting)
    return Lattice(context, incidence, intents.take(rows), supports[rows], support, constraints=constraints)


def _with_ends(incidence: Incidence, found: Found, support: int) -> tuple[Ragged, Array]:
    """The top, the concepts found, and the bottom."""
    ends = [
        (incidence.object_count, incidence.shared_by_all()),
        (incidence.full_rows, np.arange(incidence.attribute_count, dtype=np.int32)),
    ][: incidence.end_count(support)]
    parts = [(np.array([count]), np.array([len(intent)]), intent) for count, intent in ends]
    parts.insert(1, (found.supports, found.intent_sizes, found.intent_values))
    supports = np.concatenate([part[0] for part in parts], dtype=np.int32)
    return Ragged.from_pieces([part[1:] for part in parts]), supports
