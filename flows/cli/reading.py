"""The options that say how a source is read."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from cyclopts import Parameter


@Parameter(name="*", group="Reading a table", show_default=False)
@dataclass(frozen=True)
class Reading:
    shape: Literal["cross", "many-valued", "pairs", "baskets"] | None = None
    """What the rows are, if the table leaves a doubt."""
    header: Annotated[bool | None, Parameter(negative="--no-header")] = None
    """Whether the first row names the columns."""
    objects: str | None = None
    """The column that names the objects, by its name or number."""
    attributes: str | None = None
    """In pairs, the column that names the attributes."""
    nominal: list[str] = field(default_factory=list)
    """Scale this column as column=value, with each value as typed. Repeatable."""
    ignore: list[str] = field(default_factory=list)
    """Leave this column out. Repeatable."""
    columns: Annotated[list[str], Parameter(name="--scale")] = field(default_factory=list)
    """A column's scale, such as age=bins:18,65, size=ordinal:S,M,L or tags=multi. Repeatable."""
    missing: list[str] | None = None
    """A text that means no value, in place of NA, NULL and their like. Repeatable."""
    decimal: str | None = None
    """The decimal mark, a point or a comma."""
    date_format: str | None = None
    """How dates are written, such as %d/%m/%Y."""
    delimiter: str | None = None
    """The character between cells, or tab."""
    encoding: str | None = None
    """The file's encoding, if it is not UTF-8, UTF-16 or Windows-1252."""
    sheet: str | None = None
    """The workbook's sheet."""
    query: str | None = None
    """The SQL to run on a database URL, or the Cypher to run on the source neo4j:."""


AS_SAVED = Reading()
