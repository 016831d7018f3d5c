"""The FIMI format: one object a line, as the numbers of its attributes. Objects are named by line.

SPMF adds lines that start with @, # or %, of which @ITEM=1=tea names an attribute.
"""

import codecs
import re

import numpy as np

from ..context import Context
from ..errors import InputError
from ..limits import require_memory, require_within
from ..ragged import Ragged
from ..text import tidy

TELLING_BYTES = 1 << 16

_MAX_DIGITS = 18
_BYTES_PER_NUMBER = 64
_REMARKS = re.compile(r"(?:\s*[@#%].*(?:\n|$))*+")
_ITEM_NAME = re.compile(r"^@ITEM=(\d+)=(.*\S)", re.MULTILINE)
_STRAY = re.compile(rf"\S*(?:[^0-9 \t\n]|[0-9]{{{_MAX_DIGITS + 1}}})\S*")


def is_fimi(start: bytes) -> bool:
    """Tables are called .dat too. They start with other text, or have rows of one length that repeat a number."""
    if b"@ITEM=" in start or b"\0" in start:
        return True
    lines = [line.split() for line in start.removeprefix(codecs.BOM_UTF8).splitlines()]
    rows = [row for row in lines if row and row[0][:1] not in b"@#%"]
    if len(start) == TELLING_BYTES and len(rows) > 1:
        rows.pop()
    if rows and not all(number.isdigit() for number in rows[0]):
        return False
    is_rectangle = len(rows) > 1 and len(set(map(len, rows))) == 1
    if is_rectangle and 2 * sum(len(set(row)) < len(row) for row in rows) > len(rows):
        return False
    return 2 * sum(b"".join(row).isdigit() for row in rows) >= len(rows)


def parse_fimi(text: str) -> Context:
    """An empty line is an object with no attributes, except at the end of the file."""
    remarks = next(_REMARKS.finditer(text))[0]
    text = text.removeprefix(remarks).rstrip()
    blanks = sum(map(text.count, " \t\n")) + 1
    require_memory(blanks * _BYTES_PER_NUMBER)
    require_within("objects", text.count("\n") + 1)
    characters = np.frombuffer(text.encode() + b"\n", np.uint8)
    digits = (characters >= ord("0")) & (characters <= ord("9"))
    starts, ends = np.flatnonzero(np.diff(digits, prepend=False)).reshape(-1, 2).T
    if digits.sum() + blanks != len(characters) or np.any(ends - starts > _MAX_DIGITS):
        numbered = enumerate(text.split("\n"), remarks.count("\n") + 1)
        number, stray = next((number, stray) for number, line in numbered if (stray := _STRAY.search(line)))
        raise InputError(
            f"line {number}, column {stray.start() + 1}: expected whole numbers of up to {_MAX_DIGITS} digits "
            f"with spaces between them, not {stray[0][:40]!r}"
        )
    line_ends = np.flatnonzero(characters == ord("\n")) if text else np.zeros(0, np.int64)
    lines = np.repeat(np.arange(len(line_ends)), np.diff(np.searchsorted(starts, line_ends), prepend=0))
    ids = np.fromstring(text, np.int64, sep=" ")
    names = np.unique(ids)
    rows = Ragged.from_pairs(lines, np.searchsorted(names, ids), len(line_ends))
    given = {int(number): tidy(name) for number, name in _ITEM_NAME.findall(remarks)}
    return Context(range(1, len(line_ends) + 1), [given.get(name, str(name)) for name in names.tolist()], rows)
