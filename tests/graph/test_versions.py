"""History, changes, kept lattices, locks, and graphs written by earlier releases."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import CURRENT, assert_same_concepts, customers, lattice_of, nodes_of, one, small_lattice, write

import fca
from fca.graph import history, lock
from fca.graph.schema import FORMAT


def test_changes_equal_a_comparison_of_the_two_tables(graph):
    first = small_lattice()
    crosses = first.context.to_frame().iloc[2:].copy()
    crosses.iloc[0] = ~crosses.iloc[0]
    second = fca.build_lattice(fca.Context.from_frame(crosses))
    graph.publish("drifting", first)
    assert graph.query("changes", "drifting").empty
    graph.publish("drifting", second, score="leverage")
    old, new = (lattice.to_frame().set_index("key") for lattice in (first, second))
    changes = dict(iter(graph.query("changes", "drifting", limit=1000).groupby("change")))
    for change, side, other, moment in (("appeared", new, old, "after"), ("vanished", old, new, "before")):
        expected = side.drop(other.index, errors="ignore").sort_values(["support", "key"], ascending=[False, True])
        assert changes[change][["key", "intent", moment]].to_numpy().tolist() == (
            expected.reset_index()[["key", "intent", "support"]].to_numpy().tolist()
        )
        for row in changes[change].itertuples():
            supports = [each.context.concept(attributes=row.intent).support for each in (first, second)]
            assert [row.before, row.after] == supports
    for change, measure in (("support", "support"), ("score", "leverage")):
        distance = (new[measure] - old[measure]).abs().drop("0" * 16)
        distance = distance[distance > 1e-12]
        assert list(distance[changes[change]["key"]]) == sorted(distance, reverse=True)
        assert set(changes[change]["total"]) == {len(distance)}
    latest = graph.query("history", "drifting").iloc[0]
    assert (latest["appeared"], latest["vanished"]) == (len(changes["appeared"]), len(changes["vanished"]))
    leading = graph.query("changes", "drifting", limit=1)
    assert list(leading["change"]) == ["removed", "edited", "appeared", "vanished", "support", "score"]


def test_rows_are_told_by_name_with_the_attributes_that_changed(graph, cli):
    graph.publish("people", lattice_of(ann="ab", bob="bc", cy="d"))
    graph.publish("people", lattice_of(ann="ac", bob="bc", cyd="d"))
    rows = graph.query("changes", "people")[["change", "object", "gained", "lost"]][:3]
    assert rows.to_numpy().tolist() == [
        ["added", "cyd", ["d"], None],
        ["removed", "cy", None, ["d"]],
        ["edited", "ann", ["c"], ["b"]],
    ]
    assert cli("query", "changes", "people").out.splitlines()[:4] == [
        "Since the last run: 1 row added, 1 row removed and 1 row edited.",
        "  - Added: cyd.",
        "  - Removed: cy.",
        "  - ann gained c, and lost b.",
    ]


def test_a_new_column_edits_no_row(graph):
    table = customers()
    graph.publish("widened", fca.build_lattice(fca.read_context(table.drop(columns="device")), 50))
    graph.publish("widened", fca.build_lattice(fca.read_context(table), 50))
    assert list(graph.query("changes", "widened")["text"].dropna()) == ["The column device is new."]


def test_the_history_is_bounded(graph, monkeypatch):
    monkeypatch.setattr(history, "_LISTED_RUNS", 3)
    monkeypatch.setattr(history, "_DETAILED_RUNS", 2)
    for seed in range(5):
        graph.publish("long-lived", small_lattice(seed))
    assert list(graph.query("history", "long-lived")["run"]) == [5, 4, 3]
    assert [graph.query("changes", "long-lived", run=run).empty for run in (5, 4, 3)] == [False, False, True]


def test_keeping_and_going_back(graph, cli):
    ids = [graph.publish("kept", small_lattice(seed), keep=2) for seed in range(4)]
    assert ids[3] == ids[0] and all(nodes_of(graph, each) for each in ids)
    assert list(graph.query("history", "kept")["state"]) == ["current", "kept", "kept", "removed"]
    assert cli("rollback", "kept").code == 0
    assert_same_concepts(graph.top("kept", limit=None), small_lattice(2).to_frame(), but=())
    assert graph.query("history", "kept")["outcome"][0] == "restored" and len(graph.query("changes", "kept"))
    assert graph.rollback("kept") == ids[1]
    with pytest.raises(fca.InputError, match=f"no earlier lattice. Kept: {ids[2]}, {ids[3]}"):
        graph.rollback("kept")
    write(graph, "MATCH (c:FcaConcept {lattice: $id}) WITH c LIMIT 1 DETACH DELETE c", id=ids[3])
    assert "no longer whole" in cli("rollback", "kept", "--to", ids[3]).err
    assert graph.publish("kept", small_lattice(), keep=1) == ids[2]
    assert [bool(nodes_of(graph, each)) for each in ids[1:]] == [True, True, False]


@pytest.mark.parametrize("empty", [lattice_of(), lattice_of(ann="")], ids=repr)
def test_an_empty_source_replaces_a_dataset_only_if_allowed(graph, empty):
    kept = graph.publish("populated", small_lattice())
    with pytest.raises(fca.InputError, match="allow_empty=True"):
        graph.publish("populated", empty)
    assert one(graph, CURRENT + "RETURN l.id", name="populated") == kept
    graph.publish("populated", empty, allow_empty=True)
    assert len(graph.top("populated", limit=None)) == len(empty)


def test_runs_of_one_dataset_take_turns_and_other_datasets_do_not_wait(graph):
    inside, most = [], []

    def work(_):
        with graph.locks.hold("contended"):
            inside.append(threading.get_ident())
            time.sleep(0.01)
            most.append(len(inside))
            inside.pop()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(16)))
        with graph.locks.hold("contended"):
            assert pool.submit(graph.publish, "bystander", small_lattice()).result(60)
    assert most == [1] * 16


def test_a_live_run_elsewhere_keeps_its_lock_and_a_silent_one_loses_it(graph, monkeypatch):
    assert lock.LEASE_SECONDS < 30
    monkeypatch.setattr(lock, "LEASE_SECONDS", 1.5)
    graph.publish("leased", small_lattice())
    with fca.connect() as remote, remote.locks.hold("leased"):
        write(graph, "MATCH (k:FcaLock {dataset: 'leased'}) SET k.host = 'another machine', k.pid = 0")
        time.sleep(2)
        with graph.locks.attempt("leased") as taken:
            assert taken is None

        # The machine goes silent in the middle of a transaction that holds the lock's node.
        monkeypatch.setattr(lock.Lock, "confirm", lambda *_: None)
        with remote.gateway._driver.session() as session:
            frozen = session.begin_transaction(metadata={"fca": remote.gateway.tag})
            frozen.run("MATCH (k:FcaLock {dataset: 'leased'}) SET k.beat = 0").consume()
            time.sleep(1.6)
            monkeypatch.undo()
            monkeypatch.setattr(lock, "LEASE_SECONDS", 1.5)
            won = graph.publish("leased", small_lattice(1))
            with pytest.raises(Exception, match="terminated"):
                frozen.commit()
        with pytest.raises(fca.ServerError, match="another took 'leased' over"):
            remote.publish("leased", small_lattice(2))
    graph.clean_up()
    assert one(graph, "MATCH (l:FcaLattice {dataset: 'leased'}) RETURN collect(l.id)") == [won]


def restored(graph, format):
    """Writes the nodes that an earlier release stored, and returns the context of its dataset."""
    graph.publish("first", small_lattice())
    stored = json.loads((Path(__file__).parent / f"stored/format-{format}.json").read_text("utf-8"))
    for _, values in stored["nodes"]:
        for name in values.keys() & {"id", "lattice", "lattice_id"}:
            values[name] -= 1000 * format
    restore = """
        MATCH (g:FcaGraph) SET g.format = $format
        WITH g UNWIND $nodes AS node
        CREATE (n:$(node[0])) SET n = node[1]
        FOREACH (name IN [each IN keys(n) WHERE each ENDS WITH '_at'] | SET n[name] = datetime(n[name]))
        WITH collect(n) AS nodes UNWIND $relationships AS link
        WITH nodes[link[0]] AS a, nodes[link[2]] AS b, link
        CREATE (a)-[r:$(link[1])]->(b) SET r = link[3]"""
    write(graph, restore, format=format, **stored)
    rows = {"swan": "big flies swims", "whale": "big swims", "wren": "small flies", "teal": "small flies swims"}
    names = {"big": "size=big", "small": "size=small", "flies": "flies", "swims": "swims"}
    return fca.Context.from_sets({g: map(names.get, row.split()) for g, row in rows.items()}, list(names.values()))


def test_a_graph_of_format_1_opens_whole_and_can_be_replaced(graph):
    context = restored(graph, 1)
    with fca.connect() as opened:
        assert_same_concepts(opened.top("format 1", limit=None), fca.build_lattice(context).to_frame(), but=())
        iceberg = opened.top("format 1 iceberg", "log_stability")
        assert list(iceberg["key"]) == list(fca.build_lattice(context, 2).top("log_stability")["key"])
        assert len(opened.top("format 1", limit=None, sets="sized")) == 7
        assert opened.query("history", "format 1").empty and opened.query("changes", "format 1").empty
        write(graph, CURRENT + "MATCH (o:FcaObject {lattice: l.id, name: 'wren'}) SET o.seen = 1", name="format 1")
        opened.publish("format 1", fca.build_lattice(context, 2), keep=1)
        assert set(opened.query("changes", "format 1")["change"]) == {"vanished"}
        assert one(graph, CURRENT + "MATCH (o:FcaObject {lattice: l.id, seen: 1}) RETURN o.name", name="format 1")
        opened.rollback("format 1")
        assert len(opened.top("format 1", limit=None, sets="sized")) == 7
        opened.drop("format 1")
    assert one(graph, "MATCH (g:FcaGraph) RETURN g.format") == FORMAT
    assert one(graph, "RETURN COUNT { (:FcaRetired {fca_dataset: 'format 1'}) }") == 1


def test_a_graph_of_format_2_opens_whole_and_can_be_replaced(graph):
    lattice = fca.build_lattice(restored(graph, 2), measures=["lift"])
    with fca.connect() as opened:
        assert_same_concepts(opened.top("format 2", limit=None), lattice.to_frame(), but=())
        assert len(opened.top("format 2", limit=None, sets="sized")) == 7
        assert len(opened.query("rules", "format 2")) == len(lattice.rules())
        assert list(opened.query("history", "format 2")["outcome"]) == ["published"] * 2
        assert "appeared" in set(opened.query("changes", "format 2")["change"])
        write(graph, CURRENT + "MATCH (o:FcaObject {lattice: l.id, name: 'wren'}) SET o.seen = 2", name="format 2")
        earlier = opened.rollback("format 2")
        assert len(opened.top("format 2", limit=None)) == 6
        opened.publish("format 2", lattice, findings=fca.findings(lattice.context), keep=0)
        assert nodes_of(graph, earlier) == nodes_of(graph, earlier + 1) == 0
        assert one(graph, CURRENT + "MATCH (o:FcaObject {lattice: l.id, seen: 2}) RETURN o.name", name="format 2")
        opened.drop("format 2")
    assert one(graph, "MATCH (g:FcaGraph) RETURN g.format") == FORMAT


def test_a_graph_of_format_3_opens_whole_and_is_run_again_as_it_was(graph, analyse):
    context = restored(graph, 3)
    lattice = fca.build_lattice(context, target="swims")
    assert_same_concepts(graph.top("format 3", limit=None), lattice.to_frame(), but=())
    assert len(graph.query("cover", "format 3")) and len(graph.query("rules", "format 3")) == len(lattice.rules())
    assert list(graph.query("history", "format 3")["state"]) == ["current", "kept", "removed"]

    # The dodo was retired, and the emu's note was left on the kept lattice.
    rows = {name: context.concept(objects=[name]).intent for name in context.objects}
    summary = analyse(fca.Context.from_sets(rows | {"dodo": ["size=big"], "emu": ["size=big"]}), "format 3")
    assert (summary.sets.keys(), summary.by, summary.rules > 0, len(summary.cover) > 0) == (
        {"sized"},
        "target_gain",
        True,
        True,
    )
    assert list(summary.changes["object"].dropna()) == ["dodo", "emu"]
    notes = "MATCH (o:FcaObject {lattice: l.id}) WHERE o.note = o.name RETURN collect(o.name)"
    assert sorted(one(graph, CURRENT + notes, name="format 3")) == ["dodo", "emu", "wren"]
    graph.rollback("format 3")
    assert one(graph, CURRENT + notes, name="format 3") == ["wren"]
