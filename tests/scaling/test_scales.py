import datetime
import json
import re

import pandas as pd
import pytest
from readers.support import rows_of

import fca

AGES = [10, 18, 30, 65, None]
SIZES = ["M", "S", "L"]


def scaled(values, scale):
    return fca.read_context(
        pd.DataFrame({"v": values}), columns=[f"v={scale}"] if isinstance(scale, str) else {"v": scale}
    )


@pytest.mark.parametrize(
    ("values", "scale", "expected"),
    [
        (AGES, "bins:65,18", ["v<18", "18<=v<65", "18<=v<65", "v>=65", ""]),
        (AGES, {"scale": "bins", "bins": 2}, ["v<30", "v<30", "v>=30", "v>=30", ""]),
        (AGES, {"scale": "bins", "bins": 2, "method": "width"}, ["v<37.5", "v<37.5", "v<37.5", "v>=37.5", ""]),
        (AGES, "ordinal:18,65", ["", "v>=18", "v>=18", "v>=18 v>=65", ""]),
        (AGES, "interordinal:18,65", ["v<=65 v<=18", "v>=18 v<=65 v<=18", "v>=18 v<=65", "v>=18 v>=65 v<=65", ""]),
        ([2, 1], "ordinal", ["v>=1 v>=2", "v>=1"]),
        (SIZES, "ordinal:S,M,L", ["v>=S v>=M", "v>=S", "v>=S v>=M v>=L"]),
        (["S", "M"], "interordinal:S,M", ["v>=S v<=M v<=S", "v>=S v>=M v<=M"]),
        (
            ["2023-12-31", "2024-01-01"],
            {"scale": "ordinal", "cuts": [datetime.date(2024, 1, 1)]},
            ["", "v>=2024-01-01"],
        ),
        (["a; b", "b;;b", None, "NA;c"], "multi", ["v=a v=b", "v=b", "", "v=c"]),
        (["a,b/c", "c"], "multi:/", ["v=a,b v=c", "v=c"]),
        (["yes", "no", None], "dichotomic", ["v=yes", "v=no", ""]),
        (["t", "f"], "cross:t", ["v", ""]),
        (["2.50", "2.5"], {"scale": "nominal", "exact": True}, ["v=2.50", "v=2.5"]),
        (["a", "a"], "nominal", ["v=a", "v=a"]),
        (["a", "b"], "ignore", ["", ""]),
    ],
)
def test_scales(values, scale, expected):
    assert [" ".join(names) for names in rows_of(scaled(values, scale)).values()] == expected


def test_chains_run_from_the_loosest_cut_to_the_tightest():
    context = scaled(AGES, "interordinal:18,65")
    assert context.chains == [["v>=18", "v>=65"], ["v<=65", "v<=18"]]
    assert context.origins["v>=18"] == ("v", ">=18")
    assert scaled(AGES, "bins").chains == []


@pytest.mark.parametrize(
    ("values", "scale", "message"),
    [
        (SIZES, "ordinal:S,M", "row 2, column 'v': 'L' is not in the order"),
        (SIZES, "ordinal", "row 0, column 'v': 'M' is not a number"),
        (SIZES, "dichotomic", "is one of 3 values"),
        (SIZES, "ordnial", "Did you mean 'ordinal'"),
        (AGES, "bins:2024-01-01", "holds numbers, so its cuts must be numbers too"),
        (AGES, "bins:1,1.0", "has a value twice"),
        (AGES, "bins:young", "a cut is a number"),
        (AGES, {"scale": "bins", "cut": [1]}, "unknown key 'cut'. Did you mean 'cuts'"),
        (AGES, {"scale": "nominal", "cuts": [1]}, "takes exact, not cuts"),
        (AGES, {"scale": "bins", "cuts": [1], "bins": 3}, "cannot be given together"),
        (AGES, {"scale": "bins", "bins": 10**9}, "from 2 to 1,000"),
    ],
)
def test_bad_scales(values, scale, message):
    with pytest.raises(fca.InputError, match=re.escape(message)):
        scaled(values, scale)


def test_names_that_collide_after_scaling():
    with pytest.raises(fca.InputError, match="columns 'a' and 'a=b' both give the attribute 'a=b'"):
        fca.read_context(pd.DataFrame({"a": ["b", "c"], "a=b": ["x", None]}))


def month(shift, rows=20, **columns):
    ages = [shift + 3 * n for n in range(rows)]
    return pd.DataFrame({"age": ages, "kids": [n % (4 + shift // 10) for n in range(rows)], **columns})


def test_an_earlier_run_keeps_the_attributes_as_the_data_drifts():
    first = fca.read_context(month(0, shop="Lima"))
    later, earlier = month(20, shop=["Lima", "Cusco"] * 10), json.loads(json.dumps(first.scaling))
    reused = fca.read_context(later, reuse=earlier)
    assert reused.scaling[0] == first.scaling[0] != fca.read_context(later).scaling[0]
    assert [entry["scale"] for entry in reused.scaling] == ["bins", "nominal", "nominal"]
    assert fca.read_context(later, reuse=earlier, columns=["age=bins:7"]).scaling[0]["cuts"] == [7]
    with pytest.raises(fca.InputError, match=r"'old' is not a number.*rescale=True"):
        fca.read_context(later.assign(age="old"), reuse=earlier)


def test_only_what_was_automatic_is_reused():
    request = {"age": {"scale": "ordinal", "bins": 2}}
    earlier = fca.read_context(month(0), columns=request, ignore="kids").scaling
    assert fca.read_context(month(9), columns=request, reuse=earlier).scaling[0]["cuts"] == [30]
    assert len(fca.read_context(month(9), columns=["age=ordinal"], reuse=earlier).scaling[0]["cuts"]) == 3
    assert fca.read_context(month(9), reuse=earlier).scaling == fca.read_context(month(9)).scaling


def test_a_tiny_first_run_does_not_make_amounts_categories_for_good():
    earlier = fca.read_context(month(0, rows=3)).scaling
    assert fca.read_context(month(0, rows=200), reuse=earlier).scaling[0]["scale"] == "bins"


def test_the_shape_is_reused(read):
    earlier = read("a.csv", "colour,size\nred,big\nred,small\n", shape="pairs").scaling
    assert rows_of(read("a.csv", "colour,size\nred,big\nblue,big\n", reuse=earlier)) == {
        "red": ["big"],
        "blue": ["big"],
    }
