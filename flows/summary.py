"""What a run returns. Nothing here loads Prefect."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from fca import Findings


@dataclass(frozen=True)
class RunSummary:
    """`sets` counts the concepts of each constraint set, and `seconds` times each stage.

    `changes` is empty for a first run and for one that found its input `unchanged`. `retired` counts the
    annotated nodes that had no successor. `segments` and `cover` are the answers of the queries of those names, if
    they were published. With a `link`, `unlinked` counts the objects that found none of the user's nodes.
    """

    dataset: str
    kind: str
    objects: int
    attributes: int
    concepts: int
    covers: int
    sets: dict[str, int]
    findings: "Findings"
    segments: "pd.DataFrame | None"
    cover: "pd.DataFrame | None"
    top: "pd.DataFrame"
    top_by_leverage: "pd.DataFrame"
    seconds: dict[str, float]
    by: str
    top_by_target: "pd.DataFrame | None"
    min_support: int
    rules: int | None
    scaling: list[dict[str, Any]]
    unchanged: bool
    changes: "pd.DataFrame"
    link: str | None
    unlinked: int
    retired: int = 0


# Called as soon as a run has its results, which is well before it has removed a large old lattice.
announce: ContextVar[Callable[[RunSummary], None]] = ContextVar("announce", default=lambda _: None)
# Called earlier still, before the lattice is built.
announce_findings: ContextVar[Callable[["Findings"], None]] = ContextVar("announce_findings", default=lambda _: None)
# Called next, with the lines that tell of the segments, and with those of the cover.
announce_groups: ContextVar[Callable[[list[str]], None]] = ContextVar("announce_groups", default=lambda _: None)
