"""What a workbook's XML shows and its loaded cells do not: a cell in a far corner, and a formula with no value."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO
from xml.etree import ElementTree

from ..errors import InputError, LimitError
from ..limits import require_memory, require_within
from ..reading_options import CellRange, column_number
from ..text import require_modest_expansion

BYTES_PER_CELL = 64

_CELL = re.compile(rb'<(?:\w+:)?c\b[^>]*? r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
# A formula's value follows it. Only a formula that gives text, with t="str", may have an empty one.
_UNCALCULATED = re.compile(
    rb'<c(?![^>]* t="str")[^>]*? r="([A-Z]+)(\d+)"[^>]*><f\b[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_CHUNK_BYTES = 1 << 22
_SMALL_AREA = 2_000_000
_MOST_BLANKS_PER_CELL = 200


@dataclass
class SheetOutline:
    """`rows` and `columns` hold at least the outermost that are filled. `uncalculated` are rows and columns."""

    name: str
    count: int = 0
    rows: set[int] = field(default_factory=set)
    columns: set[int] = field(default_factory=set)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)

    def require_compact(self) -> None:
        """A sheet is held as a full rectangle, so one cell in a far corner would take all memory."""
        if not self.count:
            return
        area = (max(self.rows) - min(self.rows) + 1) * (max(self.columns) - min(self.columns) + 1)
        if area > max(_SMALL_AREA, _MOST_BLANKS_PER_CELL * self.count):
            raise LimitError(
                f"sheet {self.name!r} has a cell far from the others: its {self.count:,} cells reach to row "
                f"{max(self.rows):,} and column {_letters(max(self.columns))}. Delete that cell"
            )
        require_within("cells on a sheet", area, f"sheet {self.name!r}")
        require_memory(area * BYTES_PER_CELL)

    def require_values(self, cells: CellRange) -> None:
        """Programs that write formulas often leave them uncalculated, and such a cell would pass for an empty one."""
        for row, column in self.uncalculated:
            if cells.holds(row, column):
                raise InputError(
                    f"sheet {self.name!r}, cell {_letters(column)}{row}: this is a formula with no stored value. "
                    "Open the workbook in a spreadsheet program, and save it"
                )


def outlines(path: Path) -> dict[str, SheetOutline]:
    """By the sheet's name. The binary formats have none."""
    require_within("bytes", path.stat().st_size)
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        require_modest_expansion(path.stat().st_size, sum(member.file_size for member in archive.infolist()))
        if "content.xml" not in archive.namelist():
            return {outline.name: outline for outline in _of_excel(archive)}
        with archive.open("content.xml") as stream:
            sheets = list(_of_open_document(stream))
    # Opening such a workbook loads every sheet.
    for outline in sheets:
        outline.require_compact()
    return {outline.name: outline for outline in sheets}


def _of_excel(archive: zipfile.ZipFile) -> Iterator[SheetOutline]:
    members = {PurePosixPath(member).name: member for member in archive.namelist() if "chartsheets" not in member}
    if "workbook.xml" not in members:
        return
    links = ElementTree.fromstring(archive.read(members["workbook.xml.rels"]))
    parts = {link.get("Id"): members.get(PurePosixPath(link.get("Target", "")).name) for link in links}
    for sheet in ElementTree.fromstring(archive.read(members["workbook.xml"])).iterfind(".//{*}sheet"):
        if part := next((parts.get(link) for key, link in sheet.items() if key.endswith("}id")), None):
            with archive.open(part) as stream:
                yield _of_excel_sheet(sheet.get("name", ""), stream)


def _of_excel_sheet(name: str, stream: IO[bytes]) -> SheetOutline:
    """Searching the text is many times quicker than parsing it."""
    outline, rest = SheetOutline(name), b""
    while chunk := stream.read(_CHUNK_BYTES):
        piece, _, rest = (rest + chunk).rpartition(b"row>")
        if cells := _CELL.findall(piece):
            outline.count += len(cells)
            outline.columns.update(column_number(letters.decode()) for letters in {letters for letters, _ in cells})
            rows = [int(row) for _, row in cells]
            outline.rows.update((min(rows), max(rows)))
        for letters, row in _UNCALCULATED.findall(piece) if b"<f" in piece else ():
            outline.uncalculated.append((int(row), column_number(letters.decode())))
    return outline


def _of_open_document(stream: IO[bytes]) -> Iterator[SheetOutline]:
    outline, row = SheetOutline(""), 1
    for _, element in ElementTree.iterparse(stream):
        if element.tag == f"{_TABLE}table":
            outline.name = element.get(f"{_TABLE}name", "")
            yield outline
            outline, row = SheetOutline(""), 1
        elif element.tag == f"{_TABLE}table-row":
            height, column = int(element.get(f"{_TABLE}number-rows-repeated", 1)), 1
            for cell in element:
                width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if cell.get(_VALUE_TYPE):
                    outline.count += width * height
                    outline.rows.update((row, row + height - 1))
                    outline.columns.update((column, column + width - 1))
                elif cell.get(f"{_TABLE}formula") and not len(cell):
                    outline.uncalculated.append((row, column))
                column += width
            row += height
            element.clear()


def _letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + last)
