"""Sources to contexts, with one module for each format. Every source with columns meets the others in `shapes`."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from ..archive import opened
from ..context import Context
from ..declarations import documenting
from ..errors import InputError, require_known
from ..limits import require_counts
from ..masking import without_secrets
from ..option_names import option
from ..reading_options import OF_TABLES, READING, ReadingOptions
from ..text import decode, read_bytes
from .arrays import from_array, from_lists, from_sparse
from .burmeister import parse_burmeister
from .conexp import parse_conexp
from .examples import PENGUINS, SOUTHERN_WOMEN, penguins_file, southern_women
from .fimi import TELLING_BYTES, is_fimi, parse_fimi
from .galicia import parse_galicia
from .network import from_mapping, from_network
from .options import allow_only, checked_options, given_scales
from .sources import EXAMPLE_PREFIX, GRAPH, default_name, format_of, is_file, relocated, require_source

if TYPE_CHECKING:
    from ..scaling.column import Table
    from .grid import Grid

__all__ = ["NoRowsError", "default_name", "is_file", "read_context", "require_source", "without_secrets"]

# Makes a context of a source that has columns.
Shaper = Callable[["Grid | Table", ReadingOptions], Context]

_OF_GRIDS = (*OF_TABLES, "header", "header_rows", "range")
_PARSERS = {"burmeister": parse_burmeister, "fimi": parse_fimi, "galicia": parse_galicia}


class NoRowsError(InputError):
    """A file with a header alone. The empty `context` is for a caller that was told to accept one."""

    def __init__(self, message: str, context: Context | None = None) -> None:
        super().__init__(message)
        self.context = context


@documenting(READING.values())
def read_context(
    source: Any, *, reuse: Sequence[Mapping[str, Any]] | None = None, **options: Unpack[ReadingOptions]
) -> Context:
    """Reads a file, a query's result, a DataFrame, an array, a list of lists, a mapping or a bipartite graph.

    `reuse` is an earlier context's `scaling`, whose automatic choices and cut points are then kept. To give new
    rows exactly the earlier attributes, use `fca.Scaler`.
    """
    return read_with_table(source, reuse, options)[0]


def read_with_table(
    source: Any, reuse: Sequence[Mapping[str, Any]] | None, options: ReadingOptions
) -> "tuple[Context, Table | None]":
    """The context, and its cells as they were before scaling, if the source has a row for each object."""
    earlier = {entry["column"]: dict(entry) for entry in reuse or ()}
    table = None

    def shaper(cells: "Grid | Table", reading: ReadingOptions) -> Context:
        from .shapes import from_cells

        nonlocal table
        context, table = from_cells(cells, reading, earlier)
        return context

    context = read_source(source, checked_options(options), shaper)
    if is_file(source) and context.layout.get("header") and not context.shape[0]:
        advice = f"If its one line is a row, give {option('header', False)}"
        raise NoRowsError(f"{source}: the file has a header and no rows. {advice}", context)
    return context, table


def read_source(source: Any, reading: ReadingOptions, shaper: Shaper, *, infers_pairs: bool = True) -> Context:
    """With `infers_pairs`, two columns from Cypher are pairs unless the options say otherwise."""
    if not isinstance(source, str) and not is_file(source):
        return _from_python(source, reading, shaper)
    require_source(source)
    name = without_secrets(str(source))
    try:
        if is_file(source):
            path = Path(source).expanduser()
            context, origin = _from_file(path, reading, shaper), _resolved(path)
        elif source.startswith(EXAMPLE_PREFIX):
            context, origin = _from_example(source, reading, shaper), source
        else:
            context, origin = _from_query(source, reading, shaper, infers_pairs), relocated(name, _resolved)
        require_counts(*context.shape)
    except InputError as error:
        raise type(error)(f"{name.removesuffix(':')}: {error}") from None
    return replace(context, source=origin)


def _resolved(path: str | Path) -> str:
    return str(Path(path).expanduser().resolve())


def _from_example(source: str, options: ReadingOptions, shaper: Shaper) -> Context:
    require_known("example", [source], [PENGUINS, SOUTHERN_WOMEN])
    if source == PENGUINS:
        return _from_file(penguins_file(), options, shaper)
    allow_only(options, "this example")
    return southern_women()


def _from_file(path: Path, options: ReadingOptions, shaper: Shaper) -> Context:
    kind = format_of(path)
    if kind == "saved":
        allow_only(options, "a saved lattice")
        with opened(path) as archive:
            return archive.context()
    if kind == "fimi" and not is_fimi(read_bytes(path, TELLING_BYTES)):
        kind = "delimited"
    if kind in (*_PARSERS, "conexp"):
        allow_only(options, "a file without columns", "encoding")
        if kind == "conexp" and not options["encoding"]:
            return parse_conexp(read_bytes(path))
        return _PARSERS.get(kind, parse_conexp)(decode(read_bytes(path), options["encoding"]))
    if kind != "parquet":
        from .layout import laid_out

        return shaper(*laid_out(_grid(path, kind, options), options))
    from .frames import parquet_table

    allow_only(options, "a Parquet file", *OF_TABLES)
    return shaper(parquet_table(path, options), options)


def _grid(path: Path, kind: str, options: ReadingOptions) -> "Grid":
    if kind == "arff":
        from .arff import Arff

        allow_only(options, "an ARFF file", *OF_TABLES, "encoding", "header")
        return Arff(decode(read_bytes(path), options["encoding"]))
    if kind == "workbook":
        from .workbook import read_sheet

        allow_only(options, "a workbook", *_OF_GRIDS, "sheet")
        return read_sheet(path, options["sheet"], options["range"])
    from .delimited import Delimited

    allow_only(options, "a text file", *_OF_GRIDS, "delimiter", "encoding")
    return Delimited(read_bytes(path), options["encoding"], options["delimiter"])


def _from_query(source: str, options: ReadingOptions, shaper: Shaper, infers_pairs: bool) -> Context:
    from .frames import result_table
    from .queries import run_cypher, run_sql

    allow_only(options, "a query", *OF_TABLES, "query")
    query = options["query"]
    if not query or not query.strip():
        raise InputError(f"give the query that returns the table with {option('query')}")
    names, columns = run_cypher(query) if source == GRAPH else run_sql(source, query)
    may_be_pairs = infers_pairs and source == GRAPH and len(names) == 2
    if may_be_pairs and options["shape"] is None and not given_scales(options):
        objects = options["objects"] or (None if options["attributes"] else "1")
        options = {**options, "shape": "pairs", "objects": objects}
    return shaper(result_table(names, columns, options), options)


def _from_python(source: Any, options: ReadingOptions, shaper: Shaper) -> Context:
    if isinstance(source, Context):
        return source
    # Whoever holds a graph, a sparse matrix or a DataFrame has imported its library.
    if "networkx" in sys.modules and isinstance(source, sys.modules["networkx"].Graph):
        allow_only(options, "a graph")
        return from_network(source)
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(source):
        return from_sparse(source, options)
    if isinstance(source, Mapping):
        allow_only(options, "a mapping")
        return from_mapping(source)
    if isinstance(source, np.ndarray):
        return _from_python(from_array(source, options), options, shaper)
    if isinstance(source, list | tuple):
        return _from_python(from_lists(source, options), options, shaper)
    if "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame):
        from .frames import frame_table

        allow_only(options, "a DataFrame", *OF_TABLES)
        return shaper(frame_table(source, options), options)
    raise InputError(
        "a source is a path, a URL, a DataFrame, an array, a sparse matrix, a list of lists, a mapping, "
        f"a networkx graph or a Context, not {type(source).__name__}"
    )
