"""The options that say how a source is read."""

from dataclasses import dataclass, field

from cyclopts import Parameter


@Parameter(name="*", group="Reading a CSV file")
@dataclass(frozen=True)
class Reading:
    objects: str | None = None
    """The column that names the objects."""
    nominal: list[str] = field(default_factory=list)
    """Scale this column as column=value, even if it looks like marks or names. Repeatable."""
    ignore: list[str] = field(default_factory=list)
    """Leave this column out. Repeatable."""
    encoding: str | None = None
    """The file's encoding, if it is not UTF-8, UTF-16 or Windows-1252."""


AS_SAVED = Reading()
