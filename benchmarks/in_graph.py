"""Benchmarks against a real Neo4j."""

import itertools
import subprocess
import sys
from pathlib import Path

from timing import duration, race, ratio

import fca
from fca.graph.batches import concept_properties
from fca.graph.dataset import Dataset

USUAL_BATCH = 10_000
USUAL_CONCEPTS = "UNWIND $rows AS row MERGE (c:FcaConcept {lattice: $lattice, key: row.key}) SET c += row"
USUAL_COVERS = """
    UNWIND $rows AS row
    MATCH (a:FcaConcept {lattice: $lattice, key: row.lower}) USING INDEX a:FcaConcept(lattice, key)
    MATCH (b:FcaConcept {lattice: $lattice, key: row.upper}) USING INDEX b:FcaConcept(lattice, key)
    MERGE (a)-[:SUBCONCEPT_OF]->(b)"""
TEST_EVERY_CONCEPT = """
    MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l)
    MATCH (c:FcaConcept {lattice: l.id})
    WHERE all(clause IN $clauses WHERE
        none(m IN c.intent WHERE m IN clause.left) OR any(m IN c.intent WHERE m IN clause.right))
    WITH collect(c) AS compatible
    UNWIND compatible AS c
    WITH c WHERE NOT c.trivial AND c.support >= $floor
    RETURN c ORDER BY c.becr DESC, c.support DESC, c.key LIMIT 20"""


def publishing(data):
    """The usual loader gets its maps ready-made, and writes only concepts and covers."""
    lattice = fca.build_lattice(fca.read_context(data / "mushroom.dat"))
    columns = concept_properties(lattice, 0, len(lattice))
    concepts = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    covers = [{"lower": lower, "upper": upper} for lower, upper in lattice.measure("key")[lattice.covers].tolist()]
    ids = itertools.count(-1, -1)

    def write(text, **parameters):
        graph.gateway.transact(lambda transaction: transaction.run_text(text, parameters))

    def usual():
        number = next(ids)
        write("CREATE (:FcaLattice {id: $id, state: 'retired', retired_at: datetime({epochMillis: 0})})", id=number)
        for text, rows in ((USUAL_CONCEPTS, concepts), (USUAL_COVERS, covers)):
            for start in range(0, len(rows), USUAL_BATCH):
                write(text, rows=rows[start : start + USUAL_BATCH], lattice=number)
        loaded = graph.gateway.read("load/counts", lattice=number)[0]
        assert (loaded["concept_count"], loaded["cover_count"]) == (len(concepts), len(covers))

    with fca.connect() as graph:
        (ours, theirs), _ = race(
            [lambda: graph.publish("mushroom.dat", lattice, clean_up=False), usual], 2, graph.clean_up
        )
    yield "the usual loader", "`graph.publish`", "faster by"
    yield duration(theirs), duration(ours), ratio(theirs, ours)


def queries(data):
    rules = fca.read_constraints(data / "mushroom.adf")
    with fca.connect() as graph:
        graph.publish("mushroom", fca.build_lattice(fca.read_context(data / "mushroom.csv")))
        clauses = Dataset(graph.gateway, "mushroom").clause_maps(rules)
        (ours, theirs), (top, scanned) = race(
            [
                lambda: graph.top("mushroom", limit=20, constraints=rules),
                lambda: graph.cypher(TEST_EVERY_CONCEPT, dataset="mushroom", clauses=clauses, floor=82),
            ],
            15,
        )
        assert list(top["key"]) == [node["key"] for node in scanned["c"]]
        yield "query", "time"
        yield "top 20 under `mushroom.adf`, testing every concept", duration(theirs)
        yield "top 20 under `mushroom.adf`", f"{duration(ours)} ({ratio(theirs, ours)} faster)"
        key, other = top["key"][:2]
        negated = "class=p requires not odor=n"
        others = {
            "top 20 by an indexed measure": lambda: graph.top("mushroom", limit=20),
            "top 20 by another measure": lambda: graph.top("mushroom", "delta", 20),
            f"top 20 under `{negated}`": lambda: graph.top("mushroom", limit=20, constraints=negated),
            "`extent`": lambda: graph.query("extent", "mushroom", key=key),
            "`lower_neighbours`": lambda: graph.query("lower_neighbours", "mushroom", key=key),
            "`join`": lambda: graph.query("join", "mushroom", key=key, other=other),
            "`concepts_of_object`": lambda: graph.query("concepts_of_object", "mushroom", object=1),
            "`violations` of `mushroom.adf`": lambda: graph.violations("mushroom", rules),
            "adding `mushroom.adf` as a set": lambda: graph.add_constraints("mushroom", rules),
        }
        for name, ask in others.items():
            yield name, duration(race([ask], 3)[0][0])


def commands(data):
    """Whole commands, start-up included, with the servers running."""
    program = Path(sys.executable).with_name("fca")
    yield "command", "time"
    for words in (
        "run example:southern-women",
        "top southern-women",
        "concepts example:southern-women",
        "concepts mushroom.dat",
        "run chess.dat",
        "run mushroom.dat --dataset timed",
    ):
        command = [program, *(data / word if word.endswith(".dat") else word for word in words.split())]
        (seconds,), (run,) = race([lambda command=command: subprocess.run(command, capture_output=True)], 2)
        assert run.returncode == (2 if "chess" in words else 0), run.stderr
        yield f"`fca {words}`", duration(seconds)
