"""Commands for the local servers."""

import os
from typing import TYPE_CHECKING

from .options import PRINTED, Output
from .output import show, tell

if TYPE_CHECKING:
    from fca.local import Server


def _servers() -> "list[Server]":
    from fca.local import LocalNeo4j, LocalPrefect

    return [LocalPrefect(), LocalNeo4j()]


def up() -> None:
    """Start the local Neo4j and Prefect servers, installing what is missing."""
    from fca.local import start

    start(_servers())
    status()


def down() -> None:
    """Stop the local servers. Their data stays."""
    from fca.local import stop

    stopped = " and ".join(server.name for server in stop(_servers()))
    tell(f"Stopped {stopped}." if stopped else "No local server was running.")


def status(*, output: Output = PRINTED) -> None:
    """Show whether the local servers are running, and where."""
    import pandas as pd

    output.check()
    rows = []
    for server in _servers():
        state = "running" if server.is_ready() else "starting" if server.processes() else "stopped"
        places = (server.address, server.page) if state == "running" else (None, None)
        rows.append((server.name, state, *places))
    show(pd.DataFrame(rows, columns=["server", "state", "address", "page"]), output)
    if server.home.credentials_file.exists():
        tell(f"The logins are in {server.home.credentials_file}.")
    for variable in ("NEO4J_URI", "PREFECT_API_URL"):
        if os.environ.get(variable):
            tell(f"{variable} is set, so runs use that server instead of the local one.")


COMMANDS = (up, down, status)
