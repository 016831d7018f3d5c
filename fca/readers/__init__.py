"""Files to contexts, with one module for each format."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ..context import Context
from ..errors import InputError
from .burmeister import parse_burmeister
from .examples import EXAMPLE_PREFIX, example
from .fimi import parse_fimi
from .text import read_text

_PARSERS = {".cxt": parse_burmeister, ".ctx": parse_burmeister, ".dat": parse_fimi}
_TABLES = (".csv", ".tsv", ".txt")


def read_context(
    source: str | PathLike[str],
    *,
    objects: str | None = None,
    nominal: Sequence[str] = (),
    ignore: Sequence[str] = (),
    encoding: str | None = None,
) -> Context:
    """Reads a Burmeister (.cxt), FIMI (.dat) or CSV file. The column options are `Context.from_frame`'s."""
    suffix = Path(source).suffix.lower()
    if suffix not in _TABLES and (objects or nominal or ignore):
        raise InputError(f"{source}: only a CSV file has columns to name, scale or ignore")
    if str(source).startswith(EXAMPLE_PREFIX):
        return example(str(source))
    require_source(source)
    path = Path(source).expanduser()
    text = read_text(path, encoding)
    try:
        if suffix in _PARSERS:
            context = _PARSERS[suffix](text)
        else:
            from ..scaling import ColumnRoles
            from .delimited import parse_delimited

            context = parse_delimited(text, ColumnRoles(objects, nominal, ignore))
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return replace(context, source=str(path.resolve()))


def require_source(source: str | PathLike[str]) -> None:
    """Refuses what is plainly no context, without reading it."""
    if str(source).startswith(EXAMPLE_PREFIX):
        return
    if not Path(source).expanduser().exists():
        raise InputError(f"{source}: there is no such file")
    if Path(source).suffix.lower() not in (*_PARSERS, *_TABLES):
        raise InputError(f"{source}: the name must end in one of {', '.join((*_PARSERS, *_TABLES))}")


def default_name(source: str | PathLike[str]) -> str:
    """The dataset name that a source gets unless another is given."""
    return Path(str(source).removeprefix(EXAMPLE_PREFIX)).stem
