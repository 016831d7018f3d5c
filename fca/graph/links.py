"""Joins each object to the user's own node that has its identifier."""

import re
from collections import defaultdict
from typing import Any

from ..errors import InputError
from ..gateway import Gateway, Row
from ..gateway.statements import statement_on_label
from ..option_names import option

_LINKS_AT_ONCE = 10_000


def parse_link(link: str) -> tuple[str, str]:
    """The label and the property."""
    found = re.fullmatch(r":?(\w[\w ]*)\.(.+)", link.strip())
    if found is None or found[1].startswith("Fca"):
        raise InputError(
            f"a link names a label and a property of yours, as in {option('link', 'Customer.id')}; got {link!r}"
        )
    return found[1], found[2]


def update_links(gateway: Gateway, lattice: Row, link: str | None) -> None:
    """Makes the relationships that are missing, and removes those that no longer hold. It can be repeated."""
    if link is None and "linked_to" not in lattice:
        return
    label, name = (None, None) if link is None else parse_link(link)
    own_nodes: dict[str, dict[str, Any]] = defaultdict(dict)
    if label is not None:
        found = gateway.table(statement_on_label("links/own_nodes", label), {"property": name})[1][0]
        for node, value in zip(found["ids"], found["values"], strict=True):
            own_nodes[_as_text(value)][node] = value

    objects = gateway.read("links/objects", lattice=lattice["id"])[0]
    missing: list[list[Any]] = []
    stale: list[list[Any]] = []
    unlinked = 0
    for node, value, linked in zip(objects["ids"], objects["values"], objects["linked"], strict=True):
        wanted = own_nodes.get(_as_text(value), {})
        missing += [[node, other, held] for other, held in wanted.items() if other not in linked]
        stale += [[node, other] for other in linked if other not in wanted]
        unlinked += not wanted
    for statement, links in (("links/remove", stale), ("links/add", missing)):
        for start in range(0, len(links), _LINKS_AT_ONCE):
            chosen = links[start : start + _LINKS_AT_ONCE]
            gateway.write(statement, lattice=lattice["id"], links=chosen, label=label, property=name)
    properties = {"linked_to": link, "unlinked_count": None if link is None else unlinked}
    gateway.write("load/provenance", lattice=lattice["id"], properties=properties)


def _as_text(value: Any) -> str:
    """A table's 7 is the graph's "7" and 7.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
