from itertools import product

import naive
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from support import context_of, contexts, formulas, intents_of, text_of

import fca
from fca.constraints import counter_example, entails, non_redundant

NAMES = context_of(np.zeros((4, 4)))


def holds(term, literals):
    kind, content = term
    if kind in ("is", "not"):
        return "not " * (kind == "not") + content in literals
    return (all if kind == "and" else any)(holds(part, literals) for part in content)


def is_model(literals, rules):
    return all(holds(right, literals) or not holds(left, literals) for _, left, right in rules)


def models(rules, on_objects):
    """Each name holds, or its negation does, or neither."""
    names = NAMES.objects if on_objects else NAMES.attributes
    worlds = map(set, product(*((name, f"not {name}", "") for name in names)))
    return [world for world in worlds if is_model(world, [rule for rule in rules if rule[0] == on_objects])]


@given(formulas(NAMES, most=6), formulas(NAMES, most=1), st.sampled_from([None, NAMES]))
def test_entailment_equals_brute_force(rules, goal, context):
    example = counter_example(text_of(rules), text_of(goal), context)
    assert (example is None) == all(is_model(world, goal) for world in models(rules, goal[0][0]))
    if example is not None:
        assert is_model(example, [rule for rule in rules if rule[0] == goal[0][0]])
        assert not is_model(example, goal)
        assert not any(f"not {name}" in example for name in example)


@given(formulas(NAMES, most=8))
def test_a_non_redundant_set_is_equivalent_and_has_nothing_to_spare(rules):
    kept = non_redundant(text_of(rules))
    assert entails(kept, text_of(rules))
    assert set(kept.formulas) <= set(fca.parse_constraints(text_of(rules)).formulas)
    for index, formula in enumerate(kept.formulas):
        assert not entails(fca.Constraints(kept.formulas[:index] + kept.formulas[index + 1 :]), str(formula))


def test_wildcards_need_no_context():
    chain = "priority: price=* > size=* > colour=*"
    assert entails(chain, "colour=red requires price=*")
    assert counter_example(chain, "colour=red requires price=low") == ["colour=*", "colour=red", "price=*", "size=*"]


def plain_formulas(attributes):
    return [
        (False, ("is", y), ("or", [("is", r) for r in right]))
        for y in attributes
        for right in naive.subsets(attributes)
        if right
    ]


@settings(max_examples=40)
@given(contexts(least=2, most=5), st.randoms())
def test_the_basis_entails_exactly_what_holds_and_is_smallest(context, random):
    lattice, reference = fca.build_lattice(context), naive.Naive(context)
    chosen = lattice.select([row for row in range(len(lattice)) if random.random() < 0.6])
    basis, intents = chosen.formula_basis(), intents_of(chosen.to_frame())
    assert chosen.satisfies(str(basis)).all()
    for formula in plain_formulas(context.attributes):
        assert entails(basis, text_of([formula])) == all(reference.satisfies(intent, formula) for intent in intents)

    def closure(lacked):
        return reference.attributes.difference(*(intent for intent in intents if not intent & lacked))

    pseudo_closed = []
    for each in naive.subsets(context.attributes):
        if each != closure(each) and all(closure(smaller) <= each for smaller in pseudo_closed if smaller < each):
            pseudo_closed.append(each)
    assert len(basis.formulas) == len(pseudo_closed)


@settings(max_examples=60)
@given(st.data(), contexts(least=2, most=6), st.randoms())
def test_theorem_1_mod_and_fml_are_a_galois_connection(data, context, random):
    lattice = fca.build_lattice(context)
    few, more = (text_of(data.draw(formulas(context, plain=True))) for _ in range(2))
    assert set(lattice.constrain([few, more]).keys) <= set(lattice.constrain(few).keys)
    assert entails(lattice.constrain(few).formula_basis(), few)
    larger = [row for row in range(len(lattice)) if random.random() < 0.7]
    smaller = lattice.select([row for row in larger if random.random() < 0.7])
    assert entails(smaller.formula_basis(), lattice.select(larger).formula_basis())
    assert set(smaller.keys) <= set(lattice.constrain(smaller.formula_basis()).keys)


@given(st.data(), contexts(least=2))
def test_theorem_2_the_bottom_stays_and_so_may_the_top(data, context):
    rules, reference = data.draw(formulas(context, plain=True)), naive.Naive(context)
    lattice = fca.build_lattice(context, constraints=text_of(rules))
    assert set(lattice.intent(-1)) == reference.attributes
    if is_model(reference.closure(set()), rules):
        assert lattice.shape().has_top
        assert lattice.extent(0) == context.objects


@given(contexts(least=2), st.randoms())
def test_theorem_3_single_right_sides_are_closed_under_joins(context, random):
    text = "\n".join(" requires ".join(random.sample(context.attributes, 2)) for _ in range(3))
    lattice = fca.build_lattice(context, constraints=text)
    intents = set(intents_of(lattice.to_frame()))
    assert {one & other for one in intents for other in intents} == intents
    assert naive.is_lattice(intents)
    assert lattice.shape().is_lattice


def test_two_concepts_can_lack_a_join():
    context = fca.Context.from_sets({1: "abxp", 2: "abxq", 3: "ax", 4: "bx", 5: "ab", 6: ""})
    lattice = fca.build_lattice(context)
    without = lattice.select([set(lattice.intent(row)) != set("abx") for row in range(len(lattice))])
    assert without.shape() == (True, False, False)
