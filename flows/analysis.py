"""The main job: read, build, measure, publish, rank."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeVar

from .prefect_server import local_flow  # isort: split

import pandas as pd
from prefect import get_run_logger, task
from prefect.cache_policies import NO_CACHE

import fca
from fca.constraints.clauses import clauses_on
from fca.constraints.language import as_constraints, as_sets
from fca.graph.dataset import current_lattice
from fca.graph.publish import require_free_name, require_publishable
from fca.lattice import DEFAULT_MAX_CONCEPTS
from fca.measures import MEASURES
from fca.measures.ranking import Ranking
from fca.readers import default_name

T = TypeVar("T")

_BEST_BY_LEVERAGE = 5


@dataclass(frozen=True)
class RunSummary:
    """`sets` counts the concepts of each constraint set, and `seconds` times each step."""

    dataset: str
    kind: str
    objects: int
    attributes: int
    concepts: int
    covers: int
    sets: dict[str, int]
    top: pd.DataFrame
    top_by_leverage: pd.DataFrame
    seconds: dict[str, float]


class _Steps:
    """Runs each step as a task. They take no arguments, since Prefect would walk and hash a lattice."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    def __call__(self, name: str, work: Callable[[], T]) -> T:
        results: list[T] = []

        def step() -> None:
            results.append(work())

        started = time.perf_counter()
        task(name=name, task_run_name=name, cache_policy=NO_CACHE, persist_result=False)(step)()
        self.seconds[name] = time.perf_counter() - started
        return results[-1]


@local_flow
def analyse(
    source: Any,
    dataset: str | None = None,
    *,
    min_support: int | str | None = None,
    constraints: Any = (),
    only_compatible: bool = False,
    max_concepts: int = DEFAULT_MAX_CONCEPTS,
    objects: str | None = None,
    nominal: Sequence[str] = (),
    ignore: Sequence[str] = (),
    encoding: str | None = None,
    by: str = "becr",
    top: int | None = 10,
    clean_up: bool = True,
) -> RunSummary:
    """Takes a file, DataFrame or Context to ranked concepts in Neo4j.

    Each of the constraints becomes a named set. With `only_compatible`, just the concepts that satisfy them
    all are generated and published.
    """
    is_file = isinstance(source, str | PathLike)
    if dataset is None and not is_file:
        raise fca.InputError("a table that is not from a file needs a dataset name")
    name = default_name(source) if dataset is None else dataset
    Ranking(by, top, min_support)
    sets = as_sets(constraints or ())
    if only_compatible and not sets:
        raise fca.InputError("--only-compatible needs --constraints")
    formulas, named_sets = as_constraints(sets), [] if only_compatible else sets
    require_publishable(name, named_sets)

    def read() -> fca.Context:
        if is_file:
            return fca.read_context(source, objects=objects, nominal=nominal, ignore=ignore, encoding=encoding)
        if isinstance(source, fca.Context):
            return source
        return fca.Context.from_frame(source, objects=objects, nominal=nominal, ignore=ignore)

    def build() -> fca.Lattice:
        # Unknown names are refused before the long work.
        clauses_on(context, formulas)
        return fca.build_lattice(
            context, min_support or 0, formulas if only_compatible else None, max_concepts=max_concepts
        )

    def rank(measure: str, limit: int | None) -> pd.DataFrame:
        return graph.top(name, measure, limit, constraints=named_sets, min_support=min_support, count_ties=True)

    step = _Steps()
    context = step("read", read)
    with fca.connect() as graph:
        if dataset is None:
            require_free_name(name, current_lattice(graph.gateway, name), context.source)
        lattice = step("build", build)
        step("measure", lambda: [lattice.measure(measure) for measure in MEASURES])
        step(
            "publish", lambda: graph.publish(name, lattice, named_sets, any_source=dataset is not None, clean_up=False)
        )
        best, by_leverage = step("rank", lambda: (rank(by, top), rank("leverage", _BEST_BY_LEVERAGE)))
        sizes = {row["set"]: row["concepts"] for row in graph.gateway.read("queries/sets", dataset=name)}
        get_run_logger().info("Published %r: %d concepts and %d covers", name, len(lattice), len(lattice.covers))
        if clean_up:
            step("clean up", graph.clean_up)
    return RunSummary(
        name, lattice.kind, *context.shape, len(lattice), len(lattice.covers), sizes, best, by_leverage, step.seconds
    )
