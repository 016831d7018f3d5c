import pytest
from support import ROOT

import fca

CARS, FORMULAS = ROOT / "examples/cars.csv", ROOT / "examples/cars.adf"
TWO = f"""
[datasets.all]
source = '{CARS}'

[datasets.common]
source = '{CARS}'
min_support = 4
target = "sunroof"
by = "support"
keep = 2
"""


@pytest.mark.parametrize(
    "command",
    ["findings", "concepts --all", "rules", "cover", "exceptions", "segments --target airbag", "constraints fml"],
)
def test_the_file_of_init_stands_for_its_source_and_options(cli, tmp_path, command):
    path = tmp_path / "cars.toml"
    assert cli("init", CARS, "--ignore", "sunroof", "--output", path).code == 0
    outcome = cli(*command.split(), path)
    assert (outcome.code, outcome.out) == (0, cli(*command.split(), CARS, "--ignore", "sunroof").out)


def test_typed_flags_win_and_the_file_is_safe(cli, tmp_path):
    path, typed = tmp_path / "cars.toml", ("--ignore", "airbag", "--scale", "sunroof=nominal")
    cli("init", CARS, "--ignore", "sunroof", "--output", path)
    for source, name in ((path, "a.cxt"), (CARS, "b.cxt")):
        assert cli("convert", source, tmp_path / name, *typed).code == 0
    assert (tmp_path / "a.cxt").read_text() == (tmp_path / "b.cxt").read_text()
    assert "is also an input" in cli("rules", path, "--output", path).err
    assert "is a pipeline file already" in cli("init", path, "--output", tmp_path / "b.toml").err


def test_the_file_stands_for_its_published_dataset(cli, graph, tmp_path):
    graph.publish("drafted", fca.build_lattice(fca.read_context(CARS)))
    cli("init", CARS, "--dataset", "drafted", "--output", tmp_path / "cars.toml")
    outcome = cli("top", tmp_path / "cars.toml")
    assert (outcome.code, outcome.out) == (0, cli("top", "drafted").out)


def test_one_of_several_datasets_is_chosen(cli, tmp_path):
    path, flags = tmp_path / "two.toml", ("--min-support", 4, "--target", "sunroof", "--by", "support")
    path.write_text(TWO)
    assert "has the datasets 'all', 'common'; choose one with --dataset" in cli("concepts", path).err
    assert "give the name of one" in cli("top", path).err
    assert "Did you mean 'common'" in cli("concepts", path, "--dataset", "comon").err
    assert "the source is none" in cli("concepts", CARS, "--dataset", "common").err
    assert "with --target" in cli("segments", path, "--dataset", "all").err
    assert cli("concepts", path, "--dataset", "common").out == cli("concepts", CARS, *flags).out
    for command in (["segments"], ["rules"], ["export", "--output", tmp_path / "a.graphml"]):
        assert cli(command[0], path, "--dataset", "common", *command[1:]).code == 0
    assert cli("constraints", "reduce", FORMULAS, "--context", path, "--dataset", "all").code == 0
