import json

import numpy as np
import pandas as pd
import pytest
from readers.support import rows_of

import fca
from fca.scaling import summary_lines

KILOS = np.random.default_rng(0).normal(75, 10, 200).round(1)
DAYS = pd.date_range("2024-01-01", periods=200)
SHOPS = [f"shop {first}{second}" for first in "abcde" for second in "wxyz"]


def table(values):
    return pd.DataFrame({"kind": np.resize(["a", "b"], len(values)), "v": values})


def again(before, after, **options):
    options["shape"] = "many-valued"
    earlier = json.loads(json.dumps(fca.read_context(table(before), **options).scaling))
    return earlier, fca.read_context(table(after), reuse=earlier, **options)


@pytest.mark.parametrize(
    ("before", "after", "options", "cause"),
    [
        (KILOS, KILOS * 2.2, {}, "100% of its values fell in one bin"),
        (KILOS, KILOS * 2.2, {"columns": ["v=ordinal"]}, "100% of its values fell in one bin"),
        (KILOS, [*KILOS * 2.2, *["unknown"] * 200], {}, "100% of its values fell in one bin"),
        (DAYS, DAYS + pd.Timedelta(days=365), {}, "100% of its values fell in one bin"),
        ([f"${kilo}" for kilo in KILOS], [f"€{kilo}" for kilo in KILOS], {}, "its unit has changed"),
        (SHOPS[:12] + SHOPS[:8], SHOPS * 250, {}, "its values are of use now"),
        (SHOPS, SHOPS * 250, {}, "its values repeat now"),
        (KILOS[:5], KILOS, {}, "it has many more values now"),
        (["yes", "no"] * 5, ["yes", "no", "perhaps"] * 5, {}, "it has other values now"),
    ],
)
def test_a_choice_that_no_longer_fits_is_judged_again_and_told_once(before, after, options, cause):
    earlier, context = again(before, after, **options)
    options["shape"] = "many-valued"
    assert context.fingerprint == fca.read_context(table(after), **options).fingerprint
    note = f"v: judged again, since {cause}. The last run had: {earlier[1]['description']}"
    assert note in summary_lines(context.scaling)
    next_run = fca.read_context(table(after), reuse=context.scaling, **options)
    assert next_run.fingerprint == context.fingerprint
    assert "judged again" not in str(next_run.scaling)


@pytest.mark.parametrize(
    ("before", "after", "options"),
    [
        (KILOS, KILOS + 8, {}),
        (DAYS, pd.date_range("2024-01-01", periods=400), {}),
        (KILOS, KILOS[:8] * 2.2, {}),
        ([0] * 900 + [*KILOS[:100]], [0] * 950 + [*KILOS[100:150]], {}),
        (KILOS, KILOS * 2.2, {"columns": ["v=bins:70,80"]}),
        (range(20), range(5000), {}),
    ],
)
def test_ordinary_drift_and_given_cuts_change_nothing(before, after, options):
    earlier, context = again(before, after, **options)
    assert context.scaling == earlier


def test_a_column_that_gave_nothing_stops_no_run():
    _, context = again(range(20), [*KILOS, "about 70"])
    assert context.attributes == ["kind=a", "kind=b"]
    assert "'about 70' is not a number" in summary_lines(context.scaling)[-1]


def test_a_slip_in_a_reused_cross_table_is_still_refused(read):
    earlier = read("a.csv", ",a,b\nx1,1,0\nx2,0,1\n").scaling
    with pytest.raises(fca.InputError, match="'2' is not a mark"):
        read("a.csv", ",a,b\nx1,2,0\nx2,0,1\n", reuse=earlier)


def test_new_rows_and_an_expert_are_never_judged_again():
    context, heavy = fca.read_context(table(KILOS)), table(KILOS * 2.2)
    assert {held[1] for held in rows_of(fca.Scaler.of(context).transform(heavy)).values()} == {context.attributes[-1]}
    examples = table(KILOS[:12])
    assert fca.explore(examples, pd.concat([examples, heavy], ignore_index=True)).question is None
