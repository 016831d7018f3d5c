import re

import numpy as np
import pandas as pd
import pytest
from readers.support import rows_of

import fca

CROSSES = {"Zoë": ["eats"], "Renée": ["eats", "naps"], "Ann": []}
CSV = "name,eats,naps\nZoë,1,0\nRenée,1,1\nAnn,0,0\n"
CXT = "B\n\n3\n2\n\nZoë\nRenée\nAnn\neats\nnaps\nX.\nXX\n..\n"


@pytest.mark.parametrize(("name", "text"), [("a.csv", CSV), ("a.CXT", CXT)])
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " \n").encode(),
        lambda text: text.replace("é", "e\u0301").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: ("\n" + text + "\n\n").encode(),
    ],
)
def test_ways_to_save_a_file(read, name, text, save):
    assert rows_of(read(name, save(text))) == CROSSES


@pytest.mark.parametrize(
    "text",
    [
        CSV.replace(",", ";"),
        CSV.replace(",", "\t"),
        CSV.replace(",", ", "),
        "sep=;\n" + CSV.replace(",", ";"),
        CSV.replace("name", ""),
        re.sub("[01]", r"\g<0>.000e+00", CSV),
        CSV.replace("1", "X").replace("0", ""),
        CSV.replace("1", "TRUE").replace("0", "false"),
        re.sub("[01]", r"\g<0>.0", CSV),
        CSV.replace("\n", ",,\n") + ",,,,\n",
        CSV.replace("Ann", ",,\nAnn"),
        re.sub(r"[^,\n]+", r'"\g<0>"', CSV),
    ],
)
def test_ways_to_write_a_cross_table(read, text):
    assert rows_of(read("a.csv", text)) == CROSSES


@pytest.mark.parametrize(
    "text",
    [
        CXT.replace("B\n\n", "B\nA title\n"),
        CXT.replace("B\n\n", "B\n"),
        CXT.replace("2\n\n", "2\na comment\n"),
        CXT.replace("2\n\n", "2\n"),
        CXT.replace("X", "x"),
    ],
)
def test_ways_to_write_a_burmeister_file(read, text):
    assert rows_of(read("a.cxt", text)) == CROSSES


def test_burmeister_corner_cases(read):
    assert read("a.cxt", "B\n\n0\n0\n\n").shape == (0, 0)
    assert rows_of(read("a.cxt", "B\n\n2\n0\n\na\nb\n\n\n")) == {"a": [], "b": []}
    assert rows_of(read("a.cxt", "B\n1999\n1\n1\n\n7\n7\nX\n")) == {"7": ["7"]}


def test_fimi_invents_no_attribute_and_keeps_empty_lines_inside(read):
    context = read("a.dat", "10 2 2 \n\n0\t10\n\n")
    assert context.attributes == ["0", "2", "10"]
    assert rows_of(context) == {1: ["2", "10"], 2: [], 3: ["0", "10"]}
    assert read("a.dat", "").shape == (0, 0)


def test_nominal_scaling(read):
    text = "id,colour,size,sold\n007,red, 1,yes\n8,?,2,no\n9,,1,\n"
    context = read("a.csv", text)
    assert rows_of(context) == {
        "007": ["colour=red", "size=1", "sold=yes"],
        "8": ["colour=?", "size=2", "sold=no"],
        "9": ["size=1"],
    }
    assert context.origins["colour=red"] == ("colour", "red")
    chosen = read("a.csv", text, nominal=["sold", "id"], ignore=["colour", "size"])
    assert rows_of(chosen) == {1: ["id=007", "sold=yes"], 2: ["id=8", "sold=no"], 3: ["id=9"]}


def test_a_frame_keeps_its_identifiers_and_ignores_missing_values():
    frame = pd.DataFrame(
        {"n": [1, np.nan, 2], "flag": pd.array([True, None, False]), "kind": pd.Categorical(["a", None, "a"])},
        index=[30, 10, 20],
    )
    assert rows_of(fca.Context.from_frame(frame)) == {
        30: ["n=1", "flag=True", "kind=a"],
        10: [],
        20: ["n=2", "flag=False", "kind=a"],
    }


def test_a_frame_and_its_file_agree(read, tmp_path):
    assert read("a.csv", CSV).fingerprint == fca.Context.from_frame(pd.read_csv(tmp_path / "a.csv")).fingerprint


@pytest.mark.parametrize("name", ["€1", "考沧沉唱", "⊑ ✅"])
def test_valid_utf8_is_never_taken_for_a_code_page(read, name):
    assert read("a.csv", f",a\n{name},1\n").objects == [name]


def test_distinct_values_in_a_frame_are_still_attributes():
    frame = pd.DataFrame({"colour": ["red", "blue", "green"], "sold": [True, False, True], "doors": [1, 1, 2]})
    assert rows_of(fca.Context.from_frame(frame))[0] == ["colour=red", "sold=True", "doors=1"]


def test_another_encoding_can_be_named(read):
    assert read("a.csv", ",да\nя,1\n".encode("cp1251"), encoding="cp1251").attributes == ["да"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.cxt", "3\n2\n", "line 1: a Burmeister file starts with B"),
        ("a.cxt", CXT.replace("XX", "XXX"), "line 12: this row has 3 cells"),
        ("a.cxt", CXT.replace("XX", "X?"), "line 12, column 2: a row holds only X and ., not '?'"),
        ("a.cxt", CXT + "X.\n", "line 14: this line is one too many"),
        ("a.cxt", CXT.replace("3", "3000000000"), "3,000,000,000 objects are more than the limit"),
        ("a.cxt", CXT.replace("naps", "eats"), "attributes 1 and 2 are both named 'eats'"),
        ("a.dat", "1 2\n3 4,5\n", "line 2, column 3: expected whole numbers"),
        ("a.dat", "1 " + "9" * 30, "line 1, column 3"),
        ("a.csv", "", "the file is empty"),
        ("a.csv", CSV + "Bo,1\n", "line 5: this row has 2 cells, but line 1 has 3"),
        ("a.csv", CSV + ",1,1\n", "line 5: this object has no name"),
        ("a.csv", CSV + "Bo,1,l\n", "line 5, column 'naps': 'l' is not a mark"),
        ("a.csv", CSV + '"Bo,1,1\n', "line 5: a quoted cell is broken"),
        ("a.csv", b"PK\x03\x04\0\0\x81\x8d", "is not text"),
        ("a.csv", ",летает,плавает\nутка,1,1\n".encode("cp1251"), "give its encoding="),
        ("a.pdf", "%PDF-1.7", "is not a table or a context"),
    ],
)
def test_bad_input_names_the_file_place_and_cause(read, name, content, message):
    with pytest.raises(fca.InputError, match=f"{name}: .*{re.escape(message)}"):
        read(name, content)


def test_spaces_part_whole_numbers_but_not_thousands(tmp_path):
    path = tmp_path / "spaced.txt"
    path.write_text("    1    1\n    1   20\n   12   20  \n\n")
    assert fca.read_context(path).to_frame().to_numpy().tolist() == [[True, True], [False, True]]
    path.write_text("1 200\n3 400\n1 200\n")
    assert fca.read_context(path).shape == (3, 2)
