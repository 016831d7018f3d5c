"""What a run leaves in Prefect's UI. Tables are Markdown, written here so that users' names stay text."""

import base64
import hashlib
import re
import socket
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from prefect.artifacts import create_image_artifact, create_markdown_artifact

from fca.captions import brief_intents
from fca.records import is_null

from . import prefect_server  # noqa: F401  # isort: split

if TYPE_CHECKING:
    from .summary import RunSummary

_MOST_ROWS = 100
_LONGEST_CELL = 500
_MARKUP = re.compile(r"[!-+/:-@\[-`{-~]|\.(?!\d)|[\x00-\x1f]")


def leave_summary(summary: "RunSummary") -> None:
    names = ("dataset", "kind", "unchanged", "objects", "attributes", "concepts", "covers", "min_support", "rules")
    counts = {name: getattr(summary, name) for name in (*names, "retired", "unlinked")}
    columns = dict.fromkeys(["key", "support", summary.by, "becr", "log_stability", "leverage"])
    findings = summary.findings.to_frame()[["rank", "text", "p_value", "key", "becr", "extensional_stability"]]
    leave_table(summary.dataset, "findings", findings, summary.findings.remarks())
    for title, groups in (("segments", summary.segments), ("cover", summary.cover)):
        if groups is not None:
            leave_table(summary.dataset, title, groups, groups.attrs["notes"])
    leave_table(
        summary.dataset,
        "top concepts",
        summary.top[list(columns)].assign(intent=brief_intents(summary.top)),
        summary.top.attrs["notes"],
    )
    tables = {
        "counts": pd.DataFrame([counts]),
        "stage times": pd.DataFrame(summary.seconds.items(), columns=["stage", "seconds"]),
        "changes": summary.changes,
    }
    for title, frame in tables.items():
        leave_table(summary.dataset, title, frame)


def leave_table(dataset: str, title: str, frame: pd.DataFrame, notes: Sequence[str] = ()) -> None:
    rows = [list(frame.columns), *frame.head(_MOST_ROWS).to_numpy(object).tolist()]
    header, *body = ("| " + " | ".join(map(_cell, row)) + " |" for row in rows)
    table = "\n".join([header, "|" + " --- |" * len(frame.columns), *body]) if body else "None."
    text = "\n\n".join([table, *(_cell(note.strip()) for note in notes if note)])
    create_markdown_artifact(text, key=_key_for(dataset, title), description=_cell(f"{title} of {dataset}"))


def leave_picture(dataset: str, title: str, png: bytes) -> None:
    address = "data:image/png;base64," + base64.b64encode(png).decode()
    create_image_artifact(address, key=_key_for(dataset, title), description=_cell(f"{title} of {dataset}"))


def leave_path(dataset: str, title: str, path: Path) -> None:
    """As text, since Prefect's UI drops a link to a file."""
    text = _cell(f"The {title} is in {path} on {socket.gethostname()}.")
    create_markdown_artifact(text, key=_key_for(dataset, title), description=_cell(f"{title} of {dataset}"))


def _key_for(dataset: str, title: str) -> str:
    """Keys allow only lower case, digits and dashes, so a digest keeps other names apart."""
    slug = re.sub(r"[^a-z0-9]+", "-", dataset.lower()).strip("-")[:60]
    digest = "" if slug == dataset else hashlib.sha256(dataset.encode()).hexdigest()[:6]
    return "-".join(filter(None, ["fca", slug, digest, *title.split()]))


def _cell(value: Any) -> str:
    if is_null(value):
        return ""
    text = f"{value:.4g}" if isinstance(value, float) else ", ".join(value) if isinstance(value, list) else str(value)
    shortened = text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"
    return _MARKUP.sub(lambda match: "\\" + match[0] if match[0] >= " " else " ", shortened)
