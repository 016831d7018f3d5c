"""Writing a lattice to Neo4j, and removing it."""

import csv
import gc
import itertools
import json
import statistics
import subprocess
import time
from functools import partial
from pathlib import Path

from timing import at_least, at_most, duration, race, ratio
from workloads import adult

import fca
from fca.graph.schema import ensure_schema
from fca.local import Home, LocalNeo4j, start, stop

USUAL_BATCH = 10_000
IDENTITY = {"FcaConcept": "key", "FcaObject": "name", "FcaAttribute": "name"}
LINKS = [
    ("FcaConcept", "SUBCONCEPT_OF", "FcaConcept"),
    ("FcaObject", "HAS", "FcaAttribute"),
    ("FcaObject", "INTRODUCED_IN", "FcaConcept"),
    ("FcaAttribute", "INTRODUCED_IN", "FcaConcept"),
]
SIZE = """MATCH (n:FcaConcept|FcaObject|FcaAttribute) WHERE n.lattice = $lattice
          RETURN count(n) AS nodes, sum(size(keys(n))) AS properties, sum(COUNT { (n)-->() }) AS relationships"""


def _tables(graph, lattice):
    """A published lattice read back, so that the other loaders write the same graph from ready-made rows."""

    def rows(text):
        return graph.gateway.table(text, {"lattice": lattice})[1]

    nodes = {
        label: [row["n"] for row in rows(f"MATCH (n:{label} {{lattice: $lattice}}) RETURN n")] for label in IDENTITY
    }
    links = {
        (a, kind, b): rows(
            f"MATCH (a:{a} {{lattice: $lattice}})-[:{kind}]->(b) RETURN a.{IDENTITY[a]} AS a, b.{IDENTITY[b]} AS b"
        )
        for a, kind, b in LINKS
    }
    return nodes, links


def _load_as_usual(graph, number, nodes, links):
    def write(text, **parameters):
        graph.gateway.transact(lambda transaction: transaction.run_text(text, parameters))

    def match(name, label):
        key, node = IDENTITY[label], f"{name}:{label}"
        return f"MATCH ({node} {{lattice: $lattice, {key}: row.{name}}}) USING INDEX {node}(lattice, {key})"

    stages = [
        (f"MERGE (n:{label} {{lattice: $lattice, {key}: row.{key}}}) SET n += row", nodes[label])
        for label, key in IDENTITY.items()
    ]
    stages += [
        (f"{match('a', a)} {match('b', b)} MERGE (a)-[:{kind}]->(b)", rows) for (a, kind, b), rows in links.items()
    ]
    write("CREATE (:FcaLattice {id: $id, dataset: 'usual', state: 'retired', retired_at: datetime('2000')})", id=number)
    for text, rows in stages:
        for first in range(0, len(rows), USUAL_BATCH):
            write(f"UNWIND $rows AS row {text}", rows=rows[first : first + USUAL_BATCH], lattice=number)
    return number


def _import_offline(nodes, links, size):
    """The importer's time and that of building our indexes. Writing its files and starting Neo4j are free."""
    home, arguments = Home(Path("offline").resolve()), []
    home.path.mkdir()
    (home.path / "software").symlink_to(Home.default().path / "software")
    types = {str: "string", int: "long", float: "double", bool: "boolean", list: "string[]"}

    def save(option, header, rows):
        path = home.path / f"{len(arguments)}.csv"
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(itertools.chain([header], rows))
        arguments.append(f"{option}={path}")

    def cell(value):
        return (
            ";".join(value) if isinstance(value, list) else json.dumps(value) if not isinstance(value, str) else value
        )

    for label, rows in nodes.items():
        header = [f":ID({label})", "lattice:long", *(f"{name}:{types[type(value)]}" for name, value in rows[0].items())]
        cells = ([row[IDENTITY[label]], 1, *(cell(row[name]) for name in rows[0])] for row in rows)
        save(f"--nodes={label}", header, cells)
    for (a, kind, b), rows in links.items():
        save(f"--relationships={kind}", [f":START_ID({a})", f":END_ID({b})"], (row.values() for row in rows))
    server = LocalNeo4j(home)
    home.create_credentials()
    server.folder.mkdir()
    server.prepare()
    started = time.perf_counter()
    command = [*server._java, "org.neo4j.cli.AdminTool", "database", "import", "full", *arguments]
    subprocess.run(command, env=server._environment(), check=True, capture_output=True)
    seconds = time.perf_counter() - started
    start([server])
    try:
        with fca.connect(server.address, password=server.login[1]) as graph:
            started = time.perf_counter()
            ensure_schema(graph.gateway)
            seconds += time.perf_counter() - started
            assert graph.cypher(SIZE, lattice=1)[["nodes", "relationships"]].equals(size[["nodes", "relationships"]])
    finally:
        stop([server])
    return seconds


def _timed(work):
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def publishing(data):
    """Into a warm server that holds nothing else of this size."""
    lattice, ids, removals = fca.build_lattice(fca.read_context(data / "mushroom.dat")), itertools.count(-1, -1), []

    def drop():
        if "loaded" in set(graph.datasets()["dataset"]):
            removals.append(_timed(lambda: graph.drop("loaded"))[1])
        graph.clean_up()

    with fca.connect() as graph:
        first = graph.publish("loaded", lattice)
        (nodes, links), size = _tables(graph, first), graph.cypher(SIZE, lattice=first)
        for row in itertools.chain(*nodes.values()):
            del row["lattice"]
        # The collector would walk the other loaders' rows during every load.
        gc.freeze()
        assert graph.cypher(SIZE, lattice=_load_as_usual(graph, next(ids), nodes, links)).equals(size)
        drop()
        contenders = [lambda: graph.publish("loaded", lattice), lambda: _load_as_usual(graph, next(ids), nodes, links)]
        (ours, usual), _ = race(contenders, 2, drop, warm_up=False)
        removal, offline = statistics.median(removals), _import_offline(nodes, links, size)
    gc.unfreeze()
    at_least("publishing mushroom against the usual loader", 3.5, usual / ours)
    at_least("publishing mushroom against the offline importer and indexes", 1, offline / ours)
    at_least("removing mushroom against publishing it", 1, ours / removal)
    yield "work", "time", "against `graph.publish`"
    for name, each in {
        "`graph.publish`": ours,
        "the usual loader": usual,
        "the offline importer and indexes": offline,
        "removing": removal,
    }.items():
        yield name, duration(each), ratio(each, ours)


def near_the_limit(data):
    """Each is published once, on the local server's default settings."""
    lattices = [fca.build_lattice(each) for each in (fca.read_context(data / "mushroom.dat"), adult(data))]
    yield "concepts", "covers", "time", "for each cover"
    paces = []
    with fca.connect() as graph:
        for number, lattice in enumerate(lattices):
            lattice.to_frame([0])
            _, seconds = _timed(partial(graph.publish, f"sized {number}", lattice))
            paces.append(seconds / len(lattice.covers))
            yield f"{len(lattice):,}", f"{len(lattice.covers):,}", duration(seconds), f"{paces[-1] * 1e6:.1f} µs"
    at_most(f"publishing {len(lattice):,} concepts against mushroom, for each cover", 1.5, paces[1] / paces[0])
