"""Commands for the local servers."""

import os
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote, urlencode

from cyclopts import Parameter

import fca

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


def browse(dataset: str, /, *, set_name: Annotated[str | None, Parameter(name="--set")] = None) -> None:
    """Open Neo4j Browser with a query that draws a dataset's largest concepts.

    Parameters
    ----------
    set_name
        Draw the hierarchy of this named constraint set.
    """
    import webbrowser

    from fca.graph.browser import drawing_query
    from fca.graph.gateway import Neo4jSettings
    from fca.local import LocalNeo4j

    with fca.connect() as graph:
        text = drawing_query(graph.gateway, dataset, set_name)
    if Neo4jSettings().uri:
        tell("Paste this into your server's Neo4j Browser:")
        print(text)
        return
    server = LocalNeo4j()
    fields = {"dbms": f"bolt://neo4j@localhost:{server.ports[0]}", "cmd": "edit", "arg": text}
    address = f"{server.page}?{urlencode(fields, quote_via=quote)}"
    print(address, flush=True)
    tell(f"Log in with the password in {server.home.credentials_file}, and run the query in the editor.")
    webbrowser.open(address)


COMMANDS = (up, down, status, browse)
