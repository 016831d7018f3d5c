"""The one way to Neo4j: settings, the driver, and its errors in the user's terms."""

import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import AuthError, BrokenRecordError, ConfigurationError, DriverError, Neo4jError
from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from ..errors import InputError, ServerError, TransientError
from ..option_names import option
from .statements import statement

T = TypeVar("T")
Row = dict[str, Any]

_OLDEST_SERVER = (5, 26)
_SIMPLE = {str, int, float, bool}
_NO_ROOM = re.compile("TransactionLogError|No space left|encountered a critical error")


class Neo4jSettings(BaseSettings):
    """Read from NEO4J_URI and its like. Without an address, the local server is meant."""

    model_config = SettingsConfigDict(env_prefix="NEO4J_", env_ignore_empty=True)

    uri: str | None = None
    username: str = "neo4j"
    password: SecretStr | None = None
    database: str | None = None


class VanishedError(ServerError):
    """Another transaction deleted a node that this one had found."""


class _Column(list[Any]):
    """The driver spells out every parameter for its debug log, even with that off: a third of our time in a load."""

    def __repr__(self) -> str:
        return f"<{len(self)} values>"


class Transaction:
    def __init__(self, inner: neo4j.ManagedTransaction) -> None:
        self._inner = inner

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.run_text(statement(name), parameters)

    def run_text(self, text: str, parameters: Row) -> list[Row]:
        return [record.data() for record in self._inner.run(text, _unspelled(parameters))]


def _unspelled(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _unspelled(part) for name, part in value.items()}
    return _Column(value) if isinstance(value, list) else value


class Gateway:
    def __init__(
        self,
        uri: str,
        login: tuple[str, str] | None,
        database: str | None,
        login_source: str,
        folder: Path | None = None,
    ) -> None:
        """`folder` is where the local server keeps its data."""
        self.uri, self.folder, self._login_source = uri, folder, login_source
        # Marks this connection's writing transactions in SHOW TRANSACTIONS.
        self.tag = secrets.token_hex(8)
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=login,
                telemetry_disabled=True,
                fetch_size=-1,
                connection_timeout=10,
                initial_retry_delay=0.05,
                max_transaction_retry_time=30,
                notifications_min_severity="WARNING",
                notifications_disabled_classifications=["UNRECOGNIZED"],
            )
        except (ConfigurationError, ValueError) as error:
            raise InputError(f"NEO4J_URI must look like bolt://host:7687 or neo4j+s://host: {error}") from None
        # In a cluster, a read sees this connection's writes only if it is told of them.
        self._session = partial(
            self._driver.session, database=database, bookmark_manager=neo4j.GraphDatabase.bookmark_manager()
        )
        try:
            with self._translated():
                require_recent(uri, self._driver.get_server_info().agent)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._driver.close()

    @cached_property
    def database(self) -> str:
        return str(self.read("lookup/database")[0]["name"])

    def open_transactions(self) -> list[Row]:
        """The `id` of each other transaction on this database, and when it `started`."""
        return self.read("lookup/transactions", database=self.database)

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.table(statement(name), parameters)[1]

    def write(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: transaction.run(name, **parameters))

    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Runs `work` in one write transaction, again if it meets a deadlock or loses the connection."""
        with self._translated(), self._session() as session:
            return session.execute_write(neo4j.unit_of_work({"fca": self.tag})(lambda inner: work(Transaction(inner))))

    def table(self, text: str, parameters: Row, users_own: bool = False) -> tuple[list[str], list[Row]]:
        """The columns and rows of a read-only statement, with nodes as dictionaries."""

        def work(inner: neo4j.ManagedTransaction) -> tuple[list[str], list[Row]]:
            result = inner.run(text, parameters)
            columns = list(result.keys())
            return columns, [dict(zip(columns, map(_plain, row), strict=True)) for row in result]

        with self._translated(users_own), self._session() as session:
            return session.execute_read(work)

    @contextmanager
    def _translated(self, users_own: bool = False) -> Iterator[None]:
        try:
            yield
        except AuthError:
            raise ServerError(f"Neo4j at {self.uri} refused the login from {self._login_source}") from None
        except Neo4jError as error:
            code = error.code or ""
            if code.endswith("TransactionHookFailed"):
                raise ServerError(
                    f"Neo4j at {self.uri} refused to store more, as Aura does at the limit of its tier. Publish fewer "
                    f"concepts with {option('fit', 10_000)}; what was current is safe. It said: {error.message}"
                ) from None
            if users_own and code.endswith("AccessMode"):
                raise InputError("this statement writes, and only reading is allowed here") from None
            if users_own and ".ClientError." in code:
                raise InputError(f"Neo4j refused the statement: {error.message}") from None
            if _NO_ROOM.search(f"{code} {error.message}"):
                raise ServerError(
                    f"Neo4j at {self.uri} cannot write its files, most likely because its disk is full. Make room "
                    f"and restart it; what was current is safe. It said: {error.message}"
                ) from None
            kind = (
                VanishedError
                if code.endswith("EntityNotFound")
                else TransientError
                if error.is_retryable()
                else ServerError
            )
            raise kind(f"Neo4j at {self.uri} failed: {error.message}") from error
        except BrokenRecordError as error:
            raise InputError(f"the result holds a value that Python cannot: {error.__cause__ or error}") from None
        except (DriverError, OSError) as error:
            raise TransientError(f"cannot reach Neo4j at {self.uri}: {error}") from error


def require_recent(uri: str, agent: str) -> None:
    """An older server would stop at a syntax error, half-way through a run. Aura numbers its versions likewise."""
    found = re.match(r"Neo4j/(\d+)\.(\d+)", agent)
    if found and (int(found[1]), int(found[2])) < _OLDEST_SERVER:
        raise ServerError(f"{uri} runs {agent}, and fca-graph needs Neo4j 5.26 or later")


def _plain(value: Any) -> Any:
    if type(value) in _SIMPLE:
        return value
    if isinstance(value, neo4j.graph.Node | neo4j.graph.Relationship):
        return dict(value.items())
    if isinstance(value, neo4j.graph.Path):
        return list(map(_plain, value.nodes))
    if isinstance(value, dict):
        return {name: _plain(part) for name, part in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value


def open_gateway(settings: Neo4jSettings) -> Gateway:
    if settings.uri is not None:
        login = (settings.username, settings.password.get_secret_value()) if settings.password else None
        return Gateway(settings.uri, login, settings.database, "NEO4J_USERNAME and NEO4J_PASSWORD")
    from ..local import LocalNeo4j, start

    server = LocalNeo4j()
    start([server])
    return Gateway(server.address, server.login, "neo4j", str(server.home.credentials_file), server.folder)
