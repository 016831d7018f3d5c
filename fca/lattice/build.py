"""Builds a lattice within limits."""

import math
from typing import TYPE_CHECKING

import numpy as np
import psutil

from ..context import Context
from ..errors import InputError, LimitError
from ..kernels.arrays import renumbered
from ..measures.ranking import Support, support_count
from ..ragged import Array, Ragged
from . import DEFAULT_MAX_CONCEPTS
from .incidence import Incidence, incidence_of, inverse
from .lattice import Lattice
from .pruning import Requirements, priorities, requirements_of
from .search import CELLS, FOUND, VISITED, Budget, Found, search
from .steps import tree_of

if TYPE_CHECKING:
    from ..constraints import Constraints, ConstraintSource

_LARGEST_LIMIT = 1 << 30
# What is stored before it is known whether the lattice fits: 256 MB.
_CELLS_ON_TRUST = 1 << 26
# The peak of a whole analysis, with room to spare, for each number that the search stores.
_BYTES_PER_CELL = 32
_VISITS_PER_CONCEPT = 20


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
    if constraints is None:
        found = _search_within(context, incidence, support, requirements_of(incidence), max_concepts)
        intents, supports = _with_ends(incidence, found, support)
        return Lattice(context, incidence, intents, supports, support, tree=tree_of(found))

    from ..constraints import as_constraints

    return _build_compatible(context, incidence, support, as_constraints(constraints), max_concepts)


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
    found = _search_within(context, ordered, support, requirements_of(ordered, pruning), room, ends=0)
    intents, supports = _with_ends(ordered, found, support)
    intents = renumbered(intents, inverse(incidence.attribute_at)[ordered.attribute_at])
    rows = np.flatnonzero(~violations(Lattice(context, incidence, intents, supports, support), clauses))
    if len(rows) > limit:
        fitting = int(np.sort(supports[rows])[-limit - 1]) + 1
        raise _refusal(context, f"has more than {limit:,} concepts", fitting, None)
    return Lattice(context, incidence, intents.take(rows), supports[rows], support, constraints=constraints)


def _end_count(incidence: Incidence, support: int) -> int:
    """How many of top and bottom are kept; they may be one concept."""
    has_bottom = incidence.object_count > incidence.full_rows >= support
    return (incidence.object_count >= support) + has_bottom


def _with_ends(incidence: Incidence, found: Found, support: int) -> tuple[Ragged, Array]:
    """The top, the concepts found, and the bottom."""
    ends = [
        (incidence.object_count, incidence.shared_by_all()),
        (incidence.full_rows, np.arange(incidence.attribute_count, dtype=np.int32)),
    ][: _end_count(incidence, support)]
    parts = [(np.array([count]), np.array([len(intent)]), intent) for count, intent in ends]
    parts.insert(1, (found.supports, found.intent_sizes, found.intent_values))
    supports = np.concatenate([part[0] for part in parts], dtype=np.int32)
    return Ragged.from_pieces([part[1:] for part in parts]), supports


def _search_within(
    context: Context,
    incidence: Incidence,
    support: int,
    requirements: Requirements,
    limit: int,
    ends: int = 1,
) -> Found:
    """`ends` is 0 if top and bottom may yet be dropped, and so do not count."""
    most_cells = psutil.virtual_memory().available // _BYTES_PER_CELL
    most_visits = _VISITS_PER_CONCEPT * max(limit, DEFAULT_MAX_CONCEPTS)

    def attempt(support: int, cells: int, ends: int) -> tuple[Found | None, int, str | None]:
        """The concepts if they were stored, their number, and why they do not fit."""
        end_count = ends * _end_count(incidence, support)
        found, totals = search(
            incidence, support, requirements, Budget(limit - end_count, most_visits, cells)
        )
        count, excess = int(totals[FOUND]) + end_count, None
        if count > limit:
            excess = f"has more than {limit:,} concepts"
        elif totals[VISITED] > most_visits:
            excess = f"needs more than {most_visits:,} candidates tested against these formulas"
        elif totals[CELLS] > most_cells:
            excess = f"needs about {totals[CELLS] * _BYTES_PER_CELL / 2**30:.1f} GB, more memory than is free"
        return found, count, excess

    found, _, excess = attempt(support, min(most_cells, _CELLS_ON_TRUST), ends)
    if found is None and excess is None:
        found, _, excess = attempt(support, most_cells, ends)
    if found is not None and excess is None:
        return found

    # Bisection, by ratio, to within 2%. Only counting is done, and it stops at the limit.
    too_low, fitting, fitting_count = support, incidence.object_count + 1, 0
    while fitting - too_low > max(1, fitting // 50):
        middle = max(too_low + 1, math.isqrt(max(too_low, 1) * fitting))
        _, count, still = attempt(middle, -1, 1)
        too_low, fitting, fitting_count = (
            (middle, fitting, fitting_count) if still else (too_low, middle, count)
        )
    raise _refusal(context, str(excess), fitting, fitting_count if ends else None)


def _refusal(context: Context, excess: str, fitting: int, count: int | None) -> LimitError:
    outcome = "fits" if count is None else f"fits, with {count:,} concepts"
    return LimitError(
        f"{context.source or 'the context'} {excess}. A minimum support of {fitting} {outcome} "
        f"(--min-support {fitting}); --max-concepts sets the limit.",
        fitting,
    )
