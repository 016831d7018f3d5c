"""What analysts add to our nodes survives every run."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from naive import key
from support import CURRENT, eventually, lattice_of, nodes_of, one, write

import fca
from fca.graph import annotations, cleanup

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
    monkeypatch.setattr(cleanup, "_NODES_AT_ONCE", batch)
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
    assert (annotated(graph, name), retired(graph, name)) == (expected, [])
    graph.rollback(name)
    assert annotated(graph, name) == expected
    assert one(graph, CURRENT + "MATCH (cy:FcaObject {lattice: l.id, name: 'cy'}) RETURN cy.note", name=name)


def test_what_was_set_on_the_successor_meanwhile_wins_and_is_not_doubled(graph, name):
    expected = annotated(graph, name)
    graph.publish(name, lattice_of(**AFTER), clean_up=False)
    again = "MATCH (buyer:Buyer {name: $name}) SET c.note = 'newer' CREATE (buyer)-[:HAS {mine: 2}]->(a)"
    write(graph, CURRENT + NODES + again, name=name, key=key("ab"))
    graph.publish(name, lattice_of(**AFTER))
    assert annotated(graph, name) == expected | {"c": ["newer", True]}


def test_a_property_named_like_a_new_measure_is_renamed(graph, name):
    write(graph, CURRENT + NODES + "SET c.lift = 'mine'", name=name, key=key("ab"))
    graph.publish(name, fca.build_lattice(lattice_of(**AFTER).context, measures=["lift"]))
    assert one(graph, CURRENT + NODES + "RETURN [c.own_lift, c.lift]", name=name, key=key("ab")) == ["mine", 1]
    graph.publish(name, lattice_of(**AFTER))
    assert one(graph, CURRENT + NODES + "RETURN [c.own_lift, c.lift]", name=name, key=key("ab")) == ["mine", None]


def test_a_failure_half_way_moves_nothing_and_the_next_run_finishes(graph, name, monkeypatch):
    expected = annotated(graph, name)
    with monkeypatch.context() as patch:
        patch.setattr(annotations.Donors, "retire", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            graph.publish(name, lattice_of(**AFTER))
    assert (
        one(graph, "MATCH (v:Vip {code: $name}), (l:FcaLattice {id: v.lattice}) RETURN l.state", name=name) == "retired"
    )
    graph.clean_up()
    assert annotated(graph, name) == expected


def test_a_write_that_races_with_the_move_is_not_left_behind(graph, name, monkeypatch):
    old = one(graph, CURRENT + "RETURN l.id", name=name)
    graph.publish(name, lattice_of(**AFTER), keep=1, clean_up=False)
    monkeypatch.setattr(cleanup, "_COMMIT_MARGIN_MS", -60_000)
    blocked = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN count(*)"
    with ThreadPoolExecutor(1) as pool, graph.gateway._driver.session() as session:
        with session.begin_transaction() as analyst:
            analyst.run("MATCH (b:FcaAttribute {lattice: $old, name: 'b'}) SET b.late = true", old=old).consume()
            cleaning = pool.submit(graph.clean_up)
            eventually(lambda: one(graph, blocked), 30)
        cleaning.result()
    assert one(graph, CURRENT + "MATCH (b:FcaAttribute {lattice: l.id, name: 'b'}) RETURN b.late", name=name)


def test_dropping_retires_them(graph, name):
    graph.drop(name)
    assert len(retired(graph, name)) == 5
    assert one(graph, "RETURN COUNT { (:Buyer {name: $name})--(:FcaRetired) }", name=name) == 5
    assert one(graph, "MATCH (n {dataset: $name}) RETURN count(n)", name=name) == 0
