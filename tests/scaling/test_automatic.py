import json
import re

import numpy as np
import pandas as pd
import pytest
from readers.support import column, rows_of

import fca
from fca.scaling import summary_lines

TWELVE = list(range(10, 130, 10))
BINS = ["v<40", "40<=v<70", "70<=v<100", "v>=100"]
DAYS = pd.date_range("2024-01-08", periods=12)
AMOUNTS = [n * 100 + 0.5 for n in range(8, 20)]


def held(context):
    return [names[0] if names else None for names in rows_of(context).values()]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["a", "", "NA", "N/A", "#N/A", "NaN", "NULL", "None", "?"], ["v=a", *[None] * 6, "v=None", "v=?"]),
        (["1", "2", "?", "NA"], ["v=1", "v=2", None, None]),
        (["yes", "NO", "?", "Yes", "yes", "NA"], ["v", None, None, "v", "v", None]),
        (["FR", "NA", "NULL"], ["v=FR", "v=NA", None]),
        (["Na", "K", "Nan"], ["v=Na", "v=K", "v=Nan"]),
        (["t", "f", "t"], ["v=t", "v=f", "v=t"]),
        (["X", "x", "1", "1.0", "TRUE", "Yes", "✓", "１", "", "0", "0.0", "False", "no"], ["v"] * 8 + [None] * 5),
        (["007", "7", "07.0"], ["v=007", "v=7", "v=07.0"]),
        (["2.50", "2.5", "25e-1", "3.0"], ["v=2.5", "v=2.5", "v=2.5", "v=3"]),
        (["5 kg", "6 kg", "5 kg"], ["v=5 kg", "v=6 kg", "v=5 kg"]),
        (["(1)", "(2)", "18-"], ["v=(1)", "v=(2)", "v=18-"]),
        (["31/01/2024", "01/02/2024"], ["v=2024-01-31", "v=2024-02-01"]),
        (["2024-01-31T00:00:00Z", "2024-02-01T00:00:00Z"], ["v=2024-01-31", "v=2024-02-01"]),
        (["01/02/2024", "02/02/2024"], ["v=01/02/2024", "v=02/02/2024"]),
        (["red", "Red", "red.", "ｒｅｄ", " red", "é", "e\u0301"], ["v=red"] * 5 + ["v=é"] * 2),
        (["AABB", "AaBb", "aabb", "mW", "MW"], ["v=AABB", "v=AaBb", "v=aabb", "v=mW", "v=MW"]),
        ([*TWELVE, "?", "inf"], [name for name in BINS for _ in range(3)] + [None, "v>=100"]),
    ],
)
def test_cells(read, values, expected):
    assert held(read("a.csv", column("v", values))) == expected


def test_the_missing_values_can_be_set(read):
    assert held(read("a.csv", column("v", ["NA", "none", "", "a"]), missing=["none"])) == ["v=NA", None, None, "v=a"]
    frame = pd.DataFrame({"v": [*TWELVE, -999]})
    assert held(fca.read_context(frame, missing=[-999]))[-2:] == ["v>=100", None]


@pytest.mark.parametrize(
    ("delimiter", "spell"),
    [
        (",", lambda amount: f'"{amount:,}"'),
        (",", lambda amount: f'"${amount:,.2f}"'),
        (",", lambda amount: f'"{amount}"'.replace(".", ",")),
        (",", lambda amount: f"{amount:E}"),
        (",", lambda amount: f"{amount} mm"),
        (",", lambda amount: f"{amount}°C"),
        (";", lambda amount: f"{amount} m²".replace(".", ",")),
        (";", lambda amount: f"{amount:_}".replace(".", ",").replace("_", ".")),
        (";", lambda amount: f"{amount:_} €".replace(".", ",").replace("_", "\xa0")),
    ],
)
def test_ways_to_write_numbers(read, delimiter, spell):
    assert read("a.csv", column("v", map(spell, AMOUNTS), delimiter)).scaling[1]["cuts"] == [1100.5, 1400.5, 1700.5]


@pytest.mark.parametrize("form", ["({})", "{}-", "(${})", "$ ({})", "({}) €"])
def test_accountants_negative_numbers(read, form):
    amounts = [form.format(amount) for amount in AMOUNTS[:9]] + AMOUNTS[9:]
    assert read("a.csv", column("v", amounts)).scaling[1]["cuts"] == [-1300.5, -1000.5, 1700.5]


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        (["1 day", *(f"{n} days" for n in TWELVE)], "bins"),
        (["1st", *(f"{n}th" for n in range(4, 20))], "nominal"),
        ([f"0{n}A" for n in TWELVE], "nominal"),
        ([f"{n}{seat}" for n in range(1, 6) for seat in "ABC"], "nominal"),
    ],
)
def test_not_every_ending_is_a_unit(read, values, scale):
    assert read("a.csv", column("v", values * 3)).scaling[1]["scale"] == scale


def test_a_constant_column_is_left_out_however_it_is_spelt(read):
    context = read("a.csv", "kind,region,size\n" + "a,Anvers,2.5\nb,Anvers,2.5\n" * 3 + "a,ANVERS,2.50\n", header=True)
    assert context.attributes == ["kind=a", "kind=b"]


@pytest.mark.parametrize(
    "form", ["%F", "%F %T", "%FT%TZ", "%d/%m/%Y", "%m/%d/%Y %H:%M", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y"]
)
def test_ways_to_write_dates(read, form):
    context = read("a.csv", column("v", DAYS.strftime(form)))
    assert context.scaling[1]["cuts"] == ["2024-01-11", "2024-01-14", "2024-01-17"]


@pytest.mark.parametrize(
    ("text", "message", "options", "first_cut"),
    [
        (column("v", [f"1.{n}1" for n in range(10, 22)], ";"), "decimal=','", {"decimal": ","}, 1131),
        (
            column("v", [f"{n}/1/2024" for n in range(1, 13)]),
            "date_format='%d/%m/%Y'",
            {"date_format": "%m/%d/%Y"},
            "2024-04-01",
        ),
        (
            column("v", [*TWELVE, "about 5"]),
            "line 14, column 'v': 'about 5' is not a number",
            {"missing": "about 5"},
            40,
        ),
        (column("v", [*(f"{n}k" for n in TWELVE), 800]), "'800' is not a number in k", {"missing": "800"}, 40),
        (column("v", [*TWELVE, "5k"]), "'5k' is not a number", {"missing": "5k"}, 40),
        (column("v", [*DAYS.date, "2024-02-30"]), "is not a date", {"missing": "2024-02-30"}, "2024-01-11"),
        (column("v", [*TWELVE, "Unknown", "<5"]), "line 15, column 'v': '<5' is not a number", {"missing": "<5"}, 40),
    ],
)
def test_doubtful_values_are_not_guessed(read, text, message, options, first_cut):
    with pytest.raises(fca.InputError, match=re.escape(message)):
        read("a.csv", text)
    assert read("a.csv", text, **options).scaling[1].get("cuts", [None])[0] == first_cut


def test_ties_leave_no_bin_empty_and_long_cuts_are_shortened():
    context = fca.read_context(pd.DataFrame({"gain": [0] * 88 + TWELVE, "share": np.arange(100) / 7}))
    assert [entry["cuts"] for entry in context.scaling] == [[10], [3.57142, 7.14285, 10.7142]]
    assert context.to_frame().sum().tolist() == [88, 12, 25, 25, 25, 25]


def test_what_is_left_out_and_what_is_kept():
    rows = range(24)
    frame = pd.DataFrame(
        {
            "kind": ["a", "b"] * 12,
            "Name": [f"pet {chr(97 + n)}" for n in rows],
            "ownerId": [n // 2 * 7 for n in rows],
            "row": [n + 100 for n in rows],
            "ticket": [f"A/{n % 20}" for n in rows],
            "zip": [10_000 + n % 12 for n in rows],
            "story": ["It was found in a barn.", "It came in on its own.", None] + [None] * 21,
            "answer": ["I do not agree at all", "I agree with all of it"] * 12,
            "country": "Peru",
            "alive": "yes",
            "void": None,
            "sold": ["Yes", "no"] * 12,
            "vip": ["x", None] * 12,
        }
    )
    context = fca.read_context(frame)
    assert summary_lines(json.loads(json.dumps(context.scaling))) == [
        "kind, answer: nominal, 2 values",
        "Name: names the objects",
        "ownerId, row: left out: identifier",
        "ticket: left out: identifier or free text",
        "zip: nominal, 12 values",
        "story: left out: free text",
        "country, alive: left out: constant",
        "void: left out: empty",
        "sold: dichotomic, 2 values",
        "vip: one attribute",
    ]
    assert rows_of(context)["pet b"][-1] == "sold=no"


def test_a_cross_table_keeps_constant_columns_and_real_counts(read):
    context = read("a.csv", ",all,none,some,legs\n" + "".join(f"o{n},1,0,{n % 2},{n % 3}\n" for n in range(9)))
    assert context.attributes == ["all", "none", "some", "legs=0", "legs=1", "legs=2"]


def test_the_summary_of_a_wide_table_is_short():
    frame = pd.DataFrame(np.random.default_rng(0).random((20, 120))).add_prefix("c").assign(same=1.5)
    assert summary_lines(fca.read_context(frame).scaling) == [
        "c0, c1, c2, c3, c4, c5 and 114 more: bins",
        "same: left out: constant",
    ]


def test_a_large_file_agrees_with_pandas_and_reports_a_late_slip(read):
    random, rows = np.random.default_rng(0), 60_000
    frame = pd.DataFrame(
        {"id": range(rows), "v": random.normal(size=rows).round(5), "kind": random.choice(list("abc"), rows)}
    )
    frame.loc[::7, "v"] = None
    for absent in ("", "NA"):
        context = read("a.csv", frame.to_csv(index=False, na_rep=absent))
        bins = pd.cut(frame["v"], [-np.inf, *context.scaling[1]["cuts"], np.inf], right=False)
        expected = pd.concat([pd.get_dummies(bins), pd.get_dummies(frame["kind"])[frame["kind"].unique()]], axis=1)
        assert (context.to_frame().to_numpy() == expected.to_numpy()).all()
    with pytest.raises(fca.InputError, match="line 60003, column 'v': '1O' is not a number"):
        read("a.csv", frame.to_csv(index=False) + "\n60000,1O,a\n")
