"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ..errors import InputError, require_known
from ..limits import require_memory
from ..option_names import option
from ..reading_options import CellRange
from ..text import tidy
from .frames import cell_text
from .grid import Grid, Row
from .sheet_checks import BYTES_PER_CELL, outlines

_TELLING_ROWS = 30


class Sheet(Grid):
    unit = "row"

    def __init__(self, sheet: CalamineSheet) -> None:
        self.layout = {"sheet": tidy(sheet.name)}
        self._top, left = sheet.start or (0, 0)
        self.first_column = left
        self._cells: list[list[Any]] = sheet.to_python()
        # A cell that is merged downwards holds for each of its rows.
        for (first, column), (last, _) in _merged_ranges(sheet):
            rows = self._cells[first - self._top : last - self._top + 1] if first >= self._top else []
            for row in rows if rows and 0 <= column - left < len(rows[0]) else ():
                row[column - left] = rows[0][column - left]

    def all_rows(self) -> Iterator[Row]:
        return (Row(number, list(map(cell_text, row))) for number, row in enumerate(self._cells, self._top + 1))


def _merged_ranges(sheet: CalamineSheet) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    try:
        return sheet.merged_cell_ranges or []
    except CalamineError:
        return []


def read_sheet(path: Path, name: str | None, cells: str | None) -> Sheet:
    """The named sheet, or else the only visible one that holds a table. `cells` is the range that will be read."""
    try:
        outline_of = outlines(path)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            sheets = {tidy(each.name): each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet}
            if name is not None:
                require_known("sheet", [name], sheets)
            visible = [each.name for each in sheets.values() if each.visible == SheetVisibleEnum.Visible]
            loaded = []
            for each in visible if name is None else [sheets[name].name]:
                if each in outline_of:
                    outline_of[each].require_compact()
                loaded.append(_loaded(workbook, each))
    except (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError, OSError) as error:
        raise InputError(f"cannot be read as a workbook: {error}") from None
    sheet = _only_table(loaded)
    if sheet.name in outline_of:
        outline_of[sheet.name].require_values(CellRange.parse(cells or "A1"))
    require_memory(sheet.height * sheet.width * BYTES_PER_CELL)
    return Sheet(sheet)


def _loaded(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _only_table(sheets: list[CalamineSheet]) -> CalamineSheet:
    filled = [sheet for sheet in sheets if sheet.height]
    tables = [sheet for sheet in filled if _holds_table(sheet)] or filled
    if not tables:
        raise InputError("every sheet is empty" if len(sheets) != 1 else f"the sheet {sheets[0].name!r} is empty")
    if len(tables) > 1:
        names = ", ".join(repr(sheet.name) for sheet in tables)
        raise InputError(f"the sheets {names} each hold a table; choose one with {option('sheet')}")
    return tables[0]


def _holds_table(sheet: CalamineSheet) -> bool:
    """Notes are one column of text."""
    rows = (row for row in sheet.iter_rows() if any(cell != "" for cell in row))
    return sum(sum(cell != "" for cell in row) > 1 for row in islice(rows, _TELLING_ROWS)) > 1
