"""Sources whose columns have names and types: DataFrames, Parquet files and the results of queries."""

import datetime
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from ..context import require_distinct
from ..errors import InputError
from ..limits import require_counts, require_memory, require_within
from ..ragged import Array
from ..reading_options import ReadingOptions
from ..scaling.column import LIST_SEPARATOR, Column, Notation, Place, Table
from ..text import plain

if TYPE_CHECKING:
    import pandas as pd

_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def cell_text(value: Any) -> str:
    """A value as it would stand in a CSV file."""
    if isinstance(value, str):
        return plain(value)
    if value is None:
        return ""
    if isinstance(value, Decimal) and value.is_finite():
        digits = f"{value:f}"
        return digits.rstrip("0").removesuffix(".") if "." in digits else digits
    if isinstance(value, float | np.floating | Decimal):
        # One missing value turns a column of integers into floats.
        number = float(value)
        return "" if number != number else str(int(value)) if number.is_integer() else f"{number:.15g}"
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bytes | bytearray | memoryview):
        return _bytes_text(bytes(value))
    if _is_list(value):
        items = map(cell_text, value)
        return LIST_SEPARATOR.join(sorted(items) if isinstance(value, set | frozenset) else items)
    return str(value)


def _bytes_text(data: bytes) -> str:
    """A BIT(1) arrives as one byte, and some programs store their text as bytes."""
    if data in (b"\0", b"\1"):
        return str(data[0])
    text = data.decode(errors="surrogateescape")
    return plain(text) if text.isprintable() else f"0x{data.hex()}"


def _is_list(value: Any) -> bool:
    """A tuple of a class of its own, such as Neo4j's Duration or Point, is one value."""
    return type(value) is tuple or isinstance(value, list | set | frozenset | np.ndarray)


def frame_table(frame: "pd.DataFrame", options: ReadingOptions, from_file: bool = False) -> Table:
    """The index names the objects, unless it is only the rows' numbers, which sorting and filtering leave behind."""
    import pandas as pd

    require_counts(*frame.shape)
    index = frame.index
    is_default = index.equals(pd.RangeIndex(len(frame)))
    is_numbering = is_default or (index.name is None and pd.api.types.is_integer_dtype(index))
    # Pairs, of which one side was made the index.
    if frame.shape[1] == 1 and index.name not in (None, *frame.columns) and not index.is_unique:
        return frame_table(frame.reset_index(), options, from_file)

    def place(row: int) -> str:
        return f"row {row + 1}" if from_file else f"row {index[row : row + 1].tolist()[0]!r}"

    names = [" ".join(map(cell_text, name)) if isinstance(name, tuple) else cell_text(name) for name in frame.columns]
    columns = [_column(name, cells, options, place) for name, (_, cells) in zip(names, frame.items(), strict=True)]
    require_distinct("column", [column.name for column in columns])
    table = Table(columns, len(frame), None if is_numbering else index.tolist(), is_frame=not from_file)
    return replace(table, numbers=index.tolist()) if is_numbering and not is_default and index.is_unique else table


def result_table(names: Sequence[str], columns: Sequence[Sequence[Any]], options: ReadingOptions) -> Table:
    import pandas as pd

    # As objects, so that one null does not turn identifiers into floats.
    frame = pd.DataFrame({number: pd.Series(cells, dtype=object) for number, cells in enumerate(columns)})
    return frame_table(frame.set_axis(list(names), axis=1), options, from_file=True)


def parquet_table(path: Path, options: ReadingOptions) -> Table:
    import pandas as pd

    try:
        frame = _parquet_rows(path).to_pandas(types_mapper=pd.ArrowDtype)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot be read as Parquet: {error}") from None
    return frame_table(frame, options, from_file=True)


def _parquet_rows(path: Path) -> pa.Table:
    """Of a file, or of a folder as Spark writes it, in which a folder called year=2024 stands for a column."""
    import pyarrow.parquet

    tables, rows, cells, size = [], 0, 0, 0
    for part in _parts_in(path) if path.is_dir() else [path]:
        # In nanoseconds, Spark's old timestamps overflow after 2262.
        with pyarrow.parquet.ParquetFile(part, coerce_int96_timestamp_unit="us") as file:
            facts = file.metadata
            rows, cells = rows + facts.num_rows, cells + facts.num_rows * facts.num_columns
            size += sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
            require_counts(rows, facts.num_columns)
            require_within("cells", cells)
            require_within("bytes", size, "decompressed")
            require_memory(size)
            table = file.read()
        for folder in part.relative_to(path).parts[:-1]:
            name, is_column, value = map(unquote, folder.partition("="))
            if is_column and name not in table.column_names:
                cell = pa.scalar(None if value == _NO_PARTITION else value, pa.string())
                table = table.append_column(name, pa.repeat(cell, len(table)))
        tables.append(table)
    return pa.concat_tables(tables, promote_options="permissive") if len(tables) > 1 else tables[0]


def _parts_in(folder: Path) -> list[Path]:
    if (folder / "_delta_log").exists():
        raise InputError("is a Delta table, whose files may hold deleted rows; export it as Parquet")
    files = (each for each in sorted(folder.rglob("*")) if each.is_file())
    parts = [each for each in files if not any(name[0] in "._" for name in each.relative_to(folder).parts)]
    if not parts:
        raise InputError("is a folder with no Parquet file in it")
    return parts


def _column(name: str, series: "pd.Series[Any]", options: ReadingOptions, place: Place) -> Column:
    notation = Notation(options["missing"], options["decimal"], options["date_format"])
    if (cells := _plain_cells(series)) is not None:
        return Column(name.strip(), cells, notation, place, series.tolist)
    values, codes = _distinct_values(series)
    if any(map(_has_parts, values)):
        fault = "holds maps, lists of lists or whole nodes; a cell needs one value, or a list of them"
        return Column(name.strip(), pa.nulls(len(series), pa.string()), notation, place, fault=fault)
    cells = pa.array(map(cell_text, values), pa.string()).take(pa.array(codes, mask=codes < 0))
    # These are no names that another program could look up, so their text stands for them.
    are_opaque = any(isinstance(value, bytes | bytearray | memoryview) for value in values)
    originals = cells.to_pylist if are_opaque else series.tolist
    return Column(name.strip(), cells, notation, place, originals, any(map(_is_list, values)))


def _plain_cells(series: "pd.Series[Any]") -> pa.Array | None:
    """The column as numbers or text, if Arrow alone can make it so."""
    try:
        cells = pa.chunked_array([pa.array(series, from_pandas=True)]).combine_chunks()
    except (pa.ArrowException, OverflowError, TypeError):
        return None
    kind = cells.type
    if pa.types.is_integer(kind) or pa.types.is_float64(kind):
        return cells
    is_text = pa.types.is_string(kind) or pa.types.is_large_string(kind)
    return cells.cast(pa.string()) if is_text or pa.types.is_date(kind) or pa.types.is_float32(kind) else None


def _distinct_values(series: "pd.Series[Any]") -> tuple[list[Any], Array]:
    """Values, and the number of each row's, or -1. In a column of mixed types, True must not merge with 1."""
    import pandas as pd

    if series.dtype != object or pd.api.types.infer_dtype(series) in ("boolean", "decimal"):
        with suppress(pa.ArrowException, TypeError):
            codes, distinct = series.factorize()
            return distinct.tolist(), codes
    present = series.notna().to_numpy()
    return series[present].tolist(), np.where(present, np.cumsum(present) - 1, -1)


def _has_parts(value: Any) -> bool:
    """Parquet's maps arrive as lists of pairs."""
    items = value if _is_list(value) else [value]
    return any(isinstance(item, Mapping) or _is_list(item) for item in items)
