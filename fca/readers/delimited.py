"""CSV files: a header, then one object a row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from ..context import Context
from ..errors import InputError
from ..scaling import Column, ColumnRoles, column_of, scale

_DELIMITERS = ",;\t|"
_SAMPLE_ROWS = 50
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


def parse_delimited(text: str, roles: ColumnRoles) -> Context:
    if hint := _EXCEL_HINT.match(text):
        text = "\n" + text[hint.end() :]
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda candidate: _fit(text, candidate))
    numbered = list(_records(text, delimiter))
    while numbered and not "".join(numbered[-1][1]).strip() and len(numbered[-1][1]) != len(numbered[0][1]):
        numbered.pop()
    start = next((index for index, (_, row) in enumerate(numbered) if "".join(row).strip()), None)
    if start is None:
        raise InputError("line 1: the file is empty; a CSV file needs at least a header")
    (header_line, header), body = numbered[start], numbered[start + 1 :]
    rows = [_fitted(row, line, len(header), header_line) for line, row in body]
    cells = np.array(rows, object).reshape(len(rows), len(header))
    columns = [column_of(name.strip(), cells[:, index]) for index, name in enumerate(header)]
    _require_header(columns, header_line)
    lines = np.array([line for line, _ in body], np.int64)
    return scale(columns, roles, len(rows), lambda row: f"line {lines[row]}")


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, each with the line on which it starts."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            if len(row) > 1 or (row and row[0].strip()):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: a quoted cell is broken or too long ({error})") from None


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows a delimiter splits into the same number of cells, and that number."""
    widths: Counter[int] = Counter()
    with suppress(InputError):
        for _, row in islice(_records(text[: 1 << 20], delimiter), _SAMPLE_ROWS):
            widths[len(row)] += 1
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _fitted(row: list[str], line: int, width: int, header_line: int) -> list[str]:
    if len(row) == width:
        return row
    if not "".join(row).strip():
        return [""] * width
    if len(row) > width and not "".join(row[width:]).strip():
        return row[:width]
    raise InputError(
        f"line {line}: this row has {len(row)} cells, but the header on line {header_line} has {width}. "
        "The first row must name the columns, and every row needs a cell for each"
    )


def _require_header(columns: list[Column], line: int) -> None:
    named = [column for column in columns if column.name and not column.is_marks]
    repeated = [column.name for column in named if column.name in column.labels]
    if len(repeated) >= max(2, len(named) / 2):
        raise InputError(
            f"line {line}: {repeated[0]!r} is both a column's name and one of its values, and it is not the only one. "
            "The first row must name the columns, and must not be repeated"
        )
