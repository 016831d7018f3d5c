"""The main job: read, find what is worth knowing, build, measure, publish, rank."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from .prefect_server import local_flow  # isort: split

import pandas as pd

import fca
from fca.declarations import documenting
from fca.discovery.segmenting import TargetTable, read_for_target
from fca.files import format_of, replacing
from fca.graph import Run, RunRequest
from fca.option_names import option
from fca.ranking import ranked_by
from fca.readers import NoRowsError, default_name, require_source
from fca.scaling import summary_lines

from .artifacts import leave_path, leave_summary
from .flow_runs import label_run, mark_crashed, own_flow_runs, tell_of_shifts
from .options import OPTIONS, REMEMBERED
from .recipe import BEST_FEW, Recipe, split_options
from .stages import Stages
from .summary import RunSummary, announce, announce_findings, announce_groups

log = logging.getLogger("fca")

# Constraints are remembered too, as named sets.
_SETTINGS = [name for name in REMEMBERED if name != "constraints"]


@local_flow
@documenting(OPTIONS.values())
def analyse(source: Any, dataset: str | None = None, **options: Any) -> RunSummary:
    """Takes any source of `fca.read_context` to findings and ranked concepts in Neo4j, unless they are there."""
    recipe, reading = split_options(options)
    name = default_name(source) if dataset is None else dataset
    label_run([name])
    request = RunRequest(
        name,
        recipe.named_sets if "constraints" in options else None,
        {each: getattr(recipe, each) for each in _SETTINGS if each in options},
        recipe.allow_empty,
        recipe.allow_shrink,
        any_source=dataset is not None,
        force=recipe.force,
        flow_runs=own_flow_runs(),
    )
    page = None if recipe.report is None else _report_path(recipe.report)
    stage = Stages()
    with ExitStack() as stack:
        graph, run = stage("connect", lambda: stack.enter_context(_connected(request)))
        job = _Job(graph, run, stage, recipe)
        context = stage("read", lambda: job.read(source, reading), transient=fca.ServerError)
        changed = stage("check", lambda: job.needs_publishing(context))
        found = stage("findings", lambda: job.find(context))
        if changed:
            job.publish(context, found)
        else:
            job.recall_groups()
        summary = stage("rank", lambda: job.summarise(context, found, changed))
        announce.get()(summary)
        tell_of_shifts(summary)
        if page is not None:
            stage("report", lambda: job.report(page))
        stage("clean up", job.clean_up)
    summary = replace(summary, retired=run.retired)
    leave_summary(summary)
    return summary


def _report_path(report: str | PathLike[str]) -> Path:
    path = Path(report).expanduser().absolute()
    format_of(path, ("html", "htm"))
    if not path.parent.is_dir():
        raise fca.InputError(f"{report}: the report must be a file in a folder that exists")
    return path


@contextmanager
def _connected(request: RunRequest) -> Iterator[tuple[fca.Graph, Run]]:
    with fca.connect() as graph, graph.run(request) as run:
        run.take_killed_flow_runs(mark_crashed)
        yield graph, run


@dataclass
class _Job:
    """The stages that join a recipe to a run in the graph. With a target, reading leaves the `table` for it."""

    graph: fca.Graph
    run: Run
    stage: Stages
    recipe: Recipe
    table: TargetTable | None = None

    def read(self, source: Any, reading: dict[str, Any]) -> fca.Context:
        require_source(source)
        self._recall_settings()
        try:
            context = self._read(source, reading | {"reuse": [] if self.recipe.rescale else self.run.scaling()})
        except NoRowsError as error:
            if not self.recipe.allow_empty or error.context is None:
                raise
            context, self.recipe = error.context, replace(self.recipe, target=None)
        if self.run.request.sets is None:
            self.recipe = replace(self.recipe, constraints=self.run.constraints(context))
        for line in summary_lines(context.scaling):
            log.info("%s", line)
        return context

    def _recall_settings(self) -> None:
        """Takes what this run was not given from the dataset's earlier runs, and says so."""
        settings, request = self.run.settings(), self.run.request
        recalled = {name: getattr(settings, name) for name in _SETTINGS if name not in request.settings}
        self.recipe = replace(self.recipe, **recalled)
        told = [option(name, value) for name, value in recalled.items() if value != REMEMBERED[name].default]
        if request.sets is None:
            told += [f"the constraints {name!r}" for name in settings.constraints]
        if told:
            log.info("As before, %r is run with %s.", self.run.dataset, ", ".join(told))

    def _read(self, source: Any, reading: dict[str, Any]) -> fca.Context:
        target = self.recipe.target
        if target is None:
            return fca.read_context(source, **reading)
        try:
            self.table = read_for_target(source, target, **reading)
        except fca.InputError as error:
            if "target" in self.run.request.settings or repr(target) not in str(error):
                raise
            hint = f"That target is from an earlier run; {option('target', '')} forgets it."
            raise fca.InputError(f"{error} {hint}") from None
        self.recipe = self.recipe.for_target(self.table)
        return self.table.context

    def clean_up(self) -> None:
        self.run.clean_up()
        # Clearing away the remains of other datasets' runs finds those that were killed.
        self.run.take_killed_flow_runs(mark_crashed)

    def needs_publishing(self, context: fca.Context) -> bool:
        fell_back = self.run.fallback_share() is not None
        signature = None if self.recipe.force else self.signature(context, fell_back)
        return self.run.needs_publishing(context, signature, self.recipe.by)

    def signature(self, context: fca.Context, fell_back: bool) -> str | None:
        cells = None if self.table is None else f"{self.table.fingerprint} {self.table.target.name}"
        return self.recipe.signature(context, fell_back, cells)

    def find(self, context: fca.Context) -> "fca.Findings":
        found = fca.findings(context, constraints=self.recipe.formulas)
        announce_findings.get()(found)
        return found

    def segment(self) -> "fca.Segments | None":
        assert self.table is not None
        segments = self.recipe.segment(self.table)
        if segments is not None:
            announce_groups.get()(segments.lines())
        return segments

    def find_cover(self, context: fca.Context) -> "fca.Cover":
        cover = fca.cover(context, constraints=self.recipe.formulas)
        announce_groups.get()(cover.lines())
        return cover

    def recall_groups(self) -> None:
        """With unchanged input, the segments and the cover are not searched for again."""
        lattice = self.graph.describe(self.run.dataset)
        for name in ("segment_lines", "factor_lines"):
            if name in lattice:
                announce_groups.get()(lattice[name])

    def publish(self, context: fca.Context, found: "fca.Findings") -> None:
        recipe, stage = self.recipe, self.stage
        segments = None if self.table is None else stage("segments", self.segment)
        cover = stage("cover", lambda: self.find_cover(context)) if recipe.cover else None
        lattice = stage("build", lambda: recipe.build(context, self.run.fallback_share()))
        stage("measure", lambda: recipe.measure(lattice))
        rules = stage("rules", lambda: recipe.mine(lattice)) if recipe.rules else None

        def publish() -> None:
            signature = self.signature(context, fell_back=lattice.selection.fallback_share is not None)
            self.run.publish(
                lattice,
                rules=rules,
                findings=found,
                segments=segments,
                cover=cover,
                score=recipe.by,
                signature=signature,
            )
            for note in () if rules is None else rules.notes:
                log.warning("%s", note)

        stage("publish", publish)

    def report(self, path: Path) -> None:
        from fca.pictures.report import report_html

        text = report_html(self.graph, self.run.dataset, by=self.recipe.by)
        with replacing(path) as file:
            file.write(text.encode())
        leave_path(self.run.dataset, "report", path)
        log.info("The report is in %s.", path)

    def summarise(self, context: fca.Context, found: "fca.Findings", changed: bool) -> RunSummary:
        graph, name, recipe = self.graph, self.run.dataset, self.recipe
        lattice = graph.describe(name)
        by = ranked_by(recipe.by, lattice.get("target"))

        def rank(by: str, limit: int | None) -> pd.DataFrame:
            sets = recipe.named_sets
            return graph.top(name, by, limit, constraints=sets, min_support=recipe.min_support, count_ties=True)

        return RunSummary(
            name,
            lattice["kind"],
            **{f"{each}s": lattice[f"{each}_count"] for each in ("object", "attribute", "concept", "cover")},
            sets={each["name"]: each["concept_count"] for each in lattice["sets"]},
            findings=found,
            segments=graph.query("segments", name) if "segment_count" in lattice else None,
            cover=graph.query("cover", name) if "factor_count" in lattice else None,
            top=rank(by, recipe.top),
            top_by_leverage=rank("leverage", BEST_FEW),
            seconds=self.stage.seconds,
            by=by,
            top_by_target=rank("target_gain", BEST_FEW) if "target" in lattice else None,
            min_support=lattice["min_support"],
            rules=lattice.get("rule_count"),
            scaling=context.scaling,
            unchanged=not changed,
            changes=graph.query("changes", name, limit=BEST_FEW if changed else 0),
            link=lattice.get("linked_to"),
            unlinked=lattice.get("unlinked_count", 0),
        )
