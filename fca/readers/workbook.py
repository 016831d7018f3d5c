"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..errors import InputError, LimitError, require_known
from ..limits import require_memory, require_within
from ..option_names import option
from ..reading_options import CellRange, column_number
from ..text import require_modest_expansion, tidy
from .frames import cell_text
from .grid import Grid, Row

_CELL = re.compile(rb'<(?:\w+:)?c\b[^>]*? r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
# A formula's value follows it. Only a formula that gives text, with t="str", may have an empty one.
_UNCALCULATED = re.compile(
    rb'<c(?![^>]* t="str")[^>]*? r="([A-Z]+)(\d+)"[^>]*><f\b[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_UNCALCULATED_IN_ODS = re.compile(rb"<table:table-cell(?![^>]*value-type)[^>]* table:formula=[^>]*/>")
_ADVICE = "a formula with no stored value. Open the workbook in a spreadsheet program, and save it"
# OpenDocument keeps all sheets in one part. No sheet can have this name.
_ODS = "*"
_CHUNK_BYTES = 1 << 22
_BYTES_PER_CELL = 64
_SMALL_AREA = 2_000_000
_MOST_BLANKS_PER_CELL = 200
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
        parts = _sheet_parts(path)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            sheets = {tidy(each.name): each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet}
            if name is not None:
                require_known("sheet", [name], sheets)
            visible = [each.name for each in sheets.values() if each.visible == SheetVisibleEnum.Visible]
            loaded = []
            for each in visible if name is None else [sheets[name].name]:
                _require_compact(each, _xml(path, parts.get(each)))
                loaded.append(workbook.get_sheet_by_name(each, load_merged_cells=_ODS not in parts))
        sheet = _only_table(loaded)
        _require_values(sheet.name, _xml(path, parts.get(sheet.name, parts.get(_ODS))), CellRange.parse(cells or "A1"))
    except (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError, OSError) as error:
        raise InputError(f"cannot be read as a workbook: {error}") from None
    require_memory(sheet.height * sheet.width * _BYTES_PER_CELL)
    return Sheet(sheet)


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


def _sheet_parts(path: Path) -> dict[str, str]:
    """Where in the archive each sheet's XML is. The binary formats have none."""
    require_within("bytes", path.stat().st_size)
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        require_modest_expansion(path.stat().st_size, sum(member.file_size for member in archive.infolist()))
        members = {PurePosixPath(member).name: member for member in archive.namelist()}
        if "workbook.xml" not in members:
            return {_ODS: "content.xml"} if "content.xml" in members else {}
        links = ElementTree.fromstring(archive.read(members["workbook.xml.rels"]))
        targets = {link.get("Id"): members.get(PurePosixPath(link.get("Target", "")).name, "") for link in links}
        sheets = ElementTree.fromstring(archive.read(members["workbook.xml"])).iterfind(".//{*}sheet")
        return {
            sheet.get("name", ""): targets[link]
            for sheet in sheets
            for key, link in sheet.items()
            if key.endswith("}id")
        }


def _xml(path: Path, part: str | None) -> Iterator[bytes]:
    """A part of the archive, in pieces that end with a row."""
    if not part:
        return
    with zipfile.ZipFile(path) as archive, archive.open(part) as stream:
        rest = b""
        while chunk := stream.read(_CHUNK_BYTES):
            rows, _, rest = (rest + chunk).rpartition(b"row>")
            yield rows


def _require_compact(name: str, xml: Iterator[bytes]) -> None:
    """A sheet is held as a full rectangle, so one cell in a far corner would take all memory."""
    count = 0
    rows: set[int] = set()
    columns: set[bytes] = set()
    for piece in xml:
        if cells := _CELL.findall(piece):
            count += len(cells)
            columns.update(letters for letters, _ in cells)
            numbers = [int(row) for _, row in cells]
            rows.update((min(numbers), max(numbers)))
    if not count:
        return
    places = {column_number(letters.decode()): letters.decode() for letters in columns}
    area = (max(rows) - min(rows) + 1) * (max(places) - min(places) + 1)
    if area > max(_SMALL_AREA, _MOST_BLANKS_PER_CELL * count):
        raise LimitError(
            f"sheet {name!r} has a cell far from the others: its {count:,} cells reach to row {max(rows):,} and "
            f"column {places[max(places)]}. Delete that cell"
        )
    require_within("cells on a sheet", area, f"sheet {name!r}")
    require_memory(area * _BYTES_PER_CELL)


def _require_values(name: str, xml: Iterator[bytes], cells: CellRange) -> None:
    """Programs that write formulas often leave them uncalculated, and such a cell would pass for an empty one."""
    for piece in xml:
        if _UNCALCULATED_IN_ODS.search(piece):
            raise InputError(f"has {_ADVICE}")
        for letters, row in _UNCALCULATED.findall(piece) if b"<f" in piece else ():
            if cells.holds(int(row), column_number(letters.decode())):
                raise InputError(f"sheet {name!r}, cell {letters.decode()}{int(row)}: this is {_ADVICE}")
