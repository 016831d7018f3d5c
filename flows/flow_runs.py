"""What Prefect is told of a run beside its tasks and artifacts: its dataset, its shifts, and that it was killed."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING
from uuid import UUID

from .prefect_server import calling_flow_run, running_flow_run  # isort: split

from prefect.client.orchestration import get_client
from prefect.events import emit_event
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed

if TYPE_CHECKING:
    from .summary import RunSummary

SHIFT_EVENT = "fca.dataset.shifted"


def dataset_tag(name: str) -> str:
    return f"dataset:{name}"


def label_run(datasets: Sequence[str]) -> None:
    """Puts the datasets into the name and the tags of the calling flow's run, where Prefect's UI can search them."""
    run = running_flow_run()
    assert run is not None
    tags = {*run.tags, *map(dataset_tag, datasets)}
    with get_client(sync_client=True) as client:
        client.update_flow_run(run.id, name=f"{', '.join(datasets)} ({run.name})", tags=sorted(tags))


def own_flow_runs() -> list[str]:
    """The calling flow's run, and that of the flow that called it in this process, since they would die together."""
    return [str(run.id) for run in (running_flow_run(), calling_flow_run.get()) if run is not None]


def mark_crashed(ids: Sequence[str]) -> None:
    """A killed process could not tell Prefect, which would show its run as running for ever."""
    with get_client(sync_client=True) as client:
        for number in map(UUID, ids):
            # It may have reported to another Prefect server.
            with suppress(ObjectNotFound):
                state = client.read_flow_run(number).state
                if state is not None and state.is_running():
                    client.set_flow_run_state(number, Crashed(message="Its process was killed."), force=True)


def tell_of_shifts(summary: "RunSummary") -> None:
    """One event for a run, so that an automation sends one alert."""
    shifts = summary.changes[summary.changes["change"] == "shift"]
    if len(shifts):
        emit_event(
            SHIFT_EVENT,
            {"prefect.resource.id": f"fca.dataset.{summary.dataset}", "prefect.resource.name": summary.dataset},
            payload={"dataset": summary.dataset, "shifts": list(shifts["text"]), "total": int(shifts["total"].iloc[0])},
        )
