"""The options that say how a source is read. docs/input.md has more on each.

They are a TypedDict so that an editor can offer them as keywords. `fca --help` loads this file, so it stays light.
"""

import re
import sys
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple, TypedDict, get_args

from .declarations import Traits, options_of
from .errors import InputError, require_known

Shape = Literal["cross", "many-valued", "pairs", "baskets"]


def _name(name: Any) -> str:
    from .text import tidy

    return tidy(str(name))


def _names(names: Any) -> list[str]:
    return [_name(names)] if isinstance(names, str) else list(map(_name, names))


def _shape(shape: str) -> str:
    require_known("shape", [shape], get_args(Shape))
    return shape


def _decimal_mark(mark: str) -> str:
    if mark not in (".", ","):
        raise InputError(f"the decimal mark is a point or a comma; got {mark!r}")
    return mark


def _delimiter(delimiter: str) -> str:
    if delimiter in ("tab", "\\t"):
        return "\t"
    if delimiter == "space":
        return " "
    if len(delimiter.encode()) != 1 or delimiter in '"\r\n':
        raise InputError(f"the delimiter is one ASCII character other than a quote, or tab; got {delimiter!r}")
    return delimiter


def _row_count(count: int) -> int:
    if not isinstance(count, int) or count < 1:
        raise InputError(f"a header has one row or more; got {count!r}")
    return count


class CellRange(NamedTuple):
    """Rows and columns count from 1, and both ends are included."""

    top: int
    bottom: int
    left: int
    right: int

    @staticmethod
    def parse(text: str) -> "CellRange":
        """As in a spreadsheet: B3:F40. Any part may be left open, as in 3:40, B:F or B3."""
        corner = r"\$?([A-Z]{0,3})\$?([0-9]{0,9})"
        if match := re.fullmatch(f"{corner}(?::{corner})?", text.strip().upper()):
            left, top, right, bottom = match.groups("")
            cells = CellRange(
                int(top or 1), int(bottom or sys.maxsize), column_number(left) or 1, column_number(right) or sys.maxsize
            )
            if any(match.groups()) and 0 < cells.top <= cells.bottom and cells.left <= cells.right:
                return cells
        raise InputError(f"a range runs from its top left to its bottom right, as in B3:F40, 3:40 or B3; got {text!r}")

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


def column_number(letters: str) -> int:
    """A is 1 and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def _range(text: Any) -> str:
    CellRange.parse(str(text))
    return str(text)


class TableOptions(TypedDict, total=False):
    """Those that any source with columns takes. None is the same as leaving one out."""

    shape: Annotated[Shape | None, Traits(check=_shape)]
    """What the rows are, if the table leaves a doubt."""
    objects: Annotated[str | None, Traits(check=_name)]
    """The column that names the objects, by its name or number."""
    attributes: Annotated[str | None, Traits(check=_name)]
    """In pairs, the column that names the attributes."""
    nominal: Annotated[Sequence[str] | None, Traits(check=_names)]
    """Columns to scale as column=value, with each value as typed."""
    ignore: Annotated[Sequence[str] | None, Traits(check=_names)]
    """Columns to leave out."""
    columns: Annotated[Mapping[str, Any] | Sequence[str] | None, Traits(flag="--scale")]
    """The scales of columns, such as age=bins:18,65, size=ordinal:S,M,L or tags=multi."""
    missing: Annotated[Sequence[str] | None, Traits(check=_names)]
    """Texts that mean no value, in place of NA, NULL and their like."""
    decimal: Annotated[str | None, Traits(check=_decimal_mark)]
    """The decimal mark, a point or a comma."""
    date_format: str | None
    """How dates are written, such as %d/%m/%Y."""


class ReadingOptions(TableOptions, total=False):
    """With those that only a file or a database takes."""

    header: bool | None
    """Whether the first row names the columns."""
    header_rows: Annotated[int | None, Traits(check=_row_count)]
    """How many rows the header has, as when a question stands above its answers."""
    range: Annotated[str | None, Traits(check=_range)]
    """The cells that hold the table, such as B3:F40, or its rows, such as 3:40."""
    delimiter: Annotated[str | None, Traits(check=_delimiter)]
    """The character between cells, or tab, or space for runs of spaces."""
    encoding: str | None
    """The file's encoding, if it is not UTF-8, UTF-16 or Windows-1252."""
    sheet: Annotated[str | None, Traits(check=_name)]
    """The workbook's sheet."""
    query: str | None
    """The SQL to run on a database URL, or the Cypher to run on the source neo4j:."""


OF_TABLES = options_of(TableOptions)
READING = options_of(ReadingOptions)
