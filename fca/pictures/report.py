"""One HTML page about a published dataset, which needs no network."""

import base64
import hashlib
import math
from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from ..gateway import Row
from ..graph.views import DatasetView
from ..measure_table import BOUNDED, MEASURES
from ..records import is_null, printable
from .diagram import Diagram
from .excerpt import excerpt_of, ranking_notes
from .lettering import shortened
from .plots import picture_bytes, scatter

if TYPE_CHECKING:
    from ..graph import Graph

_TABLE_ROWS = 100
_SAMPLE_OBJECTS = 8
# The changes that are told in sentences, with their headings.
_TOLD_CHANGES = {
    "column": "Columns that changed",
    "added": "Rows added",
    "removed": "Rows removed",
    "edited": "Rows edited",
    "shift": "Shifts among the new rows",
}
_LISTED_CHANGES = 15
_LONGEST_TEXT = 300
_ALWAYS_LISTED = ("support", "becr", "extensional_stability", "log_stability", "leverage")


def report_html(graph: "Graph", dataset: str, *, by: str | None = None, top: int | None = None) -> str:
    """`by` ranks the table and the diagram, and `top` is how many concepts to draw."""
    view = DatasetView(graph, dataset)
    by = view.scope.ranked_by(by)
    excerpt = excerpt_of(view, by=by, top=top, title="")
    best = view.top(by, _TABLE_ROWS, count_ties=True)
    concepts = {row["key"]: row for frame in (best, excerpt.concepts) for row in frame.to_dict("records")}
    details, constraints, comparison = (
        view.details(list(concepts), _SAMPLE_OBJECTS),
        _constraints(view),
        _comparison(view),
    )
    changes = _change_groups(graph.query("changes", dataset, limit=_LISTED_CHANGES))
    view.require_unchanged()
    script = _resource("report.js")
    return _template().render(
        view=view,
        lattice=view.lattice,
        published=view.lattice["published_at"].to_native().strftime("%Y-%m-%d %H:%M %z"),
        file_name=PurePath(view.lattice.get("source", "")).name,
        by=by,
        measures=[*MEASURES, *view.dataset.further_measures],
        listed=list(dict.fromkeys(["support", by, *_ALWAYS_LISTED, *view.dataset.further_measures])),
        ranked=list(best["key"]),
        ranking_notes=ranking_notes(view, best, by),
        concepts={key: row | details[key] for key, row in concepts.items()},
        diagram=Diagram(excerpt).to_svg(),
        comparison=comparison,
        constraints=constraints,
        changes=changes,
        style=_resource("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _comparison(view: DatasetView) -> Row:
    scores = np.array(view.sample["scores"], float).reshape(-1, 2)
    becr, stability = scores[np.isfinite(scores).all(axis=1)].T
    varies = len(becr) > 2 and np.ptp(becr) > 0 and np.ptp(stability) > 0
    plot = picture_bytes(scatter(becr, stability, "becr", "extensional_stability", ""), "svg")
    return {
        "count": len(becr),
        "unknown": len(scores) - len(becr),
        "pearson": np.corrcoef(becr, stability)[0, 1] if varies else None,
        "plot": base64.b64encode(plot).decode(),
    }


def _constraints(view: DatasetView) -> list[Row]:
    sets = view.graph.query("sets", view.name).to_dict("records")
    effects = []
    for each in sets:
        counted = {row["formula"]: row for row in view.violations_in_sample(view.dataset.set_formulas(each["set"]))}
        # A formula that always holds has no clause, and so no row.
        never = {"violating": 0, "violating_only_this": 0}
        formulas = [counted.get(text, never) | {"formula": text} for text in each["formulas"]]
        effects.append(
            {"name": each["set"], "concepts": each["concepts"], "covers": each["covers"], "formulas": formulas}
        )
    return effects


def _change_groups(changes: pd.DataFrame) -> list[Row]:
    """Each kind of change, with its total and the rows that stand for it."""
    groups = changes.groupby("change", sort=False)
    return [
        {
            "kind": kind,
            "heading": _TOLD_CHANGES.get(str(kind)),
            "total": int(rows["total"].max()),
            "rows": rows.to_dict("records"),
        }
        for kind, rows in groups
    ]


def _number(value: Any, rounds_whole: bool = True) -> str:
    if is_null(value) or value is pd.NA:
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if abs(value) < 1e12 and (isinstance(value, int) or (rounds_whole and float(value).is_integer())):
        return f"{value:,.0f}"
    return f"{value:,.4f}" if value == 0 or 1e-3 <= abs(value) < 1e6 else f"{value:.1e}"


def _score(concept: Row, measure: str) -> str:
    """An unknown stability is given by its bounds, never as a value."""
    lower, upper = (concept.get(f"{measure}_{end}") for end in ("lower", "upper"))
    if is_null(concept.get(measure)) and measure in BOUNDED and not is_null(lower):
        return f"{_number(lower)} to {_number(upper)}"
    return _number(concept.get(measure), rounds_whole=False)


def _sort_value(concept: Row, measure: str) -> str:
    """As in a ranking, an unknown value counts as its lower bound. JavaScript reads the result."""
    known = (value for value in (concept.get(measure), concept.get(f"{measure}_lower")) if not is_null(value))
    return str(next(known, -math.inf)).replace("inf", "Infinity")


def _text(value: Any) -> str:
    return printable(shortened(str(value), _LONGEST_TEXT))


def _share(count: int, total: int) -> str:
    share = count / max(total, 1)
    return "under 0.1%" if 0 < share < 0.0005 else "over 99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": _number,
        "score": _score,
        "sort_value": _sort_value,
        "text": _text,
        "share": _share,
    }
    return environment.get_template("report.html")
