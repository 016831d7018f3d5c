"""What the report says. Only what a dataset adds needs a server."""

import base64
import html
import json
import re
import zlib

import numpy as np
import pandas as pd
import pytest
from support import ROOT, context_of, random_context

import fca
from fca.graph import RunRequest
from fca.graph.views import DatasetView
from fca.measure_table import BUILT_IN
from fca.pictures.report import report_html
from fca.pictures.search_index import search_index
from fca.pictures.wording import MEANINGS

CARS, RULES = ROOT / "examples" / "cars.csv", ROOT / "examples" / "cars.adf"


def section(page, name):
    """Its words, without the markup."""
    body = re.search(rf'<section id="{name}">(.*?)</section>', page, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def sections(page):
    return re.findall(r'<section id="(\w+)">', page)


def ranked(page):
    return re.findall(r'<tr data-key="(\w+)"', page)


def test_a_file_is_answered_first_with_findings_and_then_with_segments(cli, tmp_path):
    path = tmp_path / "penguins.html"
    assert cli("report", "example:penguins", "--target", "sex=female", "--output", path).code == 0
    page, found = path.read_text("utf-8"), fca.findings("example:penguins")
    assert sections(page)[:3] == ["findings", "segments", "map"]
    bars = re.findall(r'width: ([\d.]+)%"></span><i style="left: ([\d.]+)%', page)
    for finding, bar in zip(found, bars, strict=False):
        assert finding.text in section(page, "findings")
        assert list(map(float, bar)) == pytest.approx([100 * finding.rate, 100 * finding.base_rate], abs=0.06)
        assert f'id="concept-{finding.key}"' in page
    segments = fca.segments("example:penguins", "sex=female")
    assert all(each.text in section(page, "segments") for each in segments)
    assert float(bars[len(found)][1]) == pytest.approx(100 * segments.rate, abs=0.06)
    assert ranked(page) == list(fca.build_lattice(found.context, target="sex=female").top(limit=100)["key"])


def test_every_measure_is_explained():
    assert MEANINGS.keys() == set(BUILT_IN)


def test_a_dataset_has_the_report_of_its_lattice_with_exact_figures(graph):
    context = fca.read_context(CARS)
    lattice, found, cover = fca.build_lattice(context, measures=["lift"]), fca.findings(context), fca.cover(context)
    graph.publish("reported", lattice, RULES, findings=found, cover=cover, score="lift")
    page, of_file = report_html(graph, "reported"), report_html(lattice, by="lift", constraints=RULES, cover=cover)
    assert sections(page) == sections(of_file)
    for name in sections(page)[:-1]:
        assert section(page, name) == section(of_file, name)
    assert ranked(page) == list(lattice.constrain(RULES).top("lift", 100)["key"])
    assert all(role.text in section(page, "cover") for role in cover)
    pearson = np.corrcoef(*(lattice.measure(name)[1:-1] for name in ("becr", "extensional_stability")))[0, 1]
    assert f"the 37 that hold some rows but not all. Pearson’s correlation is {pearson:.3f}" in section(
        page, "comparison"
    )
    assert "Keeps 15 of 39 groups" in section(page, "constraints")
    for row in graph.violations("reported", RULES).itertuples():
        counts = rf" {row.violating} \(\d+%\) {row.violating_only_this} \("
        assert re.search(re.escape(row.formula) + counts, section(page, "constraints"))
    assert "support lift BECR" in section(page, "best")


def test_a_run_with_unchanged_input_still_sets_the_ranking(graph):
    lattice = fca.build_lattice(fca.read_context(CARS))
    with graph.run(RunRequest("reranked")) as run:
        run.publish(lattice, score="delta", signature="same")
    for by in ("leverage", None):
        with graph.run(RunRequest("reranked")) as run:
            assert not run.needs_publishing(lattice.context, "same", by)
        assert DatasetView(graph, "reranked").chosen_measure == by
    sample = DatasetView(graph, "reranked").sample(20)
    lowest = lattice.to_frame(np.flatnonzero(lattice.keys <= (20 << 64) // len(lattice)))
    assert sorted(sample["intent"]) == sorted(lowest["intent"])


def test_a_large_lattice_is_sampled_and_the_page_says_so(monkeypatch):
    monkeypatch.setattr("fca.pictures.results.SAMPLE_SIZE", 300)
    lattice, rules = fca.build_lattice(random_context(2, 250, 12, 0.45)), fca.parse_constraints("m0 requires m1")
    page = report_html(lattice, constraints=rules, top=3)
    violating = np.sum(~lattice.satisfies(rules)[np.argsort(lattice.keys)[:300]])
    assert "sample of 300 groups" in section(page, "constraints")
    assert f"m0 requires m1 {violating} sampled" in section(page, "constraints")
    assert "a random sample of" in section(page, "comparison")
    assert f"the best 3 of {len(lattice):,} groups" in section(page, "diagram")


def test_the_packed_table_is_bounded(monkeypatch):
    context = random_context(1, 4000, 30, 0.5)
    whole = search_index(context)
    packed = np.frombuffer(zlib.decompress(base64.b64decode(whole["crosses"])), np.uint8)
    rows = np.unpackbits(packed, bitorder="little").reshape(30, -1).T
    assert sorted(rows.tolist()) == sorted(context.to_frame().to_numpy().tolist())
    # Nothing tells which row is whose.
    assert search_index(context_of(context.to_frame()[::-1])) == whole
    monkeypatch.setattr("fca.pictures.search_index.MOST_PACKED", 3000)
    monkeypatch.setattr("fca.pictures.search_index.MOST_OF_NAMES", 100)
    part = search_index(context)
    assert len(base64.b64decode(part["crosses"])) <= 3000
    assert 1000 < part["size"] < part["total"] == 4000
    assert part["unlisted"] == 30 - len(part["attributes"])
    assert sum(len(json.dumps(name)) for name in part["attributes"]) <= 100
    assert sorted(part["supports"]) == sorted(whole["supports"])[part["unlisted"] :]


def test_changes_since_the_last_run_and_the_scaling(graph, monkeypatch):
    monkeypatch.setattr("fca.pictures.results.LISTED_CHANGES", 2)
    cars = pd.read_csv(CARS)
    old, new = (fca.build_lattice(fca.read_context(rows, objects="model")) for rows in (cars[:8], cars))
    graph.publish("changing", old)
    assert "No change since an earlier run" in section(report_html(graph, "changing", top=1), "method")
    graph.publish("changing", new)
    page = report_html(graph, "changing", top=1)
    appeared = set(new.measure("key")) - set(old.measure("key"))
    assert sections(page)[:2] == ["findings", "changes"]
    assert "Rows added: 2" in section(page, "changes")
    assert f"{len(appeared)} groups of rows appeared 2 of them are listed" in section(page, "changes")
    assert "airbag rows 6 8" in section(page, "changes")
    assert all(f"{row['column']} {row['description']}" in section(page, "method") for row in new.context.scaling)


@pytest.mark.parametrize(
    ("context", "told"),
    [
        (CARS, "have under 11 objects are left out"),
        (fca.Context.from_sets({}), "turned into 0 values"),
    ],
)
def test_an_empty_lattice_has_a_report(context, told):
    assert told in section(report_html(fca.build_lattice(fca.read_context(context), min_support=11)), "method")


def test_a_dataset_that_is_replaced_while_it_is_read_is_refused(graph):
    lattice = fca.build_lattice(fca.read_context(CARS))
    graph.publish("reported", lattice)
    pages = DatasetView(graph, "reported").concept_pages(10, None)
    next(pages)
    graph.publish("reported", lattice)
    with pytest.raises(fca.ServerError, match="replaced or dropped while"):
        list(pages)
