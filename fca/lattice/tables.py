"""A lattice as a table of names and numbers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import require_known
from ..kernels.arrays import renumbered
from ..measures import BOUNDS, COLUMNS
from ..measures.ranking import Ranking
from ..ragged import Array, Ragged

if TYPE_CHECKING:
    from .lattice import Lattice


def cut(items: Sequence[Any], offsets: Array) -> list[Any]:
    bounds = offsets.tolist()
    return list(map(items.__getitem__, map(slice, bounds, bounds[1:])))


def spelled(lattice: "Lattice", sets: Ragged, names: Array, kind: type = list) -> list[Any]:
    """Sets of attribute ranks as lists of `names`, in the context's order."""
    sets = renumbered(sets, lattice.incidence.attribute_at)
    return cut(kind(names[sets.values].tolist()), sets.offsets)


def measured_columns(lattice: "Lattice") -> list[str]:
    """Every column that is an array. Bounds are there only if some stability is unknown."""
    bounds = [name for name in BOUNDS if not np.isnan(lattice.measure(name)).all()]
    return [name for name in COLUMNS if name not in ("intent", "generators")] + bounds


def frame_of(lattice: "Lattice", rows: Array) -> pd.DataFrame:
    names = np.array(lattice.context.attributes, object)
    generators = lattice.generators.take(rows)
    lists = {
        "intent": spelled(lattice, lattice.intents.take(rows), names),
        "generators": cut(spelled(lattice, generators.sets, names), generators.starts),
    }
    frame = pd.DataFrame({name: lattice.measure(name)[rows] for name in measured_columns(lattice)}, index=rows)
    for name, values in lists.items():
        frame.insert(COLUMNS.index(name), name, pd.Series(values, index=rows, dtype=object))
    return frame


def ranked(lattice: "Lattice", ranking: Ranking) -> pd.DataFrame:
    """`attrs` holds `notes`, and the number of concepts that `tie` at the last score."""
    number = lattice.context.attribute_numbers
    require_known("attribute", ranking.named_attributes, number)
    object_count, sizes = lattice.incidence.object_count, lattice.intents.sizes()
    wanted = (lattice.supports >= ranking.floor(object_count, lattice.min_support)) & (sizes >= ranking.min_size)
    if ranking.max_size is not None:
        wanted &= sizes <= ranking.max_size
    if ranking.limit is not None:
        wanted &= ~lattice.measure("trivial")
    for names, present in ((ranking.having, True), (ranking.lacking, False)):
        for met in lattice.intents_meet([[number[name]] for name in names]):
            wanted &= met == present

    rows = np.flatnonzero(wanted)
    scores = lattice.measure(ranking.by)[rows]
    if f"{ranking.by}_lower" in BOUNDS:
        scores = np.where(np.isnan(scores), lattice.measure(f"{ranking.by}_lower")[rows], scores)
    best = np.lexsort([lattice.keys[rows], -lattice.supports[rows], -scores])[: ranking.limit]
    frame = frame_of(lattice, rows[best])
    frame.attrs["notes"] = ranking.notes(object_count, lattice.min_support)
    frame.attrs["ties"] = int(np.sum(scores == scores[best[-1]])) if len(best) else 0
    return frame
