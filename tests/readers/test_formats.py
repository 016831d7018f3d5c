import datetime
import gzip
import zipfile
from functools import partial

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers.support import rows_of, sets_of
from support import DATA, needs_data

import fca
from fca.limits import LIMITS
from fca.readers import default_name
from fca.text import tidy

# Without a time stamp, so that every process gives a test the same name.
zipped = partial(gzip.compress, mtime=0)
CROSSES = {"Zoë": ["eats"], "Ann": ["eats", "naps"]}
CEX = """<?xml version="1.0" encoding="UTF-8"?><ConceptualSystem><Contexts><Context><Attributes>
<Attribute Identifier="7"><Name>eats</Name></Attribute><Attribute Identifier="0"><Name> naps </Name></Attribute>
</Attributes><Objects><Object><Name>Zoë</Name><Intent><HasAttribute AttributeIdentifier="7"/></Intent></Object>
<Object><Name>Ann</Name><Intent><HasAttribute AttributeIdentifier="0"/><HasAttribute AttributeIdentifier="7"/>
</Intent></Object></Objects></Context></Contexts></ConceptualSystem>"""
SLF = "[Lattice]\r\n2\r\n2\r\n[Objects]\r\nZoë\r\nAnn\r\n[Attributes]\r\neats\r\nnaps\r\n[relation]\r\n1 0 \r\n1 1\r\n"
FRAME = pd.DataFrame(
    {
        "name": [f"pet {letter}" for letter in "abcdefghijkl"],
        "code": ["007", "12", None] * 4,
        "weight": [n * 1.25 for n in range(11)] + [None],
        "legs": [2, 4, None] * 4,
        "born": [datetime.datetime(2020, month, 13) for month in range(1, 13)],
        "tame": [True, False] * 6,
    }
)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.cex", CEX),
        ("a.cex", CEX.replace("UTF-8", "ISO-8859-1").encode("latin-1")),
        ("a.slf", SLF),
        ("a.TSV.GZ", zipped(",eats,naps\nZoë,✓,\nAnn,✓,✓\n".encode())),
        ("a.csv", "name,eats,naps\nZoë,✓,\nAnn,✓,✓\n"),
    ],
)
def test_formats(read, name, content):
    assert rows_of(read(name, content)) == CROSSES
    assert default_name(name) == "a"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.cex", CEX.replace("?>", '?><!DOCTYPE a [<!ENTITY e "x">]>').replace("Ann", "&e;"), "DOCTYPE"),
        ("a.cex", CEX.replace('Identifier="0"/', 'Identifier="5"/'), "object 'Ann' has the attribute with Identifier"),
        ("a.cex", CEX[:-9], "not well-formed XML: .*line 5"),
        ("a.slf", SLF.replace("1 1", "1 2"), "line 12: a row is 2 cells"),
        ("a.slf", SLF.replace("Ann\r\n", ""), r"line 4: \[Objects\] needs 2 lines"),
        ("a.slf", SLF.replace("2", "1000000000", 1), "1,000,000,000 objects are more than the limit"),
        ("a.slf", "a,b\n", r"line 1: expected the section \[Lattice\]"),
        ("a.csv.gz", zipped(b"a,b\n" * 99)[:-9], "not a whole gzip file"),
        ("a.xlsx", b"", "cannot be read as a workbook"),
        ("a.parquet", b"PAR1", "cannot be read as Parquet"),
    ],
)
def test_broken_files(read, name, content, message):
    with pytest.raises(fca.InputError, match=f"{name}: .*{message}"):
        read(name, content)


@pytest.mark.parametrize("ending", ["csv", "xlsx", "ods", "parquet"])
def test_a_table_gives_one_context_in_every_format(tmp_path, ending):
    path = tmp_path / f"a.{ending}"
    {"csv": FRAME.to_csv, "parquet": FRAME.to_parquet}.get(ending, FRAME.to_excel)(str(path), index=False)
    rows = sets_of(fca.read_context(path))
    assert rows == sets_of(fca.read_context(FRAME))
    assert rows["pet a"] == {"code=007", "weight<2.5", "legs=2", "born<2020-04-13", "tame=True"}


def test_a_workbook_with_notes_a_title_and_merged_cells(tmp_path):
    rows = [[], [None, "Pets"], [], [None, "name", "kind", "legs"], [None, "Ann", "cat", 4], [None, "Bo", None, 3]]
    book = workbook(tmp_path / "a.xlsx", notes=[["Read me"], ["Twice"]], pets=[*rows, [None, "Cy", "hen", 2]])
    book["pets"].merge_cells("C5:C6")
    book.save(tmp_path / "a.xlsx")
    assert rows_of(fca.read_context(tmp_path / "a.xlsx"))["Bo"] == ["kind=cat", "legs=3"]
    with pytest.raises(fca.InputError, match="row 5, column 'kind'"):
        fca.read_context(tmp_path / "a.xlsx", shape="cross")


def test_one_of_several_tables_must_be_chosen(tmp_path):
    workbook(tmp_path / "a.xlsx", May=[[None, "a"], ["x", 1], ["y", 0]], June=[[None, "b"], ["x", 1], ["y", 0]])
    with pytest.raises(fca.InputError, match="'May', 'June' each hold a table; choose one with sheet="):
        fca.read_context(tmp_path / "a.xlsx")
    assert fca.read_context(tmp_path / "a.xlsx", sheet="June").attributes == ["b"]


def test_limits(read, tmp_path, monkeypatch):
    book = workbook(tmp_path / "far.xlsx", one=[["a", "b"], [1, 0]])
    book["one"]["XFD1000000"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(fca.LimitError, match="a cell far from the others"):
        fca.read_context(tmp_path / "far.xlsx")
    monkeypatch.setitem(LIMITS, "bytes", 10_000)
    monkeypatch.setitem(LIMITS, "attributes", 2)
    with pytest.raises(fca.LimitError, match="decompressed"):
        read("a.csv.gz", zipped(b"a,b\n" * 10_000))
    with zipfile.ZipFile(tmp_path / "a.ods", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", " " * 20_000)
    with pytest.raises(fca.LimitError, match="decompressed"):
        fca.read_context(tmp_path / "a.ods")
    with pytest.raises(fca.LimitError, match="column 'kind': 3 attributes"):
        read("a.csv", ",kind\nx,a\ny,b\nz,c\n")


def test_python_sources():
    network = nx.Graph([("eats", "Zoë"), ("Ann", "eats"), ("Ann", "naps")])
    with pytest.raises(fca.InputError, match="needs the attribute bipartite"):
        fca.read_context(network)
    nx.set_node_attributes(network, {"Zoë": 0, "Ann": 0, "eats": 1, "naps": 1}, "bipartite")
    directed = nx.DiGraph([("Zoë", "eats"), ("Ann", "eats"), ("Ann", "naps")])
    pairs = pd.DataFrame({"user": ["Zoë", "Ann", "Ann"], "tag": ["eats", "eats", "naps"]})
    for source in ({"Zoë": "eats", "Ann": {"naps", "eats"}}, network, directed, pairs, fca.Context.from_sets(CROSSES)):
        assert rows_of(fca.read_context(source)) == CROSSES
    network.add_edge("Zoë", "Ann")
    for source in (network, {"Ann": {"eats": False}}, {"eats": [True, False]}, range(2)):
        with pytest.raises(fca.InputError, match=r"not bipartite|pass a DataFrame|not range"):
            fca.read_context(source)


def test_a_frame_with_lists_and_mixed_types(tmp_path):
    frame = pd.DataFrame({"tags": [["a", "b"], [], None], "mixed": [1, "one", np.nan], "half": np.float32([0.1, 1, 1])})
    assert rows_of(fca.read_context(frame)) == {
        0: ["tags=a", "tags=b", "mixed=1", "half=0.1"],
        1: ["mixed=one", "half=1"],
        2: ["half=1"],
    }
    frame[["tags"]].set_axis([7, 8, 9]).to_parquet(tmp_path / "a.parquet")
    assert rows_of(fca.read_context(tmp_path / "a.parquet")) == {7: ["tags=a", "tags=b"], 8: [], 9: []}


AWKWARD = ["=1+1", "'=a", "''-", "Total", "NA", "1", "0", "x", "2.0", "sep=;", "a;b", "a|b\tc", '"', 'a" ,b', "# c: d"]
NAMES = st.lists(st.sampled_from([*AWKWARD, "B", "X.", "```", "é ✓"]) | st.text("ab ,;'\"=1").map(tidy).filter(bool),
                 min_size=1, max_size=4, unique=True)  # fmt: skip


@settings(max_examples=120)
@given(NAMES, NAMES, st.randoms(), st.sampled_from(["cxt", "csv", "tsv", "csv.gz"]))
def test_a_written_file_reads_back(tmp_path, objects, attributes, random, ending):
    rows = {name: [each for each in attributes if random.random() < 0.5] for name in objects}
    context = fca.Context.from_sets(rows, attributes)
    fca.write_context(context, tmp_path / f"a.{ending}")
    assert fca.read_context(tmp_path / f"a.{ending}").fingerprint == context.fingerprint


def test_written_names_stay_text_and_a_fimi_file_keeps_its_numbers(tmp_path):
    fca.write_context(fca.Context.from_sets({"=1+1": ["@a"]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == '"","\'@a"\n"\'=1+1",1\n'
    for rows, text in (({1: [], 2: ["5", "10"]}, "\n5 10\n"), (CROSSES, "1\n1 2\n")):
        fca.write_context(fca.Context.from_sets(rows), tmp_path / "a.dat")
        assert (tmp_path / "a.dat").read_text() == text
    for rows, name in (({1: ["5"], 2: []}, "b.dat"), ({"two\nlines": ["a"]}, "b.cxt"), (CROSSES, "b.pdf")):
        with pytest.raises(fca.InputError, match=name):
            fca.write_context(fca.Context.from_sets(rows), tmp_path / name)
        assert not (tmp_path / name).exists()


@needs_data
@pytest.mark.parametrize(
    ("file", "shape", "min_support", "concepts"),
    [
        ("formats/digits.cex", (10, 7), 0, 48),
        ("formats/digits-pairs.csv", (10, 7), 0, 48),
        ("formats/airlines.csv", (5, 9), 0, None),
        ("formats/animal_movement.csv", (16, 4), 0, None),
        ("formats/galicia.slf", (10, 10), 0, None),
        ("formats/water.cex", (15, 8), 0, None),
        ("tables/groceries.csv", (9_835, 169), 10, 13_465),
        ("tables/BreadBasket_DMS.csv", (9_531, 95), 0, 3_495),
        ("tables/bob-ross-elements-by-episode.csv", (403, 67), 0, 3_463),
        ("tables/QteVie.csv", (36, 95), 0, None),
        ("tables/titanic.csv", (891, 32), 0, None),
        ("large/adult.csv", (32_561, 124), 0, None),
    ],
)
def test_public_files_need_no_options(file, shape, min_support, concepts):
    context = fca.read_context(DATA / file)
    assert context.shape == shape
    assert concepts is None or len(fca.build_lattice(context, min_support)) == concepts


@needs_data
def test_the_broken_public_file_is_refused_with_its_line():
    with pytest.raises(fca.InputError, match="line 31"):
        fca.read_context(DATA / "formats/digits-one-row-short.cxt")


@needs_data
def test_gentoo_penguins_live_on_biscoe():
    best = fca.build_lattice(fca.read_context(DATA / "tables/penguins_raw.csv")).top("becr", 1)
    assert list(best["intent"].iloc[0]) == ["Species=Gentoo penguin (Pygoscelis papua)", "Island=Biscoe"]
