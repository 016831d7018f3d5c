"""The user's own databases, which are only read."""

import os
import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from ..errors import InputError, ServerError
from ..limits import require_within
from ..masking import HIDDEN, VARIABLE
from .sources import URL_FORM

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection

Result = tuple[list[str], list[list[Any]]]

_FETCHED_ROWS = 50_000
# The database does the guarding, so one that is not listed here is refused.
_READ_ONLY = {
    "postgresql": "SET TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
    "mysql": "SET SESSION TRANSACTION READ ONLY",
    "mariadb": "SET SESSION TRANSACTION READ ONLY",
    # These are opened read-only.
    "sqlite": None,
    "duckdb": None,
}
# With these drivers the database itself refuses a second statement, which could end the read-only transaction.
_ONE_STATEMENT_DRIVERS = ("pysqlite", "psycopg")
# For the others, this text is refused wherever it stands, so that no dialect's quotes or comments need be known.
_UNGUARDED = re.compile(r";|\b(?:out|dump)file\b", re.IGNORECASE)
_STARTS_A_QUERY = re.compile(
    r"(?:[\s(]|--[^\r\n]*+|/\*(?!M?!)(?:(?!/\*|\*/).)*+\*/)*+(?:select|with|values|table|from)\b",
    re.IGNORECASE | re.DOTALL,
)
_ONLY_READING = "one SELECT statement; only reading is allowed here"
_REFUSED_WRITE = re.compile("read.?only|one statement|multiple commands|data-modifying", re.IGNORECASE)
_FILE_DATABASES = ("sqlite", "duckdb")


def run_cypher(query: str) -> Result:
    from ..gateway import Neo4jSettings, open_gateway

    with closing(open_gateway(Neo4jSettings())) as gateway:
        names, rows = gateway.table(query, {}, users_own=True)
    return names, [[_native(row[name]) for row in rows] for name in names]


def _native(value: Any) -> Any:
    """Neo4j's dates and times have their own types."""
    if isinstance(value, list):
        return list(map(_native, value))
    return value.to_native() if hasattr(value, "to_native") else value


def run_sql(source: str, query: str) -> Result:
    """One statement, on a connection that the database keeps read-only, in a transaction that is never committed."""
    from sqlalchemy import NullPool, create_engine
    from sqlalchemy.exc import ArgumentError, DBAPIError

    url, query = _url(source), query.rstrip("; \t\r\n")
    backend = url.get_backend_name()
    _require_guarded(url, query)
    try:
        arguments = {"read_only": True} if backend == "duckdb" else {}
        connection = create_engine(url, poolclass=NullPool, connect_args=arguments).connect()
    except (ImportError, ArgumentError, TypeError, ValueError) as error:
        raise InputError(f"the database's driver is not installed, or refuses the URL: {_told(error, url)}") from None
    except (DBAPIError, OSError) as error:
        failure = InputError if backend in _FILE_DATABASES and not _is_busy(error) else ServerError
        raise failure(f"cannot reach the {backend} database: {_told(error, url)}") from None
    with connection:
        try:
            if statement := _READ_ONLY[backend]:
                connection.exec_driver_sql(statement)
            return _fetch(connection, query)
        except DBAPIError as error:
            if error.connection_invalidated or _is_busy(error):
                raise ServerError(f"the {backend} database failed: {_told(error, url)}") from None
            told = _told(error, url)
            advice = f". The query must be {_ONLY_READING}" if _REFUSED_WRITE.search(told) else ""
            raise InputError(f"the database refused the query: {told}{advice}") from None


def _require_guarded(url: "URL", query: str) -> None:
    backend = url.get_backend_name()
    if backend not in _READ_ONLY:
        raise InputError(
            f"only {', '.join(_READ_ONLY)} can be held to reading, and not {backend}. "
            "Save the query's result as a file, or pass it as a DataFrame"
        )
    if not _STARTS_A_QUERY.match(query):
        raise InputError(f"the query must be {_ONLY_READING}")
    driver = url.get_driver_name() if backend in ("sqlite", "postgresql") else None
    if driver not in _ONE_STATEMENT_DRIVERS and (found := _UNGUARDED.search(query)):
        raise InputError(
            f"the query must be {_ONLY_READING}. With this driver it may not hold {found[0]!r}, "
            "even in quotes or a comment"
        )


def _fetch(connection: "Connection", query: str) -> Result:
    # Without parameters, % and :name in the query are only text.
    result = connection.exec_driver_sql(query, execution_options={"no_parameters": True, "stream_results": True})
    names = list(result.keys())
    columns: list[list[Any]] = [[] for _ in names]
    for rows in result.partitions(_FETCHED_ROWS):
        for column, cells in zip(columns, zip(*rows, strict=True), strict=True):
            column.extend(cells)
        require_within("objects", len(columns[0]))
        require_within("cells", len(columns[0]) * len(columns))
    return names, columns


def _url(source: str) -> "URL":
    from sqlalchemy import make_url
    from sqlalchemy.exc import ArgumentError

    def value(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise InputError(f"the environment variable {match[1]} is not set")
        is_login_or_parameter = match.end() <= source.rfind("@") or "?" in source[: match.start()]
        return quote(os.environ[match[1]], safe="") if is_login_or_parameter else os.environ[match[1]]

    expanded = VARIABLE.sub(value, source)
    try:
        url = make_url(expanded)
    except (ArgumentError, ValueError):
        url = None
    # With a bare @ or / in the password, a part of it would be taken for the host and shown in errors.
    if url is None or "@" in (url.host or "") or (url.host and "@" in (url.database or "")):
        raise InputError(URL_FORM)
    if url.get_backend_name() not in _FILE_DATABASES:
        return url
    path = Path((url.database or "").removeprefix("file:")).expanduser()
    if not path.is_file():
        raise InputError("there is no such database file")
    if url.get_backend_name() == "sqlite":
        return url.set(database=path.resolve().as_uri()).update_query_dict({"mode": "ro", "uri": "true"})
    return url


def _is_busy(error: Exception) -> bool:
    return bool(re.search("database is locked|deadlock|timeout|could not set lock", str(_cause(error)), re.IGNORECASE))


def _cause(error: Exception) -> Exception:
    return getattr(error, "orig", None) or error


def _told(error: Exception, url: "URL") -> str:
    """The driver's own words, without the password."""
    text = " ".join(str(_cause(error)).split())
    secrets = [url.password, *(value for key, value in url.query.items() if re.search("pass|pwd|secret|token", key))]
    for secret in filter(None, secrets):
        text = text.replace(str(secret), HIDDEN)
    return text
