"""A published dataset, as pictures, the report and export read it: by index, and never all at once."""

import json
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..errors import ServerError
from ..gateway import Row
from ..gateway.statements import statement
from ..measure_table import BOUNDS, COLUMNS, MEASURES
from ..ragged import Array
from .client import Graph
from .dataset import Dataset, current_lattice, serial_of
from .queries import Question, answer

if TYPE_CHECKING:
    from ..formulas import Constraints

_KEY_COUNT = 1 << 64
# Sorts after every key.
_END = "g"


class DatasetView:
    def __init__(self, graph: Graph, name: str) -> None:
        self.graph, self.name = graph, name
        self.dataset = Dataset(graph.gateway, name)
        self.lattice, self.omission = self.dataset.lattice, self.dataset.omission
        self.scope = self.dataset.scope
        self.object_count: int = self.lattice["object_count"]
        self.attribute_count: int = self.lattice["attribute_count"]
        self.concept_count: int = self.lattice["concept_count"]

    def require_unchanged(self) -> None:
        """Call after reading: each answer came from the lattice that was current at its time."""
        current = current_lattice(self.graph.gateway, self.name)
        if current is None or serial_of(current) != serial_of(self.lattice):
            raise ServerError(f"{self.name!r} was replaced or dropped while it was being read; try again")

    def top(self, by: str, limit: int | None, **filters: Any) -> pd.DataFrame:
        return self.graph.top(self.name, by, limit, **filters)

    def rows(self) -> dict[str, list[str]]:
        return {row["name"]: row["attributes"] for row in self._read("views/rows")}

    def attribute_names(self) -> Sequence[str]:
        return list(self.dataset.columns_by_attribute)

    def scores(self, concepts: pd.DataFrame, measure: str) -> Array:
        return concepts[self.dataset.require_measure(measure)].to_numpy(float)

    def compatible(self, concepts: pd.DataFrame, constraints: "Constraints") -> list[bool]:
        clauses = self.dataset.clause_maps(constraints)
        answers = (self._read("queries/violations", clauses=clauses, key=key) for key in concepts["key"])
        return [not any(row["violating"] for row in rows) for rows in answers]

    def scaling(self) -> list[Row]:
        return list(json.loads(self.lattice.get("scaling") or "[]"))

    @property
    def chosen_measure(self) -> str | None:
        """What the run was told to rank by, if the concepts have it."""
        by = self.lattice.get("ranked_by")
        return by if by in (*MEASURES, *self.dataset.further_measures) else None

    def sample(self, size: int) -> pd.DataFrame:
        """All concepts, or about `size` at random, with what the report needs of each."""
        rows = self._read("views/sample", key=_key_at(size, self.concept_count))[0]["concepts"]
        return pd.DataFrame(rows, columns=["intent", "support", "trivial", "becr", "extensional_stability"])

    def concept_pages(self, size: int, set_name: str | None) -> Iterator[pd.DataFrame]:
        """All have the same columns, though an answer has only the bounds that its own concepts hold."""
        columns = [*COLUMNS, *self.dataset.further_measures]
        columns += [name for name in BOUNDS if self.omission and name.rpartition("_")[0] in columns]
        for page in self._pages(size, set_name):
            question = Question(statement("views/concept_page"), {"dataset": self.name, **page})
            yield answer(self.graph.gateway, self.dataset, question).reindex(columns=columns)
        self.require_unchanged()

    def cover_pages(self, size: int, set_name: str | None) -> Iterator[pd.DataFrame]:
        for page in self._pages(size, set_name):
            lowers, uppers = self._read("views/cover_page", **page)[0].values()
            pairs = [(lower, upper) for lower, above in zip(lowers, uppers, strict=True) for upper in sorted(above)]
            yield pd.DataFrame(pairs, columns=["lower", "upper"], dtype=object)
        self.require_unchanged()

    def _pages(self, size: int, set_name: str | None) -> list[Row]:
        """Keys are hashes, so equal ranges of them hold about equally many concepts."""
        count = max(math.ceil(self.concept_count / size), 1)
        bounds = [_key_at(page, count) for page in range(count + 1)]
        return [{"start": start, "end": end, "set": set_name} for start, end in pairwise(bounds)]

    def _read(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.graph.gateway.read(name, dataset=self.name, **parameters)


def _key_at(part: int, whole: int) -> str:
    return _END if part >= whole else f"{_KEY_COUNT * part // whole:016x}"
