"""Which concepts to keep: the best of a ranking, or those that introduce an object or an attribute."""

from typing import TYPE_CHECKING

import numpy as np

from ..errors import require_known
from ..kernels.arrays import group, sums
from ..measures import BOUNDED
from ..measures.further import require_measure
from ..measures.ranking import Ranking, columns_in
from ..ragged import Array, Ragged
from .incidence import Incidence
from .inclusions import inclusions_of

if TYPE_CHECKING:
    from .lattice import Lattice

NOT_INTRODUCING = "introduce no object or attribute"


def best_rows(lattice: "Lattice", ranking: Ranking) -> tuple[Array, int]:
    """The rows in the order of the ranking, and the number of concepts that tie at the last score."""
    number, sizes = lattice.context.attribute_numbers, lattice.intents.sizes()
    require_known("attribute", ranking.named_attributes, number)
    scores = lattice.measure(f"{ranking.by}_lower" if ranking.by in BOUNDED else require_measure(ranking.by))
    if ranking.shuns_target:
        ranking = ranking.without_column_of(lattice.scoring.required_target, columns_in(lattice.context))
    wanted = (lattice.supports >= ranking.floor(lattice.scope)) & (sizes >= ranking.min_size)
    if ranking.max_size is not None:
        wanted &= sizes <= ranking.max_size
    if ranking.limit is not None:
        wanted &= ~lattice.measure("trivial")
    for met in lattice.intents_meet([[number[name]] for name in ranking.having]):
        wanted &= met
    if ranking.lacking:
        wanted &= ~next(lattice.intents_meet([[number[name] for name in ranking.lacking]]))

    rows = np.flatnonzero(wanted)
    scores = np.where(np.isnan(scores[rows]), -np.inf, scores[rows])
    if ranking.limit and ranking.limit < len(rows):
        contending = scores >= np.partition(scores, -ranking.limit)[-ranking.limit]
        rows, scores = rows[contending], scores[contending]
    best = np.lexsort([lattice.keys[rows], -lattice.supports[rows], -scores])[: ranking.limit]
    return rows[best], int(np.sum(scores == scores[best[-1]])) if len(best) else 0


def introducing_intents(incidence: Incidence) -> Ragged:
    """The AOC-poset, straight from the context: its rows, and the closure of each attribute, smallest first."""
    count, inclusions = incidence.attribute_count, inclusions_of(incidence)
    leaders = np.flatnonzero(inclusions.leaders == np.arange(count))
    implied, shared = inclusions.implied.take(leaders), incidence.shared_by_all()
    members = group(inclusions.leaders, count).take(np.concatenate([leaders, implied.values]))
    owners = np.concatenate([np.arange(len(leaders)), implied.owners()])[members.owners()]
    closures = Ragged.from_pairs(
        np.concatenate([owners, np.repeat(np.arange(len(leaders)), len(shared))]),
        np.concatenate([members.values, np.tile(shared, len(leaders))]),
        len(leaders),
    )
    intents = Ragged.joined([closures, incidence.rows])
    distinct = np.unique(sums(intents, incidence.keys), return_index=True)[1]
    return intents.take(distinct[np.argsort(intents.sizes()[distinct], kind="stable")])
