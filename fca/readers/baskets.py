"""One basket a line: each row lists the attributes of one object."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..context import Context
from ..errors import InputError
from ..limits import require_counts
from ..option_names import option
from ..ragged import Array, Ragged
from ..reading_options import OF_TABLES, READING, ReadingOptions
from ..scaling import words
from ..scaling.categories import merged_words
from ..scaling.column import LIST_SEPARATOR, Column, Notation, Table
from ..scaling.objects import identifiers
from ..scaling.scales import Scaled
from ..scaling.spec import Scale
from ..scaling.table import record
from .grid import Grid, Row
from .header import is_header, title_rows
from .options import allow_only, given_scales

log = logging.getLogger("fca")

_SHARED = 0.3
_ALIKE = 0.8
_TELLING_ROWS = 5
_OF_FILES = READING.keys() - OF_TABLES.keys()
_COLUMN_WORDS = words.HOLDERS | words.ITEMS


def are_baskets(grid: Grid) -> bool:
    """Baskets differ in length, have no gaps, and hold the same item now in one place and now in another."""
    rows = grid.head[titles_above(grid.head) :]
    lists = [row.filled for row in rows]
    gaps = sum(row.cells[: len(items)] != items for row, items in zip(rows, lists, strict=True))
    repeats = sum(len(set(items)) < len(items) for items in lists)
    if len(rows) < 2 or 10 * gaps > len(rows) or 5 * repeats > len(rows):
        return False
    if _are_ascending_numbers(lists):
        return True
    places: dict[str, set[int]] = defaultdict(set)
    for items in lists:
        for place, item in enumerate(items):
            places[item].add(place)
    cells = [item for items in lists for item in items[1:]]
    wandering = [item for item in cells if len(places[item]) > 1]
    if 2 * sum(bool(words.MARK.fullmatch(item)) for item in wandering) >= len(wandering):
        return False
    if len(wandering) < _SHARED * len(cells):
        return False
    table = grid.head[title_rows(grid.head) :]
    if len({len(row.cells) for row in table}) == 1 and len(table) < len(rows) and is_header(table):
        return False
    is_padded = len({len(row.cells) for row in rows}) == 1
    is_uneven = max(Counter(map(len, lists)).values()) < _ALIKE * len(rows)
    are_words = not all(map(words.FIGURE.fullmatch, cells))
    if is_uneven and not is_padded:
        return True
    if not is_padded or len(rows[0].cells) < 3:
        return False
    has_corner = not rows[0].cells[0]
    is_widest = len(lists[0]) + has_corner >= max(map(len, lists))
    if is_widest and not _numbers_the_items(rows[0]) and is_header(rows):
        return False
    if is_uneven and are_words:
        return True
    if is_uneven or (are_words and len(wandering) > _ALIKE * len(cells)):
        raise InputError(
            "cannot tell whether this is a table or one basket a row; "
            f"give {option('shape', 'many-valued')} or {option('shape', 'baskets')}"
        )
    return False


def _are_ascending_numbers(lists: list[list[str]]) -> bool:
    """As FIMI and SPMF write their baskets. The rows of a narrow table may ascend by chance."""
    lengths = set(map(len, lists))
    if (len(lengths) == 1 and min(lengths) < _TELLING_ROWS) or not all(
        cell.isdecimal() for row in lists for cell in row
    ):
        return False
    return all(int(before) < int(after) for row in lists for before, after in pairwise(row))


def titles_above(head: Sequence[Row]) -> int:
    """A basket may hold one item, so a title must also stand apart, or be marked as one, and name no item."""
    seen = Counter(cell for row in head for cell in row.filled)
    count = 0
    for index, (row, following) in enumerate(pairwise(head[:_TELLING_ROWS]), 1):
        if len(row.filled) > 1 or seen[row.filled[0]] > 1:
            break
        if following.line > row.line + 1 or re.match(r"#|.*: ", row.filled[0]):
            count = index
    return count


def _numbers_the_items(row: Row) -> bool:
    """As in `Item 1, Item 2, Item 3`, perhaps after the names of a few other columns."""
    return _first_numbered(row.filled) <= max(1, (len(row.filled) - 1) // 2) and len(row.filled) > 2


def _first_numbered(names: list[str]) -> int:
    """Where the run of names that count up, and that ends the row, begins."""
    parts = [re.fullmatch(r"(\D*)(\d{1,6})(\D*)", name) for name in names]
    start = len(names) - 1
    while start and (this := parts[start]) and (before := parts[start - 1]):
        if (before[1], int(before[2]) + 1, before[3]) != (this[1], int(this[2]), this[3]):
            break
        start -= 1
    return start if start < len(names) - 1 else len(names)


def _leading_columns(header: Row | None, rows: Sequence[Row]) -> int:
    """How many columns before the items say something else of a basket, such as its size or its day."""
    if header is not None and _numbers_the_items(header):
        count = _first_numbered(header.filled)
    else:
        are_words = not any(words.FIGURE.fullmatch(cell) for row in rows for cell in row.filled[1:])
        count = int(are_words and len(rows) > 1 and all(words.FIGURE.fullmatch(row.cells[0]) for row in rows))
    leading = {cell for row in rows for cell in row.cells[:count]}
    items = {cell for row in rows for cell in row.cells[count:] if cell}
    return count if items and leading.isdisjoint(items) else 0


def _has_header(grid: Grid, rows: Sequence[Row]) -> bool:
    first, below = rows[0], {cell for row in rows[1:] for cell in row.filled}
    is_widest = len(first.filled) >= max(len(row.filled) for row in rows)
    if is_widest and _numbers_the_items(first) and len(below & set(first.filled)) <= 1:
        return True
    if below & set(first.filled):
        return False
    if all(_COLUMN_WORDS.intersection(words.words_of(cell)) for cell in first.filled):
        return True
    if is_widest and len(first.filled) > 1 and len(rows) > 1 and len(below) < sum(len(row.filled) for row in rows[1:]):
        raise InputError(
            f"{grid.unit} {first.line}: cannot tell whether this is a header or a basket. For baskets, give "
            f"{option('shape', 'baskets')} with {option('header', True)} or {option('header', False)}; "
            "in a table, every row needs a cell for each column"
        )
    return False


def require_no_baskets(table: Table) -> None:
    """Columns such as Item 1, Item 2 and Item 3 may be the places of a basket, whatever stands beside them."""
    places = [each for each in table.columns if re.search(r"\d$", each.name) and _is_called_item(each.name)]
    if len(places) < 2 or any(column.filled and column.is_marks for column in places):
        return
    rows = zip(*(column.sample.cells.to_pylist() for column in places), strict=True)
    lists = [[cell for cell in row if cell] for row in rows]
    # The answers to the items of a questionnaire repeat within a row.
    if len(set(map(len, lists))) > 1 and all(len(set(items)) == len(items) for items in lists):
        others = [column.name for column in table.columns if column not in places]
        raise InputError(
            f"the columns {places[0].name!r} to {places[-1].name!r} may hold one basket a row; give "
            f"{option('shape', 'baskets')}{' with ' + option('ignore', others) if others else ''}, "
            f"or {option('shape', 'many-valued')}"
        )


def _is_called_item(name: str) -> bool:
    return re.sub(r"[\W\d_]", "", name).lower() in ("item", "product", "article")


def baskets_in(grid: Grid, options: ReadingOptions) -> Context:
    allow_only(options, "baskets", "shape", "objects", "missing", *_OF_FILES)
    if options["objects"] not in (None, "1", "column1", grid.head[0].cells[0]):
        raise InputError(f"only the first cell of a row can name its basket; give {option('objects', '1')}")
    head = grid.head[titles_above(grid.head) :]
    has_header = _has_header(grid, head) if options["header"] is None else options["header"]
    start = head[0].line + has_header
    named = options["objects"] is not None or _start_with_names(head[has_header:])
    layout = {"shape": "baskets", "header": has_header} | ({"objects": "1"} if named else {})
    leading = _leading_columns(head[0] if has_header else None, head[has_header:])
    if leading > named:
        log.info("The items start in column %d; what is before them was left out.", leading + 1)
    return replace(baskets_from(grid, start, named, options["missing"], leading=leading), layout=layout)


def baskets_from(
    grid: Grid, start: int, named: bool, missing: Sequence[str] | None, known: Collection[str] = (), leading: int = 0
) -> Context:
    """The baskets from a line on. If they are `named`, it is by their first cells.

    `known` are fitted items, and the `leading` cells of a row are no items.
    """
    firsts, items, sizes = [], [], []
    for row in grid.rows(start):
        firsts.append(row.cells[0])
        cells = [cell for cell in row.cells[max(named, leading) :] if cell]
        items += cells
        sizes.append(len(cells))
    notation, place = Notation(missing), partial(grid.place, start)
    names = identifiers(Column("1", pa.array(firsts, pa.string()), notation, place)) if named else None
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return _context(names, len(sizes), owners, Column("items", pa.array(items, pa.string()), notation, place), known)


class _TableAsGrid(Grid):
    """The rows that a table's file would have."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def all_rows(self) -> Iterator[Row]:
        yield Row(1, [column.name for column in self._table.columns])
        for row in range(self._table.row_count):
            yield Row(row + 2, [column.text_at(row) for column in self._table.columns])


def with_padded_baskets(table: Table, options: ReadingOptions, were_baskets: bool) -> ReadingOptions:
    """If the rows of a DataFrame or its like are baskets that were padded to one length, the options that say so."""
    columns = table.columns
    if len(columns) < 2 or any(column.holds_lists or column.fault for column in columns):
        return options
    grid, last = _TableAsGrid(table), columns[-1].sample
    if not were_baskets and ((last.spelled.codes >= 0).all() or not are_baskets(grid)):
        return options
    header, *rows = grid.head
    objects = options["objects"] or (columns[0].name if table.index is None and _start_with_names(rows) else None)
    leading = [column.name for column in columns[: _leading_columns(header, rows) if rows else 0]]
    return {**options, "shape": "baskets", "objects": objects, "ignore": [name for name in leading if name != objects]}


def baskets_of(table: Table, options: ReadingOptions, known: Collection[str] = ()) -> Context:
    """Each column is one place in the baskets."""
    names = None if options["objects"] is None else table.column(options["objects"])
    ignored = list(map(table.column, given_scales(options)))
    columns = [column for column in table.columns if column is not names and column not in ignored]
    texts = [labels.take(pa.array(codes, mask=codes < 0)) for labels, codes in (each.spelled for each in columns)]
    # A cell may hold a list of items.
    lists = pc.split_pattern(pa.chunked_array(texts, pa.string()).combine_chunks(), LIST_SEPARATOR)
    owners = pc.list_parent_indices(lists).to_numpy() % max(table.row_count, 1)
    items = Column("items", lists.flatten(), Notation(options["missing"]), str)
    ids = (table.index or table.numbers) if names is None else identifiers(names)
    context = _context(ids, table.row_count, owners, items, known)
    if names is not None:
        context.layout["objects"] = names.name
    if ignored:
        context.scaling[0]["ignored"] = [column.name for column in ignored]
    return context


def _start_with_names(rows: Sequence[Row]) -> bool:
    """Whether first cells such as T1 and T2 never recur, where the items do."""
    seen = Counter(cell for row in rows for cell in row.filled)
    firsts = [row.cells[0] for row in rows]
    recurring = sum(count for count in seen.values() if count > 1)
    are_numbered = all(re.search(r"\d", name) for name in firsts)
    enough = len(rows) >= (2 if are_numbered else _TELLING_ROWS)
    return enough and all(seen[name] == 1 for name in firsts) and 2 * recurring > seen.total() - len(rows)


def _context(
    names: Sequence[object] | None, count: int, owners: Array, items: Column, known: Collection[str]
) -> Context:
    categories = merged_words(items.values, known)
    labels, codes = categories.coded
    require_counts(count, len(labels))
    rows = Ragged.from_pairs(owners[codes >= 0], codes[codes >= 0], count)
    description = f"one basket a row, {len(labels):,} different items{categories.remark()}"
    scaling = [record(items.name, Scaled(Scale("baskets"), description, notation=items.unusual_missing()), True)]
    ids = range(1, count + 1) if names is None else names
    return Context(ids, labels.to_pylist(), rows, scaling=scaling, layout={"shape": "baskets"})
