import shutil
from pathlib import Path

import pytest
from support import ROOT

import fca


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in ("cars.csv", "cars.adf"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    monkeypatch.chdir(tmp_path)


def test_a_file_is_replaced_only_if_it_is_named(cli):
    Path("cars.svg").write_text("mine")
    assert cli("draw", "cars.csv", "--constraints", "cars.adf").out == "cars-2.svg\n"
    assert Path("cars.svg").read_text() == "mine"
    assert cli("draw", "cars.csv", "--top", 5, "--output", "cars.svg").code == 0
    assert Path("cars.svg").read_text().count('id="concept-') == 5
    assert cli("export", "cars.csv").out == "cars.concepts.csv\ncars.covers.csv\n"
    assert cli("export", "cars.csv").out == "cars-2.concepts.csv\ncars-2.covers.csv\n"


def test_a_dataset(cli, graph):
    name = "../the cars"
    graph.publish(name, fca.build_lattice(fca.read_context("cars.csv")), "cars.adf")
    assert cli("draw", "--dataset", name, "--set", "cars", "--highlight", "cars").out == "the_cars.svg\n"
    assert "(15 shown)" in Path("the_cars.svg").read_text("utf-8")
    assert cli("report", "--dataset", name).out == "the_cars.html\n"
    assert cli("export", "--dataset", name, "--format", "graphml").out == "the_cars.graphml\n"
    assert "give its file" in cli("export", "--dataset", name, "--min-support", 2).err
    assert "Did you mean 'cars'" in cli("export", "--dataset", name, "--set", "car").err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("draw", "give one source"),
        ("draw missing.csv", "missing.csv: there is no such file"),
        ("draw cars.csv --output cars.gif", "cars.gif: the name must end in .svg or .png or .pdf"),
        ("draw cars.csv --output cars.png --format pdf", "must end in .pdf"),
        ("draw cars.csv --output nowhere/cars.svg", "a folder that exists"),
        ("draw cars.csv --colour bcer", "Did you mean 'becr'"),
        ("draw cars.csv --top 0", "at least one concept"),
        ("draw cars.csv --set cars", "only a dataset has named sets"),
        ("draw cars --ignore body", "do not apply to a dataset"),
        ("report cars --output cars.csv", "must end in .html"),
        ("report cars --target airbag", "do not apply to a dataset"),
        ("report cars.csv --target airbog", "Did you mean 'airbag'"),
        ("export cars.covers.csv --output cars.csv", "is also an input"),
    ],
)
def test_slips_are_refused_and_nothing_is_written(cli, words, message):
    shutil.copy("cars.csv", "cars.covers.csv")
    outcome = cli(*words.split())
    assert (outcome.code, message in outcome.err) == (2, True), outcome.err
    assert len(list(Path().iterdir())) == 3
