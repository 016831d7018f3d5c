"""What a source is, going by its name, or by its first bytes if the name does not say."""

import codecs
import re
from collections.abc import Callable
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..masking import URL, VARIABLE, without_secrets
from ..option_names import option
from ..text import read_bytes

EXAMPLE_PREFIX = "example:"
GRAPH = "neo4j:"
URL_FORM = "a database URL looks like postgresql://user:${PASSWORD}@host/name or sqlite:///file.db"

_FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt"), "delimited"),
    **{".cxt": "burmeister", ".ctx": "burmeister", ".dat": "fimi", ".cex": "conexp", ".slf": "galicia"},
    ".arff": "arff",
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    ".fca": "saved",
}
_SIGNATURES = {
    "parquet": rb"PAR1",
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "arff": rb"(\s*%.*\n)*+\s*(?i:@relation)\s",
    "fimi": rb"@CONVERTED_FROM|@ITEM=",
    "burmeister": rb"\s*B\s*\n(.*\n)?\s*\d+\s*\n\s*\d+\s*\n",
    "galicia": rb"\s*\[Lattice\]",
    "conexp": rb"(?s:\s*<.*ConceptualSystem)",
    # JSON, XML, HTML and PDF are text too, and would pass for a table of nonsense.
    "other": rb"\s*([{<]|\[\s*[\[{\"\d]|%PDF)",
}
_SIGNATURE_BYTES = 1 << 16
_DATABASE_FILE = re.compile(r"^((?:sqlite|duckdb)[\w+]*:///(?:file:)?)([^?$][^?]*)")


def is_database(source: Any) -> bool:
    """Whether it is a SQLAlchemy URL, or a variable that holds one; or was meant to be, since it holds a password."""
    return isinstance(source, str) and (_is_url(source) or without_secrets(source) != source)


def _is_url(source: str) -> bool:
    return bool(URL.match(source) or VARIABLE.fullmatch(source))


def is_file(source: Any) -> bool:
    if isinstance(source, str):
        return not (source == GRAPH or source.startswith(EXAMPLE_PREFIX) or is_database(source))
    return isinstance(source, PathLike)


def is_saved_lattice(source: Any) -> bool:
    return is_file(source) and _FORMATS.get(Path(source).suffix.lower()) == "saved"


def format_of(path: Path) -> str:
    is_zipped = path.suffix.lower() == ".gz"
    ending = (Path(path.stem) if is_zipped else path).suffix.lower()
    # Files of every kind are called .txt.
    kind = _FORMATS[ending] if ending in _FORMATS and ending != ".txt" else _format_by_content(path)
    if is_zipped and kind in ("workbook", "parquet", "saved"):
        raise InputError("only a text file may be gzipped; decompress it first")
    if kind == "other" and ending != ".txt":
        raise InputError(f"is not a table or a context, in any of the formats {', '.join(_FORMATS)}")
    return "delimited" if kind == "other" else kind


def _format_by_content(path: Path) -> str:
    start = read_bytes(path, _SIGNATURE_BYTES).removeprefix(codecs.BOM_UTF8)
    return next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, start)), "delimited")


def require_source(source: Any) -> None:
    """Refuses what is plainly no context, without reading it."""
    if is_database(source) and source.startswith(("neo4j", "bolt")):
        raise InputError(f"to read from Neo4j, the source is {GRAPH} and the server's address goes in NEO4J_URI")
    if is_database(source) and source.startswith(("http", "ftp", "s3:", "file:")):
        raise InputError(f"{without_secrets(source)}: only a database is read by URL; give the path of a file")
    if is_database(source) and not _is_url(source):
        raise InputError(f"{without_secrets(source)}: there is no such file, and {URL_FORM}")
    if not is_file(source):
        return
    path = Path(source).expanduser()
    try:
        if not path.exists():
            raise InputError("there is no such file")
        if path.is_dir() and _FORMATS.get(path.suffix.lower()) != "parquet":
            raise InputError("is a folder; give one file, or a folder of Parquet files whose name ends in .parquet")
        format_of(path)
    except (InputError, OSError) as error:
        raise InputError(f"{without_secrets(str(source))}: {error}") from None


def default_name(source: Any) -> str:
    """The dataset name that a source gets unless another is given."""
    if isinstance(source, str) and source.startswith(EXAMPLE_PREFIX):
        return source.removeprefix(EXAMPLE_PREFIX)
    if not is_file(source):
        kind = "a query" if isinstance(source, str) else "a table that is not from a file"
        raise InputError(f"{kind} needs a dataset name; give one with {option('dataset')}")
    return Path(re.sub(r"(?i)\.gz$", "", fspath(source))).stem


def relocated(source: str, locate: Callable[[str], str]) -> str:
    """The source with its path, or that of its database file, passed through `locate`."""
    if is_file(source):
        return locate(source)
    return _DATABASE_FILE.sub(lambda match: match[1] + locate(match[2]), source)
