"""Contexts that need no file."""

from dataclasses import replace

from ..context import Context
from ..errors import unknown
from .network import from_network
from .sources import EXAMPLE_PREFIX

_SOUTHERN_WOMEN = f"{EXAMPLE_PREFIX}southern-women"


def example(source: str) -> Context:
    """Which of 18 women attended which of 14 events (Davis, Gardner and Gardner, 1941), from networkx."""
    if source != _SOUTHERN_WOMEN:
        raise unknown("example", source, [_SOUTHERN_WOMEN])
    import networkx as nx

    return replace(from_network(nx.davis_southern_women_graph()), source=source)
