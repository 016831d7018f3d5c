"""Mining by delta, fitting a size, the AOC-poset and the best k."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import Naive
from support import DATA, assert_lattice, contexts, formulas, intents_of, needs_data, random_context, text_of

import fca


@given(contexts(), st.integers(1, 3), st.integers(0, 3))
def test_min_delta(context, delta, support):
    naive = Naive(context)
    wanted = {each for each in naive.intents(support) if naive.object_measures(each)["delta"] >= delta}
    assert_lattice(fca.build_lattice(context, support, min_delta=delta), wanted, naive.measures)


@pytest.mark.parametrize("shape", [(3000, 12, 0.5), (400, 14, 0.9), (2000, 150, 0.03), (60, 200, 0.1)])
@pytest.mark.parametrize("delta", [2, 5, 20])
def test_min_delta_equals_filtering(shape, delta):
    full = fca.build_lattice(random_context(delta, *shape))
    mined = fca.build_lattice(full.context, min_delta=delta)
    assert sorted(mined.keys) == sorted(full.keys[full.measure("delta") >= delta])


@needs_data
def test_min_delta_on_mushroom():
    full = fca.build_lattice(fca.read_context(DATA / "large/mushroom.dat"))
    for delta in (3, 20, 200):
        mined = fca.build_lattice(full.context, min_delta=delta)
        assert np.array_equal(np.sort(mined.keys), np.sort(full.keys[full.measure("delta") >= delta]))


@needs_data
@pytest.mark.parametrize(("file", "delta", "count"), [("chess.dat", 50, 64_082), ("retail.dat", 10, 35_203)])
def test_min_delta_where_the_full_lattice_is_out_of_reach(file, delta, count):
    assert len(fca.build_lattice(fca.read_context(DATA / "large" / file), min_delta=delta)) == count


def test_a_minimum_delta_replaces_the_one_percent_rule():
    top = fca.build_lattice(random_context(4, 900, 12, 0.35), min_delta=1).top(limit=10_000)
    assert (top["support"].min(), top.attrs["notes"]) == (1, [])


@given(contexts(least=1), st.integers(1, 12), st.integers(0, 2), st.data())
def test_fit_picks_the_lowest_support(context, count, least, data):
    chosen = data.draw(st.just([]) | formulas(context))
    lattice = fca.build_lattice(context, least, text_of(chosen) if chosen else None, fit=count)
    naive = Naive(context)
    support = next(each for each in range(least, 12) if len(naive.compatible(chosen, each)) <= count)
    assert lattice.min_support == support
    assert set(intents_of(lattice.to_frame())) == naive.compatible(chosen, support)


@needs_data
def test_fit_on_chess():
    context = fca.read_context(DATA / "large/chess.dat")
    lattice = fca.build_lattice(context, fit=5000)
    assert len(lattice) <= 5000 < len(fca.build_lattice(context, lattice.min_support - 1))


@given(contexts(), st.integers(0, 2))
def test_the_aoc_poset(context, support):
    naive = Naive(context)
    wanted = naive.introducing() & naive.intents(support)
    assert_lattice(fca.build_lattice(context, support, aoc=True), wanted, naive.measures)
    assert_lattice(fca.build_lattice(context, support).aoc_poset(), wanted, naive.measures)


@given(contexts(least=3), st.integers(0, 6), st.sampled_from(["becr", "log_stability", "separation"]))
def test_the_best_have_their_true_covers(context, count, by):
    lattice = fca.build_lattice(context)
    best = lattice.best(count, by)
    assert best.kind == "part"
    assert_lattice(best, set(intents_of(lattice.top(by, count))), Naive(context).measures)
