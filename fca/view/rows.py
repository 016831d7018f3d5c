"""A group's objects as a table: a page of it, or all of it as CSV."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..discovery.navigation import Group
from ..ragged import Array
from ..records import as_csv
from ..text import numbered_repeats
from .explorer import Explorer

PAGE_SIZE = 15

_MOST_COLUMNS_SHOWN = 40
_ROWS_AT_ONCE = 2_000
_SIGNS = {">=": "{} and up", "<=": "up to {}", "<": "under {}"}


class Row(NamedTuple):
    """`cells` has the object's attributes under each heading, by the heading's place."""

    name: str
    cells: dict[int, list[str]]


class RowPage(NamedTuple):
    """`rows` are those from `first` on, of `total`. `headings` are the ones shown, by their place."""

    rows: list[Row]
    headings: dict[int, str | None]
    hidden_headings: int
    total: int
    first: int
    number: int
    is_last: bool


def objects_named(explorer: Explorer, group: Group, text: str | None) -> Array:
    objects = group.object_numbers
    return objects if text is None else objects[explorer.object_search.matches(text)[objects]]


def row_page(explorer: Explorer, objects: Array, wanted: int) -> RowPage:
    last = max(-(-len(objects) // PAGE_SIZE), 1)
    number = min(wanted, last)
    start, headings = (number - 1) * PAGE_SIZE, _headings(explorer)
    shown = dict(list(headings.items())[:_MOST_COLUMNS_SHOWN])
    rows = _rows(explorer, objects[start : start + PAGE_SIZE])
    return RowPage(rows, shown, len(headings) - len(shown), len(objects), start + 1, number, number == last)


def csv_pieces(explorer: Explorer, objects: Array) -> Iterator[str]:
    """The objects' names, and then a column for each heading."""
    headings = _headings(explorer)
    titles = numbered_repeats(["object", *(name or "attributes" for name in headings.values())])
    yield as_csv({title: [] for title in titles})
    for start in range(0, len(objects), _ROWS_AT_ONCE):
        rows = _rows(explorer, objects[start : start + _ROWS_AT_ONCE])
        columns: list[list[Any]] = [[row.name for row in rows]]
        for place, heading in headings.items():
            cells = [row.cells.get(place, []) for row in rows]
            columns.append(cells if heading is None else [", ".join(cell) for cell in cells])
        yield as_csv(dict(zip(titles, columns, strict=True)), header=False)


def under(heading: str | None, attribute: str) -> str:
    """An attribute's name need not repeat the heading above it, and a range reads better in words."""
    if heading is None:
        return attribute
    low, is_between, high = attribute.partition(f"<={heading}<")
    if is_between:
        return f"{low} to under {high}"
    for sign, words in _SIGNS.items():
        if attribute.startswith(heading + sign):
            return words.format(attribute.removeprefix(heading + sign))
    return attribute.removeprefix(f"{heading}=") or attribute


def _headings(explorer: Explorer) -> dict[int, str | None]:
    headings = explorer.headings
    return {place: headings.names[place] for place in np.unique(headings.of).tolist()}


def _rows(explorer: Explorer, objects: Array) -> list[Row]:
    context, headings, rows = explorer.context, explorer.headings, []
    for number in objects.tolist():
        attributes = context.rows.at(number)
        cells: dict[int, list[str]] = {}
        for attribute, place in zip(attributes.tolist(), headings.of[attributes].tolist(), strict=True):
            cells.setdefault(place, []).append(under(headings.names[place], context.attributes[attribute]))
        rows.append(Row(context.objects[number], cells))
    return rows
