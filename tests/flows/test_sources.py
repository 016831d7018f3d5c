import subprocess
import sys

import pytest
from fca.flows.pipeline_draft import draft
from fca.flows.pipeline_file import read_pipeline
from support import ROOT

import fca

CARS = ROOT / "examples/cars.csv"


def people(shift):
    rows = (f"p{n},{shift + 3 * n},{'SML'[n % 3]},a|b{n % 2},Peru\n" for n in range(20))
    return 'name,"âge ""[x]"" = 1\\\n# y",size.eu,tags,country\n' + "".join(rows)


def read_plan(path):
    (plan,) = read_pipeline(path)
    return fca.read_context(plan.source, **plan.options)


def test_init_pins_the_attributes_as_the_data_drifts(cli, tmp_path):
    source, pipeline = tmp_path / "pe\u0301ople 2.csv", tmp_path / "p.toml"
    source.write_text(people(0), "utf-8")
    outcome = cli("init", source, "--output", pipeline, "--scale", "size.eu=ordinal:S,M,L", "--scale", "tags=multi")
    assert (outcome.code, "4 bins at 15, 30, 45" in outcome.err) == (0, True)
    assert "# left out: constant" in pipeline.read_text("utf-8")
    first = fca.read_context(source, columns=["size.eu=ordinal:S,M,L", "tags=multi"])
    assert read_plan(pipeline).fingerprint == first.fingerprint
    source.write_text(people(100), "utf-8")
    assert read_plan(pipeline).attributes == first.attributes
    pipeline.write_text(pipeline.read_text("utf-8").replace("\ntags", "\ntag"), "utf-8")
    with pytest.raises(fca.InputError, match=r"unknown column 'tag'\. Did you mean 'tags'"):
        read_plan(pipeline)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "7,a\n7,b\n8,a\n"),
        ("a.csv", "a,b\nb\nc,b,a\n"),
        ("a.csv", ",a,b\nx,1,0\ny,1,1\n"),
        ("a.csv", "5.1,red,yes\n4.9,blue,no\n5.1,red,no\n"),
        ("a.dat", "1 2\n2\n"),
    ],
)
def test_init_writes_a_file_that_reads_the_same(cli, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert cli("init", tmp_path / name, "--output", tmp_path / "p.toml").code == 0
    assert read_plan(tmp_path / "p.toml").fingerprint == fca.read_context(tmp_path / name).fingerprint


def test_init_writes_no_password(tmp_path):
    text = draft(fca.read_context(CARS), "cars", "postgresql://ann:hunter2@host/db", {"query": "SELECT 1"}, tmp_path)
    assert 'source = "postgresql://ann:${DATABASE_PASSWORD}@host/db"' in text


@pytest.mark.parametrize("command", [("init", CARS, "--output"), ("convert", CARS)])
def test_a_file_is_replaced_only_by_force(cli, tmp_path, command):
    output = tmp_path / ("a.toml" if "init" in command else "a.cxt")
    output.write_text("mine")
    assert (cli(*command, output).code, output.read_text()) == (2, "mine")
    assert cli(*command, output, "--force").code == 0
    assert "sunroof" in output.read_text()


def test_convert_never_replaces_its_source(cli, tmp_path):
    assert cli("convert", CARS, tmp_path / "a.csv").code == 0
    assert fca.read_context(tmp_path / "a.csv").fingerprint == fca.read_context(CARS).fingerprint
    assert "is also an input" in cli("convert", tmp_path / "a.csv", tmp_path / "a.csv", "--force").err


def test_help_and_small_files_load_no_table_library(tmp_path):
    (tmp_path / "a.dat").write_text("1 2\n")
    check = "assert not {{'pandas', 'pyarrow', 'sqlalchemy', 'pydantic', {}}} & sys.modules.keys()"
    steps = ["import sys, fca.flows.cli", check.format("'numpy'"), "fca.read_context('a.dat')", check.format("")]
    assert subprocess.run([sys.executable, "-c", "\n".join(steps)], cwd=tmp_path).returncode == 0
