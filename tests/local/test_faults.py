"""A Neo4j of this file's own is killed, and then finds that it cannot write."""

import subprocess
import sys

import psutil
import pytest
from support import ROOT, assert_same_concepts, eventually, one, small_lattice

import fca
from fca.local import Home, LocalNeo4j, start, stop

PUBLISH = (
    "import fca, support; fca.connect().publish('faulty', fca.build_lattice(support.random_context(0, 400, 28, 0.4)))"
)
LOADING = "RETURN EXISTS { MATCH (l:FcaLattice {state: 'loading'}), (:FcaConcept {lattice: l.id}) }"


@pytest.fixture
def server(home, tmp_path, monkeypatch):
    (home.path / "software").mkdir(parents=True, exist_ok=True)
    (tmp_path / "software").symlink_to(home.path / "software")
    monkeypatch.setenv("FCA_HOME", str(tmp_path))
    monkeypatch.delenv("NEO4J_URI", raising=False)
    server = LocalNeo4j(Home(tmp_path))
    yield server
    kill(server)
    stop([server])


def kill(server):
    processes = server.processes()
    for process in processes:
        process.kill()
    psutil.wait_procs(processes, 60)


def test_the_last_good_lattice_survives_a_killed_server_and_a_full_disk(server):
    good = small_lattice()
    with fca.connect() as graph:
        graph.publish("faulty", good)
        with subprocess.Popen([sys.executable, "-c", PUBLISH], cwd=ROOT / "tests") as run:
            try:
                eventually(lambda: one(graph, LOADING))
                kill(server)
            finally:
                run.kill()
    start([server])
    with fca.connect() as graph:
        assert_same_concepts(graph.top("faulty", limit=None), good.to_frame(), but=())
        assert one(graph, LOADING)
        graph.publish("faulty", good)
        assert one(graph, "RETURN [COUNT { (:FcaConcept) }, COUNT { (:FcaBatch|FcaLock) }]") == [len(good), 0]

        # To Neo4j a limit on the size of files is a full disk, and setting one needs no privilege.
        server.processes()[0].rlimit(psutil.RLIMIT_FSIZE, (1, 1))
        with pytest.raises(fca.ServerError, match="its disk is full"):
            graph.publish("faulty", small_lattice(1))
    kill(server)
    with fca.connect() as graph:
        assert_same_concepts(graph.top("faulty", limit=None), good.to_frame(), but=())
