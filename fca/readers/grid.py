"""Rows of text cells, as in a CSV file or on a sheet, before it is known which row is the header."""

import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa

from ..errors import InputError
from ..limits import require_within
from ..option_names import option
from ..reading_options import ReadingOptions
from ..scaling.column import Notation

log = logging.getLogger("fca")

_HEAD_ROWS = range(30, 1_000)
_HEAD_CELLS = 5_000
_BATCH_ROWS = 10_000
MOST_NOTES = 50
_NOTE = re.compile(
    r"(sources?|notes?|quelle|exported|generated)\b.*:.*|[*†‡#©].* .*|[(\[]\w[)\]] .*|(\S+ ){4,}\S+\.|[-=_]{4,}",
    re.IGNORECASE | re.DOTALL,
)


def is_note(text: str) -> bool:
    """Whether a text that stands alone below a table is a footnote: it is marked as one, or is a sentence."""
    return bool(_NOTE.fullmatch(text.strip()))


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Grid(ABC):
    unit = "line"
    # How many empty columns stand to the left of the cells.
    first_column = 0
    # Those whose numbers the source declares to be categories.
    coded_columns: Sequence[str] = ()
    # The reading options that the source settled.
    layout: dict[str, Any]

    @abstractmethod
    def all_rows(self) -> Iterator[Row]:
        """Blank ones too."""

    def rows(self, start: int = 0) -> Iterator[Row]:
        """Those that are not blank, from a line on."""
        return (row for row in self.all_rows() if row.line >= start and "".join(row.cells).strip())

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not blank, with their cells trimmed. The layout is judged from these."""
        head: list[Row] = []
        cells = 0
        for row in islice(self.rows(), _HEAD_ROWS.stop):
            head.append(Row(row.line, [cell.strip() for cell in row.cells]))
            cells += len(row.cells)
            if cells > _HEAD_CELLS and len(head) >= _HEAD_ROWS.start:
                break
        return head

    def place(self, start: int, index: int) -> str:
        """Where one of `rows(start)` is. This takes a pass over the source, so it is only for errors."""
        return f"{self.unit} {next(islice(self.rows(start), index, None)).line}"

    def columns(self, start: int, first: Row) -> list[pa.Array]:
        """The cells from a line on, in as many columns as the first row has. Blank rows may be among them."""
        width, rows = len(first.cells), self._above_notes(start, len(first.filled))
        pieces: list[list[pa.Array]] = [[pa.array([], pa.string())] for _ in range(width)]
        while batch := [self._fitted(row, first) for row in islice(rows, _BATCH_ROWS)]:
            for piece, cells in zip(pieces, zip(*batch, strict=True), strict=True):
                piece.append(pa.array(cells, pa.string()))
            require_within("objects", _BATCH_ROWS * (len(pieces[0]) - 2))
        return list(map(pa.concat_arrays, pieces))

    def _above_notes(self, start: int, width: int) -> Iterator[Row]:
        """Footnotes that have fewer cells than the table end it."""
        rows = self.rows(start)
        for row in rows:
            if len(row.cells) < width and is_note(",".join(row.cells)):
                rest = list(islice(rows, MOST_NOTES))
                if len(rest) < MOST_NOTES and all(len(each.cells) < width for each in rest):
                    log.info("The notes from %s %d on were skipped.", self.unit, row.line)
                    return
                # The row is refused for its length, so those that were looked at are not missed.
            yield row

    def _fitted(self, row: Row, first: Row) -> list[str]:
        width, needed = len(first.cells), max(index for index, cell in enumerate(first.cells, 1) if cell)
        if len(row.cells) == width:
            return row.cells
        if len(row.cells) < needed or "".join(row.cells[width:]).strip():
            count = "1 cell" if len(row.cells) == 1 else f"{len(row.cells)} cells"
            raise InputError(
                f"{self.unit} {row.line}: this row has {count}, but {self.unit} {first.line} has {width}. Every row of "
                "a table needs a cell for each column. If each row lists the items of one basket, give "
                f"{option('shape', 'baskets')}; if there are notes around the table, give its {option('range')}"
            )
        return (row.cells + [""] * width)[:width]

    def notation(self, options: ReadingOptions) -> Notation:
        """A number that has a decimal mark beyond doubt speaks for the whole table."""
        cells = "\n".join(cell for row in self.head for cell in row.cells)
        marks = set(re.findall(r"^-?\d+([.,])(?:\d\d?|\d{4,})$", cells, re.MULTILINE))
        likely, doubtful = (marks.pop(), None) if len(marks) == 1 else self.usual_decimal()
        return Notation(options["missing"], options["decimal"], options["date_format"], likely, doubtful)

    def usual_decimal(self) -> tuple[str, str | None]:
        """The likely decimal mark, and the mark that leaves 1,234 or 1.234 in doubt."""
        return ".", ","
