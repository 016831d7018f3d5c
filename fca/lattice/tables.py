"""A lattice as a table of names and numbers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..kernels.arrays import renumbered
from ..measures import BOUNDED, COLUMNS
from ..measures.ranking import Ranking
from ..ragged import Array, Ragged
from .choosing import best_rows

if TYPE_CHECKING:
    from .lattice import Lattice


def cut(items: Sequence[Any], offsets: Array) -> list[Any]:
    bounds = offsets.tolist()
    return list(map(items.__getitem__, map(slice, bounds, bounds[1:])))


def spelled(lattice: "Lattice", sets: Ragged, names: Array, kind: type = list) -> list[Any]:
    """Sets of attribute ranks as lists of `names`, in the context's order."""
    sets = renumbered(sets, lattice.incidence.attribute_at)
    return cut(kind(names[sets.values].tolist()), sets.offsets)


def further_columns(lattice: "Lattice", *more: str) -> list[str]:
    """The chosen measures, and the bounds of what a part of a lattice may not be able to compute."""
    names = [name for name in dict.fromkeys([*lattice.scoring.measures, *more]) if name not in COLUMNS]
    costly = {"full": (), "iceberg": BOUNDED[1:]}.get(lattice.kind, BOUNDED)
    return names + [f"{name}_{end}" for name in costly if name in (*COLUMNS, *names) for end in ("lower", "upper")]


def frame_of(lattice: "Lattice", rows: Array, *more: str) -> pd.DataFrame:
    names = np.array(lattice.context.attributes, object)
    lattice.compute([name for name in COLUMNS if name not in ("intent", "generators")])
    generators = lattice.generators.take(rows)
    lists = {
        "intent": spelled(lattice, lattice.intents.take(rows), names),
        "generators": cut(spelled(lattice, generators.sets, names), generators.starts),
    }
    columns = [name for name in COLUMNS if name not in lists] + further_columns(lattice, *more)
    frame = pd.DataFrame({name: lattice.measure(name)[rows] for name in columns}, index=rows)
    for name, values in lists.items():
        frame.insert(COLUMNS.index(name), name, pd.Series(values, index=rows, dtype=object))
    return frame


def ranked(lattice: "Lattice", ranking: Ranking) -> pd.DataFrame:
    """`attrs` holds `notes`, and the number of concepts that `tie` at the last score."""
    rows, ties = best_rows(lattice, ranking)
    frame = frame_of(lattice, rows, ranking.by)
    frame.attrs = {"notes": ranking.notes(lattice.scope), "ties": ties}
    return frame
