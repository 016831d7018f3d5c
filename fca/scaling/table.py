"""A cross table or a many-valued table to a context."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from ..context import Context
from ..errors import InputError
from ..limits import require_within
from ..option_names import option
from ..ragged import Ragged
from . import summary_lines
from .automatic import PASSING_REASONS, require_no_slips, scale_marks, scale_values
from .column import Column, Table
from .objects import identifiers, is_saved_index, name_column, still_names
from .reuse import is_reusable, judged_again, reused, with_earlier_cuts
from .scales import Scaled, apply
from .spec import Scale

T = TypeVar("T")
R = TypeVar("R")
Record = dict[str, Any]

NAMES_OBJECTS = Scaled(Scale("objects"), "names the objects")

_BLOCK_CELLS = 1 << 17
_THREADED_ROWS = 50_000


def scale_table(
    table: Table, shape: str | None, objects: Column | None, given: Mapping[str, Scale], earlier: Mapping[str, Record]
) -> Context:
    """Each column gets the scale that is given, or else the one that an earlier run chose, or else a new choice."""
    kept = [column for column in table.columns if given.get(column.name) != Scale("ignore")]
    names, outgrown = objects, []
    if names is None:
        was_scaled = {name for name, entry in earlier.items() if entry["automatic"] and entry["scale"] != "objects"}
        free = [column for column in kept if column.name not in given and column.name not in was_scaled]
        was_names = [column for column in free if earlier.get(column.name, {}).get("scale") == "objects"]
        outgrown = [column for column in was_names if earlier[column.name]["automatic"] and not still_names(column)]
        names = was_names[0] if was_names and not outgrown else name_column(table, free, kept, shape == "cross")
    columns = [column for column in table.columns if column is not names]
    if unnamed := [column for column in columns if not column.name and column.name not in given]:
        raise InputError(f"column {table.columns.index(unnamed[0]) + 1} has no name, and another names the objects")
    ids = identifiers(names) if names is not None else table.index
    scaled = _scaled(columns, shape, given, {} if shape == "cross" else earlier)
    for column in outgrown:
        if column is not names:
            scaled[column.name] = judged_again(scaled[column.name], earlier[column.name], "its values repeat now")
    if names is not None:
        scaled[names.name] = NAMES_OBJECTS
    chosen = {*given, *([objects.name] if objects is not None else [])}
    scaling = [record(column.name, scaled[column.name], column.name not in chosen) for column in table.columns]
    parts = {column.name: scaled[column.name] for column in columns if scaled[column.name].codes is not None}
    if not parts and any(entry.get("reason", "empty") not in PASSING_REASONS for entry in scaling):
        advice = (
            f"Choose a scale for one with {option('columns')}, "
            f"or give {option('shape')} or {option('delimiter')} if the columns were misread"
        )
        raise InputError(f"no column gives an attribute ({'; '.join(summary_lines(scaling))}). {advice}")
    is_numbered = ids is None or (names is not None and is_saved_index(names))
    return replace(context_of(table, ids, parts), scaling=scaling, is_numbered=is_numbered)


def context_of(table: Table, ids: Sequence[Any] | None, parts: Mapping[str, Scaled]) -> Context:
    """Joins the scaled columns. Objects with no `ids` are numbered."""
    origins, first = _origins(parts), 0 if table.is_frame else 1
    return Context(
        (table.numbers or range(first, first + table.row_count)) if ids is None else ids,
        list(origins),
        _rows(list(parts.values()), table.row_count),
        origins,
        chains=[chain for part in parts.values() for chain in part.chains],
    )


def record(column: str, scaled: Scaled, automatic: bool) -> Record:
    """An entry of `Context.scaling`."""
    entry = {"column": column, **scaled.scale.settings(), "automatic": automatic, "description": scaled.description}
    if scaled.notation:
        entry["notation"] = dict(scaled.notation)
    if scaled.notes:
        entry["notes"] = list(scaled.notes)
    return entry


def _scaled(
    columns: Sequence[Column], shape: str | None, given: Mapping[str, Scale], earlier: Mapping[str, Record]
) -> dict[str, Scaled]:
    def settle(column: Column) -> Scaled | None:
        """None for a yes/no column, whose scale depends on the others."""
        entry = earlier.get(column.name)
        if column.name in given:
            return with_earlier_cuts(column, given[column.name], entry)
        if shape == "cross":
            return apply(column, Scale("cross"))
        if entry is not None and is_reusable(entry, column):
            return reused(column, entry, lambda: choose(column))
        return None if column.is_marks else choose(column)

    def choose(column: Column) -> Scaled:
        return scale_marks(column, False, False) if column.is_marks else scale_values(column, headings)

    headings = [column.name for column in columns]
    results = _mapped(settle, columns, len(columns[0]) if columns else 0)
    settled = dict(zip((column.name for column in columns), results, strict=True))
    used = [column for column in columns if (part := settled[column.name]) is None or part.codes is not None]
    if shape is None:
        require_no_slips([column for column in used if column.name not in given and column.name not in earlier])
    voters = [column for column in used if settled[column.name] or column.filled]
    mostly_marks = 2 * sum(column.is_marks for column in voters) > len(voters) or not voters
    is_cross_table = mostly_marks and shape != "many-valued"
    return {
        column.name: settled[column.name] or scale_marks(column, mostly_marks, is_cross_table) for column in columns
    }


def _mapped(work: Callable[[T], R], items: Iterable[T], row_count: int) -> list[R]:
    """Arrow and NumPy release the GIL, so a large table is worked on by all cores."""
    if row_count < _THREADED_ROWS:
        return list(map(work, items))
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        return list(threads.map(work, items))


def _origins(parts: Mapping[str, Scaled]) -> dict[str, tuple[str, str | None]]:
    require_within("attributes", sum(len(part.attributes) for part in parts.values()))
    origins: dict[str, tuple[str, str | None]] = {}
    for column, part in parts.items():
        for name, value in part.attributes:
            if name in origins:
                raise InputError(
                    f"columns {origins[name][0]!r} and {column!r} both give the attribute {name!r}; rename one"
                )
            origins[name] = (column, value)
    return origins


def _rows(parts: list[Scaled], row_count: int) -> Ragged:
    """Joins the columns' attributes, in blocks of rows that stay in the cache."""
    codes = [part.codes for part in parts if part.codes is not None]
    sizes = np.zeros(row_count, np.int32)
    for part, each in zip(parts, codes, strict=True):
        sizes += each >= 0 if part.held is None else np.append(part.held.sizes(), 0).take(each)
    require_within("cells", int(sizes.sum()), "the scaled table")
    rows = Ragged.from_sizes(sizes, np.empty(sizes.sum(), np.int32))
    if not len(rows.values):
        return rows
    held = _held(parts) if any(part.held is not None for part in parts) else None
    counts = [len(part.attributes) if part.held is None else part.held.length for part in parts]
    firsts = np.cumsum([0, *counts[:-1]], dtype=np.int32)
    step = max(1024, _BLOCK_CELLS // len(parts))

    def fill(start: int) -> None:
        stop = min(start + step, row_count)
        block = np.stack([each[start:stop] for each in codes], dtype=np.int32).T.copy()
        present = block >= 0
        block += firsts
        values = block[present]
        rows.values[rows.offsets[start] : rows.offsets[stop]] = values if held is None else held.take(values).values

    _mapped(fill, range(0, row_count, step), row_count)
    return rows


def _held(parts: list[Scaled]) -> Ragged:
    """The attributes of every code of every column, end to end."""
    pieces, first = [], 0
    for part in parts:
        count = len(part.attributes)
        held = Ragged.from_sizes(np.ones(count, np.int64), np.arange(count)) if part.held is None else part.held
        pieces.append((held.sizes(), held.values + first))
        first += count
    return Ragged.from_pieces(pieces)
