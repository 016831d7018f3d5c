"""Weka's ARFF: a line for each column, then the rows, in full or sparse.

SciPy's reader takes neither text columns nor sparse rows, and both are common.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import InputError
from ..limits import require_memory
from ..scaling.column import FEW_VALUES
from ..scaling.words import FIGURE
from ..text import tidy
from .grid import Grid, Row

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_DECLARATION = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
# Many programs leave the quotes off a value with spaces in it.
_VALUE = re.compile(rf"(?:^|,)\s*((?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")
_BYTES_PER_CELL = 16


class _Declared(NamedTuple):
    """`choices` are the values of a nominal column."""

    name: str
    choices: list[str]

    @property
    def default(self) -> str:
        """The value that a sparse row leaves out."""
        return self.choices[0] if self.choices else "0"

    @property
    def is_coded(self) -> bool:
        return len(self.choices) > FEW_VALUES and all(map(FIGURE.fullmatch, self.choices))


class Arff(Grid):
    def __init__(self, text: str) -> None:
        self.layout = {"header": True}
        self._lines = text.split("\n")
        self._columns: list[_Declared] = []
        for number, line in self._statements(0):
            if line.lower() == "@data":
                self._header_line = number
                break
            if not line.lower().startswith("@relation"):
                self._columns.append(_declared(number, line))
        else:
            raise InputError("an ARFF file needs a line @data above its rows")
        self.coded_columns = [tidy(column.name) for column in self._columns if column.is_coded]
        require_memory(len(self._lines) * len(self._columns) * _BYTES_PER_CELL)

    def _statements(self, after: int) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(self._lines[after:], after + 1):
            uncommented = _BEFORE_COMMENT.match(line) if "%" in line else None
            if statement := (uncommented[0] if uncommented else line).strip():
                yield number, statement

    def all_rows(self) -> Iterator[Row]:
        yield Row(self._header_line, [column.name for column in self._columns])
        for number, line in self._statements(self._header_line):
            if _WEIGHT.search(line):
                raise InputError(f"line {number}: this row has a weight, but every object counts once")
            cells = self._sparse(number, line) if line.startswith("{") else _values(line)
            if len(cells) < len(self._columns):
                cells = _values(line, _WORD)
            if len(cells) != len(self._columns):
                raise InputError(f"line {number}: this row has {len(cells)} values for {len(self._columns)} columns")
            yield Row(number, cells)

    def _sparse(self, number: int, line: str) -> list[str]:
        cells, entries = [column.default for column in self._columns], _values(line.strip("{}"), _WORD)
        places = entries[::2]
        if len(entries) % 2 or not all(place.isdecimal() and int(place) < len(cells) for place in places):
            raise InputError(f"line {number}: a sparse row lists column numbers from 0, each with its value")
        for place, value in zip(places, entries[1::2], strict=True):
            cells[int(place)] = value
        return cells

    def usual_decimal(self) -> tuple[str, str | None]:
        return ".", None


def _declared(number: int, line: str) -> _Declared:
    match = _DECLARATION.fullmatch(line)
    if not match:
        raise InputError(f"line {number}: expected @attribute with a name and a type, or @data; got {line[:40]!r}")
    name, kind = _unquoted(match[1]), match[2]
    if kind.lower() == "relational":
        raise InputError(f"line {number}: column {name!r} is relational; a cell needs one value")
    return _Declared(name, _values(kind.strip("{}")) if kind.startswith("{") else [])


def _values(text: str, pattern: re.Pattern[str] = _VALUE) -> list[str]:
    return ["" if value == "?" else _unquoted(value) for value in map(str.strip, pattern.findall(text))]


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\([\\'\"%])", r"\1", value[1:-1])
