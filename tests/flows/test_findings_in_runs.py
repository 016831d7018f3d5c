"""Findings lead every run, and an ordinary table always gets an answer."""

import json

import numpy as np
import pandas as pd
import pytest
from support import CURRENT, DATA, ROOT, ask_prefect, latest_run, needs_data, nodes_of, one, write

import fca
from fca.analysis import build
from fca.captions import brief_intents

FIELDS = {"rank", "text", "premise", "conclusion", "premise_support", "support", "rate", "base_rate", "p_value", "key"}


def test_the_command_prints_sentences_or_records(cli, tmp_path):
    found = fca.findings("example:penguins")
    assert cli("findings", "example:penguins").out.startswith(f"{found!r}\n\nThe concept behind each finding")
    records = cli("findings", "example:penguins", "--format", "json", "--top", 2).records
    assert [each["text"] for each in records] == [each.text for each in found][:2]
    assert records[0].keys() >= FIELDS | {"becr", "extensional_stability", "log_stability"}
    assert cli("findings", "example:penguins", "--about", "sex", "--output", tmp_path / "sex.csv").code == 0
    assert all(json.loads(each)[0].startswith("sex=") for each in pd.read_csv(tmp_path / "sex.csv")["conclusion"])


def test_the_command_follows_formulas(cli, tmp_path):
    (tmp_path / "no.adf").write_text("never species=Gentoo\n")
    records = cli("findings", "example:penguins", "--constraints", tmp_path / "no.adf", "--format", "json").records
    assert records and not any("species=Gentoo" in each["intent"] for each in records)


def test_with_too_few_rows_it_says_so_and_lists_nothing(cli):
    assert cli("findings", ROOT / "examples/cars.csv").out.startswith("With only 10 rows, there are too few")
    outcome = cli("findings", ROOT / "examples/cars.csv", "--format", "json")
    assert outcome.records == [] and "too few" in outcome.err


def test_concepts_tells_them_first_and_keeps_its_output(cli):
    outcome = cli("concepts", "example:penguins", "--format", "json")
    assert outcome.err.index(" 1. Of the 124 with species=Gentoo") < outcome.err.index("concepts (full)")
    assert [each["key"] for each in outcome.records] == list(
        fca.build_lattice(fca.read_context("example:penguins")).top()["key"]
    )


def test_a_run_tells_them_first_and_publishes_them(cli, analyse, graph):
    found, outcome = fca.findings("example:penguins"), cli("run", "example:penguins", "--dataset", "found")
    assert outcome.err.index(found[0].text) < outcome.err.index("Published 'found'") and "leverage" not in outcome.err
    artifacts = ask_prefect("artifacts/filter", flow_runs={"id": {"any_": [latest_run()["id"]]}})
    assert any(each["key"] == "fca-found-findings" and "Gentoo" in each["data"] for each in artifacts)
    pd.testing.assert_frame_equal(graph.query("findings", "found"), found.to_frame())
    assert cli("query", "findings", "found").out == cli("findings", "example:penguins").out
    linked = graph.cypher(
        CURRENT
        + """MATCH (f:FcaFinding {lattice: l.id})-[:ABOUT]->(c:FcaConcept)
        RETURN c.key AS key, c.support AS support,
               COLLECT { MATCH (a)-[:PREMISE_OF]->(f) RETURN a.name ORDER BY a.name } AS premise,
               COUNT { (f)-[:CONCLUDES]->(:FcaAttribute) } AS concluded ORDER BY f.rank""",
        name="found",
    )
    assert linked.to_numpy().tolist() == [
        [each.key, each.support, each.premise, len(each.conclusion)] for each in found
    ]

    again = analyse("example:penguins", "found")
    assert again.unchanged and list(again.findings) == list(found)

    # An analyst's own relationship of the same type stays theirs.
    first = graph.describe("found")["id"]
    write(
        graph, "MATCH (c:FcaConcept {lattice: $id, key: $key}) CREATE (:Note)-[:ABOUT]->(c)", id=first, key=found[0].key
    )
    analyse("example:penguins", "found", min_support=70)
    assert nodes_of(graph, first) == 0 and len(graph.query("findings", "found")) == len(found)
    about = CURRENT + "MATCH (n)-[:ABOUT]->(:FcaConcept {lattice: l.id}) WHERE $label IN labels(n) RETURN count(n)"
    assert one(graph, about, name="found", label="FcaFinding") == sum(each.support >= 70 for each in found) < len(found)
    assert one(graph, about, name="found", label="Note") == 1
    write(graph, "MATCH (n:Note) DETACH DELETE n")
    graph.drop("found")


def test_findings_belong_to_their_context(graph):
    lattice = fca.build_lattice(fca.read_context(ROOT / "examples/cars.csv"))
    with pytest.raises(fca.InputError, match="another context"):
        graph.publish("no findings", lattice, findings=fca.findings("example:penguins"))
    graph.publish("no findings", lattice)
    with pytest.raises(fca.InputError, match="published without findings"):
        graph.query("findings", "no findings")
    graph.publish("no findings", lattice, findings=fca.findings(lattice.context))
    assert "too few" in graph.query("findings", "no findings").attrs["notes"][0]


@needs_data
@pytest.mark.parametrize("name", ["tables/telco.csv", "large/chess.dat"])
def test_a_table_past_the_limit_gets_the_largest_iceberg(cli, name):
    context, outcome = fca.read_context(DATA / name), cli("concepts", DATA / name)
    fitted = fca.build_lattice(context, fit=100_000)
    assert outcome.code == 0 and f"{len(fitted):,} concepts (iceberg)" in outcome.err
    assert f"those with under {fitted.min_support:,} objects" in outcome.err and "--min-support" in outcome.err


@pytest.fixture
def low_limits(monkeypatch):
    from fca.flows import recipe

    monkeypatch.setattr(recipe, "DEFAULT_MAX_CONCEPTS", 400)
    monkeypatch.setattr(build, "FALLBACK_CONCEPTS", 150)


def table_of(path, rows, density=0.4):
    crosses = np.random.default_rng(0).random((rows, 11)) < density
    pd.DataFrame(crosses.astype(int), columns=list("abcdefghijk")).to_csv(path, index=False)
    return path


@pytest.mark.parametrize("option", [["--all"], ["--min-support", 0], ["--max-concepts", 400]])
def test_whoever_speaks_of_the_size_is_refused_instead(cli, low_limits, tmp_path, option):
    outcome = cli("concepts", table_of(tmp_path / "t.csv", 300), *option)
    assert outcome.code == 2 and "more than 400 concepts" in outcome.err


@pytest.mark.parametrize("command", ["concepts", "compare", "draw", "export", "rules"])
def test_each_command_says_what_it_left_out(cli, low_limits, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    outcome = cli(command, table_of(tmp_path / "t.csv", 300))
    assert outcome.code == 0 and outcome.err.count("too many concepts to keep them all") == 1


def test_rare_concepts_of_an_unasked_iceberg_are_still_not_ranked(monkeypatch):
    monkeypatch.setattr(build, "FALLBACK_CONCEPTS", 3000)
    context = fca.read_context(np.random.default_rng(0).random((3000, 30)) < 0.1)
    lattice = fca.build_lattice(context, max_concepts=3000, fallback_share=0)
    assert 1 < lattice.min_support < 30 <= lattice.top(limit=3000)["support"].min()


def test_a_rerun_keeps_the_share_while_it_fits(analyse, graph, low_limits, tmp_path):
    path = tmp_path / "t.csv"
    first = analyse(table_of(path, 300), "fitted")
    assert (first.kind, first.min_support) == (
        "iceberg",
        fca.build_lattice(fca.read_context(path), fit=150).min_support,
    )
    assert "too many concepts" in first.top.attrs["notes"][0] and analyse(path, "fitted").unchanged

    thinner = analyse(table_of(path, 600, 0.33), "fitted")
    assert thinner.min_support == 2 * first.min_support > fca.build_lattice(fca.read_context(path), fit=150).min_support
    denser = analyse(table_of(path, 600, 0.5), "fitted")
    assert denser.min_support == fca.build_lattice(fca.read_context(path), fit=150).min_support > thinner.min_support

    whole = analyse(path, "fitted", max_concepts=5000)
    assert (whole.unchanged, whole.kind) == (False, "full")
    assert analyse(table_of(path, 20), "fitted", allow_shrink=True).kind == "full"
    graph.drop("fitted")


def test_tables_shorten_intents(graph):
    table = pd.DataFrame({"age": [10, 25, 35, 45], **{name: list("xyyy") for name in "abcd"}, "e": list("pqpq")})
    context = fca.read_context(table, columns={"age": {"scale": "ordinal", "cuts": [20, 30, 40]}}, ignore=["a"])
    lattice = fca.build_lattice(context)
    graph.publish("brief", lattice)
    for frame in (lattice.top(limit=None), graph.top("brief", limit=None)):
        texts = dict(zip(frame["key"], brief_intents(frame), strict=True))
        assert texts[context.concept(attributes="age>=30").key] == "age>=30, b=y, c=y, d=y"
        assert texts[context.concept(attributes="age>=40").key] == "age>=40 (+4 more)"
