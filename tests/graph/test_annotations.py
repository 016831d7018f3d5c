"""What analysts add to our nodes survives every run."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from naive import key
from support import CURRENT, customers, eventually, lattice_of, nodes_of, one, write

import fca
from fca.graph import annotations, cleanup, history

BEFORE, AFTER = {"ann": "ab", "bob": "bc", "cy": "d"}, {"ann": "ab", "bob": "bce"}
NODES = """
    MATCH (ann:FcaObject {lattice: l.id, name: 'ann'}), (bob:FcaObject {lattice: l.id, name: 'bob'}),
          (a:FcaAttribute {lattice: l.id, name: 'a'}), (c:FcaConcept {lattice: l.id, key: $key}) """
LINKED = """
    RETURN {
      ann: [ann.since, ann.value, ann.code, ann:Vip], a: a.tags, c: [c.note, c:Checked:`Odd ``label`],
      links: COLLECT { UNWIND [ann, bob, a, c] AS n MATCH (n)-[r]-(other) WHERE r.mine IS NOT NULL
                       RETURN [coalesce(n.name, 'c'), type(r), r.mine, startNode(r) = n, coalesce(other.name, 'c')] }
    }"""


@pytest.fixture
def name(graph, request):
    """A dataset with annotations of every kind."""
    name = request.node.name
    write(graph, "CREATE CONSTRAINT vip IF NOT EXISTS FOR (v:Vip) REQUIRE v.code IS UNIQUE")
    graph.publish(name, lattice_of(**BEFORE))
    additions = """
        MATCH (cy:FcaObject {lattice: l.id, name: 'cy'})
        SET ann.since = date('2020-01-02'), ann.value = 3, ann.code = $name, ann:Vip, a.tags = ['x', 'y'],
            c.note = 'seen', c:Checked:`Odd ``label`, cy.note = 'gone soon'
        CREATE (customer:Buyer {name: $name})-[:IS {mine: 1}]->(ann), (customer)-[:IS {mine: 1}]->(ann),
               (customer)-[:HAS {mine: 2}]->(a), (c)-[:`LED TO` {mine: 3}]->(customer), (customer)-[:KNEW]->(cy),
               (ann)-[:KNOWS {mine: 4}]->(bob), (bob)-[:KNOWS {mine: 5}]->(bob), (bob)-[:LIKES {mine: 6}]->(c)"""
    write(graph, CURRENT + NODES + additions, name=name, key=key("ab"))
    return name


def annotated(graph, name):
    found = one(graph, CURRENT + NODES + LINKED, name=name, key=key("ab"))
    return found | {"links": sorted(found["links"])}


def retired(graph, name):
    text = """MATCH (n:FcaRetired {fca_dataset: $name})
              RETURN collect([n.name, n.note, labels(n), n.lattice, [(n)-[r]-() | type(r)]])"""
    return one(graph, text, name=name)


@pytest.mark.parametrize("batch", [1, 1000])
def test_they_move_to_the_successor_or_are_retired_until_it_returns(graph, name, batch, monkeypatch, caplog):
    monkeypatch.setattr(annotations, "NODES_AT_ONCE", batch)
    monkeypatch.setattr(annotations, "_FEW_LINKS", batch)
    expected, old = annotated(graph, name), one(graph, CURRENT + "RETURN l.id", name=name)
    assert len(expected["links"]) == 9
    graph.publish(name, lattice_of(**AFTER))
    assert (annotated(graph, name), nodes_of(graph, old)) == (expected, 0)
    assert retired(graph, name) == [["cy", "gone soon", ["FcaRetired"], None, ["KNEW"]]]
    assert "are kept as FcaRetired: 1." in caplog.text
    graph.publish(name, lattice_of(**BEFORE))
    assert (annotated(graph, name), retired(graph, name)) == (expected, [])
    returned = "MATCH (:Buyer)-[:KNEW]->(cy:FcaObject {lattice: l.id}) RETURN properties(cy)"
    assert one(graph, CURRENT + returned, name=name).keys() == {"lattice", "name", "source_id", "note"}


def test_they_follow_the_current_lattice_past_kept_ones_and_back(graph, name):
    expected = annotated(graph, name)
    graph.publish(name, lattice_of(**AFTER), keep=1)
    assert (annotated(graph, name), len(retired(graph, name))) == (expected, 1)
    graph.rollback(name)
    assert annotated(graph, name) == expected
    assert one(graph, CURRENT + "MATCH (cy:FcaObject {lattice: l.id, name: 'cy'}) RETURN cy.note", name=name)


def test_they_are_there_at_the_switch_and_later_changes_stand(graph, name):
    expected = annotated(graph, name)
    graph.publish(name, lattice_of(**AFTER), clean_up=False)
    assert annotated(graph, name) == expected
    again = "SET c.note = 'newer' REMOVE ann.value, c:Checked"
    write(graph, CURRENT + NODES + again, name=name, key=key("ab"))
    graph.publish(name, lattice_of(**AFTER))
    assert annotated(graph, name) == expected | {"c": ["newer", False], "ann": [expected["ann"][0], None, name, True]}


def test_a_property_named_like_a_new_measure_is_renamed(graph, name):
    write(graph, CURRENT + NODES + "SET c.lift = 'mine'", name=name, key=key("ab"))
    graph.publish(name, fca.build_lattice(lattice_of(**AFTER).context, measures=["lift"]))
    assert one(graph, CURRENT + NODES + "RETURN [c.own_lift, c.lift]", name=name, key=key("ab")) == ["mine", 1]
    graph.publish(name, lattice_of(**AFTER))
    assert one(graph, CURRENT + NODES + "RETURN [c.own_lift, c.lift]", name=name, key=key("ab")) == ["mine", None]


def test_a_failure_half_way_leaves_them_and_the_lattice_as_they_were(graph, name, monkeypatch):
    expected, old = annotated(graph, name), graph.describe(name)["id"]
    with monkeypatch.context() as patch:
        patch.setattr(history.Entry, "record", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            graph.publish(name, lattice_of(**AFTER))
    graph.clean_up()
    assert (annotated(graph, name), graph.describe(name)["id"], retired(graph, name)) == (expected, old, [])


def notes(graph, name):
    """The notes of the current objects by name, and those that are retired."""
    current = "MATCH (o:FcaObject {lattice: l.id}) WHERE o.note IS NOT NULL RETURN collect([o.name, o.note])"
    return dict(one(graph, CURRENT + current, name=name)), sorted(each[1] for each in retired(graph, name))


def set_notes(graph, name, **by_object):
    text = "MATCH (o:FcaObject {lattice: l.id}) WHERE o.name IN keys($notes) SET o.note = $notes[o.name]"
    write(graph, CURRENT + text, name=name, notes=by_object)


def test_no_reader_sees_a_blocked_object_without_its_mark(graph):
    graph.publish("blocking", lattice_of(**BEFORE), keep=1)
    set_notes(graph, "blocking", ann="blocked")
    passing, seen, done = (
        "MATCH (o:FcaObject {lattice: l.id}) WHERE o.note IS NULL RETURN collect(o.name)",
        set(),
        Event(),
    )

    def keep_reading():
        while not done.is_set():
            seen.update(one(graph, CURRENT + passing, name="blocking"))

    with ThreadPoolExecutor(1) as pool:
        reader = pool.submit(keep_reading)
        try:
            for rows in (AFTER, BEFORE):
                graph.publish("blocking", lattice_of(**rows))
        finally:
            done.set()
        reader.result()
    assert seen == {"bob", "cy"}


def test_an_old_note_never_returns_over_a_newer_one(graph):
    graph.publish("returning", lattice_of(**BEFORE), keep=2)
    for note in ("first", "second"):
        set_notes(graph, "returning", cy=note)
        graph.publish("returning", lattice_of(**AFTER))
        graph.publish("returning", lattice_of(**BEFORE))
        assert notes(graph, "returning") == ({"cy": note}, [])


def table_of(rows, names=None):
    plain = fca.Context.from_sets(dict(enumerate(rows)))
    return fca.build_lattice(fca.Context(names or range(1, len(rows) + 1), plain.attributes, plain.rows))


def test_a_note_follows_its_row_and_not_its_number(graph):
    first = table_of("abcde")
    graph.publish("numbered", first, keep=1)
    set_notes(graph, "numbered", **{"2": "on b", "5": "on e"})
    graph.publish("numbered", table_of("afbcd"))
    assert notes(graph, "numbered") == ({"3": "on b"}, ["on e"])
    graph.publish("numbered", first)
    assert notes(graph, "numbered") == ({"2": "on b", "5": "on e"}, [])


def test_two_rows_of_one_name_can_swap(graph):
    graph.publish("twins", table_of("abc", ["Ann", "Ann", "Bob"]))
    set_notes(graph, "twins", **{"Ann": "on a", "Ann (2)": "on b"})
    graph.publish("twins", table_of("bac", ["Ann", "Ann", "Bob"]))
    assert notes(graph, "twins") == ({"Ann": "on b", "Ann (2)": "on a"}, [])


def test_a_dropped_name_gives_notes_back_only_to_the_same_data(graph):
    graph.publish("reused name", lattice_of(**BEFORE))
    set_notes(graph, "reused name", ann="ours")
    graph.drop("reused name")
    for _ in range(2):
        graph.publish("reused name", lattice_of(ann="xy"))
        assert notes(graph, "reused name") == ({}, ["ours"])
    graph.publish("reused name", lattice_of(**BEFORE))
    assert notes(graph, "reused name") == ({"ann": "ours"}, [])


def test_additions_to_every_other_kind_of_node_stay(graph):
    table = customers()

    def publish(rows):
        context = fca.read_context(table[:rows])
        lattice = fca.build_lattice(context, 30, target="churn=left")
        parts = {"findings": fca.findings(context), "segments": fca.segments(table[:rows], "churn=left")}
        graph.publish(
            "every kind",
            lattice,
            "plan=a requires churn=*",
            rules=lattice.rules(),
            cover=fca.cover(context),
            keep=1,
            **parts,
        )

    publish(200)
    nodes = "MATCH (n) WHERE (n = l OR n.lattice = l.id) AND NOT n:FcaObject|FcaConcept|FcaAttribute|FcaSnapshot "
    noted = "RETURN collect([labels(n)[0], n.note, [(n)<-[:LIKES]-(a) | a.likes]])"
    adding = (
        "SET n.note = coalesce(n.caption, n.text, n.name, n.of, 'l') CREATE (:Analyst {likes: n.note})-[:LIKES]->(n) "
    )
    write(graph, CURRENT + nodes + adding, name="every kind")
    expected = sorted(one(graph, CURRENT + nodes + noted, name="every kind"))
    assert len({label for label, *_ in expected}) == 7
    for _ in range(2):
        publish(200)
        assert sorted(one(graph, CURRENT + nodes + noted, name="every kind")) == expected
    graph.remove_constraints("every kind", "constraints")
    assert retired(graph, "every kind") == [["constraints", "constraints", ["FcaRetired"], None, ["LIKES"]]]
    # A property of ours that the list of labels lacked would have been taken for an addition.
    graph.drop("every kind")
    assert len(retired(graph, "every kind")) == len(expected)


def test_a_write_that_races_with_the_move_is_not_left_behind(graph, name, monkeypatch):
    old = one(graph, CURRENT + "RETURN l.id", name=name)
    graph.publish(name, lattice_of(**AFTER), keep=1, clean_up=False)
    monkeypatch.setattr(cleanup, "_COMMIT_MARGIN_MS", -60_000)
    blocked = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN count(*)"
    with ThreadPoolExecutor(1) as pool, graph.gateway._driver.session() as session:
        with session.begin_transaction() as analyst:
            analyst.run("MATCH (a:FcaAttribute {lattice: $old, name: 'a'}) SET a.tags = ['late']", old=old).consume()
            cleaning = pool.submit(graph.clean_up)
            eventually(lambda: one(graph, blocked), 30)
        cleaning.result()
    assert annotated(graph, name)["a"] == ["late"]


def test_dropping_retires_them(graph, name):
    graph.drop(name)
    assert len(retired(graph, name)) == 5
    assert one(graph, "RETURN COUNT { (:Buyer {name: $name})--(:FcaRetired) }", name=name) == 5
    assert one(graph, "MATCH (n {dataset: $name}) RETURN count(n)", name=name) == 0
