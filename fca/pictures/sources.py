"""A lattice in memory and a published dataset, as pictures read them."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..errors import InputError
from ..lattice.lattice import Lattice
from .excerpt import Source, described

if TYPE_CHECKING:
    from ..constraints import Constraints
    from ..graph import Graph


def source_of(source: "Lattice | Graph", dataset: str | None) -> Source:
    if isinstance(source, Lattice):
        return LatticeView(source)
    if dataset is None:
        raise InputError("give a lattice, or a graph and the name of a dataset")
    from ..graph.views import DatasetView

    return DatasetView(source, dataset)


class LatticeView:
    def __init__(self, lattice: Lattice) -> None:
        self.lattice, self.concept_count = lattice, len(lattice)
        self.object_count, self.attribute_count = lattice.context.shape
        self.name = PurePath((lattice.context.source or "").removeprefix("example:")).stem
        lacks = [f"have under {lattice.min_support:,} objects"] * bool(lattice.min_support)
        lacks += [f"violate {described(lattice.constraints.name)}"] if lattice.constraints else []
        self.omission = None if lattice.kind == "full" else "This is only a part of the lattice"
        if lacks:
            self.omission = f"Concepts that {' or '.join(lacks)} are left out"

    def top(self, by: str, limit: int | None, count_ties: bool = False, **filters: Any) -> pd.DataFrame:
        """Ties cost nothing here, and are always counted."""
        constraints = filters.pop("constraints", None)
        return (self.lattice.constrain(constraints) if constraints else self.lattice).top(by, limit, **filters)

    def require_unchanged(self) -> None:
        """A lattice in memory never changes."""

    def rows(self) -> dict[str, list[str]]:
        context = self.lattice.context
        return {
            name: [context.attributes[each] for each in context.rows.at(row)]
            for row, name in enumerate(context.objects)
        }

    def attribute_names(self) -> Sequence[str]:
        return self.lattice.context.attributes

    def compatible(self, concepts: pd.DataFrame, constraints: "Constraints") -> list[bool]:
        drawn = self.lattice.select(pd.Index(self.lattice.measure("key")).isin(concepts["key"]))
        return concepts["key"].isin(drawn.measure("key")[drawn.satisfies(constraints)]).tolist()
