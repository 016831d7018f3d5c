import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from readers.support import rows_of, sets_of

import fca

PAIRS = pd.DataFrame({"user": list("bacabcdd"), "permission": list("pqqrrspq")})
PETS = pd.DataFrame(
    {"name": [f"pet {letter}" for letter in "abcdefgh"], "kind": ["cat", "dog"] * 4, "legs": [3, 4] * 4}
)
BASKETS = [["tea", "jam", "ham"], ["jam"], ["ham", "tea"], ["rice", "ham", "jam", "tea"], ["tea"], ["jam", "rice"]]
PADDED = pd.DataFrame([(basket + [None] * 3)[:4] for basket in BASKETS])


@pytest.mark.parametrize(
    "frame",
    [
        PAIRS.sort_values("user"),
        pd.concat([PAIRS[:4], PAIRS[4:].reset_index(drop=True)]),
        PETS[PETS["name"] > "pet b"],
        PETS.sample(frac=1, random_state=0),
        PADDED.add_prefix("Item "),
        pd.concat([pd.Series([f"T{number}" for number in range(6)], name="id"), PADDED.add_prefix("item")], axis=1),
    ],
)
def test_a_frame_reads_as_its_file_would(tmp_path, frame):
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "a.parquet")
    expected = fca.read_context(tmp_path / "a.csv")
    for source in (frame, tmp_path / "a.parquet"):
        context = fca.read_context(source)
        assert (sets_of(context), context.layout["shape"]) == (sets_of(expected), expected.layout["shape"])
        assert sets_of(fca.Scaler.of(context).transform(source)) == sets_of(expected)


def test_padded_baskets_and_lists_of_items():
    for frame, options in ((PADDED, {}), (pd.DataFrame({"items": BASKETS}), {"shape": "baskets"})):
        assert list(sets_of(fca.read_context(frame, **options)).values()) == list(map(set, BASKETS))
    assert fca.read_context(PETS.assign(toy=["ball", None, "cat", None] * 2)).layout["shape"] == "many-valued"


def test_an_index_names_objects_only_if_it_says_something():
    assert sets_of(fca.read_context(PAIRS.set_index("user"))) == sets_of(fca.read_context(PAIRS))
    assert fca.read_context(PETS.set_axis(pd.Index(range(11, 19), name="chip"))).objects[0] == "11"
    # Where nothing names them, rows keep the numbers by which the frame finds them.
    assert fca.read_context(PETS.drop(columns="name")[5:], shape="many-valued").source_ids == [5, 6, 7]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([b"\0", b"\1", None], [["v=0"], ["v=1"], []]),
        ([memoryview(b"caf\xc3\xa9"), bytearray(b"\xff\x00")], [["v=café"], ["v=0xff00"]]),
        ([Decimal("2.50"), Decimal("1E+2"), Decimal("NaN")], [["v=2.5"], ["v=100"], []]),
        ([Decimal(f"0.1234567890123456789{last}") for last in "12"], [[f"v=0.1234567890123456789{n}"] for n in "12"]),
        ([Decimal(f"{10**17}.{last}") for last in "12"], [[f"v={10**17}.{last}"] for last in "12"]),
        ([True, 1, "a"], [["v=True"], ["v=1"], ["v=a"]]),
    ],
)
def test_a_value_keeps_its_meaning(values, expected):
    context = fca.read_context(pd.DataFrame({"v": pd.Series(values, dtype=object)}), columns=["v=nominal"])
    assert list(rows_of(context).values()) == expected


@pytest.mark.parametrize(
    "cells",
    [
        pa.array([{"a": 1}, {"a": 2}]),
        pa.array([[("a", 1)], [("b", 2)]], pa.map_(pa.string(), pa.int8())),
        pa.array([[[1, 2], [3]], [[1], [2, 3]]]),
        pa.array([[{"a": 1}], None]),
    ],
)
def test_a_column_with_parts_is_refused_only_if_it_is_used(tmp_path, cells):
    path = tmp_path / "a.parquet"
    pq.write_table(pa.table({"kind": ["cat", "dog"], "extra": cells}), path)
    for options in ({}, {"shape": "baskets"}, {"shape": "pairs"}, {"objects": "extra"}, {"columns": ["extra=bins"]}):
        with pytest.raises(fca.InputError, match=r"column 'extra' holds maps.*ignore=\['extra'\]"):
            fca.read_context(path, **options)
    context = fca.read_context(path, ignore=["extra"])
    assert rows_of(context) == rows_of(fca.Scaler.of(context).transform(path)) == {1: ["kind=cat"], 2: ["kind=dog"]}


def test_a_folder_of_parquet_files_as_spark_writes_it(tmp_path):
    folder = tmp_path / "sales.parquet"
    ends = [datetime.datetime(9999, 12, 31), datetime.datetime(2024, 1, 31), datetime.datetime(2024, 1, 31)]
    table = pa.table({"end": ends, "shop": ["007", "a/b", None]})
    pq.write_to_dataset(table, folder, partition_cols=["shop"], use_deprecated_int96_timestamps=True)
    (folder / "_SUCCESS").touch()
    assert sorted(rows_of(fca.read_context(folder, shape="many-valued")).values()) == [
        ["end=2024-01-31"],
        ["end=2024-01-31", "shop=a/b"],
        ["end=9999-12-31", "shop=007"],
    ]
    (folder / "_delta_log").mkdir()
    with pytest.raises(fca.InputError, match="may hold deleted rows"):
        fca.read_context(folder)


def test_types_of_pandas():
    frame = pd.DataFrame(
        {
            "band": pd.cut([1, 9], [0, 5, 10]),
            "month": pd.PeriodIndex(["2024-01", "2024-02"], freq="M"),
            "ok": pd.array([True, None], "boolean"),
            "half": np.float16([0.5, 2]),
        }
    )
    assert rows_of(fca.read_context(frame, shape="many-valued"))[0] == [
        "band=(0, 5]",
        "month=2024-01",
        "ok",
        "half=0.5",
    ]
