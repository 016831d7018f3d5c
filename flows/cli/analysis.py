"""Commands that analyse a file."""

import os
from dataclasses import asdict
from pathlib import Path

import fca
from fca.lattice import DEFAULT_MAX_CONCEPTS

from .options import BEST, PRINTED, UNFILTERED, Choice, Filters, MaxConcepts, Output
from .output import show, table, tell
from .reading import AS_SAVED, Reading


def run(
    source: str,
    /,
    *,
    dataset: str | None = None,
    only_compatible: bool = False,
    max_concepts: MaxConcepts = DEFAULT_MAX_CONCEPTS,
    choice: Choice = BEST,
    reading: Reading = AS_SAVED,
    output: Output = PRINTED,
) -> None:
    """Read a context, publish its lattice to Neo4j and print the top concepts, as a Prefect flow.

    Parameters
    ----------
    source
        A .cxt, .dat or .csv file, or example:southern-women.
    dataset
        The name in the graph. By default the file's, unless another source holds it.
    only_compatible
        Generate and publish only the concepts that satisfy the constraints.
    """
    _check(source, choice, output)
    # The flow's log goes to Prefect's UI. Here it would repeat each error with a traceback.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    from ..analysis import analyse

    summary = analyse(
        source,
        dataset,
        min_support=choice.min_support,
        constraints=list(map(str, choice.constraints)),
        only_compatible=only_compatible,
        max_concepts=max_concepts,
        by=choice.by,
        top=choice.limit,
        clean_up=False,
        **asdict(reading),
    )
    tell(
        f"Published {summary.dataset!r} ({summary.kind}): {summary.objects:,} objects, {summary.attributes:,} "
        f"attributes, {summary.concepts:,} concepts, {summary.covers:,} covers."
    )
    for name, size in summary.sets.items():
        tell(f"The constraint set {name!r} has {size:,} concepts.")
    show(summary.top, output, choice.by)
    if choice.by != "leverage" and len(summary.top_by_leverage):
        for line in ["", "The best by leverage:", *table(summary.top_by_leverage, "leverage").splitlines()]:
            tell(line)
    with fca.connect() as graph:
        graph.clean_up()


def concepts(
    source: str,
    /,
    *,
    max_concepts: MaxConcepts = DEFAULT_MAX_CONCEPTS,
    choice: Choice = BEST,
    filters: Filters = UNFILTERED,
    reading: Reading = AS_SAVED,
    output: Output = PRINTED,
) -> None:
    """Print the top concepts of a context, with no server.

    Parameters
    ----------
    source
        A .cxt, .dat or .csv file, or example:southern-women.
    """
    _check(source, choice, output)
    context = fca.read_context(source, **asdict(reading))
    lattice = fca.build_lattice(context, choice.min_support or 0, choice.constraints or None, max_concepts=max_concepts)
    tell(f"{context.shape[0]:,} objects, {context.shape[1]:,} attributes, {len(lattice):,} concepts ({lattice.kind}).")
    show(lattice.top(choice.by, choice.limit, min_support=choice.min_support, **asdict(filters)), output, choice.by)


def _check(source: str, choice: Choice, output: Output) -> None:
    """Slips that can be caught before a server is started or a lattice built."""
    from fca.measures.further import require_measure
    from fca.measures.ranking import Ranking
    from fca.readers import require_source

    Ranking(require_measure(choice.by), choice.limit, choice.min_support)
    require_source(source)
    for path in choice.constraints:
        fca.read_constraints(path)
    output.check(Path(source), *choice.constraints)


COMMANDS = (run, concepts)
