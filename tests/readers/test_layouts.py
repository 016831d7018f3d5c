"""Files as people have them. Each kind has its file in tests/data/awkward, and further examples here."""

import gzip
import re
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from readers.support import column, sets_of

import fca
from fca.limits import LIMITS

AWKWARD = Path(__file__).parent.parent / "data" / "awkward"
SALES = "1: tea jam; 2: tea rice jam; 3: jam rice; 4: tea jam"
LINES = [(order, item) for order, items in enumerate(["ab", "acb", "bc", "ab", "d", "da"], 1) for item in items]
LISTED = "1: a b; 2: a b c; 3: b c; 4: a b; 5: d; 6: a d"
PETS = "name,kind\nAnn,cat\nBo,dog\nCy,cat\n"
PLACES = "Item 1,Item 2,Paid\ntea,jam,card\njam,,cash\n"
KINDS = "Ann: kind=cat; Bo: kind=dog; Cy: kind=cat"


def rows(text):
    """From `Ann: a b; Bo: c`, in which _ stands for a space."""
    parts = (row.partition(":") for row in text.split(";"))
    return {name.strip(): {each.replace("_", " ") for each in held.split()} for name, _, held in parts}


def held(context):
    return {str(name): attributes for name, attributes in sets_of(context).items()}


def lines(header, form):
    return header + "\n" + "".join(form(order, item) + "\n" for order, item in LINES)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("space-separated.txt", {}, "1: 1 3; 2: 2 3 4; 3: 1 2 3; 4: 1 3"),
        ("spmf.txt", {}, "1: tea jam; 2: jam rice; 3: tea jam rice; 4: tea jam"),
        ("ending.data", {}, "owl: column2 column4; cod: column3; bat: column2"),
        ("walks.arff", {}, "1: sky=clear walk=yes; 2: sky=grey walk=no; 3: sky=grey walk=yes"),
        ("sales-log.csv", {}, SALES),
        ("footnote.csv", {}, "fair: zone=east price=12; race*: zone=west price=30; play: zone=east price=18"),
        ("survey-two-headers.csv", {}, "901: Do_you_cycle?; 902:; 903: Do_you_cycle? Do_you_swim?"),
        (
            "same-header-twice.csv",
            {},
            "ann: skill=weld skill_(2)=paint; bo: skill=paint; cy: skill=weld skill_(2)=drive",
        ),
        ("same-header-twice.csv", {"ignore": ["3"]}, "ann: weld; bo: paint; cy: weld"),
        ("basket-number-column.csv", {}, "1: tea jam; 2: jam rice tea; 3: rice; 4: rice jam; 5: tea; 6: rice tea jam"),
        ("quantities.csv", {"shape": "cross"}, "A: tea rice; B: jam rice; C: tea jam; D: tea"),
        ("letter-marks.csv", {"shape": "cross"}, "ann: tea; bo: jam; cy: tea jam"),
    ],
)
def test_awkward_files(name, options, expected):
    context = fca.read_context(AWKWARD / name, **options)
    assert held(context) == rows(expected)
    # As `fca init` writes it, the layout gives the same again.
    assert held(fca.read_context(AWKWARD / name, **context.layout | options)) == rows(expected)
    assert held(fca.Scaler.of(context).transform(AWKWARD / name)) == rows(expected)


def test_a_question_with_a_column_for_each_answer():
    cat, dog, fish = (f"Which pets do you have?: {pet}" for pet in ("Cat", "Dog", "Fish"))
    assert sets_of(fca.read_context(AWKWARD / "survey-multi-select.csv")) == {
        901: {cat, fish, "Region=North"},
        902: {dog, "Region=South"},
        903: {cat, dog, "Region=North"},
    }


def test_remarks_beside_numbers_are_no_attributes():
    context = fca.read_context(AWKWARD / "number-comment-pairs.csv")
    assert (context.shape[0], set(context.attributes)) == (8, {"guess=3", "guess=7", "guess=12"})


ARFF = "% Walks\n@RELATION 'a walk'\n\n@ATTRIBUTE 'the sky' {clear,'grey, wet'}\n@attribute km real % far\n@DATA\n"


@pytest.mark.parametrize(
    ("name", "text", "options", "expected"),
    [
        (
            "a.txt",
            "tea jam\njam  rice tea \nrice\ntea jam rice\n",
            {},
            "1: tea jam; 2: jam rice tea; 3: rice; 4: tea jam rice",
        ),
        (
            "a.data",
            ' 1.5  4\t"a b"\n12.5  4\t"c"\n 1.5  6\t"c"\n',
            {"ignore": ["1", "2"]},
            "1: column3=a_b; 2: column3=c; 3: column3=c",
        ),
        ("a.txt", '"a" "b"\n"Ann" 1 0\n"Bo" 0 1\n"Cy" 1 1\n', {}, "Ann: a; Bo: b; Cy: a b"),
        ("a.dat", PETS.replace(",", "   "), {}, KINDS),
        ("a.dat", "1 0 1\n0 1 1\n1 1 0\n", {}, "1: column1 column3; 2: column2 column3; 3: column1 column2"),
        ("a.txt", "1 3 5 7 9\n1 4 5 8 9\n", {}, "1: 1 3 5 7 9; 2: 1 4 5 8 9"),
        ("a.dat", "# Till 3\n@ITEM=7=iced tea\n7 9\n9\n", {}, "1: iced_tea 9; 2: 9"),
        ("a.spmf.gz", gzip.compress(b"@ITEM=1=tea\n@ITEM=2=jam\n1\n1 2\n", mtime=0), {}, "1: tea; 2: tea jam"),
        ("pets", PETS, {}, KINDS),
        ("a.context", "B\n\n1\n1\n\nAnn\nnaps\nX\n", {}, "Ann: naps"),
        (
            "a.arff",
            ARFF + "clear, 2\n% wet\n'grey, wet',?\n?,3\n",
            {"shape": "many-valued"},
            "1: the_sky=clear km=2; 2: the_sky=grey,_wet; 3: km=3",
        ),
        (
            "a.arff",
            ARFF + "very clear,2\nclear 3\n",
            {"nominal": ["the sky"]},
            "1: the_sky=very_clear km=2; 2: the_sky=clear km=3",
        ),
        (
            "a.txt",
            ARFF + "{1 2}\n{0 'grey, wet'}\n{}\n",
            {"shape": "many-valued"},
            "1: the_sky=clear km=2; 2: the_sky=grey,_wet km=0; 3: the_sky=clear km=0",
        ),
        ("a.csv", lines("ticket,what,till", lambda order, item: f"{order},{item},t{order % 2}"), {}, LISTED),
        (
            "a.csv",
            lines("BillNo,ref,text,cost", lambda order, item: f"{order},{ord(item)},{item},{ord(item)}.5"),
            {},
            LISTED,
        ),
        (
            "a.csv",
            "login,permission,site\nann,git,x1\nbo,git,x2\nann,vpn,x1\nbo,crm,x2\nbo,vpn,x2\n",
            {},
            "ann: git vpn; bo: git crm vpn",
        ),
        (
            "a.csv",
            "Day,Till,Item 1,Item 2,Item 3\nMon,a,tea,jam,\nMon,b,jam,rice,tea\nTue,a,rice,,\n",
            {},
            "1: tea jam; 2: jam rice tea; 3: rice",
        ),
        (
            "a.csv",
            "2,tea,jam\n3,jam,rice,tea\n1,rice\n2,rice,jam\n",
            {},
            "1: tea jam; 2: jam rice tea; 3: rice; 4: rice jam",
        ),
        ("a.csv", PLACES, {"shape": "baskets", "ignore": ["Paid"]}, "1: tea jam; 2: jam"),
        (
            "a.txt",
            "-0.003132 0.083\n0.0188713 0.083\n",
            {"ignore": ["1"], "nominal": ["2"]},
            "1: column2=0.083; 2: column2=0.083",
        ),
        ("a.csv", PETS + "\n† Counted in May\n", {}, KINDS),
        ("a.csv", PETS + ",\nAll pets were counted by the vet.,\nMay 2024,\n", {}, KINDS),
        ("a.csv", "name,kind,legs\n,,(count)\nAnn,cat,4\nBo,hen,2\n", {}, "Ann: kind=cat legs=4; Bo: kind=hen legs=2"),
        ("a.csv", "id,Q1,Q2\nYour id,Your age?,Your pets?\n7,20,1\n8,30,2\n", {}, "7: Q1=20 Q2=1; 8: Q1=30 Q2=2"),
        (
            "a.csv",
            "town,May,,June,\n,rain,sun,rain,sun\nRye,1,0,0,1\nEly,0,1,0,0\n",
            {},
            "Rye: May:_rain June:_sun; Ely: May:_sun",
        ),
        (
            "a.csv",
            "id,Likes,Likes\n,Tea,Jam\n7,Tea,\n8,Tea,Jam\n9,,\n",
            {},
            "7: Likes:_Tea; 8: Likes:_Tea Likes:_Jam; 9:",
        ),
        ("a.csv", PETS.replace("Ann", "who,what\nAnn"), {"header_rows": 2}, KINDS),
        ("a.csv", "1,2,3\nx,name,kind,y\n,Ann,cat\n,Bo,dog,old\n,Cy,cat\n4,5,6\n", {"range": "B2:C5"}, KINDS),
        ("a.csv", "one,two\n" + PETS + "end,end\n", {"range": "2:5"}, KINDS),
        ("a.csv", "name,a,a,a\nAnn,1,0,1\nBo,0,1,0\n", {}, "Ann: a a_(3); Bo: a_(2)"),
        ("a.csv", "name,a,a (2),a\nAnn,1,0,1\nBo,0,1,0\n", {}, "Ann: a a_(3); Bo: a_(2)"),
        ("a.csv", "name,1,2,3\nAnn,1,0,1\nBo,0,1,0\n", {}, "Ann: 1 3; Bo: 2"),
        ("a.csv", "id,Cat,Dog\n7,Cat,\n8,Cat,Dog\n9,,\n", {}, "7: Cat=Cat; 8: Cat=Cat Dog=Dog; 9:"),
        ("a.csv", "tea,jam\n0.5,0\n,12\n3,1\n", {"shape": "cross"}, "1: tea; 2: jam; 3: tea jam"),
        ("a.csv", "bill,tea,jam\n11,2,0\n12,0,3\n15,1,1\n", {"shape": "cross"}, "11: tea; 12: jam; 15: tea jam"),
        ("a.csv", "tea,jam\nt,?\n?,t\nt,t\n", {"shape": "cross"}, "1: tea; 2: jam; 3: tea jam"),
        ("a.csv", "name,tea\nAnn,T\nBo,F\n", {"columns": ["tea=cross"]}, "Ann: tea; Bo:"),
        ("a.csv", PETS.encode().replace(b"Bo", b"B\xf6\x81"), {}, KINDS.replace("Bo", "Bö\x81")),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_further_examples(read, name, text, options, expected):
    assert held(read(name, text, **options)) == rows(expected)


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.csv", (AWKWARD / "header-only.csv").read_text(), {}, "the file has a header and no rows"),
        ("a.tsv", "Pets\n\nname\tkind\n\t\n", {}, "the file has a header and no rows"),
        ("a.arff", ARFF, {}, "has a header and no rows"),
        ("a.arff", ARFF + "clear\n", {}, "line 7: this row has 1 values for 2 columns"),
        ("a.arff", ARFF + "{2 1}\n", {}, "line 7: a sparse row"),
        ("a.arff", PETS, {}, "line 1: expected @attribute"),
        ("a.json", '[{"a": 1, "b": 2},\n{"a": 2, "b": 3}]', {}, "is not a table or a context"),
        (
            "a.csv",
            lines("Bon,what,n", lambda order, item: f"{order},{item},{order * ord(item) % 5}"),
            {},
            "objects='Bon' with attributes='what'",
        ),
        (
            "a.csv",
            "login,permission,by\nann,git,x\nbo,git,y\nann,vpn,y\nbo,crm,x\nbo,vpn,x\n",
            {},
            "objects='login' with attributes='permission'",
        ),
        (
            "a.csv",
            "student,comment\n" + "".join(f"s{n % 3},said thing {n}\n" for n in range(9)),
            {},
            "shape='pairs' or",
        ),
        ("a.csv", "vote,why\n" + "".join(f"{n % 3},reason {n % 10}x\n" for n in range(11)), {}, "shape='pairs' or"),
        ("a.csv", "name,tea\nAnn,1\nBo,maybe\n", {"shape": "cross"}, "'maybe' is not a mark"),
        ("a.csv", "16.5,17.5,18.5\n0,4,9\n3,7,2\n", {}, "header=True or header=False"),
        ("a.csv", PLACES, {}, "shape='baskets' with ignore=['Paid']"),
        ("a.csv", PETS, {"range": "9:12"}, "the range 9:12 is empty"),
        ("a.csv", PETS, {"range": "C4:A1"}, "from its top left to its bottom right"),
        ("a.csv", PETS, {"header_rows": 9}, "fewer rows than header_rows=9"),
        ("a.csv", "名前,色\n太郎、あ,赤い\n".encode("shift_jis"), {}, "give its encoding="),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_refusals(read, name, text, options, message):
    with pytest.raises(fca.InputError, match=re.escape(message)):
        read(name, text, **options)


def test_a_log_in_a_frame_reads_as_its_file():
    assert held(fca.read_context(pd.read_csv(AWKWARD / "sales-log.csv"))) == rows(SALES)
    with pytest.raises(fca.InputError, match="shape='pairs' or"):
        fca.read_context(pd.DataFrame({"u": [1, 1, 2, 3, 3], "p": [7, 8, 7, 8, 9]}))


def test_declared_codes_get_no_bins(read):
    codes = [str(code) for code in range(5, 65, 5)]
    text = f"@relation r\n@attribute zone {{{','.join(codes)}}}\n@data\n" + "\n".join(codes * 2)
    assert read("a.arff", text).attributes == [f"zone={code}" for code in codes]


def test_a_first_row_of_placeholders_is_no_header(read):
    assert read("a.csv", "name,age,legs\nAnn,unknown,unknown\nBo,3,4\nCy,5,2\n").objects == ["Ann", "Bo", "Cy"]


@pytest.mark.parametrize(
    "values",
    [[f"Jan {day} 2000" for day in range(1, 17)], [*(f"{n}.5" for n in range(15)), "5" + "0" * 20]],
    ids=["dates with no comma", "a huge amount among fractions"],
)
def test_columns_that_only_look_like_names_get_bins(read, values):
    assert read("a.csv", column("v", values)).scaling[1]["scale"] == "bins"


def test_a_panel_is_no_log(read):
    text = "subject,drug,score\n" + "".join(f"{n},{drug},{n * ord(drug) % 7}\n" for n in range(6) for drug in "abc")
    assert read("a.csv", text).shape[0] == 18


def sheet_with(path, **cells):
    book = openpyxl.Workbook()
    for place, value in ({"C2": "name", "D2": "legs", "C3": "Ann", "D3": 4, "C4": "Bo", "D4": 2} | cells).items():
        book.active[place] = value
    book.save(path)
    return path


def test_a_workbook_is_known_by_its_content_and_cropped_by_its_own_letters(tmp_path):
    path = sheet_with(tmp_path / "a.download", B3="see", F3="=D3+1")
    assert held(fca.read_context(path, range="C2:D4")) == rows("Ann: legs=4; Bo: legs=2")
    with pytest.raises(fca.InputError, match="cell F3: this is a formula with no stored value"):
        fca.read_context(path)


def test_a_formula_with_a_stored_value_is_that_value(tmp_path):
    path = sheet_with(tmp_path / "a.xlsx", D4="=1+2")
    with zipfile.ZipFile(path) as written, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as calculated:
        for name in written.namelist():
            calculated.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>3</v>", written.read(name)))
    assert held(fca.read_context(tmp_path / "b.xlsx"))["Bo"] == {"legs=3"}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('><table:table-cell table:formula="of:=1+1"/>', "cell A4: this is a formula with no stored value"),
        (
            ' table:number-rows-repeated="900000"><table:table-cell/></table:table-row><table:table-row>'
            '<table:table-cell table:number-columns-repeated="94"/>'
            '<table:table-cell office:value-type="float" office:value="1"/>',
            "reach to row 900,004 and column CQ",
        ),
    ],
    ids=["formula", "far cell"],
)
def test_an_open_document_is_checked_too(tmp_path, row, message):
    pd.DataFrame({"a": [1, 0], "b": [0, 1]}).to_excel(tmp_path / "a.ods", index=False, engine="odf")
    ending = f"<table:table-row{row}</table:table-row></table:table>".encode()
    with zipfile.ZipFile(tmp_path / "a.ods") as written, zipfile.ZipFile(tmp_path / "b.ods", "w") as longer:
        for name in written.namelist():
            longer.writestr(name, written.read(name).replace(b"</table:table>", ending))
    with pytest.raises(fca.InputError, match=message):
        fca.read_context(tmp_path / "b.ods")


def test_small_files_that_would_fill_memory_are_refused_before_they_are_held(read, tmp_path, monkeypatch):
    with pytest.raises(fca.LimitError, match="reach to row 1,048,576 and column CQ"):
        fca.read_context(sheet_with(tmp_path / "a.xlsx", CQ1048576=1))
    with pytest.raises(fca.LimitError, match="over 200 times as large"):
        read("a.dat.gz", gzip.compress(b"1 " * 500_000) * 900)
    monkeypatch.setitem(LIMITS, "objects", 5_000)
    with pytest.raises(fca.LimitError, match="more lines than the limit of 5,000 objects"):
        read("a.csv.gz", gzip.compress(b"a,b\n" * 10_000))
