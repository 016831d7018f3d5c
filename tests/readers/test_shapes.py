import re

import pandas as pd
import pytest
from readers.support import rows_of, sets_of

import fca

TABLE = "name,colour,weight\nAnn,red,1.5\nBo,blue,2\nCy,red,2\n"
SCALED = {"Ann": {"colour=red", "weight=1.5"}, "Bo": {"colour=blue", "weight=2"}, "Cy": {"colour=red", "weight=2"}}
PAIRS = "Ann,milk\nAnn,bread\nBo,milk\nBo,eggs\nCy,bread\nAnn,milk\n"
HELD = {"Ann": {"milk", "bread"}, "Bo": {"milk", "eggs"}, "Cy": {"bread"}}
BASKETS = "milk,bread\neggs\nbread,eggs,milk\ntea,milk\nbread\n"
ITEMS = [{"milk", "bread"}, {"eggs"}, {"bread", "eggs", "milk"}, {"tea", "milk"}, {"bread"}]
LOG = "".join(f"2024-01-{n // 5 + 1:02},{n},{item}\n" for n in range(1, 15) for item in ["tea", "cake"][: n % 2 + 1])


def padded(text, width):
    return "".join(line + "," * (width - 1 - line.count(",")) + "\n" for line in text.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "Pets\n" + TABLE,
        "Pets,,\n,,\n" + TABLE,
        "Pets, as of May\n\n" + TABLE,
        "# Exported: 2024-01-31, 10:00\n# Source: the vet\n" + TABLE,
        "Exported,2024-01-31\nBy,Di\n\n" + TABLE,
        "Who,Looks,\n" + TABLE,
        "```csv\n" + TABLE + "```\n",
        TABLE.replace("Ann", ",,kg\nAnn"),
        TABLE + "Total,,5.5\n",
        TABLE + ",,\nSource: the vet,,\n",
        TABLE.replace("Bo,", "name,colour,weight\nBo,"),
        TABLE.replace("Bo,", "\n  \n,,\nBo,"),
        TABLE.replace(",", ";").replace(".", ","),
        TABLE.replace(",", "\t").replace(".", ","),
        TABLE.replace("Bo,blue,", 'Bo, "blue" ,'),
        TABLE.replace("Cy,red", "Cy,\xa0red "),
        re.sub("(?m)^(?=.)", ",", TABLE),
        "".join(",".join(line.split(",")[::-1]) + "\n" for line in TABLE.splitlines()),
    ],
)
def test_what_surrounds_a_table_makes_no_difference(read, text):
    assert sets_of(read("a.csv", text)) == SCALED


@pytest.mark.parametrize(
    "text",
    [
        PAIRS,
        "customer,product\n" + PAIRS,
        "What people bought,\n" + PAIRS,
        "Sales\n\ncustomer;product\n" + PAIRS.replace(",", ";"),
        "Exported:,today\n\ncustomer,product\n" + PAIRS,
        re.sub(r"(.+),(.+)", r"\2,\1", "customer,product\n" + PAIRS),
        "customer,product,remarks\n" + PAIRS.replace("\n", ",checked\n"),
        PAIRS.replace("Bo,milk", "Bo,Milk"),
        PAIRS + "Cy,\nCy,NULL\n",
    ],
)
def test_pairs(read, text):
    assert sets_of(read("a.csv", text)) == HELD


def test_pairs_keep_objects_without_attributes_and_whole_numbers(read):
    assert rows_of(read("a.csv", "7.0,a\n7,b\n８,a\n8,b\n9,\n")) == {7: ["a", "b"], 8: ["a", "b"], 9: []}


@pytest.mark.parametrize("header", ["", "Date,Transaction,Item\n"])
@pytest.mark.parametrize("log", [LOG, "".join(sorted(LOG.splitlines(True), key=len))], ids=["by number", "by item"])
def test_a_log_of_transactions_is_pairs(read, header, log):
    context = read("a.csv", header + log)
    assert sets_of(context) == {n: {"tea", "cake"} if n % 2 else {"tea"} for n in range(1, 15)}
    assert [entry["scale"] for entry in context.scaling] == ["ignore", "objects", "attributes"]


@pytest.mark.parametrize("form", ["{:.1f}", "{:.1E}"])
def test_a_log_may_number_its_transactions_as_amounts(read, form):
    log = "".join(f"Monday,{form.format(n)},{item}\n" for n in range(1, 15) for item in ("tea", "cake")[: 1 + n % 2])
    assert list(sets_of(read("a.csv", log)).values()) == [{"tea", "cake"}, {"tea"}] * 7


def test_an_object_may_have_a_dash_for_every_attribute(read):
    assert list(rows_of(read("a.csv", "a,b\n-,-\nx,-\nx,x\n")).values()) == [[], ["a"], ["a", "b"]]


def test_the_columns_of_pairs_can_be_named_or_numbered(read):
    text = "order id,product,quantity\n1,tea,2\n1,cake,1\n2,tea,1\n"
    for options in ({"objects": "order id", "attributes": "product"}, {"objects": 1, "attributes": "2"}):
        assert rows_of(read("a.csv", text, **options)) == {1: ["tea", "cake"], 2: ["tea"]}
    assert read("a.csv", text, shape="pairs", ignore=["quantity"]).shape == (2, 2)
    assert read("a.csv", text, shape="many-valued").shape[0] == 3


@pytest.mark.parametrize(
    "text",
    [
        BASKETS,
        BASKETS.replace(",", " ; "),
        "Till 3\n\n" + BASKETS,
        "items\n" + BASKETS,
        "```\n" + BASKETS + "```",
        BASKETS.replace("eggs\n", "eggs\n\n"),
        padded(BASKETS, 3),
        "Item 1,Item 2,Item 3\n" + padded(BASKETS, 3),
        "0,1,2\n" + padded(BASKETS, 3),
    ],
)
def test_baskets(read, text):
    assert sets_of(read("a.csv", text)) == dict(enumerate(ITEMS, 1))


def test_baskets_may_start_with_their_names(read):
    text = "".join(f"T{number},{line}\n" for number, line in enumerate(BASKETS.splitlines()))
    assert sets_of(read("a.csv", text)) == {f"T{number}": items for number, items in enumerate(ITEMS)}


def test_baskets_from_a_frame_or_with_spaces_between(read):
    frame = pd.DataFrame([line.split(",") for line in padded(BASKETS, 3).splitlines()])
    assert list(sets_of(fca.read_context(frame, shape="baskets")).values()) == ITEMS
    assert list(sets_of(read("a.txt", BASKETS.replace(",", " "), delimiter=" ")).values()) == ITEMS


def test_a_table_with_no_header_loses_no_row(read):
    context = read("a.csv", "5.1,red,yes\n4.9,blue,no\n5.1,red,no\n")
    assert rows_of(context)[1] == ["column1=5.1", "column2=red", "column3=yes"]
    assert rows_of(read("a.csv", "dog,,\ncat,X,\nowl,X,X\nbat,,X\n", header=False))["dog"] == []


@pytest.mark.parametrize(
    ("text", "attribute"),
    [
        ("country,2019,2020\nChad,1.5,2\nPeru,2.5,2.5\n", "2019=1.5"),
        (",1,2,3\na,1,0,1\nb,0,1,1\n", "1"),
        ("name,x,y\na,1,0\nb,0,1\n", "x"),
        ("colour,size\n" + "red,big\nblue,big\nred,small\n" * 4, "colour=red"),
        ("animal,colour\ncat,black\ndog,brown\ncow,black\n", "colour=black"),
        ("first,second,third\n" + "tea,milk,\nmilk,tea,soda\nsoda,,\n" * 3, "first=tea"),
    ],
)
def test_tables_that_resemble_other_shapes(read, text, attribute):
    assert attribute in read("a.csv", text).attributes


@pytest.mark.parametrize(
    ("text", "message", "options", "objects"),
    [
        ("Ann,chess\nBo,golf\nBo,polo\n", "line 1: cannot tell whether Ann, chess names", {"header": False}, 2),
        ("colour,size\nred,big\nred,small\nblue,big\n", "shape='pairs' or shape='many", {"shape": "many-valued"}, 3),
        (
            "customer,product,till\nAnn,tea,a\nBo,tea,b\nAnn,jam,b\n",
            "attributes='product'",
            {"shape": "many-valued"},
            3,
        ),
        ("a,b,c\nb,c,a\nc,a,b\na,c,b\n", "give shape='many-valued' or shape='baskets'", {"shape": "baskets"}, 4),
        ("milk\nmilk,tea\nmilk,jam\n", "give shape='baskets'", {"shape": "baskets"}, 3),
        ('id,items\n1,"tea,jam"\n2,tea\n', "give columns=['items=multi']", {"columns": ["items=multi"]}, 2),
        ("1,2,3\n4,4,7\n9,9,8\n", "header=True or header=False", {"header": True}, 2),
        (TABLE + "Total,,9\n", "line 5, column 'name': 'Total' looks like a row of totals", {"objects": "name"}, 4),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(read, text, message, options, objects):
    with pytest.raises(fca.InputError, match=re.escape(message)):
        read("a.csv", text)
    assert read("a.csv", text, **options).shape[0] == objects


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TABLE.replace("Ann", ",,kg\nAnn"), {"header_rows": 1}, "line 2, column 'weight': 'kg' stands above numbers"),
        ("pet,a,b\n,-,-\nAnn,1,0\nBo,0,1\n", {}, "line 2, column 'a': '-' is in a row of dashes"),
        (
            "pet,kind\n---,----\nAnn,cat\nBo,dog\n",
            {"header": True},
            "line 2, column 'pet': '---' is in a row of dashes",
        ),
        (TABLE.replace("colour", ""), {}, "line 2: 'red' is in column 2, which has no name"),
        (TABLE + 'Di,red,"2\nEd,red,2\n', {}, "line 5: a quoted cell is broken"),
        (TABLE + "Di,red,2,5\n", {}, "line 5: this row has 4 cells"),
        (TABLE, {"shape": "cross"}, "line 2, column 'colour': 'red' is not a mark"),
        (TABLE, {"shape": "pairs"}, "objects= and attributes="),
        (TABLE, {"ignore": ["color"]}, "unknown column 'color'. Did you mean 'colour'?"),
        (TABLE, {"sheet": "one"}, "sheet= does not apply to a text file"),
        (PAIRS.replace("Ann", "", 1), {}, "line 1: this object has no name"),
        (PAIRS + "\nNA,tea\n", {}, "line 8: this object has no name"),
        (
            "text\n" + "".join(f"w{n} and some more\n" for n in range(20)),
            {"header": True},
            "no column gives an attribute",
        ),
    ],
)
def test_bad_tables(read, text, options, message):
    with pytest.raises(fca.InputError, match=f"a.csv: .*{re.escape(message)}"):
        read("a.csv", text, **options)


def test_a_cross_table_skips_its_totals_but_keeps_an_object_called_total(read):
    text = ",a,b,c\nx,1,1,1\ny,1,1,1\nz,0,1,0\n"
    assert read("a.csv", text + "Total,2,3,2\n").objects == ["x", "y", "z"]
    assert rows_of(read("a.csv", text + "Total,1,0,0\n"))["Total"] == ["a"]


def test_repeated_names_stay_separate_objects(read):
    context = read("a.csv", "name,a,b\nAnn,1,0\nAnn,0,1\nAnn (2),1,1\na,1,0\n")
    assert rows_of(context) == {"Ann": ["a"], "Ann (3)": ["b"], "Ann (2)": ["a", "b"], "a": ["a"]}
    assert context.source_ids == ["Ann", "Ann", "Ann (2)", "a"]


def test_one_repeated_id_does_not_make_a_table_a_log(read):
    text = "id,colour,size\n" + "".join(f"{n},red,{'SM'[n % 2]}\n" for n in range(14)) + "2,blue,S\n"
    assert rows_of(read("a.csv", text))["2 (2)"] == ["colour=blue", "size=S"]


def test_permissions_are_attributes_whichever_column_comes_first(tmp_path):
    (path := tmp_path / "access.csv").write_text("permission,desk\nmail,d1\nmail,d2\ngit,d2\n")
    assert fca.read_context(path).attributes == ["mail", "git"]
