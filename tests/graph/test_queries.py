import random

import naive
import pytest
from support import assert_same_concepts, intents_of, random_context

import fca
from fca.gateway.statements import names_in
from fca.measure_table import MEASURES

CONTEXT = random_context(7, 14, 7, 0.5)
REFERENCE = naive.Naive(CONTEXT)
AWKWARD = ["it's", 'say "x"', "}) DETACH DELETE c //", "$key", "a\\u0022b\\", "x;y&z#", "=1+1", "line\nbreak", "日本"]


@pytest.fixture(
    params=[(0, None), (3, None), (0, "m0 or m1 or m4 requires m2 and m3")], ids=["full", "iceberg", "constrained"]
)
def kept(request, graph):
    """The intents of the dataset "small"."""
    lattice = fca.build_lattice(CONTEXT, *request.param)
    graph.publish("small", lattice)
    return set(intents_of(lattice.to_frame()))


def test_queries_about_one_concept(graph, kept):
    covers = naive.covers(kept)
    for intent in kept:
        concept, extent, upper, lower = (
            graph.query(name, "small", key=naive.key(intent))
            for name in ("concept", "extent", "upper_neighbours", "lower_neighbours")
        )
        assert set(map(frozenset, concept["generators"][0])) == REFERENCE.measures(intent)["generators"]
        assert sorted(extent["object"]) == sorted(REFERENCE.extent(intent))
        assert set(intents_of(upper)) == {above for below, above in covers if below == intent}
        assert set(intents_of(lower)) == {below for below, above in covers if above == intent}
        assert bool(lower.attrs["notes"]) == (kept != REFERENCE.intents())


def test_queries_that_find_a_concept_or_say_it_was_pruned(graph, kept):
    chance, outcomes = random.Random(0), set()
    for size in [0, 1, 1, 2, 2, 2, 3, 3, 4, 7]:
        attributes, objects = chance.sample(CONTEXT.attributes, size), chance.sample(CONTEXT.objects, size)
        one, other = chance.sample(sorted(kept, key=sorted), 2)
        keys = {"key": naive.key(one), "other": naive.key(other)}
        for name, parameters, intent in [
            ("concept_of_attributes", {"attributes": attributes + attributes[:1]}, REFERENCE.closure(set(attributes))),
            ("concept_of_objects", {"objects": objects}, REFERENCE.intent(objects)),
            ("meet", keys, REFERENCE.closure(one | other)),
            ("join", keys, one & other),
        ]:
            answer = graph.query(name, "small", **parameters)
            (row,) = answer.to_dict("records")
            assert row["support"] == len(REFERENCE.extent(intent))
            assert row["pruned"] == (intent not in kept) == bool(answer.attrs["notes"])
            assert row["pruned"] or set(row["intent"]) == intent
            outcomes.add(row["pruned"])
    assert outcomes == {False, kept != REFERENCE.intents()}


def test_the_concepts_of_an_object(graph, kept):
    for name, row in REFERENCE.rows.items():
        found = intents_of(graph.query("concepts_of_object", "small", object=name))
        assert sorted(map(sorted, found)) == sorted(sorted(intent) for intent in kept if intent <= row)


def test_summaries(graph, kept):
    row = graph.datasets().set_index("dataset").loc["small"]
    assert (row["objects"], row["attributes"], row["concepts"], row["covers"]) == (
        14,
        7,
        len(kept),
        len(naive.covers(kept)),
    )
    assert set(intents_of(graph.query("hierarchy", "small"))) == kept
    assert list(graph.query("top", "small")["key"]) == list(graph.top("small")["key"])


def test_rankings_equal_those_of_python(graph):
    lattice = fca.build_lattice(random_context(4, 450, 10, 0.35))
    graph.publish("ranked", lattice)
    filters = [
        {"min_support": 0},
        {"min_support": "5%"},
        {"max_size": 0},
        {"min_size": 2, "max_size": 3, "having": "m1", "lacking": ["m2", "m3"]},
    ]
    for options in [*({"by": name} for name in MEASURES), *filters, {"limit": None}, {"limit": 0}]:
        found, expected = graph.top("ranked", count_ties=True, **options), lattice.top(**options)
        assert list(found["key"]) == list(expected["key"]), options
        assert {"ties": 0} | found.attrs == expected.attrs
        assert_same_concepts(found, expected, but=())


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda graph: graph.top("smal"), "unknown dataset 'smal'. Did you mean 'small'"),
        (lambda graph: graph.drop("smal"), "unknown dataset"),
        (lambda graph: graph.top("small", by="c.becr DESC //"), "unknown measure"),
        (lambda graph: graph.top("small", by="stability"), "Did you mean 'log_stability'"),
        (lambda graph: graph.top("small", lacking=["M3"]), "Did you mean 'm3'"),
        (lambda graph: graph.top("small", sets="absent"), "unknown constraint set"),
        (lambda graph: graph.top("small", constraints="never separate g1, G2"), "Did you mean 'g2'"),
        (lambda graph: graph.query("extend", "small"), "Did you mean 'extent'"),
        (lambda graph: graph.query("extent", "small"), "needs key"),
        (lambda graph: graph.query("extent", "small", key="12"), "no concept with the key '12'"),
        (lambda graph: graph.query("concept_of_objects", "small", object="g1"), "Did you mean 'objects'"),
        (lambda graph: graph.query("concept_of_objects", "small", objects=["g1", "G13"]), "Did you mean 'g13'"),
        (lambda graph: graph.query("concept_of_attributes", "small", attributes=["M1"]), "Did you mean 'm1'"),
        (lambda graph: graph.cypher("CREATE (:Oops)"), "only reading is allowed"),
        (lambda graph: graph.cypher("MATCH ("), "Neo4j refused the statement"),
    ],
)
def test_mistakes_are_errors_and_not_empty_tables(graph, ask, message):
    graph.publish("small", fca.build_lattice(CONTEXT))
    with pytest.raises(fca.InputError, match=message):
        ask(graph)


def test_awkward_names_stay_text_even_in_a_pasted_query(graph):
    dataset = "".join(AWKWARD)
    lattice = fca.build_lattice(
        fca.Context.from_sets({name: AWKWARD[: count + 1] for count, name in enumerate(AWKWARD)} | {"none": []})
    )
    graph.publish(dataset, lattice)
    assert_same_concepts(graph.top(dataset, limit=None), lattice.to_frame(), but=())
    command, statement = graph.top_query(dataset, having=AWKWARD).split("\n\n")
    parameters = graph.cypher("RETURN " + command.removeprefix(":param ")).iloc[0, 0]
    assert (parameters["dataset"], parameters["filters"]["having"]) == (dataset, AWKWARD)
    assert list(graph.cypher(statement, **parameters)["intent"]) == [AWKWARD]
    link = graph.drawing_query(dataset)
    assert [node["support"] for node in graph.cypher(link)["concept"]] == sorted(lattice.supports, reverse=True)[:6]
    assert not set(link) & set("&#;")


def test_the_list_of_queries(cli):
    listed = {row["query"]: row["parameters"] for row in cli("query", "--format", "json").records}
    assert list(listed) == names_in("queries")
    assert listed["meet"] == ["key", "other"]
