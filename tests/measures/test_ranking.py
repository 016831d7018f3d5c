import pytest
from support import random_context

import fca


@pytest.fixture(scope="module")
def lattice():
    return fca.build_lattice(random_context(4, 450, 12, 0.35))


def test_order_ties_and_what_is_left_out(lattice):
    everything = lattice.to_frame()
    ranked = everything[~everything["trivial"] & (everything["support"] >= 5)].sort_values(
        ["becr", "support", "key"], ascending=[False, False, True]
    )
    top = lattice.top(limit=25)
    assert list(top["key"]) == list(ranked["key"][:25])
    assert top.attrs["ties"] == (ranked["becr"] == top["becr"].iloc[-1]).sum() > 1
    assert "under 1% of the objects (5)" in top.attrs["notes"][0]


def test_a_minimum_support_replaces_the_one_percent_rule(lattice):
    top = lattice.top(limit=10_000, min_support=0)
    assert (top["support"].min(), top["trivial"].any(), top.attrs["notes"]) == (1, False, [])


def test_filters(lattice):
    top = lattice.top(limit=None, min_size=2, max_size=3, having="m1", lacking=["m2", "m3"])
    wanted = [
        intent
        for intent in map(set, lattice.to_frame()["intent"])
        if 2 <= len(intent) <= 3 and "m1" in intent and not intent & {"m2", "m3"}
    ]
    assert sorted(map(sorted, top["intent"])) == sorted(map(sorted, wanted)) != []


@pytest.mark.parametrize(("options", "hint"), [({"by": "bcer"}, "'becr'"), ({"having": ["M11"]}, "'m11'")])
def test_unknown_names_get_a_hint(lattice, options, hint):
    with pytest.raises(fca.InputError, match=f"Did you mean {hint}"):
        lattice.top(**options)
