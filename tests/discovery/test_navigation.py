"""Navigation, which builds no lattice, agrees with the definitions and with the lattice."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naive import Naive
from support import context_of, contexts, formulas, text_of

import fca
from fca.discovery.navigation import (
    Crosses,
    FormulaCheck,
    Group,
    Headings,
    KeyFinder,
    NameSearch,
    scores_of,
    ways_to_narrow,
)


def intents(groups):
    return sorted(each.concept.intent for each in groups)


@settings(max_examples=25)
@given(st.data())
def test_every_concept_of_a_small_context_is_as_defined(data):
    context = data.draw(contexts(least=1, most=7))
    drawn, naive, crosses = data.draw(formulas(context)), Naive(context), Crosses(context)
    check = FormulaCheck(context, fca.parse_constraints(text_of(drawn)))
    for intent in naive.intents(1):
        group, concept = Group.having(crosses, list(intent)), context.concept(attributes=intent)
        assert (group.concept, group.object_numbers.tolist()) == (concept, concept.object_numbers.tolist())
        assert intents(group.wider.groups) == sorted(each.intent for each in concept.upper_neighbours())
        below = [each.intent for each in concept.lower_neighbours() if each.support]
        assert intents(group.narrower(9).groups) == sorted(below)
        assert group.narrower(1).are_all == (len(below) <= 1)

        scores, expected, reason = scores_of(group), naive.measures(intent), naive.explanation(intent)
        found = {"becr": scores.becr.score, "becr_alpha": scores.becr.alpha, "log_stability": scores.log_stability[0]}
        found |= {name: getattr(scores, name) for name in ("delta", "leverage", "extensional_stability")}
        assert found == pytest.approx({name: float(expected[name]) for name in found})
        assert set(map(frozenset, scores.becr.generators)) == expected["generators"]
        assert {context.attributes[each] for each in group.generator(group.intent)} in expected["generators"]
        assert set(scores.becr.base) == reason["base"]
        assert set(scores.becr.equivalent) == reason["equivalent"] or len(scores.becr.equivalent) == 1
        broken = {
            str(each) for each, one in zip(check.formulas, drawn, strict=True) if not naive.satisfies(intent, one)
        }
        assert set(check.broken_by(group)) == broken


def test_scores_of_large_groups_are_the_lattices():
    context = fca.read_context("example:penguins", columns=["body_mass_g=ordinal:3500,4000,5000"])
    lattice, crosses = fca.build_lattice(context), Crosses(context)
    assert context.chains
    for row in range(0, len(lattice) - 1, 40):
        scores = scores_of(Group.having(crosses, lattice.intent(row)))
        assert scores.becr.score == pytest.approx(lattice.measure("becr")[row])
        assert scores.leverage == pytest.approx(lattice.measure("leverage")[row])
        assert scores.log_stability[0] - 1e-9 <= lattice.measure("log_stability")[row] <= scores.log_stability[1] + 1e-9


def test_common_and_rare_attributes_are_counted_alike():
    marks = np.random.default_rng(0).random((3000, 40)) < np.geomspace(0.0001, 0.9, 40)
    crosses = Crosses(context_of(marks))
    for attribute in range(40):
        assert crosses.counts(crosses.column(attribute)).tolist() == marks[marks[:, attribute]].sum(axis=0).tolist()


def test_ways_go_by_surprise_or_by_the_target_and_none_is_empty():
    context = fca.read_context("example:penguins")
    table, group = context.to_frame(), Group.having(Crosses(context), ["island=Biscoe"])
    inside, target = table[table["island=Biscoe"]], context.attribute_numbers["sex=male"]
    columns = ways_to_narrow(group, Headings(context), most=9, target=target)
    assert (columns[0].heading, columns[0].ways[0].attribute) == ("species", "species=Gentoo")
    assert {way.attribute: (way.support, way.rate) for column in columns for way in column.ways} == {
        name: (count, inside[inside[name]]["sex=male"].mean())
        for name, count in inside.sum().items()
        if 0 < count < len(inside)
    }
    by_target = ways_to_narrow(group, Headings(context), most=9, target=target, by_target=True)
    assert by_target[0].heading in ("bill_length_mm", "body_mass_g", "bill_depth_mm")
    assert by_target[-1].heading == "sex"


@pytest.mark.parametrize(
    ("text", "found"), [("male", [0]), (" SEX=", [0, 1]), ("emal", [1]), ("é (", [2]), (".*", []), ("本", [3])]
)
def test_names_are_sought_at_the_start_of_a_word_first(text, found):
    assert np.flatnonzero(NameSearch(["sex=male", "sex=female", "CAFÉ (1)", "日本語"]).matches(text)).tolist() == found


def test_keys_that_were_met_need_no_lattice():
    context = fca.Context.from_sets({1: "ab", 2: "ac"})
    finder, top = KeyFinder(context, lambda key: None), context.concept(attributes=[])
    assert (finder.intent(top.key), finder.intent(context.concept(objects=[2]).key)) == (None, ["a", "c"])
    finder.remember(top)
    assert finder.intent(top.key) == ["a"]
