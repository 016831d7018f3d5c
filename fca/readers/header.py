"""Where a table starts, and whether its first row names the columns."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from ..scaling import words
from .grid import Row

_MOST_TITLE_ROWS = 20
_TITLE_WORDS = 3
_STRAYS_PER_NAME = 0.4
_NEARLY_ALL = 0.9
_UNLIKELY = 0.05
_ALL_BUT_IMPOSSIBLE = 1e-6
_COLUMN_WORDS = words.HOLDERS | words.ITEMS | words.IDENTIFIERS | words.PROPERTIES
# What a row of data has in place of a number.
_PLACEHOLDER = re.compile(r"[.*:–—_-]+|unknown|missing|none|tbd|no data|not .*|n\.? ?[ad]\.?", re.IGNORECASE)
_YEAR = re.compile(r"(19|20)\d\d")
_ABSENT = {"", "?", *words.MISSING}


class _Votes(NamedTuple):
    """Of a row's cells, how many are unlike the cells below them, how many alike, and how many are new words.

    `chance` is how often a row of data would have all these new words (by Good and Turing's estimate).
    """

    names: int
    data: int
    new_words: int
    chance: float

    @property
    def plainly_names(self) -> bool:
        return self.names > self.data or (not self.data and self.chance < _UNLIKELY)


def is_header(rows: Sequence[Row]) -> bool | None:
    """Whether the first row names the columns; None if it is in doubt."""
    first = rows[0].cells
    votes = _votes(rows)
    has_corner = not first[0] and all(first[1 : len(rows[0].filled) + 1]) and all(row.cells[0] for row in rows[1:3])
    below = [row.cells for row in rows[1:]]
    if has_corner and not _has_recurring_words(first, below):
        return True
    if votes.plainly_names or _numbers_the_columns(first, below, votes):
        return True
    if votes.names and votes.data == len(_choices(first, below)):
        return True
    if votes.names:
        return None
    if not votes.data:
        owners = [cells[0] for cells in below]
        may_be_pairs = len(rows[0].filled) == 2 and len(set(owners)) < len(owners)
        return None if may_be_pairs or first in below else True
    if 4 * votes.data <= votes.new_words and votes.chance < _UNLIKELY:
        return True
    is_data = votes.data >= votes.new_words and not _counts_up(first) and not _labels_counts(first, below)
    return False if is_data else None


def _labels_counts(first: list[str], below: list[list[str]]) -> bool:
    """As when 16.5, 17.5 or 2-9, 10-19 stand above whole numbers."""
    columns = zip(first, zip_longest(*below, fillvalue=""), strict=False)
    labels = [cell for cell, column in columns if not cell.isdecimal() and all(map(str.isdecimal, column))]
    return len(below) > 1 and 2 * len(list(filter(words.FIGURE.fullmatch, labels))) > len(first)


def _numbers_the_columns(first: list[str], below: list[list[str]], votes: _Votes) -> bool:
    """As in `name,1,2,3`, or `0,1,2` above marks or measurements."""
    numbers = [cell for cell in first if words.FIGURE.fullmatch(cell)]
    counted = [[str(number) for number in range(start, start + len(numbers))] for start in (0, 1)]
    if len(numbers) < 2 or numbers not in counted:
        return False
    cells = (cell for row in below for name, cell in zip(first, row, strict=False) if name in numbers)
    has_no_counts = not any(cell.isdecimal() and not words.MARK.fullmatch(cell) for cell in cells)
    return numbers != ["0", "1"] and (votes.names > 0 or (has_no_counts and len(numbers) > 2))


def _choices(first: list[str], below: list[list[str]]) -> list[str]:
    """The words whose columns hold only that word or nothing, as surveys write the answers that were ticked."""
    columns = zip(first, zip_longest(*below, fillvalue=""), strict=False)
    return [cell for cell, column in columns if set(column) - {""} == {cell} and not _is_value(cell)]


def _is_value(cell: str) -> bool:
    return bool(words.MARK.fullmatch(cell) or words.FIGURE.fullmatch(cell))


def continues_header(rows: Sequence[Row], count: int) -> bool:
    """Whether the row after the first `count` belongs to the header too: answers under a question, units, types."""
    if len(rows) < count + 2 or len(rows[count].cells) != len(rows[count + 1].cells):
        return False
    top, row, body = rows[0].cells, rows[count].cells, rows[count + 1 :]
    below = [each.cells for each in body]
    if row == top or not set(row) - _ABSENT or any(words.MARK.fullmatch(cell) for cell in row):
        return False
    if row[0] and any(map(_PLACEHOLDER.fullmatch, row)):
        return False
    if count == 1 and is_header([rows[0], *body]) is False:
        return False
    # A question spreads over the columns that have no heading of their own, or that repeat it.
    spread = [bool(cell) and (not name or top.count(name) > 1) for name, cell in zip_longest(top, row, fillvalue="")]
    is_spread = any(spread[1:])
    choices = _choices(row, below) if is_spread or count > 1 else []
    votes = _votes(rows[count:])
    # A column that is always filled below has a heading above, and nothing here.
    has_gap = any(name and not cell and all(column) for name, cell, *column in zip(top, row, *below, strict=False))
    if votes.data > len(choices) + _STRAYS_PER_NAME * votes.names:
        return is_spread and has_gap and not row[0] and votes.data == len(choices) + _years(row)
    is_repetitive = len(set(row) - _ABSENT) < len([cell for cell in row if cell not in _ABSENT])
    is_new = votes.new_words > 2 and votes.chance < _ALL_BUT_IMPOSSIBLE
    signs = [is_spread, has_gap, is_repetitive, bool(choices), votes.names > 0, count > 1]
    return sum(signs) > 1 or is_new or (votes.names > 1 and not votes.new_words)


def _years(cells: list[str]) -> int:
    return sum(bool(_YEAR.fullmatch(cell)) for cell in cells)


def _has_recurring_words(first: list[str], below: list[list[str]]) -> bool:
    pairs = zip(first, zip_longest(*below, fillvalue=""), strict=False)
    recurring = [cell for cell, column in pairs if cell and cell in column and not words.MARK.fullmatch(cell)]
    return 2 * len(recurring) >= len(first)


def _votes(rows: Sequence[Row]) -> _Votes:
    first = rows[0].cells
    below = [row.cells for row in rows[1:] if row.cells != first]
    years = [cell for cell in first if _YEAR.fullmatch(cell)]
    are_years = len(years) > 1 and _counts_up(years, 2)
    names = data = new_words = 0
    chance = 1.0
    for cell, column in zip(first, zip_longest(*below, fillvalue=""), strict=False):
        counts = Counter(value for value in column if value not in _ABSENT)
        if cell in _ABSENT or not counts:
            continue
        if (alike := _is_alike(cell, counts)) is not None:
            is_year = are_years and cell in years and not any(len(value) == 4 and value.isdigit() for value in counts)
            names, data = names + (is_year or not alike), data + (alike and not is_year)
        elif words.words_of(cell)[-1] in _COLUMN_WORDS and len(words.words_of(cell)) <= _TITLE_WORDS:
            names += 1
        else:
            new_words += 1
            chance *= (sum(count == 1 for count in counts.values()) + 0.5) / (counts.total() + 0.5)
    return _Votes(names, data, new_words, chance)


def _is_alike(cell: str, counts: Counter[str]) -> bool | None:
    """Whether a cell is of a kind with the values below it; None for a new word among words."""
    if cell in counts:
        return True

    def most(pattern: re.Pattern[str]) -> bool:
        strays, allowed = 0, (1 - _NEARLY_ALL) * counts.total()
        return all(pattern.fullmatch(value) or (strays := strays + count) <= allowed for value, count in counts.items())

    if most(words.MARK) and not cell[0].isdigit():
        # A column of 0 and 1 may be called x.
        return None if words.MARK.fullmatch(cell) else False
    if most(words.FIGURE):
        return bool(words.FIGURE.fullmatch(cell))
    if most(re.compile(r".*\d.*")):
        if not re.search(r"\d", cell):
            return False
        return True if re.sub(r"\d+", "0", cell) in {re.sub(r"\d+", "0", value) for value in counts} else None
    in_capitals = most(re.compile(r"[A-ZÀ-Þ].*"))
    return False if in_capitals and cell[0].islower() else None


def _counts_up(cells: Sequence[str], least: int = 3) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 9]
    steps = {after - before for before, after in pairwise(numbers)}
    return len(numbers) >= least and len(steps) == 1 and min(steps) > 0


def title_rows(head: Sequence[Row]) -> int:
    """How many rows stand above the table: titles, details of the export, or names of groups of columns."""
    count = _lone_cells(head)
    rows = head[count:]
    used = {index for row in rows[len(rows) // 2 :] for index, cell in enumerate(row.cells) if cell}
    needed = sorted(used)[1:]
    for index, row in enumerate(rows[: min(_MOST_TITLE_ROWS, len(rows) - 1)]):
        names_all = all(column < len(row.cells) and row.cells[column] for column in needed)
        if index and names_all and _is_preamble(rows[:index], rows[index:]):
            return count + index
        # Above two columns, details such as `Exported,2024-01-31` are as wide as the table.
        if names_all and len(row.filled) > 2:
            break
    return count


def _lone_cells(head: Sequence[Row]) -> int:
    """The leading rows of one cell that are no part of the table."""
    start = next((index for index, row in enumerate(head[:_MOST_TITLE_ROWS]) if not _is_lone(row)), 0)
    if not start:
        return 0
    table, last = head[start:], head[start - 1]
    values = {cell for row in table for cell in row.cells}
    if any(row.filled[0] in values and len(row.cells) < len(table[0].cells) for row in head[:start]):
        return 0
    stands_apart = table[0].line > last.line + 1 or len(last.cells) < len(table[0].cells)
    if stands_apart or len(last.filled[0].split()) >= _TITLE_WORDS or is_header(table):
        return start
    return start - 1


def _is_lone(row: Row) -> bool:
    """A remark such as `# Exported: today, 10:00` counts as one cell. An empty corner and one name are a header."""
    is_header_of_one = len(row.cells) == 2 and not row.cells[0]
    return (len(row.filled) == 1 and not is_header_of_one) or bool(re.match("# .*:", row.cells[0]))


def _is_preamble(above: Sequence[Row], table: Sequence[Row]) -> bool:
    width, apart = len(table[0].filled), table[0].line > above[-1].line + 1
    if any(words.MARK.fullmatch(cell) for row in above for cell in row.filled[1:]):
        return False
    most = max(2, math.ceil(len(table[0].cells) / 2))
    narrow = all(len(row.filled) <= most and (apart or len(row.filled) < width) for row in above)
    return narrow and (_votes(table).plainly_names or (apart and width > 2 and is_header(table) is True))
