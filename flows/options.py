"""The options of a run, other than those for reading. `fca.declarations` says how one is declared.

An option that is added to a group here is at once a keyword of `analyse`, a flag of the commands that take the
group, a key of pipeline files, an attribute of `Recipe` and a part of its signature.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Annotated, Any

from fca.declarations import Traits, options_of
from fca.limits import DEFAULT_MAX_CONCEPTS
from fca.measure_table import FURTHER
from fca.ranking import DEFAULT_MIN_CONFIDENCE, Ranking, Support, require_share, support_count
from fca.reading_options import READING
from fca.scoring import DEFAULT_KEEP_PROBABILITY, Scoring


def _count_or_percentage(support: Support) -> Support:
    support_count(support, 0)
    return int(support) if str(support).strip().isdecimal() else support


def _concept_count(count: int) -> int | None:
    return Ranking(limit=count).limit


def _keep_probability(chance: float) -> float:
    return Scoring(keep_probability=chance).keep_probability


def _none_if_blank(text: str) -> str | None:
    """An empty value is how the command line makes a dataset forget one."""
    return text or None


def _without_blanks(files: Any) -> Any:
    return [each for each in files if each != ""] if isinstance(files, list) else files


def _confidence(share: float) -> float:
    require_share("minimum confidence", share)
    return share


@dataclass(frozen=True, kw_only=True)
class WhichConcepts:
    """`min_support`, `fit` and `max_concepts` are None exactly if they were not given."""

    min_support: Annotated[Support | None, Traits(check=_count_or_percentage)] = None
    """Only concepts with this many objects, as a count or a percentage such as 5%."""
    constraints: Annotated[Sequence[Any], Traits(check=_without_blanks, is_path=True, is_remembered=True)] = ()
    """Files of attribute-dependency formulas."""
    min_delta: int = 0
    """Only concepts that the loss of fewer objects than this cannot destroy."""
    fit: int | None = None
    """Use the lowest minimum support that gives at most this many concepts."""
    aoc: bool = False
    """Only concepts that introduce an object or an attribute."""
    best: Annotated[int | None, Traits(check=_concept_count)] = None
    """Keep only this many concepts, the best of the ranking, with the covers among them."""
    max_concepts: Annotated[
        int | None,
        Traits(help=f"Refuse a lattice with more concepts. By default one of over {DEFAULT_MAX_CONCEPTS:,} is cut."),
    ] = None


@dataclass(frozen=True, kw_only=True)
class WhichMeasures:
    measures: Annotated[
        Sequence[str], Traits(help=f"Further measures, with commas between them: {', '.join(FURTHER)}, or your own.")
    ] = ()
    target: Annotated[str | None, Traits(check=_none_if_blank, is_remembered=True)] = None
    """Give each concept its rate of this attribute (target_rate) and its gain over the base rate (target_gain).
    A run also publishes its segments, for which it may be a column of numbers."""
    keep_probability: Annotated[float, Traits(check=_keep_probability)] = DEFAULT_KEEP_PROBABILITY
    """For robustness, the chance that an object is kept."""


@dataclass(frozen=True, kw_only=True)
class HowToRank:
    by: str | None = None
    """The measure to rank by. By default target_gain if there is a target, and otherwise becr."""
    top: Annotated[int | None, Traits(check=_concept_count, changes_graph=False)] = 10
    """How many concepts to show."""


@dataclass(frozen=True, kw_only=True)
class HowToPublish:
    only_compatible: bool = False
    """Generate and publish only the concepts that satisfy the constraints."""
    rules: Annotated[bool, Traits(is_remembered=True)] = False
    """Publish the exact rules, the association rules and the basis too."""
    min_confidence: Annotated[float, Traits(check=_confidence, is_remembered=True)] = DEFAULT_MIN_CONFIDENCE
    """Of the association rules, from 0 to 1."""
    cover: Annotated[bool, Traits(is_remembered=True)] = False
    """Publish the fewest concepts, or roles, that hold every cross, with their members."""
    keep: Annotated[int, Traits(changes_graph=False, is_remembered=True)] = 0
    """How many earlier lattices to retain, for fca rollback. With one or more, a run writes only what changed."""
    link: Annotated[str | None, Traits(check=_none_if_blank, changes_graph=False, is_remembered=True)] = None
    """LABEL.PROPERTY: join each object to the node of yours that has its name there, by STANDS_FOR."""
    report: Annotated[str | PathLike[str] | None, Traits(is_path=True, changes_graph=False)] = None
    """Write the report to this .html file, and link it from the run."""
    force: Annotated[bool, Traits(changes_graph=False, in_pipeline_file=False)] = False
    """Write every node anew, even if nothing has changed."""
    # Like the reading options, this one reaches the graph only through the context, which counts for itself.
    rescale: Annotated[bool, Traits(changes_graph=False)] = False
    """Choose scales and cut points anew, instead of reusing the published ones."""
    allow_empty: Annotated[bool, Traits(changes_graph=False)] = False
    """Let an empty source replace a populated dataset."""
    allow_shrink: Annotated[bool, Traits(changes_graph=False)] = False
    """Let a source that has lost most of its rows or columns replace its dataset."""


CONCEPTS = options_of(WhichConcepts)
MEASURING = options_of(WhichMeasures)
RANKING = options_of(HowToRank)
PUBLISHING = options_of(HowToPublish)

OF_RECIPES = CONCEPTS | MEASURING | RANKING | PUBLISHING
OPTIONS = OF_RECIPES | READING
REMEMBERED = {name: option for name, option in OPTIONS.items() if option.traits.is_remembered}


def with_defaults(given: dict[str, Any]) -> dict[str, Any]:
    """Every option's value, for a command that builds no lattice and so needs no `Recipe`."""
    return {name: option.default for name, option in OPTIONS.items()} | given
