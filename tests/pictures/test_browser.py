"""The favourites, the style, and Neo4j Browser itself."""

import json
import os
import re
import zipfile

import pytest
from playwright.sync_api import expect
from support import ROOT, random_context

import fca
from fca.graph.browser import favourites
from fca.local import LocalNeo4j

CARS, RULES = ROOT / "examples" / "cars.csv", ROOT / "examples" / "cars.adf"


def nodes_in(value):
    if isinstance(value, dict):
        return [value]
    return [node for part in value for node in nodes_in(part)] if isinstance(value, list) else []


@pytest.mark.parametrize(("min_support", "by"), [(0, None), (10, "leverage")])
def test_each_favourite_runs_as_it_stands_and_draws_few_nodes(graph, min_support, by):
    rows = random_context(3, 120, 9, 0.5).to_frame()
    context = fca.read_context(rows.assign(echo=rows["m0"] & (rows["m1"] | rows["m2"] | rows["m3"])))
    lattice, found = fca.build_lattice(context, min_support), fca.findings(context)
    number = graph.publish("favoured", lattice, fca.parse_constraints("m0 requires m1"), findings=found, score=by)
    answers = {name: graph.cypher(text) for name, text in favourites().items()}
    assert len(answers) == 7
    for answer in answers.values():
        nodes = nodes_in(answer.to_numpy().tolist())
        assert {node["lattice"] for node in nodes} == {number}
        assert 3 <= len({node.get("key") or node["name"] for node in nodes}) <= 8
    assert list(answers["1_findings"]["note"]) == [each.text for each in found]
    best = list(lattice.top(by, 5)["key"])
    assert [node["key"] for node in nodes_in(answers["3_best"].to_numpy().tolist())] == best
    (members,), extent = answers["5_objects"].itertuples(), lattice.extent(best[0])
    drawn = {node["name"] for node in members.objects}
    assert len(drawn & set(extent)) == min(len(extent), 4)
    assert (
        f"{len(drawn)} of its {len(extent)} objects are drawn, and {len(extent) - len(drawn)} left out" in members.note
    )


def test_a_wrong_name_is_explained_and_a_printed_query_gives_a_table(graph, cli):
    long = "a very long name " * 6
    lattice = fca.build_lattice(fca.Context.from_sets({"ann": [long, "b"], "bob": ["b"], "cy": []}))
    graph.publish("favoured", lattice)
    texts = favourites("favoured")
    answers = [(text, "No such dataset. Published: .*favoured") for text in favourites("flavoured").values()]
    answers += [
        (texts["1_findings"], "No findings"),
        (texts["6_constrained"], "No such set"),
        (texts["5_objects"].replace("null AS key", "'12' AS key"), "no such concept"),
        (texts["7_object"].replace("null AS object", "'Ann' AS object"), "No such object.*look like: (ann|bob|cy)"),
    ]
    for text, explanation in answers:
        assert re.search(explanation, graph.cypher(text)["note"].item())
    assert graph.cypher(texts["2_top"])["concept"].iloc[-1]["caption"] == f"{long[:79]}…"

    for words in (["top", "favoured", "--by", "leverage"], ["query", "hierarchy", "favoured"]):
        command, statement = cli(*words, "--show-query").out.split("\n\n")
        table = graph.cypher(statement, **graph.cypher("RETURN " + command.removeprefix(":param ")).iloc[0, 0])
        heading, *lines = cli(*words).out.splitlines()
        assert list(table.columns) == heading.split()
        assert list(table["key"]) == [line[:16] for line in lines if "tie at" not in line]


def test_browser_opens_styled_and_with_the_favourites(graph, cli, visit, smallest_text, monkeypatch, tmp_path):
    if "NEO4J_URI" in os.environ:
        pytest.skip("the favourites' page belongs to the local server")
    name, server = 'it\'s "`cars`"; // & #', LocalNeo4j()
    graph.publish(name, fca.build_lattice(fca.read_context(CARS)), RULES)
    graph.publish("published later", fca.build_lattice(fca.Context.from_sets({"g": ["m"]})))
    monkeypatch.setenv("BROWSER", "true")
    outcome = cli("browse", name, "--set", "cars", "--save", tmp_path)
    assert "credentials.json" in outcome.err
    assert server.login[1] not in outcome.out + outcome.err
    assert len(zipfile.ZipFile(tmp_path / "fca-graph-favourites.zip").namelist()) == 7

    page = visit(outcome.out.strip(), server.page.removesuffix("browser/"))
    page.get_by_test_id("password").fill(server.login[1])
    page.get_by_test_id("connect").click()
    expect(page.get_by_text("node.FcaConcept {")).to_be_visible(timeout=30_000)
    page.get_by_test_id("editor-Run").first.click()
    style = json.loads((ROOT / "cypher" / "browser-style.json").read_text())
    concepts = page.get_by_test_id("frame").first.locator(
        f'circle.b-outline[fill="{style["node.FcaConcept"]["color"]}"]'
    )
    expect(concepts).to_have_count(5, timeout=30_000)

    page.get_by_test_id("navigationFavorites").click()
    page.locator('[data-testid^="expandFolder-it"]').click()
    titles = page.locator('[data-testid^="scriptTitle-"]')
    expect(titles).to_have_count(7)
    titles.nth(1).locator("..").get_by_title("Run").click()
    expect(concepts).to_have_count(6, timeout=30_000)
    drawing = page.get_by_test_id("frame").first.locator("g.nodes")
    expect(drawing).to_contain_text("10: (all)")
    assert smallest_text(drawing) >= 11

    # A second command's page adds its favourites, and then this older tab saves its own list.
    address = cli("browse", "published later").out.strip()
    newer = page.context.new_page()
    newer.route("**/*", lambda call: call.continue_() if "/favourites" in call.request.url else call.fulfill(body=""))
    newer.goto(address, wait_until="commit")
    newer.wait_for_url(lambda url: "/favourites" not in url)
    saved = "() => JSON.parse(localStorage['neo4j.documents']).map(each => each.id).filter(Boolean)"
    page.wait_for_function(f"() => ({saved})().length == 14")
    page.get_by_text("Add empty favorite").click()
    page.wait_for_function(f"() => ({saved})().some(id => !id.startsWith('fca-graph'))")
    assert sum(each.startswith("fca-graph published later") for each in page.evaluate(saved)) == 7
