"""No shipped statement reads the nodes of other datasets."""

import re

from support import ROOT, small_lattice

from fca.gateway.statements import names_in, statement
from fca.graph.browser import favourites

NAMES = [f"{folder}/{name}" for folder in ("queries", "views") for name in names_in(folder)]
NAMES += ["remove/links", "remove/set", "annotations/find", "load/concept_values"]
NAMES += ["lookup/kinds"]
LISTS = {
    name: []
    for name in ("ids", "nodes", "keys", "attributes", "objects", "clauses", "identity", "identities", "firsts")
}


def scans(plan):
    own = [plan["args"]["Details"]] if "Scan" in plan["operatorType"] else []
    return own + [each for child in plan.get("children", ()) for each in scans(child)]


def wide_scans(graph, text):
    parameters = {
        each: {"limit": 1, "filters": {}, "ours": {}, "values": {}, **LISTS}.get(each, "0")
        for each in re.findall(r"\$(\w+)", text)
    }
    plan = graph.gateway._driver.execute_query("EXPLAIN " + text, parameters).summary.plan
    return [each for each in scans(plan) if not re.search("FcaDataset|FcaLattice|CURRENT", each)]


def test_every_plan_seeks(graph):
    lattice = small_lattice()
    graph.publish("planned", lattice, "m0 requires m1", rules=lattice.rules())
    graph.gateway._driver.execute_query("CALL db.prepareForReplanning()")
    texts = [*map(statement, NAMES), *favourites().values()]
    for label in ("FcaObject", "FcaRule"):
        texts += [
            statement("lookup/members", label=label, chosen=True),
            statement("annotations/successors", label=label),
            statement("annotations/candidates", label=label, owner_key="lattice", may_be_linked=True),
        ]
    for measure, unknown in (("becr", False), ("support", False), ("delta", False), ("lift", True)):
        texts += [
            statement(name, measure=measure, sometimes_unknown=unknown) for name in ("queries/top", "lookup/ties")
        ]
    texts += re.findall(r"```cypher\n(.*?)```", (ROOT / "docs/cookbook.md").read_text("utf-8"), re.DOTALL)
    assert [(text, found) for text in texts if (found := wide_scans(graph, text))] == []
    assert wide_scans(graph, "MATCH (c:FcaConcept {key: $key}) RETURN c")
