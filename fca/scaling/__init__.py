"""Conceptual scaling: the columns of a table become attributes. docs/scaling.md has the rules."""

from collections.abc import Mapping, Sequence
from typing import Any

_MOST_LINES = 25
_NAMES_A_LINE = 6
_KIND_OF = {"cross": "one attribute each", "ignore": "left out"}


def summary_lines(scaling: Sequence[Mapping[str, Any]]) -> list[str]:
    """What was done with each column, and then the notes on any.

    Columns share a line if they were treated alike, or in a wide table.
    """
    groups = _grouped(scaling, [entry["description"] for entry in scaling])
    if len(groups) > _MOST_LINES:
        kinds = [entry["description"] if entry["scale"] in ("ignore", "objects") else None for entry in scaling]
        scales = [_KIND_OF.get(entry["scale"], entry["scale"]) for entry in scaling]
        groups = _grouped(scaling, [kind or scale for kind, scale in zip(kinds, scales, strict=True)])
    noted: dict[str, list[str]] = {}
    for entry in scaling:
        for note in entry.get("notes", ()):
            noted.setdefault(note, []).append(entry["column"] or "(unnamed)")
    return [f"{_listed(columns)}: {text}" for text, columns in [*groups.items(), *noted.items()]]


def _grouped(scaling: Sequence[Mapping[str, Any]], descriptions: list[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for entry, description in zip(scaling, descriptions, strict=True):
        groups.setdefault(description, []).append(entry["column"] or "(unnamed)")
    return groups


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMES_A_LINE
    return ", ".join(names) if more <= 1 else f"{', '.join(names[:_NAMES_A_LINE])} and {more:,} more"
