"""The `fca view` command."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import fca
from fca.reading_options import READING

from .analysis import checked_recipe, read_telling
from .flags import with_flags
from .options import PRINTED
from .output import tell
from .pictures import EVERY, Subject, resolved

if TYPE_CHECKING:
    from fca.graph.client import Graph
    from fca.view import Explorer


@with_flags(*READING, constraints="Files of formulas to start with. By default a dataset's named sets.")
def view(
    source: str | None = None,
    /,
    *,
    target: str | None = None,
    port: int | None = None,
    browser: Annotated[bool, Parameter(negative="--no-browser")] = True,
    subject: Subject = EVERY,
    **options: Any,
) -> None:
    """Explore a file or a published dataset in your browser, starting from its findings.

    Parameters
    ----------
    source
        A file, a database URL, example:penguins, or the name of a dataset.
    target
        Show each group's rate of this value, such as Churn=Yes. By default a dataset's own.
    port
        By default 8642, or any free one if that is taken.
    browser
        Open the address, besides printing it.
    """
    name, is_file = resolved(source, subject, options)
    if is_file:
        _serve(_explorer_of_file(name, target, options), port, browser)
        return
    given = [fca.read_constraints(path) for path in options.get("constraints", ()) if path]
    with fca.connect() as graph:
        _serve(explorer_of_dataset(graph, name, target, given, subject.set_name), port, browser)


def _explorer_of_file(source: str, target: str | None, options: dict[str, Any]) -> "Explorer":
    from fca.formulas import as_constraints
    from fca.readers import default_name
    from fca.view import Explorer

    recipe, reading = checked_recipe(source, options, PRINTED)
    constraints = None if recipe.formulas is None else as_constraints(recipe.formulas)
    try:
        name = default_name(source)
    except fca.InputError:
        name = "query"
    return Explorer(read_telling(source, reading), name, target=target or None, constraints=constraints)


def explorer_of_dataset(
    graph: "Graph", name: str, target: str | None, given: "list[fca.Constraints]", set_name: str | None
) -> "Explorer":
    """With no formulas given and no set named, those of all the dataset's sets apply, as in its findings."""
    from fca.formulas import as_constraints
    from fca.view import Explorer

    facts = graph.describe(name)
    set_names = [] if set_name is None else [set_name]
    if not given and not set_names:
        set_names = [each["name"] for each in facts["sets"]]
    sets = [*given, *(graph.constraint_set(name, each) for each in set_names)]
    return Explorer(
        graph.context(name),
        name,
        target=facts.get("target") if target is None else target or None,
        constraints=as_constraints(sets) if sets else None,
        published_intent=partial(_published_intent, graph, name),
    )


def _published_intent(graph: "Graph", name: str, key: str) -> list[str] | None:
    try:
        return list(graph.query("concept", name, key=key)["intent"].iloc[0])
    except fca.InputError:
        return None


def _serve(explorer: "Explorer", port: int | None, opens_browser: bool) -> None:
    import threading
    import webbrowser

    from fca.view import Server

    server = Server(explorer, port)
    with suppress(KeyboardInterrupt):
        print(server.address, flush=True)
        tell("Open this address on this computer. Press Ctrl-C to stop.")
        if opens_browser:
            # A browser in the terminal returns only when it is closed, and needs its answers before that.
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.run()


COMMANDS = (view,)
