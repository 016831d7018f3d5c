"""Templates take only plain names, and one entry in the list of labels is enough for a new kind of node."""

import subprocess
import sys

import pytest
from support import CURRENT, lattice_of, write

import fca
from fca.gateway import labels
from fca.gateway.statements import names_in, statement
from fca.graph import query_text, schema


@pytest.mark.parametrize("measure", ["becr DESC //", "a.b", "`a`", "", "becr\n", "{{ labels }}"])
def test_a_template_takes_only_plain_names(measure):
    with pytest.raises(fca.InputError, match="cannot be a name"):
        statement("queries/top", measure=measure)


def test_a_plain_query_does_not_load_jinja():
    code = "import sys; from fca.graph import query_text; query_text('extent'); sys.exit('jinja2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_printed_queries_run_as_they_stand(graph):
    graph.publish("printed", lattice_of(ann="ab", bob="bc", cy="d"))
    assert not [name for name in names_in("queries") if "{{" in query_text(name) or "{%" in query_text(name)]
    clauses = [{"formula": "f", "left": ["b"], "right": ["a"]}]
    command, text = graph.query_script("violations", "printed", clauses=clauses).split("\n\n")
    parameters = graph.cypher("RETURN " + command.removeprefix(":param ")).iloc[0, 0]
    assert text == query_text("violations")
    assert list(graph.cypher(text, **parameters)["violating"]) == [2]


@pytest.fixture
def with_notes(graph, monkeypatch):
    kind = labels.NodeKind("FcaNote", "note", ())
    monkeypatch.setattr(schema, "KINDS", (kind, *labels.KINDS))
    monkeypatch.setitem(labels.BY_LABEL, "FcaNote", kind)
    monkeypatch.setitem(labels.RELATIONSHIPS, "NOTE_ON", (("FcaNote",), ("FcaConcept",)))
    statement.cache_clear()
    yield
    statement.cache_clear()
    write(graph, "DROP INDEX fca_note_lattice IF EXISTS")


@pytest.mark.usefixtures("with_notes")
def test_a_new_kind_of_node_is_indexed_and_removed_and_spares_analysts_links_of_its_type(graph):
    graph.publish("noted", lattice_of(ann="ab", bob="bc"))
    assert "fca_note_lattice" in {row["name"] for row in graph.gateway.read("lookup/indexes")}
    additions = """
        MATCH (ann:FcaObject {lattice: l.id, name: 'ann'}), (l)-[:TOP]->(top)
        CREATE (:FcaNote {lattice: l.id})-[:NOTE_ON]->(top), (ann)-[:NOTE_ON]->(top)"""
    write(graph, CURRENT + additions, name="noted")
    new = graph.publish("noted", lattice_of(ann="ab", bob="bcd"))
    assert graph.cypher("MATCH (n:FcaNote) RETURN n").empty
    links = graph.cypher("MATCH (a)-[:NOTE_ON]->(b) RETURN a.name, a.lattice, b.lattice")
    assert links.to_numpy().tolist() == [["ann", new, new]]
    write(graph, "MATCH ()-[r:NOTE_ON]->() DELETE r")
