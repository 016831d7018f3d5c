"""One HTML page about a table, for its owner. It needs no network."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from ..analysis.lattice import Lattice
from ..captions import CHIEF_MEASURES
from ..errors import InputError
from ..formulas import as_constraints
from ..formulas.language import as_sets
from ..measure_table import MEASURES
from ..ranking import Ranking
from . import LARGEST_DRAWN_WHOLE
from .diagram import bare_svg
from .excerpt import Excerpt, excerpt_of
from .finding_map import finding_map, nodes_of
from .legend import told_apart
from .marks import SHADE_STOPS, Shading
from .page import page_of
from .plots import picture_bytes, scatter
from .removals import concept_set, removals
from .results import Results, Row, results_of_dataset, results_of_lattice
from .search_index import search_index
from .wording import FILTERS

if TYPE_CHECKING:
    from ..discovery.covers.results import Cover
    from ..discovery.results import Findings
    from ..discovery.segmenting import Segments
    from ..formulas import ConstraintSource
    from ..graph import Graph

_TABLE_ROWS = 100
_MOST_ROLES = 20
_MOST_MAPPED = 10
_SAMPLE_OBJECTS = 8
# Small enough for a phone to show it unshrunk.
_PLOT_INCHES = (3.7, 3.3)
# The changes that are told in sentences, with their headings.
_TOLD_CHANGES = {
    "shift": "What stands out among the new rows",
    "column": "Columns that changed",
    "added": "Rows added",
    "removed": "Rows removed",
    "edited": "Rows edited",
}
_SCRIPTS = ("report_stage.js", "report_search.js", "report.js")


def report_html(
    source: "Lattice | Graph",
    dataset: str | None = None,
    *,
    by: str | None = None,
    top: int | None = None,
    constraints: "ConstraintSource | None" = None,
    findings: "Findings | None" = None,
    segments: "Segments | None" = None,
    cover: "Cover | None" = None,
) -> str:
    """The report of a lattice, or of a dataset in a graph.

    `by` ranks the concepts in place of the run's measure, and `top` asks for a line diagram of that many. The rest go
    with a lattice, as in `Graph.publish`; its findings are searched for unless they are given.
    """
    if isinstance(source, Lattice):
        from ..discovery.findings import findings as search

        sets = as_sets(constraints) if constraints else []
        if findings is None:
            findings = search(source.context, constraints=sets or source.constraints)
        results = results_of_lattice(source, sets, findings, segments, cover)
    elif dataset is None:
        raise InputError("give a lattice, or a graph and the name of a dataset")
    elif any(each is not None for each in (constraints, findings, segments, cover)):
        raise InputError("a dataset's report shows the constraints, findings, segments and cover that were published")
    else:
        results = results_of_dataset(source, dataset)
    return _page(results, results.view.scope.ranked_by(by or results.by), top)


def _page(results: Results, by: str, top: int | None) -> str:
    view, context, scope = results.view, results.context, results.view.scope
    findings = results.findings.rows if results.findings else []
    roles = results.cover.rows[:_MOST_ROLES] if results.cover else []
    under = as_constraints(results.ranked_under) if results.ranked_under else None
    best = view.top(by, _TABLE_ROWS, count_ties=True, constraints=under)
    excerpt = None
    if top is not None or not findings or view.concept_count <= LARGEST_DRAWN_WHOLE:
        excerpt = excerpt_of(view, by=by, top=top, title="")
    view.require_unchanged()

    nodes = nodes_of(context, findings[:_MOST_MAPPED])
    mapped = [{"key": n.concept.key, "intent": n.concept.intent, "support": n.concept.support} for n in nodes]
    drawn = [] if excerpt is None else excerpt.concepts.to_dict("records")
    concepts = _concepts(results, [*mapped, *roles, *findings, *drawn, *best.to_dict("records")])  # type: ignore[list-item]
    further = list(dict.fromkeys([*results.further_measures, by]))
    index = search_index(context)
    searchable = {name: number for number, name in enumerate(index["attributes"])}
    script = "\n".join(map(_resource, _SCRIPTS))
    return _template().render(
        results=results,
        view=view,
        file_name=PurePath(results.source).name,
        findings=findings,
        roles=roles,
        finding_map=finding_map(context, nodes) if nodes else None,
        diagram=None if excerpt is None else _diagram(excerpt),
        by=by,
        floor=max(scope.min_support, Ranking(by).floor(scope)),
        measures=list(dict.fromkeys([*MEASURES, *further])),
        listed=list(dict.fromkeys(["support", by, *further, *CHIEF_MEASURES, "leverage"])),
        ranked=list(best["key"]),
        ties=best.attrs.get("ties", 0),
        concepts=concepts,
        comparison=_comparison(results.sample),
        constraints=_effects_of_sets(results, concepts),
        changes=None if results.changes is None else _change_groups(results.changes),
        index=index | {"target": scope.target},
        numbers={key: [searchable.get(name) for name in concepts[key]["intent"]] for key in best["key"]},
        style=_resource("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _concepts(results: Results, rows: Sequence[Row]) -> dict[str, Row]:
    """By key, all that the rows say of each concept, with its first objects."""
    context, concepts = results.context, dict[str, Row]()
    for row in rows:
        concepts.setdefault(row["key"], {"findings": [], "removed_by": []}).update(row)
    for concept in concepts.values():
        # A generator picks out the same objects with less work.
        names = next(iter(concept.get("generators", ())), concept["intent"])
        members = context.objects_with(np.array([context.attribute_numbers[name] for name in names], np.int64))
        concept["objects"] = [context.objects[number] for number in members[:_SAMPLE_OBJECTS].tolist()]
    for finding in results.findings.rows if results.findings else ():
        concepts[finding["key"]]["findings"].append(finding)
    return concepts


def _diagram(excerpt: Excerpt) -> Row:
    page, scores = page_of(excerpt, needs_fonts=False), Shading(excerpt.scores)
    return {
        "svg": bare_svg(excerpt, page),
        "count": len(excerpt.concepts),
        "page": page,
        "range": scores.range and told_apart(*scores.range),
        "shades": SHADE_STOPS,
        "has_unknown": np.isnan(scores.values).any(),
        "has_infinite": np.isposinf(scores.values).any(),
    }


def _comparison(sample: pd.DataFrame) -> Row:
    scores = sample.loc[~sample["trivial"].astype(bool), ["becr", "extensional_stability"]].to_numpy(float)
    becr, stability = scores[np.isfinite(scores).all(axis=1)].T
    varies = len(becr) > 2 and np.ptp(becr) > 0 and np.ptp(stability) > 0
    figure = scatter(becr, stability, "BECR", "extensional stability", "")
    figure.set_size_inches(_PLOT_INCHES)
    return {
        "count": len(becr),
        "unknown": len(scores) - len(becr),
        "pearson": np.corrcoef(becr, stability)[0, 1] if varies else None,
        "plot": base64.b64encode(picture_bytes(figure, "svg")).decode(),
    }


def _effects_of_sets(results: Results, concepts: dict[str, Row]) -> list[Row]:
    """What each formula removes of the sample. Each of the `concepts` is told, set by set, which remove it."""
    if not results.sets:
        return []
    intents = [*(each["intent"] for each in concepts.values()), *results.sample["intent"]]
    supports = [*(each["support"] for each in concepts.values()), *results.sample["support"]]
    both = concept_set(results.context, intents, supports)
    effects = []
    for constraints, kept in results.sets:
        formulas = list(map(str, constraints.formulas))
        of_shown, of_sample = np.hsplit(removals(both, constraints), [len(concepts)])
        for concept, violated in zip(concepts.values(), of_shown.T, strict=True):
            concept["removed_by"].append([formulas[number] for number in np.flatnonzero(violated)])
        alone = of_sample & (of_sample.sum(axis=0) == 1)
        counts = zip(formulas, of_sample.sum(axis=1).tolist(), alone.sum(axis=1).tolist(), strict=True)
        effects.append({"name": constraints.name, "kept": kept, "formulas": list(counts)})
    return effects


def _change_groups(changes: pd.DataFrame) -> list[Row]:
    """Each kind of change, with its total and the rows that stand for it. Shifts come first."""
    groups: list[Row] = [
        {
            "kind": kind,
            "heading": _TOLD_CHANGES.get(str(kind)),
            "total": int(rows["total"].max()),
            "rows": rows.to_dict("records"),
        }
        for kind, rows in changes.groupby("change", sort=False)
    ]
    return sorted(groups, key=lambda group: group["kind"] != "shift")


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    environment.filters |= FILTERS
    return environment.get_template("report.html")
