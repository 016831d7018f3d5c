import html
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from support import ROOT, random_context

import fca
from fca.graph.views import DatasetView
from fca.pictures.report import report_html

CARS, RULES = ROOT / "examples" / "cars.csv", ROOT / "examples" / "cars.adf"


def section(page, name):
    """Its words, without the markup."""
    body = re.search(rf'<section id="{name}">(.*?)</section>', page, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def opened(visit, tmp_path, text):
    path = tmp_path / "report.html"
    path.write_text(text, "utf-8")
    return visit(path.as_uri(), path.as_uri())


def test_a_reader_explores_the_report(graph, visit, tmp_path):
    lattice = fca.build_lattice(fca.read_context(CARS))
    graph.publish("reported", lattice, RULES)
    page = opened(visit, tmp_path, report_html(graph, "reported"))
    best = lattice.top(limit=1)
    (concept,) = best.to_dict("records")

    page.locator(f"#concept-{concept['key']}").click()
    about = page.locator("#details article:visible")
    expect(about.locator(".intent bdi")).to_have_text(concept["intent"])
    assert set(about.locator(".objects bdi").all_inner_texts()) == set(lattice.extent(best.index[0]))
    expect(about.locator(".generators li")).to_have_text([" ".join(each) for each in concept["generators"]])
    expect(about).to_contain_text(f"becr{concept['becr']:.4f}")

    page.select_option("#highlight", label="cars")
    expect(page.locator("#stage .compatible")).to_have_count(len(lattice.constrain(RULES)))

    node = page.locator(f"#concept-{concept['key']}")
    before = node.bounding_box()
    page.get_by_label("Zoom in").click()
    zoomed = node.bounding_box()
    assert zoomed["width"] == pytest.approx(1.5 * before["width"], rel=0.1)
    stage = page.locator("#stage").bounding_box()
    page.mouse.move(stage["x"] + 50, stage["y"] + 50)
    page.mouse.down()
    page.mouse.move(stage["x"] + 130, stage["y"] + 50, steps=4)
    page.mouse.up()
    assert node.bounding_box()["x"] == pytest.approx(zoomed["x"] + 80, abs=2)
    page.get_by_text("Fit", exact=True).click()
    assert node.bounding_box() == pytest.approx(before)

    for descending in (True, False):
        page.get_by_role("button", name="support").click()
        supports = list(map(int, page.locator("#best td:nth-child(3)").all_inner_texts()))
        assert supports == sorted(lattice.supports[1:-1], reverse=descending)
    page.fill("#search", "SUNROOF diesel")
    expect(page.locator("#best tbody tr:visible")).to_have_count(1)
    page.locator("#best tbody tr:visible").click()
    expect(about.locator(".objects")).to_have_text("Brisk")


def test_names_stay_text(graph, visit, tmp_path, awkward):
    name = "</title><script>alert(2)</script>"
    graph.publish(name, fca.build_lattice(awkward), fca.parse_constraints('never "[red]"', name))
    page = opened(visit, tmp_path, report_html(graph, name))
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator("script")).to_have_count(1)
    assert set(awkward.attributes[:-1]) < set(page.locator("#best bdi").all_text_contents())


def test_the_figures_of_a_small_lattice_are_exact(graph):
    context = fca.read_context(CARS)
    lattice = fca.build_lattice(context, measures=["lift"])
    graph.publish("reported", lattice, RULES)
    page = report_html(graph, "reported")
    pearson = np.corrcoef(*(lattice.measure(name)[1:-1] for name in ("becr", "extensional_stability")))[0, 1]
    assert f"The 37 concepts that are not trivial. Pearson’s correlation is {pearson:.3f}" in section(
        page, "comparison"
    )
    assert "Keeps 15 of 39 concepts" in section(page, "constraints")
    for row in graph.violations("reported", RULES).itertuples():
        assert f"{row.formula} {row.violating} (" in section(page, "constraints")
    assert "leverage lift" in section(page, "best")
    assert "concepts 39 covers 88" in section(page, "summary")


def test_a_large_lattice_is_sampled_and_the_page_says_so(graph, monkeypatch):
    monkeypatch.setattr("fca.graph.views.SAMPLE_SIZE", 300)
    lattice, rules = fca.build_lattice(random_context(2, 250, 12, 0.45)), fca.parse_constraints("m0 requires m1")
    graph.publish("sampled", lattice, rules)
    view, page = DatasetView(graph, "sampled"), report_html(graph, "sampled")
    sample = np.argsort(lattice.keys)[: view.sample["size"]]
    assert 230 < len(sample) < 370
    violating = np.sum(~lattice.satisfies(rules)[sample])
    assert f"sample of {len(sample)} concepts" in section(page, "constraints")
    assert f"m0 requires m1 {violating} sampled" in section(page, "constraints")
    assert "A random sample of" in section(page, "comparison")
    for row, about in enumerate(view.details(lattice.measure("key")[:20], 3).values()):
        extent = lattice.extent(row)
        assert len(set(about["objects"]) & set(extent)) == min(len(extent), 3)


def test_changes_since_the_last_run_and_the_scaling(graph, monkeypatch):
    monkeypatch.setattr("fca.pictures.report._LISTED_CHANGES", 2)
    cars = pd.read_csv(CARS)
    old, new = (fca.build_lattice(fca.read_context(rows, objects="model")) for rows in (cars[:8], cars))
    graph.publish("changing", old)
    assert "None is recorded" in section(report_html(graph, "changing"), "changes")
    graph.publish("changing", new)
    page = report_html(graph, "changing")
    appeared = set(new.measure("key")) - set(old.measure("key"))
    assert f"{len(appeared)} concepts appeared 2 of them are listed" in section(page, "changes")
    assert "airbag support 6 8" in section(page, "changes")
    assert all(
        f"{row['column']} {row['scale']} {row['description']}" in section(page, "scaling")
        for row in new.context.scaling
    )


def test_an_empty_lattice_has_a_report(graph):
    graph.publish("emptied", fca.build_lattice(fca.read_context(CARS), min_support=11))
    assert "without the concepts that have under 11 objects" in section(report_html(graph, "emptied"), "summary")


def test_a_dataset_that_is_replaced_while_it_is_read_is_refused(graph):
    lattice = fca.build_lattice(fca.read_context(CARS))
    graph.publish("reported", lattice)
    pages = DatasetView(graph, "reported").concept_pages(10, None)
    next(pages)
    graph.publish("reported", lattice)
    with pytest.raises(fca.ServerError, match="replaced or dropped while"):
        list(pages)
