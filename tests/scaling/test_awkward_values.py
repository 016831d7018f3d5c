import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from readers.support import column, rows_of
from scipy import sparse
from support import ROOT

import fca
from fca.scaling import summary_lines

AWKWARD = ROOT / "tests/data/awkward"
SCATTERED = [31, 44, 52, 38, 61, 47, 55, 29, 66, 41, 58, 73]
DAYS = [f"{day}/03/2024" for day in range(13, 25)]


def summary(context):
    return "\n".join(summary_lines(context.scaling))


@pytest.mark.parametrize(
    ("name", "shape", "row", "held", "told"),
    [
        ("word-no-as-id", (12, 8), "t0", ["Yes<38", "No>=69"], "No: 4 bins"),
        ("names-with-one-repeat", (12, 5), "newt (2)", ["column4=2"], "column1: names the objects"),
        ("placeholder-numbers", (16, 7), "t15", ["coast=sss", "share=**"], "share: '**' is a value of its own"),
        ("one-word-among-numbers", (21, 7), "p20", ["kind=red", "age=Unknown"], "age: 'Unknown' is a value of its own"),
        ("sentinel", (15, 6), "d11", ["kind=dry", "level<1.2"], "no value, give missing=['-200']"),
        ("month-dates", (12, 6), "p11", ["kind=blue", "since>=2021-06-01"], "since: 4 bins"),
        ("bracket-lists", (3, 3), 2, ["items=tea", "items=jam", "items=rice"], "items: multi-value, 3 values"),
    ],
)
def test_awkward_files(name, shape, row, held, told):
    context = fca.read_context(AWKWARD / f"{name}.csv", columns=["items=multi"] if name == "bracket-lists" else None)
    assert (context.shape, rows_of(context)[row]) == (shape, held)
    assert told in summary(context)


@pytest.mark.parametrize(
    ("columns", "scale"),
    [
        ({"No": [value / 7 for value in SCATTERED]}, "bins"),
        ({"id": [f"{value} kg" for value in SCATTERED] * 2}, "bins"),
        ({"number": SCATTERED}, "bins"),
        ({"votes_no": SCATTERED, "votes_yes": SCATTERED}, "bins"),
        ({"key": ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"] * 3}, "nominal"),
        ({"No": sorted(SCATTERED)}, "ignore"),
        ({"No": [5, 3, 9, 1, 12, 7, 2, 11, 4, 8, 10, 6]}, "ignore"),
        ({"invoice_no": SCATTERED}, "ignore"),
    ],
)
def test_values_come_before_the_name(columns, scale):
    frame = pd.DataFrame(columns)
    frame.insert(0, "kind", np.resize(["a", "b"], len(frame)))
    assert fca.read_context(frame, shape="many-valued").scaling[1]["scale"] == scale


def test_names_may_repeat_but_categories_are_no_names(read):
    names = [f"town {letter}" for letter in "abcdefghijklmnab"]
    frame = pd.DataFrame({"size": ["S", "L"] * 8, "place": names, "sold": [1, 2, 3, 4] * 4})
    assert fca.read_context(frame).objects[-3:] == ["town n", "town a (2)", "town b (2)"]
    assert read("a.csv", frame.iloc[5:, ::-1].iloc[:, 1:].assign(n=3).to_csv(index=False)).objects[0] == "town f"
    assert fca.read_context(frame.assign(code=[*names[:14], "y", "z"])).layout["objects"] == "code"
    for other in (names[:8] * 2, [*names[:15], None]):
        assert "objects" not in fca.read_context(frame.assign(place=other)).layout


@pytest.mark.parametrize(
    ("values", "texts", "expected"),
    [
        (SCATTERED, ["-", "#DIV/0!", "?"], [["v=-"], ["v=#DIV/0!"], []]),
        (SCATTERED, ["refused"] * 30 + ["Refused"], [["v=refused"]] * 31),
        ([f"${value},50" for value in SCATTERED], ["free"], [["v=free"]]),
        (SCATTERED * 10, list("abcdefghijkl"), [[f"v={letter}"] for letter in "abcdefghijkl"]),
        (DAYS, ["not yet", "不明"], [["v=not yet"], ["v=不明"]]),
    ],
)
def test_a_word_among_numbers_changes_no_cut(read, values, texts, expected):
    plain, context = (read("a.csv", column("v", each, ";")) for each in (values, values + texts))
    assert list(rows_of(context).values()) == [*rows_of(plain).values(), *expected]


def test_a_word_beside_given_cuts_or_few_numbers(read):
    context = read("a.csv", column("v", [10, 70, "none", 18]), columns=["v=interordinal:18"])
    assert list(rows_of(context).values()) == [["v<=18"], ["v>=18"], ["v=none"], ["v>=18", "v<=18"]]
    assert context.chains == [["v>=18"], ["v<=18"]]
    assert len(read("a.csv", column("v", [*SCATTERED[:10], "none"])).attributes) == 11


def test_a_note_survives_the_short_summary_of_a_wide_table():
    frame = pd.DataFrame(np.random.default_rng(0).random((20, 40))).add_prefix("c").astype(object)
    frame.iloc[3, :2] = "broken"
    assert summary_lines(fca.read_context(frame).scaling)[1:] == [
        "c0, c1: 'broken' is a value of its own, beside the numbers"
    ]


def test_findings_segments_and_tagging_know_a_word_from_the_numbers():
    ages = [*range(20, 80)] * 3 + ["Unknown"] * 60
    left = ["yes" if age == "Unknown" or age >= 70 else "no" for age in ages]
    frame = pd.DataFrame({"age": ages, "left": left, "shop": list("abcdefg" * 35)[:240]})
    for columns in (None, ["age=ordinal"]):
        found = fca.findings(fca.read_context(frame, columns=columns))
        assert any("age=Unknown" in each.text for each in found)
        assert not any(each.premise[0][:3] == each.conclusion[0][:3] for each in found)
    segments = fca.segments(frame, "left=yes")
    assert [(list(each.conditions), each.size) for each in segments] == [
        (["age=Unknown"], 60),
        (["age>=70"], 30),
        ([], 150),
    ]
    assert segments.assign({"age": ["unknown", 75, 30], "shop": ["a"] * 3})["segment"].tolist() == [1, 2, 3]
    assert "Rows with no value for age (60) are not counted." in fca.segments(frame, "age").lines()


@pytest.mark.parametrize(
    ("extra", "named"),
    [([9999, 9999], "9999"), ([-1, -1], "-1"), ([9999], None), ([0, 0], None), ([90, 90], None), ([-5, -5, -2], None)],
)
def test_a_code_for_no_value_is_pointed_out(read, extra, named):
    notes = read("a.csv", column("v", SCATTERED + extra)).scaling[1].get("notes", [])
    assert [note.split()[0] for note in notes] == ([named] if named else [])
    assert "notes" not in read("a.csv", column("v", SCATTERED + extra), missing=extra[:1]).scaling[1]


@pytest.mark.parametrize("form", ["%B %Y", "%Y-%m", "%m/%Y", "%b-%y"])
def test_months(read, form):
    months = pd.date_range("2023-07-01", periods=12, freq="MS").strftime(form)
    context = read("a.csv", column("v", months))
    assert context.scaling[1]["cuts"] == ["2023-10-01", "2024-01-01", "2024-04-01"]
    assert rows_of(fca.Scaler.of(context).transform({"v": months[6]})) == {0: ["2024-01-01<=v<2024-04-01"]}
    assert read("a.csv", column("v", months[:2])).attributes == [f"v={month}" for month in months[:2]]


def test_short_years_and_amounts_that_all_differ():
    months = [f"Mar-{year}" for year in range(62, 74)]
    frame = pd.DataFrame({"kind": ["a", "b"] * 6, "born": months, "size": [f"{size} mm" for size in SCATTERED]})
    cuts = [entry.get("cuts") for entry in fca.read_context(frame).scaling]
    assert cuts == [None, ["1965-03-01", "1968-03-01", "1971-03-01"], [41, 52, 61]]


def test_days_and_seasons_are_not_taken_for_months(read):
    with pytest.raises(fca.InputError, match="'Jan-10' may end in a year or a day"):
        read("a.csv", column("v", [f"Jan-{day}" for day in range(10, 30)]))
    seasons = [f"20{year:02}-{year + 1:02}" for year in range(1, 13)]
    assert read("a.csv", column("v", seasons * 3)).scaling[1]["scale"] == "nominal"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (['["a, b", "caf\\u00e9"]', "[]", None], [["v=a, b", "v=café"], [], []]),
        (["['it\\'s' 'b']", '["it\'s"]'], [["v=it's", "v=b"], ["v=it's"]]),
        (["{tea,green jam}", "{tea}"], [["v=tea", "v=green jam"], ["v=tea"]]),
        (["[1, 2]", "[2]"], [["v=1", "v=2"], ["v=2"]]),
        (["[a];[b]", "[b]"], [["v=[a]", "v=[b]"], ["v=[b]"]]),
    ],
)
def test_lists_in_brackets(cells, expected):
    frame = pd.DataFrame({"v": cells})
    context = fca.read_context(frame, columns=["v=multi"])
    assert list(rows_of(context).values()) == expected
    assert rows_of(fca.Scaler.of(context).transform(frame[:1])) == {0: expected[0]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ((AWKWARD / "quantities.csv").read_text(), {"A": "tea rice", "B": "jam rice", "C": "tea jam", "D": "tea"}),
        ((AWKWARD / "letter-marks.csv").read_text(), {"ann": "tea", "bo": "jam", "cy": "tea jam"}),
        ("bill,tea,jam\n107,0.5,-1\n103,,12\n", {107: "tea", 103: "jam"}),
        ("tea,jam,ham\n2,1,0\n0,1,0\n3,0,2\n", {1: "tea jam", 2: "jam", 3: "tea ham"}),
        ("name,tea,jam\nann,t,?\nbo,?,t\n", {"ann": "tea", "bo": "jam"}),
        ("name,tea,jam\nann,T,F\nbo,y,n\n", {"ann": "tea", "bo": "tea"}),
    ],
)
def test_a_stated_cross_table_may_hold_counts_and_letters(read, text, expected):
    context = read("a.csv", text, shape="cross")
    assert {name: " ".join(held) for name, held in rows_of(context).items()} == expected
    scaler = fca.Scaler(**json.loads(json.dumps(asdict(fca.Scaler.of(context)))))
    assert rows_of(scaler.transform(dict.fromkeys(context.attributes, 4))) == {0: context.attributes}


def test_counts_in_a_matrix():
    for matrix in (np.array([[0, 3], [-1, 1]]), sparse.csr_array([[0, 3], [-1, 1]])):
        assert rows_of(fca.read_context(matrix, shape="cross")) == {0: ["1"], 1: ["1"]}


@pytest.mark.parametrize("bound", ["<{}", "[{}]"])
def test_many_bounds_among_numbers_are_a_question_and_no_identifiers(bound):
    masses = [bound.format(number) if number % 3 == 0 else f"{number}.25" for number in range(1, 61)]
    with pytest.raises(fca.InputError, match="is not a number"):
        fca.read_context(pd.DataFrame({"mass": masses, "kind": list("abc") * 20, "state": list("sl") * 30}))
