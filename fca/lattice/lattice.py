"""A set of concepts as flat arrays, with everything else computed on first use."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..context import Context
from ..errors import InputError, unknown
from ..kernels.arrays import unions
from ..measures import BOUNDS, COLUMNS, MEASURES, STABILITIES, becr, extensional, intensional, products
from ..measures.ranking import Ranking
from ..ragged import Array, Ragged
from . import order
from .columns import Columns, columns_of, extents_meet, extents_of
from .faces import Faces, bottom_faces, faces_from_context
from .generators import Generators, minimal_generators
from .incidence import Incidence, inverse
from .shape import Shape, shape_of
from .steps import Links

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from ..constraints import Constraints, ConstraintSource


@dataclass(frozen=True, eq=False, repr=False)
class Lattice:
    """The full lattice of a context, an iceberg, or the concepts compatible with some formulas.

    Concepts go by row number. A kept top is the first row and a kept bottom the last. `intents` holds
    attributes by rank, as in `incidence`. `link` is set if every concept above a kept one is kept, and
    `whole` if the concepts are rows of a larger lattice, whose measures they share.
    """

    context: Context
    incidence: Incidence
    intents: Ragged
    supports: Array
    min_support: int
    link: Callable[[], Links] | None = None
    constraints: "Constraints | None" = None
    whole: "tuple[Lattice, Array] | None" = None

    def __len__(self) -> int:
        return len(self.supports)

    def __repr__(self) -> str:
        return f"<Lattice ({self.kind}) of {len(self):,} concepts>"

    @property
    def kind(self) -> str:
        return "constrained" if self.link is None else "iceberg" if self.min_support else "full"

    @cached_property
    def covers(self) -> Array:
        """An (n, 2) array of (lower, upper) row numbers, by ascending lower."""
        return _frozen(order.cover_pairs(self.upper_covers))

    @cached_property
    def upper_covers(self) -> Ragged:
        if self.link is None or not self._inner_count:
            return order.upper_covers_among(self.intents, self.incidence.attribute_count)
        return order.with_bottom(self._links.uppers) if self._has_bottom else self._links.uppers

    @cached_property
    def generators(self) -> Generators:
        if self.whole:
            return self.whole[0].generators.take(self.whole[1])
        return minimal_generators(self.intents, self.incidence.attribute_count, self._faces)

    @property
    def keys(self) -> Array:
        """The keys as unsigned integers."""
        return self._products[0].view(np.uint64)

    def measure(self, name: str) -> Array:
        """A read-only array with a value for each concept: NaN where unknown, or for a bound where known."""
        if name not in self._values:
            self._values.update({key: _frozen(values) for key, values in self._compute(name).items()})
        return self._values[name]

    def intent(self, concept: int) -> list[str]:
        ranks = self.intents.at(range(len(self))[concept])
        return [self.context.attributes[index] for index in np.sort(self.incidence.attribute_at[ranks])]

    def extent(self, concept: int) -> list[str]:
        places = extents_of(self._columns, self.intents.take(np.array([range(len(self))[concept]]))).values
        return [self.context.objects[index] for index in np.sort(self.incidence.object_at[places])]

    def to_frame(self, rows: Array | None = None) -> "pd.DataFrame":
        """One row for each concept, or for each of the given ones."""
        from .tables import frame_of

        return frame_of(self, np.arange(len(self)) if rows is None else np.asarray(rows, np.int64))

    def to_networkx(self) -> "nx.DiGraph[int]":
        """Nodes are row numbers and carry the frame's columns. Edges lead from lower to upper covers."""
        import networkx as nx

        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_nodes_from(enumerate(self.to_frame().to_dict("records")))  # type: ignore[arg-type]
        graph.add_edges_from(self.covers.tolist())
        return graph

    def top(self, by: str = "becr", limit: int | None = 10, **filters: Any) -> "pd.DataFrame":
        """The best concepts, ranked as the graph ranks them. The filters are those of `Graph.top`."""
        from .tables import ranked

        return ranked(self, Ranking(by, limit, **filters))

    def satisfies(self, constraints: "ConstraintSource") -> Array:
        """For each concept, whether it is compatible with the formulas."""
        from ..constraints import as_constraints
        from ..constraints.clauses import clauses_on
        from ..constraints.evaluation import violations

        return ~violations(self, clauses_on(self.context, as_constraints(constraints)))

    def constrain(self, constraints: "ConstraintSource") -> "Lattice":
        """Mod: the compatible concepts, with the covers among them."""
        from ..constraints import as_constraints

        constraints = as_constraints([self.constraints, constraints] if self.constraints else constraints)
        return replace(self.select(self.satisfies(constraints)), constraints=constraints)

    def select(self, rows: "Array | Sequence[int]") -> "Lattice":
        """Some concepts, by row number or by a mask, in their present order and with the covers among them."""
        chosen = np.zeros(len(self), bool)
        chosen[rows] = True
        rows = np.flatnonzero(chosen)
        intents, supports = self.intents.take(rows), self.supports[rows]
        return replace(self, intents=intents, supports=supports, link=None, constraints=None, whole=(self, rows))

    def formula_basis(self) -> "Constraints":
        """Fml: the fewest formulas that entail every plain attribute formula that all these concepts satisfy."""
        from ..constraints.basis import basis_of

        return basis_of(self)

    def shape(self) -> Shape:
        closed_under_joins = self.link is not None
        if self.constraints:
            from ..constraints.clauses import clauses_on

            clauses = clauses_on(self.context, self.constraints)
            closed_under_joins = (not self.whole or self.whole[0].link is not None) and all(
                clause.is_positive and len(clause.right) == 1 for clause in clauses
            )
        return shape_of(self.intents, self.upper_covers, self._has_bottom, closed_under_joins)

    def intents_meet(self, sets: "Sequence[Array | list[int]] | Array") -> Iterator[Array]:
        """For each set of attribute numbers, which concepts have one of them in their intent."""
        for start in range(0, len(sets), 64):
            batch = sets[start : start + 64]
            masks = np.zeros(self.incidence.attribute_count, np.int64)
            for place, attributes in enumerate(batch):
                masks[attributes] |= np.int64(1) << place
            met = unions(self.intents, masks[self.incidence.attribute_at])
            yield from (met & np.int64(1) << place != 0 for place in range(len(batch)))

    def extents_meet(self, attribute: int) -> Array:
        """Which concepts have an object with the attribute of this number."""
        holders = self.incidence.columns.at(inverse(self.incidence.attribute_at)[attribute])
        return extents_meet(self._columns, self.intents, holders)

    @cached_property
    def _values(self) -> dict[str, Array]:
        return {}

    def _compute(self, name: str) -> dict[str, Array]:
        """The named measure, with those that come out of the same work."""
        if self.whole and name != "level":
            return {name: self.whole[0].measure(name)[self.whole[1]]}
        object_count = self.incidence.object_count
        match name:
            case "key":
                return {name: products.as_text(self._products[0])}
            case "support":
                return {name: self.supports.astype(np.int64)}
            case "frequency":
                return {name: self.supports / (object_count or np.nan)}
            case "leverage":
                return {name: self.measure("frequency") - self._products[1]}
            case "trivial":
                return {name: (self.supports == 0) | (self.supports == object_count)}
            case "level":
                return {name: order.levels_of(self.upper_covers, self.intents).astype(np.int64)}
            case "generator_count":
                return {name: self.generators.counts.astype(np.int64)}
            case "generators_complete":
                return {name: self.generators.complete}
            case "becr" | "becr_alpha" | "becr_beta" | "becr_literal":
                return self._becr()
        if name in ("delta", *STABILITIES, *BOUNDS):
            return _bounded(self._extensional() if name.startswith("extensional") else self._intensional())
        if name in COLUMNS:
            raise InputError(f"{name!r} holds lists, so it is no measure; use to_frame()")
        raise unknown("measure", name, MEASURES)

    def _becr(self) -> dict[str, Array]:
        arguments = (self.incidence, self.intents, self.supports, self.generators)
        if self.link is not None:
            return becr.becr(*arguments, self._products[0], None)
        return becr.becr(*arguments, becr.keys_above(self.incidence, self.intents, self._faces), self._columns)

    def _extensional(self) -> dict[str, Array]:
        if self.link is not None:
            return extensional.from_steps(self._links.runs, self.intents, self._has_bottom)
        return extensional.from_faces(self.intents, self.incidence.attribute_count, self._faces)

    def _intensional(self) -> dict[str, Array]:
        full_rows = self.incidence.full_rows
        if self.link is not None and self.min_support <= full_rows + 1:
            return intensional.from_steps(self._links, self.supports, full_rows, self._has_bottom)
        return intensional.from_context(self.incidence, self._columns, self.intents, self.supports)

    @property
    def _has_bottom(self) -> bool:
        return len(self) > 0 and len(self.intents.at(len(self) - 1)) == self.incidence.attribute_count

    @property
    def _inner_count(self) -> int:
        """The number of concepts before the bottom."""
        return len(self) - self._has_bottom

    @cached_property
    def _links(self) -> Links:
        assert self.link is not None
        return self.link() if self._inner_count else Links([], Ragged.from_lists([]))

    @cached_property
    def _columns(self) -> Columns:
        return columns_of(self.incidence)

    @cached_property
    def _faces(self) -> list[Faces]:
        if self.link is not None:
            inner = Faces(0, self._links.uppers, self.intents)
        else:
            inner = faces_from_context(self.incidence, self._columns, self.intents, self._inner_count)
        return [inner, bottom_faces(self.incidence, len(self) - 1)] if self._has_bottom else [inner]

    @cached_property
    def _products(self) -> tuple[Array, Array]:
        return products.keys_and_chances(self.incidence, self.intents)


def _bounded(values: dict[str, Array]) -> dict[str, Array]:
    """Gives each stability its two bounds, where it is unknown and only there."""
    for name in values.keys() & set(STABILITIES):
        known = ~np.isnan(values[name])
        for bound in (f"{name}_lower", f"{name}_upper"):
            values[bound] = np.where(known, np.nan, values.get(bound, np.nan))
    return {**values, "delta": values["delta"].astype(np.int64)} if "delta" in values else values


def _frozen(values: Array) -> Array:
    view = values.view()
    view.flags.writeable = False
    return view
