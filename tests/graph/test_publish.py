import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from support import (
    CURRENT,
    EDGE_CASES,
    assert_expected,
    assert_same_concepts,
    context_of,
    known,
    lattice_of,
    nodes_of,
    one,
    random_context,
    small_lattice,
    write,
)

import fca
from fca import disk
from fca.gateway.connection import require_recent
from fca.graph import annotations, batches, publish
from fca.graph.schema import FORMAT


@pytest.mark.parametrize("name", ["table1", "southern-women", "coin-toss"])
def test_every_expected_value_read_back(graph, name):
    graph.publish(name, fca.build_lattice(fca.read_context(known(f"paper/{name}.cxt"))))
    counts = graph.cypher(
        CURRENT + "MATCH (c:FcaConcept {lattice: l.id}) RETURN c.key, COUNT { (c)-[:SUBCONCEPT_OF]->() }", name=name
    )
    assert_expected(name, graph.top(name, limit=None), dict(counts.to_numpy().tolist()))


@pytest.mark.parametrize("name", EDGE_CASES)
@pytest.mark.parametrize("min_support", [0, 2])
def test_edge_cases_read_back(graph, name, min_support):
    lattice = fca.build_lattice(context_of(EDGE_CASES[name]), min_support)
    graph.publish("edge", lattice, allow_empty=True)
    assert_same_concepts(graph.top("edge", "leverage", None), lattice.to_frame(), but=())


def test_the_whole_graph_model_over_many_batches(graph, monkeypatch):
    monkeypatch.setattr(batches, "_NODES", 16)
    monkeypatch.setattr(batches, "_RELATIONSHIPS", 40)
    lattice = fca.build_lattice(random_context(1, 40, 9, 0.45), 2)
    graph.publish("model", lattice)
    keys = lattice.measure("key")

    def pairs(pattern):
        return sorted(graph.cypher(CURRENT + "MATCH " + pattern, name="model").to_numpy().tolist())

    assert pairs("(a:FcaConcept {lattice: l.id})-[:SUBCONCEPT_OF]->(b) RETURN a.key, b.key") == sorted(
        keys[lattice.covers].tolist()
    )
    assert pairs("(l)-[:TOP]->(c) RETURN c.key, c.caption") == [[keys[0], "(all)"]]
    crosses = lattice.context.to_frame()
    held = crosses.stack()
    assert pairs("(o:FcaObject {lattice: l.id})-[:HAS]->(a) RETURN o.name, a.name") == sorted(
        map(list, held.index[held])
    )
    for label, table, members in (("FcaObject", crosses, lattice.intent), ("FcaAttribute", crosses.T, lattice.extent)):
        expected = [
            [name, keys[row]]
            for name, line in table.iterrows()
            for row in range(len(lattice))
            if members(row) == list(line.index[line])
        ]
        assert (
            pairs(f"(n:{label} {{lattice: l.id}})-[:INTRODUCED_IN]->(c) RETURN n.name, c.key") == sorted(expected) != []
        )


def test_identifiers_keep_their_type_and_attributes_their_origin(graph):
    frame = pd.DataFrame({"colour": ["red", "red", "blue"]}, index=[7, "seven", (1, 2)])
    graph.publish("typed", fca.build_lattice(fca.Context.from_frame(frame)))
    assert set(graph.query("extent", "typed", key="0" * 16)["source_id"]) == {7, "seven", "(1, 2)"}
    attribute = "MATCH (a:FcaAttribute {lattice: l.id, name: 'colour=red'}) RETURN [a.column, a.value]"
    assert one(graph, CURRENT + attribute, name="typed") == ["colour", "red"]


@pytest.mark.parametrize("label", ["FcaConcept", "FcaObject", "FcaAttribute"])
def test_a_handwritten_match_uses_an_index(graph, label):
    graph.publish("indexed", small_lattice())
    plan = graph.gateway._driver.execute_query(
        f"EXPLAIN {CURRENT} MATCH (n:{label} {{lattice: l.id}}) RETURN n", name="indexed"
    ).summary.plan
    assert f"RANGE INDEX n:{label}(lattice)" in str(plan)


def test_a_second_run_replaces_the_first_and_leaves_the_rest(graph):
    write(graph, "CREATE (:Customer {lattice: 'mine'})-[:HAS]->(:Concept {lattice: 'mine'})")
    other, first = (
        graph.publish("other", small_lattice(1)),
        graph.publish("twice", small_lattice(2), "m0 requires m1"),
    )
    before = nodes_of(graph, other)
    graph.publish("twice", small_lattice(3))
    assert (nodes_of(graph, first), nodes_of(graph, other)) == (0, before)
    assert sorted(graph.top("twice", limit=None)["key"]) == sorted(small_lattice(3).measure("key"))
    graph.drop("other")
    assert nodes_of(graph, other) == 0
    assert "other" not in set(graph.datasets()["dataset"])
    assert one(graph, "RETURN COUNT { (:Customer)-[:HAS]->(:Concept) }") == 1


def test_readers_see_whole_lattices_while_runs_overlap(graph):
    lattices = [fca.build_lattice(random_context(seed, 120, 18, 0.45)) for seed in range(3)]
    graph.publish("busy", lattices[0])
    seen, done = set(), threading.Event()

    def keep_reading():
        while not done.is_set():
            seen.add(
                one(graph, CURRENT + "RETURN COUNT { (:FcaConcept {lattice: l.id})-[:SUBCONCEPT_OF]->() }", name="busy")
            )

    with ThreadPoolExecutor(3) as pool:
        reader = pool.submit(keep_reading)
        try:
            list(pool.map(lambda lattice: graph.publish("busy", lattice), lattices[1:]))
        finally:
            done.set()
        reader.result()
    assert seen <= {len(lattice.covers) for lattice in lattices}
    assert len(seen) > 1
    graph.clean_up()
    assert one(graph, "RETURN COUNT { (:FcaLattice {dataset: 'busy'}) }") == 1


def test_two_runs_can_remove_one_lattice_at_once(graph, monkeypatch):
    monkeypatch.setattr(annotations, "NODES_AT_ONCE", 20)
    old = graph.publish("contested", fca.build_lattice(random_context(0, 60, 14, 0.45)))
    graph.publish("contested", small_lattice(), clean_up=False)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: graph.clean_up(), range(3))) == [0, 0, 0]
    assert nodes_of(graph, old) == 0


def test_an_old_lattice_outlives_a_reader_and_the_next_run_removes_it(graph):
    old = graph.publish("read", small_lattice())
    with graph.gateway._driver.session() as session, session.begin_transaction() as reader:
        reader.run("RETURN 1").consume()
        graph.publish("read", small_lattice(1), clean_up=False)
        assert graph.clean_up(wait=0.2) == 1
        assert nodes_of(graph, old) > 0
    graph.publish("unrelated", small_lattice())
    assert nodes_of(graph, old) == 0


def test_a_load_with_wrong_counts_never_becomes_current(graph, monkeypatch):
    kept = graph.publish("checked", small_lattice())
    whole = batches.concept_batches
    monkeypatch.setattr(batches, "_NODES", 4)
    monkeypatch.setattr(batches, "concept_batches", lambda *given: (whole(*given)[0], []))
    with pytest.raises(fca.ServerError, match="was not used"):
        graph.publish("checked", small_lattice(1))
    graph.clean_up()
    assert one(graph, "MATCH (l:FcaLattice {dataset: 'checked'}) RETURN collect(l.id)") == [kept]


def test_a_repeated_batch_is_written_once_and_only_a_dead_load_is_removed(graph):
    (batch,) = batches.attribute_batches(small_lattice().context, np.arange(6))
    with graph.locks.hold("halted"), fca.connect() as other:
        begun = graph.gateway.write(
            "load/begin", format=FORMAT, token="halted", reused=None, properties={"dataset": "halted"}
        )
        new = begun[0]["lattice"]["id"]
        graph.gateway.write("load/batches", lattice=new, count=2)
        for _ in range(2):
            publish.write_once(graph.gateway, new, 0, batch)
        other.clean_up()
        assert one(graph, "RETURN COUNT { (:FcaAttribute {lattice: $id}) }", id=new) == 6
    graph.clean_up()
    assert nodes_of(graph, new) == 0
    with pytest.raises(fca.ServerError, match="given up"):
        publish.write_once(graph.gateway, new, 1, batch)


def test_every_batch_and_the_switch_can_be_committed_twice(graph, monkeypatch):
    """As the driver does when it never hears that a commit succeeded."""
    monkeypatch.setattr(batches, "_NODES", 8)
    monkeypatch.setattr(batches, "_RELATIONSHIPS", 40)
    lattice, once = small_lattice(), graph.gateway.transact

    def size_of(number):
        return one(graph, "MATCH (n {lattice: $id}) RETURN [count(n), sum(COUNT { (n)--() })]", id=number)

    expected = size_of(graph.publish("repeated", lattice, "m0 requires m1", rules=lattice.rules()))
    monkeypatch.setattr(graph.gateway, "transact", lambda work: [once(work), once(work)][1])
    for _ in range(2):
        assert size_of(graph.publish("repeated", lattice, rules=lattice.rules(), keep=1)) == expected
    assert len(graph.query("history", "repeated")) == 3


def test_a_kept_lattice_is_brought_up_to_date_unless_it_is_damaged(graph):
    rows = {"ann": "ab", "bob": "bc"}
    node = CURRENT + "MATCH (o:FcaObject {lattice: l.id, name: 'ann'}) RETURN elementId(o)"
    first, ann = graph.publish("reused", lattice_of(**rows), keep=1), one(graph, node, name="reused")
    second = graph.publish("reused", lattice_of(**rows, cy="c"))
    assert (graph.publish("reused", lattice_of(**rows, cy="d")), one(graph, node, name="reused")) == (first, ann)
    assert list(graph.query("history", "reused")["state"]) == ["current", "kept", "removed"]
    write(graph, "MATCH (c:FcaConcept {lattice: $id, caption: 'a'}) DETACH DELETE c", id=second)
    lattice = lattice_of(**rows, cy="e")
    assert graph.publish("reused", lattice) > second and nodes_of(graph, second) == 0
    assert_same_concepts(graph.top("reused", limit=None), lattice.to_frame(), but=())


def test_a_disk_without_room_is_refused_before_anything_is_written(graph, monkeypatch, tmp_path):
    monkeypatch.setattr(graph.gateway, "folder", tmp_path)
    monkeypatch.setattr(disk, "_RESERVE", 1 << 60)
    with pytest.raises(fca.ServerError, match=r"disk that holds .* is too full"):
        graph.publish("roomless", small_lattice())
    assert one(graph, "RETURN COUNT { (:FcaLattice {dataset: 'roomless'}) }") == 0


def test_a_newer_format_is_refused(graph):
    graph.publish("first", small_lattice())
    write(graph, "MATCH (g:FcaGraph) SET g.format = $format", format=FORMAT + 1)
    try:
        for action in (fca.connect, lambda: graph.publish("first", small_lattice())):
            with pytest.raises(fca.InputError, match="upgrade fca-graph"):
                action()
    finally:
        write(graph, "MATCH (g:FcaGraph) SET g.format = $format", format=FORMAT)


def test_a_name_too_long_to_index_is_refused(graph):
    with pytest.raises(fca.LimitError, match="cannot index"):
        graph.publish("long", fca.build_lattice(fca.Context.from_sets({1: ["x" * 9000]})))


def test_unknown_stabilities_are_null_and_rank_by_their_lower_bound(graph):
    lattice = fca.build_lattice(random_context(0, 100, 90, 0.93), 97)
    assert np.isnan(lattice.measure("log_stability")[1:]).any()
    graph.publish("bounded", lattice)
    top, expected = graph.top("bounded", "log_stability", count_ties=True), lattice.top("log_stability")
    assert (list(top["key"]), top.attrs["ties"]) == (list(expected["key"]), expected.attrs["ties"])
    assert_same_concepts(top, expected, but=())
    nulls = "RETURN COUNT { MATCH (c:FcaConcept {lattice: l.id}) WHERE c.log_stability IS NULL }"
    assert one(graph, CURRENT + nulls, name="bounded") == np.isnan(lattice.measure("log_stability")).sum()


def test_each_transaction_is_told_of_the_writes_before_it(graph, caplog):
    """In a cluster, a follower would otherwise answer from an earlier state."""
    write(graph, "CREATE (:Passing)")
    with caplog.at_level("DEBUG", "neo4j"):
        graph.datasets()
    begun = [line for line in caplog.messages if "C: BEGIN" in line]
    assert begun and all("'bookmarks': ['" in line for line in begun)


@pytest.mark.parametrize(
    ("agent", "is_refused"), [("5.9.0", True), ("4.4.30", True), ("5.27-aura", False), ("2026.08.1", False)]
)
def test_an_old_server_is_refused_at_once(agent, is_refused):
    with pytest.raises(fca.ServerError, match=r"5\.26 or later") if is_refused else nullcontext():
        require_recent("bolt://server", f"Neo4j/{agent}")
