"""The folder that holds the local servers' software, data and credentials."""

import json
import logging
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from ..errors import ServerError

log = logging.getLogger("fca")


@dataclass(frozen=True)
class Home:
    path: Path

    @staticmethod
    def default() -> "Home":
        return Home(Path(os.environ.get("FCA_HOME") or user_data_path("fca-graph")).expanduser().resolve())

    @property
    def credentials_file(self) -> Path:
        return self.path / "credentials.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other commands from installing, starting or stopping meanwhile."""
        lock = FileLock(self.path / "lock")
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock.acquire(timeout=1)
        except Timeout:
            log.info("Waiting for another command that is starting or stopping the servers.")
            lock.acquire()
        except OSError as error:
            raise ServerError(f"cannot use {self.path} (FCA_HOME): {error.strerror}") from None
        try:
            yield
        finally:
            lock.release()

    def create_credentials(self) -> None:
        """Call with the lock held."""
        if not self.credentials_file.exists():
            users = {"neo4j": "neo4j", "prefect": "admin"}
            logins = {server: {"username": user, "password": secrets.token_hex(20)} for server, user in users.items()}
            write_private(self.credentials_file, json.dumps(logins, indent=2) + "\n")

    def login(self, server: str) -> tuple[str, str]:
        try:
            login = json.loads(self.credentials_file.read_text("utf-8"))[server]
            return login["username"], login["password"]
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise ServerError(f"{self.credentials_file} has no usable login for {server}: {error}") from None


def write_private(path: Path, content: str | bytes) -> None:
    """Replaces a file in one step, with one that only its owner can read."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, temporary = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(handle, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    Path(temporary).replace(path)
