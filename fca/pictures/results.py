"""What a report tells, gathered from a published dataset or from a lattice in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ..analysis.lattice import Lattice
from ..context import Context
from ..formulas import Constraints
from .excerpt import Source
from .sources import LatticeView

if TYPE_CHECKING:
    from ..discovery.covers.results import Cover
    from ..discovery.results import Findings
    from ..discovery.segmenting import Segments
    from ..graph import Graph

Row = dict[str, Any]

SAMPLE_SIZE = 5000
LISTED_CHANGES = 15


class Told(NamedTuple):
    """Findings, segments or roles, and what was said before and after them."""

    rows: list[Row]
    remarks: Sequence[str]
    heading: str = ""


class NamedSet(NamedTuple):
    constraints: Constraints
    concept_count: int


@dataclass(frozen=True)
class Results:
    """The run ranked `by` a measure, if it chose one, among the concepts that satisfy `ranked_under`.

    `formulas` are those that the lattice was built under. `sample` has every concept, or about SAMPLE_SIZE at random.
    Only a dataset has `changes`, and a time when it was `published`.
    """

    view: Source
    context: Context
    source: str
    scaling: list[Row]
    further_measures: Sequence[str]
    by: str | None
    ranked_under: Sequence[Constraints]
    formulas: Sequence[str]
    sets: Sequence[NamedSet]
    sample: pd.DataFrame
    findings: Told | None
    segments: Told | None
    cover: Told | None
    changes: pd.DataFrame | None = None
    published: str | None = None


def results_of_dataset(graph: "Graph", dataset: str) -> Results:
    from ..graph.settings import stored_settings
    from ..graph.views import DatasetView

    view = DatasetView(graph, dataset)
    lattice, of_the_run = view.lattice, stored_settings(graph.gateway, dataset).constraints

    def told(query: str, noun: str, heading: str = "") -> Told | None:
        if f"{noun}_count" not in lattice:
            return None
        return Told(_rows(graph.query(query, dataset)), lattice.get(f"{noun}_remarks", []), heading)

    counts = dict(sorted((each["name"], each["concept_count"]) for each in lattice["sets"]))
    sets = [NamedSet(view.dataset.set_formulas(name), count) for name, count in counts.items()]
    return Results(
        view,
        graph.context(dataset),
        source=lattice.get("source", ""),
        scaling=view.scaling(),
        further_measures=view.dataset.further_measures,
        by=view.chosen_measure,
        ranked_under=[each.constraints for each in sets if each.constraints.name in of_the_run],
        formulas=lattice.get("formulas", []),
        sets=sets,
        sample=view.sample(SAMPLE_SIZE),
        findings=told("findings", "finding"),
        segments=told("segments", "segment", lattice.get("segment_lines", [""])[0]),
        cover=told("cover", "factor"),
        changes=graph.query("changes", dataset, limit=LISTED_CHANGES),
        published=lattice["published_at"].to_native().strftime("%Y-%m-%d %H:%M %z"),
    )


def results_of_lattice(
    lattice: Lattice,
    sets: Sequence[Constraints],
    findings: "Findings",
    segments: "Segments | None",
    cover: "Cover | None",
) -> Results:
    # Keys are hashes, so the lowest are a fair sample.
    sampled = np.sort(np.argsort(lattice.keys)[:SAMPLE_SIZE])
    return Results(
        LatticeView(lattice),
        lattice.context,
        source=lattice.context.source or "",
        scaling=lattice.context.scaling,
        further_measures=lattice.scoring.measures,
        by=None,
        ranked_under=sets,
        formulas=list(map(str, lattice.constraints.formulas)) if lattice.constraints else [],
        sets=[NamedSet(each, int(lattice.satisfies(each).sum())) for each in sets],
        sample=lattice.to_frame(sampled),
        findings=Told(_rows(findings.to_frame()), findings.remarks()),
        segments=None if segments is None else Told(_rows(segments.to_frame()), segments.remarks(), segments.heading),
        cover=None if cover is None else Told(_rows(cover.to_frame()), cover.remarks()),
    )


def _rows(frame: pd.DataFrame) -> list[Row]:
    return [{str(name): value for name, value in row.items()} for row in frame.to_dict("records")]
