"""The one path from rows and columns to a context, by the table's shape."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..context import Context
from ..errors import InputError
from ..reading_options import ReadingOptions
from ..scaling.column import Table
from ..scaling.spec import Scale
from ..scaling.table import scale_table
from .baskets import are_baskets, baskets_in, baskets_of, require_no_baskets, with_padded_baskets
from .grid import Grid
from .grid_table import table_in
from .options import given_scales
from .pairs import Pairing, chosen_pairing, inferred_pairing, pairs_context

# An earlier run's entries of `Context.scaling`, by column.
Earlier = Mapping[str, dict[str, Any]]


def from_cells(cells: Grid | Table, options: ReadingOptions, earlier: Earlier) -> tuple[Context, Table | None]:
    """The context, and the table if each of its rows is an object."""
    if isinstance(cells, Grid):
        context, table = _from_grid(cells, options, earlier)
    else:
        if _is_open(options):
            options = with_padded_baskets(cells, options, _were_baskets(earlier))
        context, table = from_table(cells, options, earlier), cells
    return context, table if context.layout.get("shape") in ("cross", "many-valued") else None


def _is_open(options: ReadingOptions) -> bool:
    """Whether the options leave the shape to be inferred."""
    return options["shape"] is None and options["attributes"] is None and not given_scales(options)


def _were_baskets(earlier: Earlier) -> bool:
    return any(entry["scale"] == "baskets" for entry in earlier.values())


def _from_grid(grid: Grid, options: ReadingOptions, earlier: Earlier) -> tuple[Context, Table | None]:
    if not grid.head:
        raise InputError(f"{grid.unit} 1: the file is empty; a table needs at least a header")
    is_open = _is_open(options) and "header" not in grid.layout and "header_rows" not in grid.layout
    # Only a table has columns to ignore.
    is_said = options["shape"] == "baskets" and not options["ignore"]
    if is_said or (is_open and (_were_baskets(earlier) or are_baskets(grid))):
        context, table = baskets_in(grid, options), None
    else:
        table = table_in(grid, options, earlier)
        context = from_table(table, _with_codes(table, grid.coded_columns, options), earlier)
        context.layout["header"] = table.has_header
    context.layout.update(grid.layout)
    return context, table


def _with_codes(table: Table, coded: Sequence[str], options: ReadingOptions) -> ReadingOptions:
    """Numbers that the file declares to be categories get no bins, unless the user says otherwise."""
    if not coded or options["attributes"] or options["shape"] not in (None, "many-valued"):
        return options
    chosen = {table.column(name).name for name in [*given_scales(options), options["objects"]] if name is not None}
    return {**options, "nominal": [*(options["nominal"] or ()), *(name for name in coded if name not in chosen)]}


def from_table(table: Table, options: ReadingOptions, earlier: Earlier) -> Context:
    given = {table.column(name).name: scale for name, scale in given_scales(options).items()}
    objects = None if options["objects"] is None else table.column(options["objects"])
    scaled = [name for name, scale in given.items() if scale != Scale("ignore")]
    if options["shape"] == "baskets" and not scaled:
        return baskets_of(table, options)
    columns = [column for column in table.columns if column.name not in given or column is objects]
    roles = {entry["scale"]: name for name, entry in earlier.items()}
    was_table = earlier.keys() == {column.name for column in table.columns} and "attributes" not in roles
    pairing = None
    if options["shape"] in ("pairs", "baskets") or options["attributes"] is not None:
        if scaled:
            raise InputError(f"column {scaled[0]!r} is given a scale, but pairs and baskets are not scaled")
        pairing = chosen_pairing(table, columns, options)
    elif options["shape"] is None and not scaled:
        names = [roles.get("objects"), roles.get("attributes")]
        if objects is None and set(names) <= {column.name for column in columns}:
            pairing = Pairing(*(table.column(str(name)) for name in names))
        elif objects is not None or not was_table:
            require_no_baskets(table)
            pairing = inferred_pairing(table, columns, objects)
    if pairing is not None:
        return pairs_context(table, pairing, automatic=options["attributes"] is None)
    context = scale_table(table, options["shape"], objects, given, {} if "attributes" in roles else earlier)
    scales = {entry["scale"]: entry["column"] for entry in context.scaling}
    is_cross = scales.keys() <= {"cross", "objects", "ignore"} and not any("value" in each for each in context.scaling)
    context.layout["shape"] = options["shape"] or ("cross" if is_cross else "many-valued")
    if "objects" in scales:
        context.layout["objects"] = scales["objects"]
    return context
