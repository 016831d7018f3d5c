import csv
import io
import signal
import socket

import numpy as np
import pytest
from support import ROOT, context_of

import fca
from fca.measure_table import COLUMNS

CARS, RULES = ROOT / "examples/cars.csv", ROOT / "examples/cars.adf"
JSON = ("--format", "json")


def test_concepts_needs_no_server_and_prints_strict_json(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("FCA_HOME", str(tmp_path / "unused"))
    outcome = cli("concepts", "example:southern-women", "--all", *JSON)
    assert "Infinity" not in outcome.out
    assert [list(row) for row in outcome.records] == [list(COLUMNS)] * 65
    assert [row["log_stability"] for row in outcome.records if not row["support"]] == [None]
    assert not (tmp_path / "unused").exists()


def test_names_stay_text_in_a_spreadsheet_and_a_terminal(cli, graph, tmp_path):
    (tmp_path / "a.csv").write_text(",@SUM(A1),\x1b[2J[bold]\n=1+1,1,0\nb,0,1\n")
    table = cli("concepts", tmp_path / "a.csv").out
    assert "\\x1b[2J[bold]" in table
    assert "\x1b" not in table
    graph.publish("text", fca.build_lattice(fca.read_context(tmp_path / "a.csv")))
    out = cli("query", "extent", "text", "-p", "key=0000000000000000", "--format", "csv").out
    assert [row["object"] for row in csv.DictReader(io.StringIO(out))] == ["'=1+1", "b"]


def test_output_files_take_their_format_from_their_name_and_never_replace_the_input(cli, tmp_path):
    source = tmp_path / "cars.csv"
    source.write_bytes(CARS.read_bytes())
    assert cli("concepts", source, "--top", 3, "--output", tmp_path / "out.csv")[:2] == (0, "")
    assert len(list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))) == 3
    assert cli("concepts", source, "--output", source).code == 2
    assert source.read_bytes() == CARS.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("concepts", "absent.cxt"), "absent.cxt: there is no such file"),
        (("run", CARS, "--by", "becrr"), "Did you mean 'becr'"),
        (("concepts", CARS, "--min-support", "0.1"), "percentage"),
        (("concepts", CARS, "--max-concepts", 5), "--min-support"),
        (("concepts", CARS, "--top=-1"), "between 0 and"),
        (("concepts", CARS, "--ignore", "engin"), "Did you mean 'engine'"),
        (("concepts", CARS, "--format", "xml"), "xml"),
        (("query", "extent", "cars", "-p", "key"), "NAME=VALUE"),
        (("constraints", "entails", RULES, "a requires"), "line 1, column 11"),
    ],
)
def test_bad_input_exits_2_with_a_message(cli, arguments, message):
    outcome = cli(*arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_an_unreachable_server_exits_1(cli, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{closed.getsockname()[1]}")
        outcome = cli("datasets")
    assert outcome.code == 1
    assert "cannot reach Neo4j at bolt://127.0.0.1" in outcome.err


def test_graph_commands(cli, graph):
    lattice = fca.build_lattice(fca.read_context(CARS))
    graph.publish("cli cars", lattice)
    options = ("--by", "leverage", "--with", "airbag", "--max-size", 4, "--constraints", RULES, *JSON)
    published, local = cli("top", "cli cars", *options).records, cli("concepts", CARS, *options).records
    assert [row["key"] for row in published] == [row["key"] for row in local] != []

    for values in (
        ["attributes=airbag, ABS"],
        ["attributes=airbag", "attributes=ABS"],
        ['attributes=["airbag","ABS"]'],
    ):
        parameters = [word for value in values for word in ("-p", value)]
        (concept,) = cli("query", "concept_of_attributes", "cli cars", *parameters, *JSON).records
        assert concept["intent"] == ["airbag", "ABS"]
    violated = cli("constraints", "violations", "cli cars", RULES, "--key", concept["key"], *JSON).records
    assert violated == [{"formula": str(fca.read_constraints(RULES).formulas[-1])}]
    assert cli("cypher", "RETURN $n + 1 AS n, date('2020-01-02') AS day", "-p", "n=1", *JSON).records == [
        {"n": 2, "day": "2020-01-02"}
    ]

    assert cli("constraints", "add", "cli cars", RULES).code == 0
    assert len(cli("top", "cli cars", "--set", "cars", "--all", *JSON).records) == len(lattice.constrain(RULES))
    assert cli("constraints", "remove", "cli cars", "cars").code == 0
    assert cli("query", "sets", "cli cars", *JSON).records == []
    assert cli("drop", "--yes", "cli cars").code == 0
    assert "cli cars" not in [row["dataset"] for row in cli("datasets", *JSON).records]


def test_reasoning_commands(cli, tmp_path):
    file = tmp_path / "rules.adf"
    file.write_text("a requires b\nb requires c\na requires c\n")
    assert cli("constraints", "reduce", file).out == "a requires b\nb requires c\n"
    assert cli("constraints", "entails", file, "b requires a", *JSON).records == [
        {"entailed": False, "counter_example": ["b", "c"]}
    ]
    assert cli("constraints", "entails", RULES, "ABS requires engine=*", "--context", CARS, *JSON).records[0][
        "entailed"
    ]

    members = [row["key"] for row in cli("constraints", "mod", CARS, RULES, *JSON).records]
    assert cli("constraints", "shape", CARS, RULES, *JSON).records[0]["concepts"] == len(members)
    assert cli("constraints", "fml", CARS, RULES, "--output", file).code == 0
    assert [row["key"] for row in cli("constraints", "mod", CARS, file, *JSON).records] == members
    assert not cli("constraints", "fml", CARS, "--test", "ABS requires engine=*", *JSON).records[0]["holds"]
    assert cli("constraints", "fml", CARS, "--key", members[0], "--test", "ABS requires engine=*", *JSON).records[0][
        "holds"
    ]


def test_long_work_shows_progress_and_stops_on_ctrl_c(spawn, tmp_path):
    crosses = np.random.default_rng(0).random((300, 80)) < 0.95
    context_of(crosses).to_frame().to_csv(tmp_path / "hard.csv")
    process = spawn("concepts", tmp_path / "hard.csv", "--min-support", 260, "--by", "log_stability")
    while not (line := process.stderr.readline()).startswith("Intensional stability: "):
        assert line
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=30) == 130
    assert process.stderr.read() == "Interrupted.\n"


def test_choosing_measures_and_concepts(cli):
    (best,) = cli(
        "concepts", CARS, "--by", "lift", "--measures", "separation,robustness", "--top", 1, "--format", "json"
    ).records
    assert best["lift"] > 3 and {"separation", "robustness"} <= best.keys()
    assert "The best by target_gain" in cli("concepts", CARS, "--target", "sunroof", "--by", "becr").err
    targeted = cli("concepts", CARS, "--target", "sunroof")
    assert targeted.out.split()[:3] == ["key", "support", "target_gain"] and "base rate of 'sunroof'" in targeted.err
    fitted = cli("concepts", CARS, "--fit", 12, "--all", "--format", "json")
    assert f"minimum support of 5 fits, with {len(fitted.records)} concepts" in fitted.err
    full = fca.build_lattice(fca.read_context(CARS))
    counts = {"--best=4": 4, "--aoc": len(full.aoc_poset()), "--min-delta=2": sum(full.measure("delta") >= 2)}
    for option, count in counts.items():
        assert 0 < len(cli("concepts", CARS, option, "--all", *JSON).records) == count < len(full)


def test_rules(cli):
    records = cli("rules", CARS, "--implying", "ABS", "--min-confidence", 0.7, "--all", *JSON).records
    assert {row["kind"] for row in records} == {"exact", "association"}
    assert all("ABS" in row["conclusion"] and row["confidence"] >= 0.7 for row in records)
    assert "engine=electric → airbag, ABS" in cli("rules", CARS, "--kind", "basis", "--all").out
    assert "lower --min-confidence" in cli("rules", CARS, "--implying", "sunroof", "--max-premise", 0).err
    assert "between 0 and 1" in cli("rules", CARS, "--min-confidence", 80).err


@pytest.mark.parametrize(("first", "pearson"), [("becr", 0.102), ("becr_literal", 0.201)])
def test_compare(cli, tmp_path, first, pearson):
    (row,) = cli("compare", "example:southern-women", first, "--plot", tmp_path / "xy.svg", *JSON).records
    lattice = fca.build_lattice(fca.read_context("example:southern-women"))
    frame = lattice.to_frame().iloc[1:-1][[first, "extensional_stability"]]
    best = [set(lattice.top(name)["key"]) for name in frame]
    assert (row["concepts"], round(row["pearson"], 3), row["top_overlap"]) == (63, pearson, len(best[0] & best[1]))
    assert row["spearman"] == pytest.approx(frame.corr("spearman").iloc[0, 1])
    assert [row["slope"], row["intercept"]] == pytest.approx(np.polyfit(*frame.to_numpy().T, 1))
    assert row["first_seconds_per_concept"] > 0 and "<svg" in (tmp_path / "xy.svg").read_text()


@pytest.mark.parametrize(("option", "shape"), [("--clarify", (3, 3)), ("--reduce", (2, 2))])
def test_clarifying_and_reducing_a_file(cli, tmp_path, option, shape):
    (tmp_path / "in.dat").write_text("1 2 3 4\n1 3 4\n2 3 4\n2 3 4\n")
    assert cli("convert", tmp_path / "in.dat", tmp_path / "out.cxt", option).code == 0
    assert fca.read_context(tmp_path / "out.cxt").shape == shape
