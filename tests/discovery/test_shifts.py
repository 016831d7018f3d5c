"""What shifts promise: they are true, seldom raised by chance, and an incident comes first and is told once."""

import math
from dataclasses import asdict, replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom
from support import DATA, EDGE_CASES, context_of, needs_data, random_context

import fca
from fca.discovery.shifts import counting

PLANTED = [
    ["PhoneService=No", "TotalCharges>=3795.45"],
    ["InternetService=No", "SeniorCitizen=1"],
    ["Churn=Yes", "Contract=Two year"],
    ["Contract=Two year", "Partner=No", "PaymentMethod=Electronic check"],
]


def part(context, rows):
    return replace(context, source_ids=[context.objects[row] for row in rows], rows=context.rows.take(rows))


def orders(seed, count):
    """Independent columns, but for the currency, which follows the country."""
    random = np.random.default_rng(seed)
    values = {"country": ["France", "Spain", "Japan"], "plan": list("abcd"), "channel": ["web", "shop", "phone"]}
    table = pd.DataFrame({name: random.choice(choices, count) for name, choices in values.items()})
    currency = np.where(table["country"] == "Japan", "yen", "euro")
    return table.assign(currency=currency, weight=random.uniform(0, 100, count).round(1))


def said(found):
    return [(each.kind, each.attributes) for each in found]


@pytest.fixture(scope="module")
def telco(public_data):
    return fca.read_context(DATA / "tables/telco.csv")


@needs_data
def test_random_rows_seldom_give_a_shift(telco):
    alarms = 0
    for seed in range(20):
        rows = np.random.default_rng(seed).permutation(telco.shape[0])
        alarms += bool(fca.shifts(part(telco, rows[70:]), part(telco, rows[:70])))
    assert alarms <= 2


@needs_data
@pytest.mark.parametrize("planted", PLANTED, ids=" & ".join)
def test_a_rare_combination_in_a_fifth_of_the_rows_comes_first_and_once(telco, planted):
    holders = telco.objects_with(np.array([telco.attribute_numbers[name] for name in planted]))
    assert len(holders) < 0.01 * telco.shape[0]
    for seed in range(2):
        random = np.random.default_rng(seed)
        incident = random.choice(holders, 14, replace=False)
        others = random.permutation(np.setdiff1d(np.arange(telco.shape[0]), incident))
        found = fca.shifts(part(telco, others[56:]), part(telco, np.append(incident, others[:56])))
        assert said(found)[0] == ("commoner", planted)
        assert all(each.kind == "broken rule" and each.support == 1 for each in found.items[1:])


def test_the_figures_are_those_of_counting_row_by_row():
    random, kinds = np.random.default_rng(0), set()
    for _ in range(6):
        before, now = random.random((3000, 9)) < 0.4, random.random((200, 9)) < 0.4
        now[:50, random.choice(4, random.integers(1, 4), replace=False)] = True
        now[:, 4] &= ~now[:, 5]
        before[:, 7] |= before[:, 6] & before[:, 8]
        now[8:, 7] |= now[8:, 6] & now[8:, 8]
        now[0, 6:] = True, False, True
        now[-2:, 6:] = True, False, True
        earlier, new = context_of(before), context_of(now)
        for each in fca.shifts(earlier, new):
            kinds.add(each.kind)
            old, fresh = (
                frame[each.attributes].all(axis=1) & ~frame[each.conclusion].any(axis=1)
                for frame in (earlier.to_frame(), new.to_frame())
            )
            assert (each.support, each.size, each.rate, each.base_rate) == (fresh.sum(), 200, fresh.mean(), old.mean())
            assert each.objects == list(fresh.index[fresh][:5])
            assert 0 < each.p_value <= 0.05
            if each.kind != "broken rule":
                chance = hypergeom(3200, old.sum() + each.support, 200)
                tail = chance.sf(each.support - 1) if each.kind == "commoner" else chance.cdf(each.support)
                assert each.p_value == pytest.approx(tail * 12 * math.comb(9, len(each.attributes)), rel=1e-6, abs=0)
    assert kinds == {"commoner", "rarer", "broken rule"}


def test_every_frequent_combination_is_tried():
    context = random_context(0, 60, 10, 0.4)
    crosses = context.to_frame().to_numpy()[:40]
    frequent = counting.Tally(context, 40).frequent(np.arange(10), 3)
    for length, level in enumerate(frequent.levels, 1):
        expected = [list(each) for each in combinations(range(10), length) if crosses[:, each].all(axis=1).sum() >= 3]
        assert sorted(np.sort(level).tolist()) == expected
    assert not frequent.is_cut_short


def test_a_wide_table_says_what_was_not_searched(monkeypatch):
    monkeypatch.setattr(counting, "_MOST_COMBINATIONS", 20)
    assert "only among its commonest" in fca.shifts(orders(0, 500), orders(1, 50)).notes[-1]


def test_a_value_never_seen_is_news():
    new = orders(1, 50)
    new.loc[:4, "country"] = "Peru"
    found = fca.shifts(orders(0, 3000), new)
    assert found.lines() == [" 1. 5 of the 50 new rows (10%) have country=Peru; before, none did."]
    assert found.to_frame().to_dict("records") == [asdict(found[0])]
    assert "country=Peru" in found._repr_html_()


def test_a_value_that_stopped_coming_is_news():
    new = orders(1, 200).query("plan != 'a'")
    (shift,) = fca.shifts(orders(0, 3000), new)
    assert (shift.kind, shift.support) == ("rarer", 0)
    assert shift.text.startswith(f"None of the {len(new)} new rows has plan=a; before, 2")


@pytest.mark.parametrize("everywhere", [{"channel": "web"}, {"channel": "app"}])
def test_what_all_new_rows_have_hides_no_other_shift(everywhere):
    new = orders(1, 100).assign(**everywhere)
    new.loc[:7, "plan"] = "z"
    found = fca.shifts(orders(0, 3000), new)
    assert said(found) == [("commoner", [f"channel={everywhere['channel']}"]), ("commoner", ["plan=z"])]
    assert found[0].text.startswith("All 100 new rows have")
    assert said(fca.shifts(orders(0, 3000), new, top=1)) == said(found)[:1]


def test_copies_of_one_row_are_one_shift():
    new = orders(1, 300)
    assert len(fca.shifts(orders(0, 3000), pd.concat([new, new.iloc[[0] * 90]], ignore_index=True))) == 1


def test_one_row_can_break_a_strong_rule():
    earlier, new = orders(0, 5000), orders(1, 40)
    new.loc[7, ["country", "currency"]] = "Japan", "euro"
    (shift,) = fca.shifts(earlier, new)
    assert (shift.kind, shift.objects) == ("broken rule", ["7"])
    assert (shift.premise, shift.conclusion) == (["country=Japan"], ["currency=yen"])
    assert shift.p_value == pytest.approx(2 * 40 / 5040)
    # Among so few earlier rows, the one exception could well have come last by chance.
    assert not fca.shifts(earlier[:120], new)


def test_rows_that_break_a_rule_alike_are_told_once():
    earlier, new = orders(0, 3000), orders(1, 40)
    new.loc[:5, ["country", "currency"]] = "Japan", "euro"
    assert [each.text for each in fca.shifts(earlier, new)] == [
        "6 of the 40 new rows (15%) have country=Japan and currency=euro but lack currency=yen; "
        f"before, all {(earlier['country'] == 'Japan').sum():,} with country=Japan had it."
    ]


def test_what_every_row_had_and_some_now_lack_is_told_once():
    earlier = {n: ["signed", "ab"[n % 2]] for n in range(1000)}
    new = {n: ["ab"[n % 2]] if n < 8 else earlier[n] for n in range(40)}
    assert fca.shifts(earlier, new).lines() == [" 1. Only 32 of the 40 new rows (80%) have signed; before, all did."]


def test_a_column_that_went_blank_is_news():
    found = fca.shifts(orders(0, 3000), orders(1, 200).assign(channel=None))
    assert found and all(each.kind == "rarer" and each.attributes[0].startswith("channel=") for each in found)


def test_a_rule_that_only_new_rows_follow_is_not_broken():
    earlier = {n: ["ab"[n % 2]] for n in range(1000)}
    new = {n: ["ab"[n % 2], "app", "signed"] for n in range(100)} | {0: ["a", "app"], 1: ["b", "app"]}
    assert {each.kind for each in fca.shifts(earlier, new)} == {"commoner"}


def test_a_change_of_columns_or_cuts_is_no_shift():
    earlier = fca.read_context(orders(0, 3000))
    new = orders(1, 200).drop(columns="plan").assign(colour=["red", "blue"] * 100)
    found = fca.shifts(earlier, fca.read_context(new, columns=["weight=bins:10,90"]))
    assert not found
    assert found.notes[1].endswith("scaled differently: plan, weight and colour.")


def test_later_dates_are_no_shift():
    days = pd.date_range("2020-01-01", periods=1050)
    assert not fca.shifts(orders(0, 1000).assign(day=days[:1000]), orders(1, 50).assign(day=days[1000:]))


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("tea,milk\ncoffee\nbread,jam,tea\n" * 100, "tea,cocoa\ncoffee,cocoa\n" * 4),
        ("drink,size\n" + "tea,1\ncoffee,2\nmilk,3\n" * 100, "drink,size\n" + "cocoa,1\ncocoa,2\n" * 4),
    ],
    ids=["baskets", "table"],
)
def test_a_file_of_new_rows_is_read_like_the_earlier_one(tmp_path, before, now):
    (tmp_path / "earlier.csv").write_text(before)
    (tmp_path / "new.csv").write_text(now)
    shift = fca.shifts(tmp_path / "earlier.csv", tmp_path / "new.csv")[0]
    assert shift.text.startswith("All 8 new rows have") and shift.text.endswith("cocoa; before, none did.")


def test_formulas_are_respected():
    earlier, new = orders(0, 5000), orders(1, 40)
    new.loc[:4, "plan"] = "z"
    new.loc[7, ["country", "currency"]] = "Japan", "euro"
    assert [each.kind for each in fca.shifts(earlier, new)] == ["commoner", "broken rule"]
    for formula, kind in [("plan=z requires channel=*", "broken rule"), ("currency=* requires plan=*", "commoner")]:
        found = fca.shifts(earlier, new, constraints=fca.parse_constraints(formula))
        assert found[-1].kind == kind and len(found) == 1


@pytest.mark.parametrize("crosses", EDGE_CASES.values(), ids=EDGE_CASES)
def test_tiny_and_empty_contexts_give_a_reason(crosses):
    tiny, other = context_of(crosses), random_context(0, 5, 3, 0.5)
    for earlier, new in [(tiny, tiny), (tiny, other), (other, tiny)]:
        found = fca.shifts(earlier, new)
        assert not found and found.notes[0].startswith(("Nothing sets", "There are no"))
