"""CSV and its like. The csv module defines what a file means; Arrow reads the regular ones far faster."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..errors import InputError
from ..scaling.words import FIGURE, USUALLY_MISSING
from ..text import decode
from .grid import Grid, Row

_DELIMITERS = ",;\t|"
_SAMPLE_ROWS = 100
_BLOCK_BYTES = 1 << 22
_NEARLY_ALL = 0.9
# One value with spaces in it: 1 200, or a date with its time.
_SPACED_VALUE = re.compile(r"-?\d{1,3}( \d{3})+([.,]\d+)?|.*\d \d\d?:\d\d.*")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
# The apostrophe that keeps a spreadsheet from taking a name for a formula.
_GUARD = re.compile(r"'+[=+@-]")


class Delimited(Grid):
    def __init__(self, data: bytes, encoding: str | None = None, delimiter: str | None = None) -> None:
        text = decode(data, encoding)
        if text.startswith("```") and text.rstrip().endswith("\n```"):
            text = text[text.index("\n") : text.rindex("```")]
        if hint := _EXCEL_HINT.match(text):
            text = "\n" + text[hint.end() :]
        self._is_guarded = "'" in text and bool(_GUARD.search(text))
        # Most large files are their own UTF-8 already.
        self._data = data if text.isascii() and len(text) == len(data) and b"\r" not in data else text.encode()
        self.delimiter = delimiter or (hint[1] if hint else _likeliest_delimiter(self._data))
        self.layout = {}

    def all_rows(self) -> Iterator[Row]:
        return _rows(self._data, self.delimiter)

    def usual_decimal(self) -> tuple[str, str | None]:
        return {",": (".", None), ";": (",", ".")}.get(self.delimiter) or super().usual_decimal()

    def columns(self, start: int, first: Row) -> list[pa.Array]:
        data, offset = self._data, 0
        for _ in range(start - 1):
            offset = data.find(b"\n", offset) + 1 or len(data)
        body, quoted = memoryview(data)[offset:], data.find(b'"', offset) >= 0
        if not self._is_guarded and (not quoted or _has_regular_quotes(body, self.delimiter)):
            with suppress(pa.ArrowInvalid):
                return self._read_with_arrow(body, len(first.cells), quoted)
        return super().columns(start, first)

    def _read_with_arrow(self, body: memoryview, width: int, quoted: bool) -> list[pa.Array]:
        def skip_blank(row: pyarrow.csv.InvalidRow) -> str:
            return "error" if row.text.replace(self.delimiter, "").strip() else "skip"

        names = list(map(str, range(width)))
        chunked = pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=self.delimiter, newlines_in_values=quoted, invalid_row_handler=skip_blank
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                check_utf8=False,
                null_values=[""],
                strings_can_be_null=True,
            ),
        ).columns
        # Each column's chunks are freed as soon as they are joined.
        return [chunked.pop(0).combine_chunks() for _ in names]


def _rows(data: bytes, delimiter: str) -> Iterator[Row]:
    mark = re.escape(delimiter)
    padded = re.compile(f'((?:^|{mark}) *"(?:[^"]|"")*+") *(?={mark}|$)')
    lines = map(bytes.decode, io.BytesIO(data))
    if delimiter == " ":
        unpadded = (line.replace("\t", " ").strip() + "\n" for line in lines)
    else:
        unpadded = (padded.sub(r"\1", line) if '" ' in line else line for line in lines)
    reader = csv.reader(unpadded, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, [cell[1:] if cell[:1] == "'" and _GUARD.match(cell) else cell for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: a quoted cell is broken or too long ({error})") from None


def _has_regular_quotes(body: memoryview, delimiter: str) -> bool:
    """Whether quotes only enclose whole cells. Arrow lets an open quote swallow the rest of the file."""
    characters = np.frombuffer(body, np.uint8)
    quotes = np.flatnonzero(characters == ord('"'))
    is_edge = np.isin(np.arange(256), list(f'{delimiter}\n"'.encode()))
    outside = np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])
    return len(quotes) % 2 == 0 and bool(is_edge[characters.take(outside, mode="clip")].all())


def _likeliest_delimiter(data: bytes) -> str:
    """The one that splits most of the first rows, and most of them alike."""
    samples = {delimiter: _sample(data, delimiter) for delimiter in _DELIMITERS}
    scores = {delimiter: _fit(rows) for delimiter, rows in samples.items()}
    rival = max(_DELIMITERS[1:], key=scores.__getitem__)
    with_commas = [cell for cells in samples[rival] if len(cells) > 1 for cell in cells if "," in cell]
    are_decimal = 2 * sum(bool(FIGURE.fullmatch(cell.strip())) for cell in with_commas) > len(with_commas)
    splits_most = scores[rival][0] >= len(samples[rival])
    best = rival if are_decimal and splits_most else max(_DELIMITERS, key=scores.__getitem__)
    return " " if _is_spaced(_sample(data, " "), samples[best], best) else best


def _is_spaced(rows: list[list[str]], otherwise: list[list[str]], delimiter: str) -> bool:
    """Whether runs of spaces part the cells, going by the rows that they give and those that the delimiter gives."""
    if not rows or max(map(len, rows)) < 2:
        return False
    # The first row may lack the corner above the names.
    if len(rows) > 3 and len(rows[0]) == len(rows[1]) - 1 > 1:
        rows = rows[1:]
    width, alike = Counter(map(len, rows)).most_common(1)[0]
    is_even = width > 1 and alike >= _NEARLY_ALL * len(rows)
    columns = zip(*[row for row in rows if len(row) == width][1:], strict=True)
    figures = sum(all(FIGURE.fullmatch(cell) or cell in USUALLY_MISSING for cell in column) for column in columns)
    if 2 * sum(len(row) > 1 for row in otherwise) > len(otherwise):
        # Columns of numbers are lined up with any mixture of tabs and spaces.
        is_mixed = _fit(otherwise)[0] < _fit(rows)[0] or all("  " in "".join(row) for row in otherwise)
        return delimiter == "\t" and alike == len(rows) and 2 * figures > width and is_mixed
    lines = {" ".join(row) for row in rows}
    if 2 * sum(bool(_SPACED_VALUE.fullmatch(line)) for line in lines) > len(lines):
        return False
    if alike == len(rows) or (is_even and figures):
        return True
    # Baskets combine the same words in many ways, where a column of text has more words than values.
    items = {cell for row in rows for cell in row}
    return len(items) <= len(lines) or all(item.isdecimal() for item in items)


def _sample(data: bytes, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(InputError):
        rows.extend(islice((row.cells for row in _rows(data, delimiter) if row.cells), _SAMPLE_ROWS))
    return rows


def _fit(rows: list[list[str]]) -> tuple[int, int]:
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    alike, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
    return widths.total() + alike, width
