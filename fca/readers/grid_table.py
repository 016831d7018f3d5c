"""The table in a grid: its header, and the rows that are objects."""

import logging
import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..limits import require_counts
from ..option_names import option
from ..ragged import Array
from ..reading_options import ReadingOptions
from ..scaling import words
from ..scaling.column import Column, Table, flags
from ..scaling.quantities import quantities_of
from ..text import numbered_repeats, tidy
from .grid import MOST_NOTES, Grid, Row, is_note
from .header import is_header, title_rows
from .options import given_scales

log = logging.getLogger("fca")

_TOTAL = re.compile(r"(grand |sub)?(totals?|totaux|sum|summe|gesamt|average|mean):?", re.IGNORECASE)
_DASHES = "[-–=]+"
_UNIT = re.compile(r"[-–]|[(\[].*[)\]]|[^\d\s]{1,6}\d?")


def table_in(grid: Grid, options: ReadingOptions, known: Collection[str]) -> Table:
    """`known` are the names that the columns had in an earlier run."""
    skipped = title_rows(grid.head)
    head = grid.head[skipped:]
    first = head[0]
    has_header = options["header"]
    if has_header is None:
        named = {options["objects"], options["attributes"], *given_scales(options), *known}
        has_header = any(cell in named for cell in first.filled if not cell.isdecimal()) or is_header(head)
    if has_header is None and "column1" in known:
        has_header = False
    if has_header is None:
        raise InputError(
            f"{grid.unit} {first.line}: cannot tell whether {', '.join(first.filled[:4])} names the columns or is "
            f"data; give {option('header', True)} or {option('header', False)}"
        )
    return table_from(grid, skipped, has_header, options)


def table_from(
    grid: Grid, skipped: int, has_header: bool, options: ReadingOptions, expected: Collection[str] = ()
) -> Table:
    """The table below the first `skipped` rows. `expected` are the names and values of a fitted table.

    Such a column is kept even if it is empty, and such a value is not taken for a footer.
    """
    head = grid.head[skipped:]
    first = _with_corner(head) if has_header else head[0]
    if skipped:
        log.info("The table starts on %s %d; what is above it was skipped.", grid.unit, first.line)
    start = first.line if not has_header else head[1].line if len(head) > 1 else None
    cells = [pa.array([], pa.string())] * len(first.cells) if start is None else grid.columns(start, first)
    require_counts(len(cells[0]), len(cells))
    names = map(tidy, first.cells) if has_header else (f"column{number + 1}" for number in range(len(cells)))
    place, notation = partial(grid.place, start or 0), grid.notation(options)
    if len(blank := _blank_rows(cells)):
        kept = np.delete(np.arange(len(cells[0])), blank)
        cells = [column.take(kept) for column in cells]
    columns = [Column(name, column, notation, place) for name, column in zip(names, cells, strict=True)]
    columns = [each for each in columns if (each.name and (has_header or each.name in expected)) or _has_values(each)]
    for number, column in enumerate(columns[1:], 2):
        if not column.name and (columns[0].name == "" or not _may_name_objects(column)):
            row = int(np.argmax(column.spelled.codes >= 0))
            raise InputError(
                f"{place(row)}: {column.text_at(row)!r} is in column {number}, which has no name on "
                f"{grid.unit} {first.line}. Name it, or give {option('header', False)} if that row is data, or "
                f"{option('header_rows')} or {option('range')} if the header is elsewhere"
            )
    table = Table(columns, len(cells[0]), has_header=has_header)
    if table.row_count:
        table = _without_notes(_without_repeated_header(table), expected)
        table = _without_notes(_without_totals(table, options, expected), expected)
    distinct = numbered_repeats(column.name for column in table.columns)
    return replace(table, columns=list(map(_finished, table.columns, distinct)))


def _with_corner(head: list[Row]) -> Row:
    """R writes no cell above the names of the rows."""
    first, below = head[0], head[1:]
    are_longer = all(len(row.cells) == len(first.cells) + 1 for row in below) and any(row.cells[-1] for row in below)
    is_short = are_longer and len({row.cells[0] for row in below}) == len(below) > 1
    return Row(first.line, ["", *first.cells]) if is_short else first


def _finished(column: Column, name: str) -> Column:
    """Under `Pets: Cat`, a survey writes Cat for a cross."""
    if ": " in name and len(labels := column.spelled.labels) == 1 and name.lower().endswith(f": {labels[0]}".lower()):
        return replace(column, name=name, cells=pa.array(np.where(column.spelled.codes < 0, "", "x"), pa.string()))
    return column if name == column.name else replace(column, name=name)


def _has_values(column: Column) -> bool:
    return any(len(part.spelled.labels) for part in (column.sample, column))


def _may_name_objects(column: Column) -> bool:
    return len(column.spelled.labels) == len(column) > 1 and not column.is_marks


def _rows_spelling(columns: list[pa.Array], texts: list[str]) -> Array:
    """The rows that have these texts. Each column is searched only in the rows that are left."""
    rows: Array | None = None
    for cells, text in sorted(zip(columns, texts, strict=True), key=lambda each: each[0].nbytes):
        trimmed = pc.utf8_trim_whitespace(cells if rows is None else cells.take(rows))
        matches = flags(pc.equal(trimmed, text).fill_null(not text))
        rows = np.flatnonzero(matches) if rows is None else rows[matches]
        if not len(rows):
            break
    return np.zeros(0, np.int64) if rows is None else rows


def _blank_rows(columns: list[pa.Array]) -> Array:
    return _rows_spelling(columns, [""] * len(columns))


def _without_repeated_header(table: Table) -> Table:
    """Files that were joined end to end repeat their header."""
    columns = table.columns
    if not table.has_header or len(columns) < 2:
        return table
    repeats = _rows_spelling([column.cells for column in columns], [column.name for column in columns])
    if len(repeats):
        table = table.take(np.delete(np.arange(table.row_count), repeats))
    _require_no_units(table)
    return table


def _require_no_units(table: Table) -> None:
    if table.row_count < 3:
        return
    first = [(column, column.text_at(0)) for column in table.columns]
    advice = f"If the row is part of the header, give {option('header_rows', 2)}"
    below = np.arange(1, min(table.row_count, 20))
    filled = [(column, cell) for column, cell in first if cell]
    is_ruled = len(filled) > 1 and all(re.fullmatch(_DASHES, cell) for _, cell in filled)
    if is_ruled and not any(column.sample.rows_matching(_DASHES)[1:].any() for column, _ in filled):
        raise filled[0][0].error(0, f"is in a row of dashes, such as underlines a header. {advice}")
    numeric = [(column, cell) for column, cell in first if _holds_amounts(column.take(below))]
    units = [(column, cell) for column, cell in numeric if cell and cell not in column.missing_words]
    others_blank = 2 * sum(bool(cell) for _, cell in first) <= len(first) + len(units)
    if units and others_blank and all(_UNIT.fullmatch(cell) for _, cell in units):
        raise units[0][0].error(0, f"stands above numbers, as in a row of units. {advice}")


def _holds_amounts(column: Column) -> bool:
    labels = column.values.labels.to_pylist()
    return not column.is_marks and all(map(words.FIGURE.fullmatch, labels))


def _without_notes(table: Table, expected: Collection[str]) -> Table:
    """Among the last rows that have one cell each, the first footnote ends the table."""
    end = table.row_count
    for row in range(table.row_count - 1, max(0, table.row_count - MOST_NOTES), -1):
        texts = list(islice(filter(None, (column.text_at(row) for column in table.columns)), 2))
        if len(table.columns) < 2 or len(texts) != 1 or texts[0] in expected:
            break
        if is_note(texts[0]):
            end = row
    if end < table.row_count:
        log.info("The notes from %s on were skipped.", table.columns[0].place(end))
    return table.take(np.arange(end))


def _without_totals(table: Table, options: ReadingOptions, expected: Collection[str]) -> Table:
    """A last row of totals is skipped if it adds up."""
    while table.row_count > 1 and len(table.columns) > 1:
        last = table.row_count - 1
        cells = [(column, text) for column in table.columns if (text := column.text_at(last))]
        labels = [(column, text) for column, text in cells if not words.FIGURE.fullmatch(text)]
        if len(labels) != 1 or labels[0][1] in expected:
            break
        column, label = labels[0]
        figures = [each for each, _ in cells if each is not column]
        if not _TOTAL.fullmatch(label) or (figures and all(each.is_marks for each in figures)):
            break
        if not figures and all(each.is_marks for each in table.columns if each is not column):
            break
        if not figures or not all(map(_ends_in_its_sum, figures)):
            if options["objects"] is not None:
                break
            advice = f"Delete it, or give {option('objects')} if it is an object"
            raise column.error(last, f"looks like a row of totals. {advice}")
        log.info("The last row holds totals, and was skipped.")
        table = table.take(np.arange(last))
    return table


def _ends_in_its_sum(column: Column) -> bool:
    above = column.take(np.arange(len(column) - 1))
    values = quantities_of(column).values
    total = above.rows_matching(words.YES).sum() if above.is_marks else np.nansum(values[:-1])
    return bool(np.isclose(total, values[-1], rtol=1e-3))
