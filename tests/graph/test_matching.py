"""Which rows are taken for the same. This needs no server."""

import numpy as np
import pandas as pd
import pytest

import fca
from fca.graph.changes import Changes
from fca.graph.history import Entry
from fca.graph.matching import Roster, match
from fca.graph.snapshot import snapshot_of


def roster(rows, names=None):
    plain = fca.Context.from_sets(dict(enumerate(rows)), list("abcdefgh"))
    context = fca.Context(names or range(1, len(rows) + 1), plain.attributes, plain.rows)
    return Roster(context, context.fingerprint)


def certain_places(old, new):
    matching = match(old, new)
    return np.where(matching.certain, matching.successors, -1).tolist()


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("aabc", "aabc", [0, 1, 2, 3]),
        ("aabc", "aabcab", [0, 1, 2, 3]),
        ("abcd", "abecd", [0, 1, 3, 4]),
        ("abcd", "bcd", [-1, 0, 1, 2]),
        ("abacabad", "acabadbb", [-1, -1, 0, 1, 2, 3, 4, 5]),
        ("aabcbcbd", "abcbcbdc", [-1, -1, 1, 2, 3, 4, 5, 6]),
        ("abcd", "aecd", [0, -1, 2, 3]),
        # Nothing tells which of the three is new, or which of the two went.
        ("abbcde", "abbbcde", [0, -1, -1, 4, 5, 6]),
        ("abbcde", "abcde", [0, -1, -1, 2, 3, 4]),
        # Other rows that happen to look alike.
        ("abcd", "aefc", [-1] * 4),
        ("", "ab", []),
        ("ab", "", [-1, -1]),
    ],
)
def test_numbered_rows(before, after, expected):
    assert certain_places(roster(before), roster(after)) == expected


def test_a_name_settles_it_only_if_one_row_has_it_on_both_days():
    old = roster("abc", ["Ann", "Ann", "Bob"])
    assert certain_places(old, roster("dba", ["Bob", "Ann", "Ann"])) == [2, 1, 0]
    assert certain_places(old, roster("dc", ["Ann", "Bob"])) == [-1, -1, 1]
    assert certain_places(roster("ac", ["Ann", "Bob"]), roster("bac", ["Ann", "Ann", "Bob"])) == [1, 2]


@pytest.mark.parametrize("seed", range(40))
def test_one_inserted_or_deleted_row_never_sends_a_row_to_another(seed):
    random = np.random.default_rng(seed)
    rows = list(random.choice(list("abc"), 12))
    place = random.integers(13)
    longer = [*rows[:place], random.choice(list("abc")), *rows[place:]]
    truth = [row + (row >= place) for row in range(12)]
    forth, back = certain_places(roster(rows), roster(longer)), certain_places(roster(longer), roster(rows))
    assert all(found in (-1, right) for found, right in zip(forth, truth, strict=True))
    assert back[place] == -1 and all(back[right] in (-1, row) for row, right in enumerate(truth))
    assert sorted(match(roster(rows), roster(longer)).successors) == sorted(
        set(match(roster(rows), roster(longer)).successors) - {-1}
    )


def test_which_identifiers_are_only_row_numbers(tmp_path):
    table = pd.DataFrame({"id": [1, 2, 3, 4], "plan": list("abab"), "region": list("xxyy"), "size": list("ssls")})
    filtered = table.drop(columns="id").iloc[[3, 0, 1]]
    filtered.to_csv(tmp_path / "filtered.csv")
    table.to_csv(tmp_path / "named.csv", index=False)
    sources = [filtered, tmp_path / "filtered.csv", table.set_index("id"), tmp_path / "named.csv"]
    assert [Roster(fca.read_context(each), "").is_numbered for each in sources] == [True, True, False, False]


def test_a_days_baskets_in_place_of_the_last_are_no_shift_and_a_window_keeps_its_new_rows():
    def changes_between(before, after):
        old, new = (snapshot_of(fca.build_lattice(roster(rows).context, 500), {}) for rows in (before, after))
        changes, entry = Changes(old, new), Entry("published")
        changes.list_objects(entry)
        changes.list_shifts(entry, [])
        return entry._properties

    random = np.random.default_rng(0)
    baskets = [
        "".join(random.choice(list("abcdefgh"), size, replace=False)) for size in random.geometric(0.7, 4000).clip(1, 8)
    ]
    assert changes_between(baskets[:2000], baskets[2000:])["shift"] == 0
    window = changes_between(baskets[:2000], [*baskets[100:2080], *["fgh"] * 20])
    assert (window["added"], window["removed"], window["shift"]) == (100, 100, 1)
