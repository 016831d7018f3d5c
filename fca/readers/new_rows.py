"""Reads new rows in the layout of the source that was fitted. A few rows say too little to infer one from."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from ..context import Context
from ..errors import InputError
from ..reading_options import ReadingOptions
from ..scaling import words
from ..scaling.column import Table
from ..scaling.fitted import apply_fitted, positions
from ..scaling.objects import identifiers
from ..scaling.table import context_of
from ..text import tidy
from .baskets import baskets_from, baskets_of, titles_above
from .grid import Grid
from .grid_table import table_from
from .header import title_rows
from .pairs import chosen_pairing, pairs_context

_NAMES_SHOWN = 5


@dataclass(frozen=True)
class NewRows:
    """The fields are those of the fitted context. What is read still has to be put in its order of attributes."""

    attributes: Sequence[str]
    origins: Mapping[str, tuple[str, str | None]]
    scaling: Sequence[Mapping[str, Any]]
    layout: Mapping[str, Any]

    @cached_property
    def columns(self) -> dict[str, Mapping[str, Any]]:
        """The entry of each column of a fitted table that gives an attribute."""
        return {
            entry["column"]: entry
            for entry in self.scaling
            if entry["column"] in self._values and entry["scale"] != "attributes"
        }

    @cached_property
    def _values(self) -> dict[str, dict[str, str]]:
        """For each column, the value that each of its attributes stands for."""
        values: dict[str, dict[str, str]] = defaultdict(dict)
        for name, (column, value) in self.origins.items():
            values[column][name] = value or ""
        return dict(values)

    @cached_property
    def _known(self) -> set[str]:
        return set(self.attributes)

    @cached_property
    def _of_items(self) -> Mapping[str, Any]:
        """The entry that tells how the items of fitted pairs or baskets were read."""
        return next((entry for entry in self.scaling if entry["scale"] in ("attributes", "baskets")), {})

    def read(self, cells: Grid | Table, options: ReadingOptions) -> Context:
        shape = options["shape"] or ("pairs" if options["attributes"] else self.layout.get("shape"))
        if isinstance(cells, Grid) and not cells.head:
            raise InputError(f"{cells.unit} 1: the file is empty")
        if isinstance(cells, Grid) and shape == "baskets":
            return self._baskets_in(cells, options)
        table = self._table_in(cells, options, shape) if isinstance(cells, Grid) else cells
        names = {column.name for column in table.columns}
        if shape == "pairs":
            is_fitted_log = self.layout.get("attributes") in names
            if options["shape"] or options["attributes"] or is_fitted_log or names.isdisjoint(self._known):
                return self._pairs(table, options)
        elif shape == "baskets":
            if options["shape"] or not self._is_cross_table(table):
                return self._baskets_of(table, options)
        elif self.columns and (self.columns.keys() <= names or not self._known <= names):
            return self._scaled(table, options, self.columns)
        # Whatever was fitted, a table with a column for each attribute is a cross table.
        return self._scaled(table, options, {name: {"scale": "cross"} for name in self.attributes})

    def require_crosses(self, columns: Sequence[str]) -> None:
        _require_columns(self.attributes, columns)

    def _is_cross_table(self, table: Table) -> bool:
        return any(column.name in self._known and column.is_marks and column.filled for column in table.columns)

    def _scaled(self, table: Table, options: ReadingOptions, entries: Mapping[str, Mapping[str, Any]]) -> Context:
        names = [column.name for column in table.columns]
        _require_columns(entries, names)
        # In a table of counts, a column may have held only 0 and 1 so far.
        if any("marks" in entry.get("notation", {}) for entry in entries.values()):
            entries = {
                name: {**entry, "notation": {**entry.get("notation", {}), "marks": "loose"}}
                for name, entry in entries.items()
            }
        parts = {
            name: apply_fitted(table.column(name), entry, self._values.get(name, {})) for name, entry in entries.items()
        }
        # Rows that have no names yet are numbered. An empty corner stands above names.
        present = (name for name in (self.layout.get("objects"), "") if name in names and name not in entries)
        objects = options["objects"] or next(present, None)
        return context_of(table, table.index if objects is None else identifiers(table.column(objects)), parts)

    def _table_in(self, grid: Grid, options: ReadingOptions, shape: str | None) -> Table:
        start, has_header = self._start_of_pairs(grid, options) if shape == "pairs" else self._start_of_table(grid)
        if options["header"] is False:
            start, has_header = title_rows(grid.head), False
        expected = {entry["column"] for entry in self.scaling}
        expected.update(value for column in self._values.values() for value in column.values())
        return table_from(grid, start, options["header"] or has_header, options, expected)

    def _start_of_table(self, grid: Grid) -> tuple[int, bool]:
        """The first row of the table, and whether it is a header. One that holds most of the fitted names is."""
        had_header = self.layout.get("header", True)
        names = self.columns.keys() | self._known if had_header else set(self.columns)
        matches = [len(names.intersection(map(tidy, row.filled))) for row in grid.head]
        if any(matches):
            return next(index for index, count in enumerate(matches) if 2 * count > max(matches)), True
        return title_rows(grid.head), had_header

    def _start_of_pairs(self, grid: Grid, options: ReadingOptions) -> tuple[int, bool]:
        """The same for pairs, in which a row that holds an attribute is no header."""
        start = title_rows(grid.head)
        cells = set(grid.head[start].filled)
        were_pairs = self.layout.get("shape") == "pairs"
        column = options["attributes"] or self.layout.get("attributes", "")
        is_cross_table = not options["shape"] and len(cells) > 2 and self._known <= cells
        if is_cross_table or (column in cells and not column.isdecimal()):
            return start, True
        return start, self._holds_no_attribute(cells) and (not were_pairs or self.layout.get("header", True))

    def _holds_no_attribute(self, cells: Collection[str]) -> bool:
        return bool((positions([tidy(cell) for cell in cells], self.attributes) < 0).all())

    def _pairs(self, table: Table, options: ReadingOptions) -> Context:
        if self.layout.get("shape") == "pairs":
            objects, attributes = self.layout["objects"], self.layout["attributes"]
            # Two columns under other names are pairs only if the caller says so.
            if not options["shape"] or {objects, attributes} <= {column.name for column in table.columns}:
                objects, attributes = options["objects"] or objects, options["attributes"] or attributes
                options = {**options, "objects": objects, "attributes": attributes}
        missing = self._missing(options)
        columns = [replace(column, notation=replace(column.notation, missing=missing)) for column in table.columns]
        table = replace(table, columns=columns)
        return pairs_context(table, chosen_pairing(table, columns, options), False, self._known)

    def _baskets_in(self, grid: Grid, options: ReadingOptions) -> Context:
        """A row that holds a known item is a basket, and no title or header."""
        titles = grid.head[: titles_above(grid.head)]
        skipped = len(list(takewhile(lambda row: self._holds_no_attribute(row.filled), titles)))
        has_header = options["header"]
        if has_header is None:
            had_header = self.layout.get("shape") == "baskets" and self.layout.get("header", False)
            has_header = had_header and self._holds_no_attribute(grid.head[skipped].filled)
        named = options["objects"] is not None or (self.layout.get("shape") == "baskets" and "objects" in self.layout)
        start = grid.head[skipped].line + has_header
        return baskets_from(grid, start, named, self._missing(options), self._known)

    def _baskets_of(self, table: Table, options: ReadingOptions) -> Context:
        names = [column.name for column in table.columns]
        objects = self.layout.get("objects")
        is_named = objects in names or (objects == "1" and "header" in self.layout)
        fitted: ReadingOptions = {
            "objects": options["objects"] or (objects if is_named else None),
            "ignore": [name for name in self._of_items.get("ignored", ()) if name in names],
            "missing": self._missing(options),
        }
        return baskets_of(table, options | fitted, self._known)

    def _missing(self, options: ReadingOptions) -> Sequence[str]:
        """For pairs and baskets. ? and NA may be names, and give nothing anyway unless they were fitted."""
        if options["missing"] is not None:
            return options["missing"]
        surely_missing = [word for word in words.MISSING if word != "NA"]
        return list(self._of_items.get("notation", {}).get("missing", surely_missing))


def _require_columns(needed: Collection[str], present: Sequence[str]) -> None:
    there = set(present)
    if lacking := [name for name in needed if name not in there]:
        more = f" and {len(lacking) - 1:,} more" if len(lacking) > 1 else ""
        others = [repr(name) for name in present if name not in needed]
        hint = f"; their other columns include {', '.join(others[:_NAMES_SHOWN])}" if others else ""
        raise InputError(f"the new rows lack the fitted column {lacking[0]!r}{more}{hint}")
