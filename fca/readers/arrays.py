"""Lists of lists, NumPy arrays and SciPy's sparse matrices. Rows and columns are numbered from 0, as in a DataFrame."""

from collections.abc import Mapping, Sequence, Set
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ..context import Context
from ..errors import InputError
from ..limits import require_counts, require_within
from ..option_names import option
from ..ragged import Array, Ragged
from ..reading_options import ReadingOptions
from ..scaling.words import MARK
from .network import from_mapping
from .options import allow_only

if TYPE_CHECKING:
    import pandas as pd


def from_sparse(matrix: Any, options: ReadingOptions) -> Context:
    """A cross table. Only the stored entries are looked at, and the matrix is left as it is."""
    allow_only(options, "a sparse matrix", "shape")
    if options["shape"] not in (None, "cross"):
        raise InputError(f"a sparse matrix is a cross table, so its shape cannot be {options['shape']}")
    _require_two_dimensions(matrix)
    require_counts(*matrix.shape)
    entries = matrix.tocoo(copy=True)
    # A cross that is stored twice is still a cross, though SciPy would add it up to 2.
    if not _are_marks(entries.data).all():
        entries.sum_duplicates()
    is_read = _are_marks(entries.data) if options["shape"] is None else ~np.isnan(entries.data)
    if len(strays := np.flatnonzero(~is_read)):
        row, column, value = (each[strays[0]] for each in (entries.row, entries.col, entries.data))
        raise InputError(
            f"row {row}, column {column}: a sparse matrix must hold 0 and 1, or booleans; got {value}. "
            f"For a cross wherever it is positive, pass matrix > 0, or give {option('shape', 'cross')}"
        )
    crossed = entries.data > 0
    return _cross_table(matrix.shape, entries.row[crossed], entries.col[crossed])


def from_array(array: Array, options: ReadingOptions) -> "Context | pd.DataFrame":
    """A cross table, or else the DataFrame to read."""
    if array.ndim == 1 and array.dtype.names:
        return _frame(array)
    if array.ndim == 1 and array.dtype == object:
        return from_lists(array.tolist(), options)
    _require_two_dimensions(array)
    is_plain = not any(value for name, value in options.items() if (name, value) != ("shape", "cross"))
    if is_plain and array.dtype.kind in "biuf" and not np.ma.is_masked(array) and _are_marks(array).all():
        return _cross_table(array.shape, *np.nonzero(array))
    return _frame(array)


def from_lists(rows: Sequence[Any], options: ReadingOptions) -> "Context | pd.DataFrame":
    """Baskets, a cross table, or else the DataFrame to read."""
    if rows and all(isinstance(row, Mapping) for row in rows):
        return _frame(list(rows))
    for number, row in enumerate(rows):
        if not isinstance(row, list | tuple | Set) and not (isinstance(row, np.ndarray) and row.ndim == 1):
            raise InputError(f"row {number}: each row must be a list of values or names; got {type(row).__name__}")
    if options["shape"] == "baskets" or (not any(options.values()) and _are_baskets(rows)):
        allow_only(options, "lists of names", "shape")
        return from_mapping(dict(enumerate(rows)))
    _require_rectangle(rows)
    if all(isinstance(cell, Real | np.bool_) and cell in (0, 1) for row in rows for cell in row):
        return from_array(np.array(rows, bool).reshape(len(rows), -1 if rows and len(rows[0]) else 0), options)
    return _frame([list(row) for row in rows])


def _frame(rows: Any) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows).infer_objects()


def _are_baskets(rows: Sequence[Any]) -> bool:
    """Names are baskets, and so are sets, and whole numbers in rows of different lengths."""
    if any(isinstance(row, Set) for row in rows):
        return True
    cells = [cell for row in rows for cell in row if cell is not None]
    is_even = len(set(map(len, rows))) == 1
    if not all(isinstance(cell, str) for cell in cells):
        return not is_even and all(isinstance(cell, int | np.integer) for cell in cells) and not set(cells) <= {0, 1}
    # As baskets, these would lose which column each value stood in.
    repeats = any(len(set(row)) < len(row) for row in rows)
    if is_even and cells and (repeats or all(not cell or MARK.fullmatch(cell) for cell in cells)):
        raise InputError(
            "cannot tell whether these lists are baskets of names or the rows of a table; give "
            f"{option('shape', 'baskets')}, {option('shape', 'cross')} or {option('shape', 'many-valued')}"
        )
    return True


def _require_rectangle(rows: Sequence[Any]) -> None:
    for number, row in enumerate(rows):
        if isinstance(row, Set):
            raise InputError(f"row {number}: a set has no columns, so it can only be a basket")
        if len(row) != len(rows[0]):
            raise InputError(
                f"row {number}: its length is {len(row)}, but that of row 0 is {len(rows[0])}. Every row of a table "
                "needs a value for each column. If each row lists the items of one basket, give "
                f"{option('shape', 'baskets')}"
            )


def _require_two_dimensions(array: Any) -> None:
    if array.ndim != 2:
        raise InputError(f"an array needs two dimensions, with a row for each object; got the shape {array.shape}")


def _are_marks(values: Array) -> Array:
    return np.asarray((values == 0) | (values == 1))


def _cross_table(shape: tuple[int, ...], rows: Array, columns: Array) -> Context:
    require_counts(*shape)
    require_within("cells", len(rows))
    names = list(map(str, range(shape[1])))
    return Context(range(shape[0]), names, Ragged.from_pairs(rows, columns, shape[0]), layout={"shape": "cross"})
