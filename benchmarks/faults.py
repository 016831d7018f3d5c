"""Kills runs, and Neo4j, at seeded random moments, while a reader checks every answer.

python benchmarks/faults.py [KILLS] [SEED]
"""

import contextlib
import json
import random
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
from commands import PROGRAM
from servers import servers_of_its_own
from workloads import random_context

import fca
from fca.local import LocalNeo4j, start
from fca.local.home import write_private

CURRENT = "MATCH (:FcaDataset {name: 'nightly'})-[:CURRENT]->(l) "
WHOLE = CURRENT + (
    "MATCH (c:FcaConcept {lattice: l.id}) "
    "WITH l, count(c) AS concepts, sum(c.support) AS supports, sum(COUNT { (c)-[:SUBCONCEPT_OF]->() }) AS covers "
    "RETURN concepts, supports, covers, COUNT { (:FcaObject {lattice: l.id})-[:HAS]->() }, "
    "COUNT { (o:FcaObject {lattice: l.id}) WHERE o.note = o.name }"
)
ANNOTATE = (
    CURRENT + "MATCH (o:FcaObject {lattice: l.id}) SET o.note = o.name CREATE (:Customer {name: o.name})-[:IS]->(o)"
)
ANNOTATIONS = CURRENT + "MATCH (c:Customer)-[:IS]->(o {lattice: l.id}) WHERE o.note = c.name RETURN count(*)"
STATES = """MATCH (l:FcaLattice) WHERE l.state <> 'current'
            RETURN DISTINCT CASE WHEN l.state = 'loading' AND l.serial <> l.id THEN 'in a difference'
                                 WHEN l.unsettled THEN 'unsettled' ELSE l.state END AS state"""
SHARE_OF_SERVER_KILLS = 0.2
OBJECTS = 300
DENSITIES = (0.36, 0.362, 0.364, 0.37)
# How many lattices a run keeps. With one or two, it writes a difference.
KEEPS = (0, 1, 1, 1, 1, 1, 1, 2)


def answers_of(lattice):
    whole = len(lattice), int(lattice.supports.sum()), len(lattice.covers), len(lattice.context.rows.values), OBJECTS
    return whole, tuple(lattice.top()["key"])


def keep_reading(server, right, done):
    """No answer, while Neo4j is down, is not a wrong one."""
    tally = Counter()
    while not done.wait(0.02):
        try:
            with fca.connect(server.address, password=server.login[1]) as graph:
                while not done.wait(0.1):
                    for answer in (tuple(graph.cypher(WHOLE).to_numpy().ravel()), tuple(graph.top("nightly")["key"])):
                        tally["right answers" if answer in right else f"WRONG: {answer}"] += 1
        except fca.ServerError:
            time.sleep(0.5)
    return tally


def run(number, keep=1):
    command = [PROGRAM, "run", f"{number}.csv", "--dataset", "nightly", "--keep", str(keep)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def finish(process):
    errors = process.communicate()[1]
    assert process.returncode == 0, errors


def _unused_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def main(kills=50, seed=1):
    chance, server, tally, done = random.Random(seed), LocalNeo4j(), Counter(), threading.Event()
    # On the usual ports, another Neo4j could step in while this one is down.
    write_private(server.folder / "ports.json", json.dumps([_unused_port(), _unused_port()]))
    right = set()
    for number, density in enumerate(DENSITIES):
        random_context(OBJECTS, 24, density).to_frame().rename("row {}".format).to_csv(f"{number}.csv")
        right.update(answers_of(fca.build_lattice(fca.read_context(f"{number}.csv"))))
    finish(run(0))
    with fca.connect() as graph, ThreadPoolExecutor(1) as pool, contextlib.ExitStack() as stack:
        graph.gateway.transact(lambda transaction: transaction.run_text(ANNOTATE, {}))
        reader = pool.submit(keep_reading, server, right, done)
        stack.callback(done.set)

        def locked_run():
            """Returns once the run has the lock, since a kill during its imports would prove little."""
            current = graph.describe("nightly")["source"]
            others = [number for number in range(len(DENSITIES)) if not current.endswith(f"{number}.csv")]
            process = run(chance.choice(others), chance.choice(KEEPS))
            while graph.cypher("MATCH (k:FcaLock {pid: $pid}) RETURN k", pid=process.pid).empty:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.05)
            return process, time.monotonic()

        process, started = locked_run()
        finish(process)
        usual = time.monotonic() - started
        while tally["kills"] < kills:
            process, started = locked_run()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(chance.uniform(0, usual))
                # Runs get quicker as Neo4j warms up.
                usual = time.monotonic() - started
                finish(process)
                continue
            states = sorted(graph.cypher(STATES)["state"])
            victim = "Neo4j" if chance.random() < SHARE_OF_SERVER_KILLS else "the run"
            killed = server.processes() if victim == "Neo4j" else [process]
            for each in killed:
                each.kill()
            if victim == "Neo4j":
                # Until it has quite gone, its ports are taken.
                psutil.wait_procs(killed, 3)
                start([server])
                errors = process.communicate()[1]
                assert "Traceback" not in errors, errors
                tally["runs that outlived Neo4j's death"] += process.returncode == 0
            else:
                process.communicate()
            tally.update(["kills", f"kills of {victim} with other lattices {' and '.join(states) or 'absent'}"])
            assert tuple(graph.cypher(WHOLE).to_numpy().ravel()) in right
            assert graph.cypher(ANNOTATIONS).iloc[0, 0] == OBJECTS
        finish(run(0, keep=0))
        done.set()
        tally += reader.result()
        graph.clean_up()
        leftovers = CURRENT + "MATCH (n) WHERE n.lattice <> l.id OR n:FcaBatch|FcaLock|FcaRetired RETURN count(n)"
        assert graph.cypher(leftovers).iloc[0, 0] == 0
        assert graph.cypher(ANNOTATIONS).iloc[0, 0] == OBJECTS
    for name, count in sorted(tally.items()):
        print(f"{count:>7,} {name}")
    assert tally["right answers"] and not any(name.startswith("WRONG") for name in tally)


if __name__ == "__main__":
    with servers_of_its_own():
        main(*map(int, sys.argv[1:]))
