"""The favourites, the style, and Neo4j Browser itself."""

import json
import os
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


@pytest.mark.parametrize("min_support", [0, 10])
def test_each_favourite_runs_as_it_stands_and_is_bounded(graph, min_support):
    lattice = fca.build_lattice(random_context(3, 120, 11, 0.5), min_support)
    number = graph.publish("favoured", lattice, fca.parse_constraints("m0 requires m1"))
    answers = {name: graph.cypher(text) for name, text in favourites().items()}
    assert len(answers) == 5
    for answer in answers.values():
        nodes = nodes_in(answer.to_numpy().tolist())
        assert {node["lattice"] for node in nodes} == {number}
        assert 3 < len({node.get("key") or node["name"] for node in nodes}) < 100
    assert [node["key"] for node in answers["2_best"]["concept"]] == list(lattice.top(limit=8)["key"])
    assert all(answers["2_best"]["paths"].map(len))


def test_a_favourite_says_when_there_is_no_set(graph):
    graph.publish("favoured", fca.build_lattice(fca.read_context(CARS)))
    assert "No such set" in graph.cypher(favourites("favoured")["4_constrained"])["constraint_set"][0]


def test_browser_opens_styled_and_with_the_favourites(graph, cli, visit, monkeypatch, tmp_path):
    if "NEO4J_URI" in os.environ:
        pytest.skip("the favourites' page belongs to the local server")
    name, server = 'it\'s "`cars`"; // & #', LocalNeo4j()
    graph.publish(name, fca.build_lattice(fca.read_context(CARS)), RULES)
    graph.publish("published later", fca.build_lattice(fca.Context.from_sets({"g": ["m"]})))
    monkeypatch.setenv("BROWSER", "true")
    outcome = cli("browse", name, "--set", "cars", "--save", tmp_path)
    assert "credentials.json" in outcome.err
    assert server.login[1] not in outcome.out + outcome.err
    assert len(zipfile.ZipFile(tmp_path / "fca-graph-favourites.zip").namelist()) == 5

    page = visit(outcome.out.strip(), server.page.removesuffix("browser/"))
    page.get_by_test_id("password").fill(server.login[1])
    page.get_by_test_id("connect").click()
    expect(page.get_by_text("node.FcaConcept {")).to_be_visible(timeout=30_000)
    page.get_by_test_id("editor-Run").first.click()
    style = json.loads((ROOT / "cypher" / "browser-style.json").read_text())
    concepts = page.get_by_test_id("frame").first.locator(
        f'circle.b-outline[fill="{style["node.FcaConcept"]["color"]}"]'
    )
    expect(concepts).to_have_count(15, timeout=30_000)

    page.get_by_test_id("navigationFavorites").click()
    page.locator('[data-testid^="expandFolder-it"]').click()
    titles = page.locator('[data-testid^="scriptTitle-"]')
    expect(titles).to_have_count(5)
    titles.first.locator("..").get_by_title("Run").click()
    expect(concepts).to_have_count(20, timeout=30_000)
