"""How a run gets from a context to what it publishes. Nothing here loads Prefect."""

import hashlib
import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import fca
from fca.errors import require_known
from fca.limits import DEFAULT_MAX_CONCEPTS
from fca.measure_table import BUILT_IN, MEASURES, TARGETED
from fca.ranking import RULE_KINDS, support_count
from fca.reading_options import READING
from fca.scoring import Scoring

from .options import OF_RECIPES, OPTIONS, PUBLISHING, HowToPublish, HowToRank, WhichConcepts, WhichMeasures

if TYPE_CHECKING:
    from fca.discovery.segmenting import TargetTable

log = logging.getLogger("fca")

# How many concepts the side lists of a summary have.
BEST_FEW = 5


@dataclass(frozen=True, kw_only=True)
class Recipe(WhichConcepts, WhichMeasures, HowToRank, HowToPublish):
    """Making one refuses every slip that can be seen without the data."""

    def __post_init__(self) -> None:
        for name, option in OF_RECIPES.items():
            object.__setattr__(self, name, option.checked(getattr(self, name)))
        _ = self.scoring
        if not self._sets and self.only_compatible:
            raise fca.InputError("--only-compatible needs --constraints")

    @cached_property
    def scoring(self) -> Scoring:
        """A measure that is ranked by need not be chosen as well."""
        chosen = [self.measures] if isinstance(self.measures, str) else list(self.measures)
        if self.by is not None:
            chosen.append(self.by)
        return Scoring(chosen, self.target, self.keep_probability)

    @cached_property
    def _sets(self) -> "list[fca.Constraints]":
        if not self.constraints:
            return []
        from fca.formulas.language import as_sets

        return as_sets(self.constraints)

    @property
    def named_sets(self) -> "list[fca.Constraints]":
        return [] if self.only_compatible else self._sets

    @property
    def concept_limit(self) -> int:
        return DEFAULT_MAX_CONCEPTS if self.max_concepts is None else self.max_concepts

    @property
    def formulas(self) -> "list[fca.Constraints] | None":
        return self._sets or None

    @property
    def may_fall_back(self) -> bool:
        """Whether a lattice that is too large gives way to an iceberg: if the user has said nothing of its size."""
        return (self.min_support, self.fit, self.max_concepts) == (None, None, None) and self.top is not None

    def for_target(self, table: "TargetTable") -> "Recipe":
        """Concepts are measured only for an attribute, which a yes/no column's name may stand for."""
        if not table.target.is_numeric:
            return replace(self, target=table.target.name)
        if self.by in TARGETED:
            raise fca.InputError(f"{self.by} needs an attribute as the target, and {self.target!r} holds numbers")
        return replace(self, target=None)

    def segment(self, table: "TargetTable") -> "fca.Segments | None":
        """A table that can have no segments still has concepts to rank for the target."""
        try:
            return fca.segments(table, table.target.name, constraints=self.formulas)
        except fca.InputError as error:
            log.warning("There are no segments: %s", error)
            return None

    def build(self, context: "fca.Context", earlier_share: float | None = None) -> "fca.Lattice":
        """`earlier_share` is the share of the objects that an earlier run fell back on."""
        if self.named_sets:
            from fca.formulas import as_constraints
            from fca.formulas.clauses import clauses_on

            # Unknown names are refused before the long work.
            clauses_on(context, as_constraints(self._sets))
        lattice = fca.build_lattice(
            fca.load(saved) if (saved := _saved_file(context)) else context,
            self.min_support or 0,
            self._sets if self.only_compatible else None,
            max_concepts=self.concept_limit,
            min_delta=self.min_delta,
            fit=self.fit,
            aoc=self.aoc,
            measures=self.scoring.measures,
            target=self.target,
            keep_probability=self.keep_probability,
            fallback_share=(earlier_share or 0) if self.may_fall_back else None,
        )
        return lattice if self.best is None else lattice.best(self.best, self.by, min_support=self.min_support)

    def measure(self, lattice: "fca.Lattice") -> None:
        lattice.compute([*MEASURES, *self.scoring.measures])

    def mine(self, lattice: "fca.Lattice") -> "fca.Rules":
        kinds = [kind for kind in RULE_KINDS if kind != "basis" or lattice.kind in ("full", "iceberg")]
        return lattice.rules(kinds, min_confidence=self.min_confidence)

    def signature(self, context: "fca.Context", fell_back: bool = False, cells: str | None = None) -> str | None:
        """Equal if the same would be published. None with a user's own measure, whose code may have changed.

        An iceberg that a run `fell_back` on will not do for a user who has since asked for more. `cells` is a
        fingerprint of what the segments need of the table, which is more than the context holds.
        """
        if not set(self.scoring.measures) <= set(BUILT_IN):
            return None
        settings = {name: getattr(self, name) for name, option in OF_RECIPES.items() if option.traits.changes_graph}
        ingredients = [
            version("fca-graph"),
            # The reading options count through the context that they gave.
            [context.fingerprint, list(context.origins.items()), context.chains],
            sorted({type(identifier).__name__ for identifier in context.source_ids}),
            settings | self._effects(context),
            cells,
            fell_back and self.may_fall_back,
            (saved := _saved_file(context)) and hashlib.sha256(saved.read_bytes()).hexdigest(),
        ]
        return hashlib.sha256(json.dumps(ingredients, default=str).encode()).hexdigest()

    def _effects(self, context: "fca.Context") -> dict[str, Any]:
        """What some options come to, where several values publish the same. Any other option counts as it is."""
        return {
            "min_support": support_count(self.min_support or 0, context.shape[0]),
            "constraints": [[each.name, *map(str, each.formulas)] for each in self._sets],
            "fit": None if self.fit is None else min(self.fit, self.concept_limit),
            # Apart from lowering `fit`, and from forbidding a fallback, the limit can only refuse.
            "max_concepts": None,
            # With no support given, a ranking leaves out rare concepts.
            "best": None if self.best is None else [self.best, self.min_support is None],
            "by": None if self.best is None else self.by,
            "measures": self.scoring.measures,
            "min_confidence": self.min_confidence if self.rules else None,
        }


def _saved_file(context: "fca.Context") -> Path | None:
    """The .fca file that the context was read from, whose concepts are the ones meant."""
    from fca.readers.sources import is_saved_lattice

    return Path(str(context.source)) if is_saved_lattice(context.source) else None


def split_options(options: Mapping[str, Any], *, publishes: bool = True) -> tuple[Recipe, dict[str, Any]]:
    """The recipe, and the options for reading, both checked.

    Where nothing is published there are no named sets, so the constraints choose the concepts.
    """
    from fca.readers.options import checked_options

    require_known("option", options, OPTIONS)
    for_recipe = {name: value for name, value in options.items() if name not in READING}
    reading = {name: value for name, value in options.items() if name in READING}
    if not publishes:
        for name, option in PUBLISHING.items():
            if name != "only_compatible" and options.get(name, option.default) != option.default:
                raise fca.InputError(f"{option.flag} applies only to a run that publishes to Neo4j")
        for_recipe.setdefault("only_compatible", bool(options.get("constraints")))
    recipe = Recipe(**for_recipe)
    checked_options(reading)
    return recipe, reading
