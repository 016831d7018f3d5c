"""A set of concepts as flat arrays, with everything else computed on first use."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..context import Context
from ..errors import InputError, require_known
from ..kernels.arrays import sums, unions
from ..kernels.hashing import positions_of
from ..measures import BOUNDS, COLUMNS, STABILITIES, becr, extensional, intensional, products
from ..measures.further import Scoring, function_of
from ..measures.missing import HALVING, Decay, decay_of
from ..measures.ranking import Ranking, Scope
from ..pool import briefly, run_all
from ..ragged import Array, Ragged
from . import choosing, order
from .columns import Columns, columns_of, extent_sizes, extents_of
from .faces import Faces, bottom_faces, faces_from_context
from .generators import Generators, Piece, generator_pieces, generators_of
from .incidence import Incidence, inverse
from .shape import Shape, shape_of
from .steps import Links

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from ..constraints import Constraints, ConstraintSource
    from ..rules import Rules

_WORTH_THREADS = 2000
_FEW_NUMBERS = 2000
_INDEPENDENT = ("log_stability", "extensional_stability", "key", "leverage")


@dataclass(frozen=True, eq=False, repr=False)
class Lattice:
    """The full lattice of a context, an iceberg, or any other part of it.

    Concepts go by row number. A kept top is the first row and a kept bottom the last. `intents` holds
    attributes by rank, as in `incidence`. `link` is set if every concept above a kept one is kept, and
    `whole` if the concepts are rows of a larger lattice, whose measures they share. `omits` says
    which concepts were left out, other than by support or by formulas.
    """

    context: Context
    incidence: Incidence
    intents: Ragged
    supports: Array
    min_support: int
    link: Callable[[], Links] | None = None
    constraints: "Constraints | None" = None
    whole: "tuple[Lattice, Array] | None" = None
    scoring: Scoring = field(default_factory=Scoring)
    min_delta: int = 0
    omits: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.supports)

    def __repr__(self) -> str:
        return f"<Lattice ({self.kind}) of {len(self):,} concepts>"

    def _repr_svg_(self) -> str:
        from ..pictures.diagram import draw

        return draw(self).to_svg()

    @property
    def kind(self) -> str:
        if self.link is None:
            return "part" if self.omits else "constrained"
        return "iceberg" if self.min_support else "full"

    @property
    def scope(self) -> Scope:
        return Scope(self.incidence.object_count, self.min_support, self.min_delta, self.scoring.target)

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
        with briefly(self._is_small):
            generators = generators_of(self._inner_generators + self._bottom_generators)
        # The pieces take as much memory as the whole.
        vars(self).pop("_inner_generators", None)
        return generators

    @cached_property
    def keys(self) -> Array:
        """The keys as unsigned integers."""
        return sums(self.intents, self.incidence.keys).view(np.uint64)

    @cached_property
    def chances(self) -> Array:
        """The frequency that each intent would have if its attributes were independent."""
        return products.chances_of(self.incidence, self.intents, list(map(self.ranks_of, self.context.chains)))

    @cached_property
    def columns(self) -> Columns:
        return columns_of(self.incidence)

    def rows_of(self, keys: Array) -> Array:
        """The row of each integer key, or -1 if no concept here has it."""
        return positions_of(self.keys.view(np.int64), keys.view(np.int64))

    def ranks_of(self, attributes: Sequence[str]) -> Array:
        numbers = self.context.attribute_numbers
        require_known("attribute", attributes, numbers)
        return inverse(self.incidence.attribute_at)[[numbers[name] for name in attributes]]

    def measure(self, name: str) -> Array:
        """A read-only array with a value for each concept: NaN where it is unknown or undefined."""
        if name not in self._values:
            with briefly(self._is_small):
                self._values.update({key: _frozen(values) for key, values in self._compute(name).items()})
        return self._values[name]

    def compute(self, names: Sequence[str]) -> None:
        """Computes the covers and several measures side by side, which is quicker than asking for each in turn."""
        wanted = set(names) - self._values.keys()
        if wanted and self.link is not None and len(self) >= _WORTH_THREADS:
            # Each has stretches that only one core can work on. No two that run together share unfinished work.
            def from_links() -> None:
                _ = self._links
                measures = [partial(self.measure, name) for name in _INDEPENDENT if name in wanted]
                generators = [lambda: self._inner_generators] * ("becr" in wanted and "generators" not in vars(self))
                _side_by_side(*generators, lambda: self.covers, *measures)

            _ = self.keys
            for_becr = [lambda: self._bottom_generators, lambda: self._counted_attributes] * ("becr" in wanted)
            _side_by_side(from_links, *for_becr)
        for name in names:
            self.measure(name)

    def intent(self, concept: int) -> list[str]:
        ranks = self.intents.at(range(len(self))[concept])
        return [self.context.attributes[index] for index in np.sort(self.incidence.attribute_at[ranks])]

    def extent(self, concept: int) -> list[str]:
        places = extents_of(self.columns, self.intents.take(np.array([range(len(self))[concept]]))).values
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

    def best(self, limit: int, by: str = "becr", **filters: Any) -> "Lattice":
        """The concepts of `top`, with the covers among them."""
        rows, _ = choosing.best_rows(self, Ranking(by, limit, **filters))
        return replace(self.select(rows), omits=(*self.omits, f"are not among the best {limit:,} by {by}"))

    def aoc_poset(self) -> "Lattice":
        """The concepts that introduce an object or an attribute, with the covers among them."""
        wanted = sums(choosing.introducing_intents(self.incidence), self.incidence.keys).view(np.uint64)
        return replace(self.select(np.isin(self.keys, wanted)), omits=(*self.omits, choosing.NOT_INTRODUCING))

    def rules(self, kinds: Sequence[str] | str = ("exact", "association"), **thresholds: Any) -> "Rules":
        """Exact rules, association rules or the basis, with `min_support`, `min_confidence` and `min_lift`."""
        from ..rules import rules_of

        return rules_of(self, kinds, **thresholds)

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

    def holders(self, attribute: str) -> Array:
        """For each concept, how many of its objects have the attribute."""
        return extent_sizes(self.columns, self.intents, self.incidence.columns.at(self.ranks_of([attribute])[0]))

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
                return {name: products.as_text(self.keys)}
            case "support":
                return {name: self.supports.astype(np.int64)}
            case "frequency":
                return {name: self.supports / (object_count or np.nan)}
            case "leverage":
                return {name: self.measure("frequency") - self.chances}
            case "trivial":
                return {name: (self.supports == 0) | (self.supports == object_count)}
            case "level":
                return {name: order.levels_of(self.upper_covers, self.intents).astype(np.int64)}
            case "generator_count":
                return {name: self.generators.counts.astype(np.int64)}
            case "generators_complete":
                return {name: self.generators.complete}
            case "becr" | "becr_alpha" | "becr_beta" | "becr_literal":
                return becr.becr(self._counted_attributes, self.intents, self.generators)
        if name.removesuffix("_lower").removesuffix("_upper") == "robustness":
            return self._risks(decay_of(1 - self.scoring.keep_probability, object_count)).survival("robustness")
        if name in ("delta", *STABILITIES, *BOUNDS):
            return self._extensional() if name.startswith("extensional") else self._risks(HALVING).stabilities()
        if name in COLUMNS:
            raise InputError(f"{name!r} holds lists, so it is no measure; use to_frame()")
        return {name: function_of(name)(self)}

    @cached_property
    def _counted_attributes(self) -> Array:
        arguments = (self.incidence, self.intents, self.supports)
        if self.link is not None:
            return becr.counted_attributes(*arguments, self.keys.view(np.int64), None)
        return becr.counted_attributes(
            *arguments, becr.keys_above(self.incidence, self.intents, self._faces), self.columns
        )

    def _extensional(self) -> dict[str, Array]:
        if self.link is not None:
            return extensional.from_steps(self._links.runs, self.intents, self._has_bottom)
        return extensional.from_faces(self.intents, self.incidence.attribute_count, self._faces)

    def _risks(self, decay: Decay) -> intensional.Risks:
        full_rows = self.incidence.full_rows
        if self.link is not None and self.min_support <= full_rows + 1:
            return intensional.from_steps(self._links, self.supports, full_rows, self._has_bottom, decay)
        return intensional.from_context(self.incidence, self.columns, self.intents, self.supports, decay)

    @property
    def _is_small(self) -> bool:
        return len(self.intents.values) + len(self.incidence.rows.values) < _FEW_NUMBERS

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
        with briefly(self._is_small):
            return self.link() if self._inner_count else Links([], Ragged.from_lists([]))

    @property
    def _faces(self) -> list[Faces]:
        return [self._inner_faces, *self._bottom_faces]

    @cached_property
    def _inner_faces(self) -> Faces:
        if self.link is not None:
            return Faces(0, self._links.uppers, self.intents)
        return faces_from_context(self.incidence, self.columns, self.intents, self._inner_count)

    @cached_property
    def _bottom_faces(self) -> list[Faces]:
        return [bottom_faces(self.incidence, len(self) - 1)] if self._has_bottom else []

    @cached_property
    def _inner_generators(self) -> list[Piece]:
        return generator_pieces(self.intents, self.incidence.attribute_count, self._inner_faces)

    @cached_property
    def _bottom_generators(self) -> list[Piece]:
        """The longest single piece of work. It needs no covers, so it can start before the rest."""
        count = self.incidence.attribute_count
        return [piece for part in self._bottom_faces for piece in generator_pieces(self.intents, count, part)]


def _side_by_side(*tasks: Callable[[], object]) -> None:
    """A thread each, since a task mostly waits for pieces of its own."""
    run_all("", tasks, workers=len(tasks))


def _frozen(values: Array) -> Array:
    view = values.view()
    view.flags.writeable = False
    return view
