"""Commands that analyse a source with no server."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import fca
from fca.files import format_of, replacing
from fca.pictures import PICTURE_FORMATS
from fca.reading_options import READING

from ..options import CONCEPTS, MEASURING, RANKING
from .destinations import destination, stem_of
from .flags import with_flags
from .options import PRINTED, UNFILTERED, Everything, Extents, Filters, Output
from .output import show, table, tell, wrapped

if TYPE_CHECKING:
    import pandas as pd

    from ..recipe import Recipe


@with_flags(*CONCEPTS, *MEASURING, *RANKING, *READING)
def concepts(
    source: str,
    /,
    *,
    all: Everything = False,
    extents: Extents = False,
    filters: Filters = UNFILTERED,
    output: Output = PRINTED,
    **options: Any,
) -> None:
    """Print the findings and the top concepts of a source, with no server.

    Parameters
    ----------
    source
        A file, a database URL, neo4j:, or example:southern-women.
    """
    from ..recipe import BEST_FEW

    recipe, reading = checked_recipe(source, options | {"top": None} if all else options, output)
    context = read_telling(source, reading)
    tell_findings(fca.findings(context, constraints=recipe.formulas))
    lattice = _built(recipe, context)
    wanted = {"min_support": recipe.min_support, **asdict(filters)}
    by = lattice.scope.ranked_by(recipe.by)
    show(lattice.top(by, recipe.top, extents=extents, **wanted), output, by)
    if recipe.target is not None and by != "target_gain":
        tell_best(lattice.top("target_gain", BEST_FEW, **wanted), "target_gain")


@with_flags(*CONCEPTS, *MEASURING, *READING, top="How many of each measure's best concepts to compare.")
def compare(
    source: str,
    first: str = "becr",
    second: str = "extensional_stability",
    /,
    *,
    plot: Path | None = None,
    output: Output = PRINTED,
    **options: Any,
) -> None:
    """Say how two measures correlate, how far their best concepts agree and what each costs, and plot them.

    Parameters
    ----------
    plot
        The scatter plot's file: .svg, .png or .pdf. By default a new one, named after the source.
    """
    from fca.pictures.plots import picture_bytes
    from fca.scoring import Scoring

    Scoring([first, second], options.get("target"))
    recipe, reading = checked_recipe(source, options | {"by": first}, output)
    path = destination(plot, f"{stem_of(source, is_file=True)}-{first}-vs-{second}", None, PICTURE_FORMATS)
    Output(output=path).check(source, *recipe.constraints)
    comparison = fca.compare(_built(recipe, read_telling(source, reading)), first, second, recipe.top)
    show(comparison.to_frame(), output, as_record=True)
    with replacing(path) as file:
        file.write(picture_bytes(comparison.plot(), format_of(path, PICTURE_FORMATS)))
    tell(f"The scatter plot is in {path}.")


def checked_recipe(
    source: str, options: dict[str, Any], output: Output, *, publishes: bool = False, source_may_lack: bool = False
) -> "tuple[Recipe, dict[str, Any]]":
    """The recipe and the reading options. Catches the slips that can be seen before any server or lattice."""
    from fca.readers import require_source

    from ..recipe import split_options

    recipe, reading = split_options(options, publishes=publishes)
    if not source_may_lack:
        require_source(source)
    output.check(source, *recipe.constraints)
    return recipe, reading


def _built(recipe: "Recipe", context: "fca.Context") -> "fca.Lattice":
    lattice = recipe.build(context)
    tell(f"{context.shape[0]:,} objects, {context.shape[1]:,} attributes, {len(lattice):,} concepts ({lattice.kind}).")
    return lattice


def read_telling(source: str, reading: dict[str, Any]) -> "fca.Context":
    """Says what was done with each column."""
    from fca.scaling import summary_lines

    context = fca.read_context(source, **reading)
    for line in summary_lines(context.scaling):
        tell(line)
    return context


def tell_findings(found: "fca.Findings") -> None:
    heading = ["What stands out:"] if found else []
    tell_paragraph(["", *heading, *found.lines()])


def tell_paragraph(lines: list[str]) -> None:
    for line in [*wrapped(lines, sys.stderr).splitlines(), ""]:
        tell(line)


def tell_best(frame: "pd.DataFrame", by: str) -> None:
    if len(frame):
        for line in ["", f"The best by {by}:", *table(frame, by).splitlines()]:
            tell(line)


COMMANDS = (concepts, compare)
