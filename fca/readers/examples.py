"""Contexts that need no file."""

from ..context import Context
from ..errors import unknown

EXAMPLE_PREFIX = "example:"
_SOUTHERN_WOMEN = f"{EXAMPLE_PREFIX}southern-women"


def example(source: str) -> Context:
    """Which of 18 women attended which of 14 events (Davis, Gardner and Gardner, 1941), from networkx."""
    if source != _SOUTHERN_WOMEN:
        raise unknown("example", source, [_SOUTHERN_WOMEN])
    import networkx as nx

    network = nx.davis_southern_women_graph()
    context = Context.from_sets({woman: network[woman] for woman in network.graph["top"]}, network.graph["bottom"])
    return Context(context.source_ids, context.attributes, context.rows, source=source)
