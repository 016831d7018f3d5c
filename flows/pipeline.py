"""Runs the datasets of a pipeline file, at once or on their schedules."""

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from .prefect_server import local_flow, prefect_server  # isort: split

import prefect
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.schedules import Cron, Interval
from prefect.types.entrypoint import EntrypointType

import fca
from fca.errors import require_known

from .analysis import analyse
from .flow_runs import dataset_tag, label_run
from .options import REMEMBERED
from .pipeline_file import DatasetPlan, read_pipeline
from .recipe import split_options
from .summary import RunSummary

log = logging.getLogger("fca")

_POLL_SECONDS = 3
# One that works and one that waits. More would only pile up, and take the places of other datasets.
_RUNS_OF_A_DATASET = 2
_RUNS_AT_ONCE = 5
# A file states all of its settings, so none is taken from an earlier run.
_UNLESS_STATED: dict[str, Any] = {name: option.default for name, option in REMEMBERED.items()} | {"keep": 1}


@local_flow
def run_pipeline(
    pipeline: str | PathLike[str],
    datasets: list[str] | None = None,
    *,
    force: bool = False,
    rescale: bool = False,
    allow_empty: bool = False,
    allow_shrink: bool = False,
) -> dict[str, RunSummary]:
    """Runs every dataset of the file, or those named, as a subflow. Fails at the end if any of them did."""
    plans = {plan.name: plan for plan in read_pipeline(pipeline)}
    names = [datasets] if isinstance(datasets, str) else datasets or list(plans)
    require_known("dataset", names, plans, str(pipeline))
    label_run(names)
    overrides = {"force": force, "rescale": rescale, "allow_empty": allow_empty, "allow_shrink": allow_shrink}
    summaries, failures = {}, {}
    for name in names:
        options = (
            _UNLESS_STATED | plans[name].options | {option: True for option, is_set in overrides.items() if is_set}
        )
        try:
            summaries[name] = analyse(plans[name].source, name, **options)
        except Exception as error:
            failures[name] = error
    if failures:
        kind = fca.InputError if all(isinstance(each, fca.InputError) for each in failures.values()) else fca.FcaError
        causes = [
            f"{name}: {error if isinstance(error, fca.FcaError) else repr(error)}" for name, error in failures.items()
        ]
        raise kind("\n".join([f"{len(failures)} of {len(names)} datasets of {pipeline} failed", *causes]))
    return summaries


def serve(pipeline: str | PathLike[str]) -> None:
    """Registers a deployment for each dataset, and runs them until it is interrupted.

    A run is given only the file's path, so it sees later edits, and no secret becomes a parameter.
    """
    path, plans = Path(pipeline).expanduser().resolve(), read_pipeline(pipeline)
    for plan in plans:
        try:
            split_options(plan.options)
        except fca.InputError as error:
            raise fca.InputError(f"{pipeline}: dataset {plan.name!r}: {error}") from None
    with prefect_server():
        deployments: Sequence[Any] = [
            run_pipeline.to_deployment(
                name=_deployment_name(plan.name),
                parameters={"pipeline": str(path), "datasets": [plan.name]},
                schedules=_schedules(plan),
                tags=[dataset_tag(plan.name)],
                concurrency_limit=ConcurrencyLimitConfig(
                    limit=_RUNS_OF_A_DATASET, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
                ),
                entrypoint_type=EntrypointType.MODULE_PATH,
            )
            for plan in plans
        ]
        for plan in plans:
            log.info("Serving %r: %s.", plan.name, _described(plan))
        prefect.serve(*deployments, limit=_RUNS_AT_ONCE, print_starting_message=False, query_seconds=_POLL_SECONDS)


def _deployment_name(dataset: str) -> str:
    """Prefect allows none of / % & > <, and would cut a name at its last dot."""
    return "".join(f"~{ord(each):x}" if each in "/%&><.~" else each for each in dataset)


def _schedules(plan: DatasetPlan) -> list[Any]:
    schedule = plan.schedule
    if schedule is None:
        return []
    if schedule.interval is not None:
        return [Interval(schedule.interval, timezone=schedule.timezone)]
    return [Cron(str(schedule.cron), timezone=schedule.timezone or "UTC")]


def _described(plan: DatasetPlan) -> str:
    schedule = plan.schedule
    if schedule is None:
        return "no schedule, so it runs only when started from Prefect"
    return f"every {schedule.interval}" if schedule.cron is None else f"{schedule.cron} ({schedule.timezone or 'UTC'})"
