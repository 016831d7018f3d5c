"""Commands that show a lattice."""

from typing import Annotated
from urllib.parse import quote, urlencode

from cyclopts import Parameter

import fca

from .output import tell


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


COMMANDS = (browse,)
