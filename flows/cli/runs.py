"""Commands that run flows."""

import os
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cyclopts import Parameter

import fca
from fca.ranking import ranked_by

from ..options import OPTIONS
from ..summary import RunSummary, announce, announce_findings, announce_groups
from .analysis import checked_recipe, tell_best, tell_findings, tell_paragraph
from .changes import change_lines
from .flags import with_flags
from .options import PRINTED, Everything, Output
from .output import show, tell

# The options that may stand beside a pipeline file.
_OVERRIDES = {"force", "rescale", "allow_empty", "allow_shrink"}


@Parameter(name="*", group="On a Dask cluster")
@dataclass(frozen=True)
class Spreading:
    dask: str | None = None
    """The scheduler's address. The lattice is then written as Parquet, and not published."""
    parquet: Path | None = None
    """NAME.parquet, for NAME.concepts.parquet and NAME.covers.parquet. By default named after the dataset."""


_HERE = Spreading()


@with_flags(*OPTIONS)
def run(
    source: str,
    /,
    *,
    dataset: str | None = None,
    all: Everything = False,
    spreading: Spreading = _HERE,
    output: Output = PRINTED,
    **options: Any,
) -> None:
    """Print a source's findings, publish them and its lattice to Neo4j, and rank the concepts, as a Prefect flow.

    Parameters
    ----------
    source
        A file, a database URL, neo4j:, example:southern-women, or a pipeline file (.toml).
    dataset
        The name in the graph: by default the file's, unless another source holds it. Of a pipeline file, the
        one dataset to run.
    """
    if all:
        options["top"] = None
    if source.lower().endswith(".toml"):
        if options.keys() - _OVERRIDES or spreading != _HERE:
            raise fca.InputError(
                f"{source}: a pipeline's options go in its file. Beside it, only --dataset, --force, --rescale, "
                "--allow-empty, --allow-shrink, --format and --output apply"
            )
        _run_pipeline(Path(source), dataset, options, output)
        return
    is_recorded = spreading.dask is None and _may_have_history()
    recipe, _ = checked_recipe(source, options, output, publishes=spreading.dask is None, source_may_lack=is_recorded)
    with _announcing(lambda summary: _show_run(summary, output)):
        if spreading == _HERE:
            from ..analysis import analyse

            analyse(source, dataset, **options)
        elif spreading.dask is None:
            raise fca.InputError("--parquet needs --dask")
        else:
            from fca.readers import default_name

            from ..distribution import distribute

            path = spreading.parquet or f"{dataset or default_name(source)}.parquet"
            show(distribute(source, spreading.dask, str(path), **options), output, ranked_by(recipe.by, recipe.target))


def _may_have_history() -> bool:
    """If so, even a run whose source is missing is started, so that the history and Prefect show its failure."""
    from fca.gateway import Neo4jSettings
    from fca.local import LocalNeo4j

    return Neo4jSettings().uri is not None or LocalNeo4j().folder.exists()


def _run_pipeline(path: Path, dataset: str | None, overrides: dict[str, Any], output: Output) -> None:
    """A file or a program gets one table for all datasets, also if some of them fail."""
    import pandas as pd

    from ..pipeline_file import read_pipeline

    plans = read_pipeline(path)
    output.check(path, *(each for plan in plans for each in [plan.source, *plan.options.get("constraints", ())]))
    is_read_by_eye = output.kind == "table" and output.output is None
    tops: dict[str, pd.DataFrame] = {}

    def note(summary: RunSummary) -> None:
        tops[summary.dataset] = summary.top
        _show_run(summary, output if is_read_by_eye else None)

    with _announcing(note):
        from ..pipeline import run_pipeline

        try:
            run_pipeline(str(path), None if dataset is None else [dataset], **overrides)
        finally:
            if tops and not is_read_by_eye:
                joined = pd.concat(tops, names=["dataset"]).reset_index("dataset")
                joined.attrs = {"ties": 0, "chains": [chain for top in tops.values() for chain in top.attrs["chains"]]}
                show(joined, output)


@contextmanager
def _announcing(listener: Callable[[RunSummary], None]) -> Iterator[None]:
    # The flow's log goes to Prefect's UI. Here it would repeat each error with a traceback.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    token, findings_token = announce.set(listener), announce_findings.set(tell_findings)
    groups_token = announce_groups.set(tell_paragraph)
    try:
        yield
    finally:
        announce.reset(token)
        announce_findings.reset(findings_token)
        announce_groups.reset(groups_token)


def _show_run(summary: RunSummary, output: Output | None) -> None:
    counts = (
        f"{summary.objects:,} objects, {summary.attributes:,} attributes, {summary.concepts:,} concepts, "
        f"{summary.covers:,} covers{'' if summary.rules is None else f', {summary.rules:,} rules'}"
    )
    if summary.unchanged:
        tell(f"{summary.dataset!r} is unchanged ({summary.kind}): {counts}. --force publishes it again.")
    else:
        tell(f"Published {summary.dataset!r} ({summary.kind}): {counts}.")
    if summary.link is not None:
        linked = summary.objects - summary.unlinked
        tell(f"{linked:,} objects are linked to your nodes by {summary.link}, and {summary.unlinked:,} found none.")
    if lines := change_lines(summary.changes):
        tell_paragraph([*lines, f"For more, run: fca query changes {shlex.quote(summary.dataset)}"])
    for name, size in summary.sets.items():
        tell(f"The constraint set {name!r} has {size:,} concepts.")
    if output is not None:
        show(summary.top, output, summary.by)
    if summary.top_by_target is not None and summary.by != "target_gain":
        tell_best(summary.top_by_target, "target_gain")


def serve(pipeline: Path, /) -> None:
    """Register the datasets of a pipeline file as Prefect deployments, and run them on their schedules."""
    from ..pipeline import serve

    serve(pipeline)


COMMANDS = (run, serve)
