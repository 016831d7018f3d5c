import naive
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    assert_concepts,
    assert_same_concepts,
    contexts,
    formulas,
    intents_of,
    known,
    random_context,
    text_of,
)

import fca


def set_covers(graph, dataset, name):
    frame = graph.query("set_hierarchy", dataset, set=name)
    return {(key, upper) for key, uppers in zip(frame["key"], frame["upper_covers"], strict=True) for upper in uppers}


def keyed(covers):
    return {tuple(map(naive.key, pair)) for pair in covers}


@settings(max_examples=20)
@given(st.data(), contexts(least=3, most=7), st.sampled_from([0, 0, 1, 2]))
def test_all_three_ways_equal_brute_force(graph, data, context, min_support):
    rules, reference = data.draw(formulas(context)), naive.Naive(context)
    text, intents = text_of(rules), reference.compatible(rules, min_support)
    graph.publish(
        "whole", fca.build_lattice(context, min_support), fca.parse_constraints(text, "early"), allow_empty=True
    )
    graph.add_constraints("whole", text, "late")
    graph.publish("direct", fca.build_lattice(context, min_support, text), allow_empty=True)

    answers = [
        graph.top("whole", limit=None, constraints=text),
        graph.top("whole", limit=None, sets="late"),
        graph.top("direct", limit=None),
    ]
    for name in ("early", "late"):
        answers.append(graph.query("set_hierarchy", "whole", set=name))
        assert set_covers(graph, "whole", name) == keyed(naive.covers(intents))
    for answer in answers:
        assert_concepts(answer, intents, reference.measures)
    edges = """MATCH (:FcaDataset {name: 'direct'})-[:CURRENT]->(l)
               MATCH (a:FcaConcept {lattice: l.id})-[:SUBCONCEPT_OF]->(b) RETURN a.key, b.key"""
    assert set(map(tuple, graph.cypher(edges).to_numpy())) == keyed(naive.covers(intents))

    everything = reference.intents(min_support)
    violators = {
        str(fca.parse_constraints(text_of([rule]))): everything - reference.compatible([rule], min_support)
        for rule in rules
    }
    expected = [
        [name, len(own), len(own.difference(*(other for key, other in violators.items() if key != name)))]
        for name, own in violators.items()
    ]
    assert graph.violations("whole", text).to_numpy().tolist() == expected
    for intent in sorted(everything, key=sorted)[-2:]:
        counts = graph.violations("whole", text, naive.key(intent))["violating"]
        assert list(counts) == [intent in own for own in violators.values()]


def test_sets_are_replaced_and_removed_one_at_a_time(graph):
    context = random_context(2, 12, 6, 0.5)
    lattice = fca.build_lattice(context)
    graph.publish("sets", lattice)
    for name, text in [
        ("a", "m0 requires m1"),
        ("b", "m2 requires m3"),
        ("a", "m4 or m5 requires m0"),
        ("c", "m1 requires m0"),
    ]:
        graph.add_constraints("sets", text, name)
    graph.remove_constraints("sets", "c")
    sets = graph.query("sets", "sets")
    assert sets[["set", "formulas"]].to_numpy().tolist() == [["a", ["m4 or m5 requires m0"]], ["b", ["m2 requires m3"]]]
    assert set_covers(graph, "sets", "a") == keyed(
        naive.covers(intents_of(lattice.constrain("m4 or m5 requires m0").to_frame()))
    )
    edges = """MATCH (:FcaDataset {name: 'sets'})-[:CURRENT]->(l)
               RETURN COUNT { (:FcaConcept {lattice: l.id})-[:CONSTRAINED_SUBCONCEPT_OF]->() }"""
    assert graph.cypher(edges).iloc[0, 0] == sets["covers"].sum()
    with pytest.raises(fca.InputError, match="unknown attribute"):
        graph.add_constraints("sets", "m0 requires absent", "a")
    assert graph.query("sets", "sets").equals(sets)
    graph.publish("sets", lattice, fca.parse_constraints("m0 requires m1", "a"))
    assert graph.query("sets", "sets")["formulas"].tolist() == [["m0 requires m1"], ["m2 requires m3"]]


@pytest.mark.parametrize(
    "narrow",
    [
        lambda lattice: lattice.constrain("m0 requires m1"),
        lambda lattice: lattice.select(range(0, len(lattice), 2)),
        lambda lattice: lattice.select(range(0, len(lattice), 2)).constrain("m0 requires m1"),
    ],
)
def test_a_set_added_to_a_part_stays_inside_it(graph, narrow):
    part = narrow(fca.build_lattice(random_context(2, 12, 6, 0.5)))
    graph.publish("part", part)
    graph.add_constraints("part", "m2 requires m3", "more")
    assert set_covers(graph, "part", "more") == keyed(
        naive.covers(intents_of(part.constrain("m2 requires m3").to_frame()))
    )


def test_the_cars_counts(graph):
    context, file = fca.read_context(known("paper/cars.cxt")), known("paper/cars.adf")
    graph.publish("paper cars", fca.build_lattice(context), file)
    found = graph.top("paper cars", limit=None, constraints=file)
    assert (len(found), len(set_covers(graph, "paper cars", "cars"))) == (13, 17)
    assert_same_concepts(found, fca.build_lattice(context, constraints=file).to_frame())
