"""A grid cut down to the range that holds its table, with a header of several rows joined into one."""

import logging
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..errors import InputError
from ..option_names import option
from ..reading_options import CellRange, ReadingOptions
from .grid import Grid, Row
from .header import continues_header, title_rows

log = logging.getLogger("fca")

_MOST_HEADER_ROWS = 3


class _Cropped(Grid):
    def __init__(self, whole: Grid, cells: CellRange) -> None:
        self._whole, self._cells = whole, cells
        self.unit, self.layout = whole.unit, whole.layout

    def all_rows(self) -> Iterator[Row]:
        top, bottom, left, right = self._cells
        # Columns are lettered from A, though a sheet's cells may start further right.
        skipped = self._whole.first_column
        columns = slice(max(left - 1 - skipped, 0), max(right - skipped, 0))
        rows = takewhile(lambda row: row.line <= bottom, self._whole.all_rows())
        return (Row(row.line, row.cells[columns]) for row in rows if row.line >= top)

    def usual_decimal(self) -> tuple[str, str | None]:
        return self._whole.usual_decimal()


def laid_out(grid: Grid, options: ReadingOptions) -> tuple[Grid, ReadingOptions]:
    """The grid with its header in one row, and the options with what that has settled."""
    if options["range"] is not None:
        grid = _Cropped(grid, CellRange.parse(options["range"]))
        if not grid.head:
            raise InputError(f"the range {options['range']} is empty")
    count = options["header_rows"]
    if count == 1 or grid.layout.get("header"):
        return grid, {**options, "header": True}
    if not grid.head or (count is None and (options["header"] is False or options["shape"] == "baskets")):
        return grid, options
    top, count = _header_rows(grid.head, count)
    if count == 1:
        return grid, options
    header, body = grid.head[top : top + count], grid.head[top + count :]
    if len(header) < count:
        raise InputError(f"the table has fewer rows than {option('header_rows', count)} takes for its header")
    log.info("The header is on %ss %d to %d.", grid.unit, header[0].line, header[-1].line)
    grid.head = [Row(header[0].line, _joined(header)), *body]
    grid.layout["header_rows"] = count
    return grid, {**options, "header": True}


def _header_rows(head: Sequence[Row], count: int | None) -> tuple[int, int]:
    """The header's first row, and how many it has. The last of the titles may be that row."""
    start = title_rows(head)
    is_below_title = start > 0 and head[start - 1].line + 1 == head[start].line
    if is_below_title:
        is_needed = not _names_each_column(head[start:]) and continues_header(head[start - 1 :], 1)
        is_asked_for = count and len(head[start - 1].filled) > 1 and not continues_header(head[start:], 1)
        # A title in the first cell alone is no heading.
        if (is_needed or is_asked_for) and any(head[start - 1].cells[1:]):
            start -= 1
    found = 1
    while found < _MOST_HEADER_ROWS and continues_header(head[start:], found):
        found += 1
    return start, count or found


def _names_each_column(rows: Sequence[Row]) -> bool:
    names = rows[0].filled
    return len(set(names)) == len(names) >= max(len(row.filled) for row in rows)


def _joined(header: Sequence[Row]) -> list[str]:
    """A heading holds up to the next one. The rows below it add to a column's name only until it is unique."""
    width = max(len(row.cells) for row in header)
    rows = [row.cells + [""] * (width - len(row.cells)) for row in header]
    names = [""] * width
    for depth, cells in enumerate(rows):
        above = names.copy()
        for column, cell in enumerate(cells):
            has_more = any(lower[column] for lower in rows[depth + 1 :])
            if above[column] and above.count(above[column]) == 1:
                continue
            if cell:
                names[column] = f"{above[column].rstrip(':')}: {cell}" if above[column] else cell
            elif column and has_more and above[column] == above[column - 1]:
                names[column] = names[column - 1]
    return names
