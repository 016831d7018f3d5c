"""The report in a web browser."""

import json
from dataclasses import replace
from functools import cache

import pytest
from playwright.sync_api import expect
from support import ROOT

import fca
from fca.pictures.report import report_html

CARS, RULES = ROOT / "examples" / "cars.csv", ROOT / "examples" / "cars.adf"


@pytest.fixture
def opened(visit, tmp_path):
    def open_report(text, **options):
        path = tmp_path / "report.html"
        path.write_text(text, "utf-8")
        return visit(path.as_uri(), path.as_uri(), **options)

    return open_report


@cache
def cars():
    lattice = fca.build_lattice(fca.read_context(CARS))
    return lattice, report_html(lattice, constraints=RULES)


def test_a_reader_explores_with_mouse_and_keyboard_and_goes_back(opened, smallest_text):
    lattice, text = cars()
    page, kept = opened(text), lattice.constrain(RULES)
    panel, about = page.locator("#details"), page.locator("#details article:visible")
    assert smallest_text(page.locator("body")) >= 11
    expect(panel).to_be_hidden()
    expect(page.locator(".stage .kept")).to_have_count(len(kept))
    expect(page.get_by_text("kept by these constraints")).to_be_visible()

    sedans = lattice.context.concept(attributes=["body=sedan"])
    (concept,) = lattice.to_frame([lattice.row_of(sedans)]).to_dict("records")
    node = page.locator(f"#concept-{sedans.key}")
    node.press("Enter")
    expect(about.locator(".intent bdi")).to_have_text(sedans.intent)
    expect(about.locator(".objects bdi")).to_have_text(sedans.extent)
    expect(about.locator(".generators li")).to_have_text([" ".join(each) for each in concept["generators"]])
    expect(about.locator(".removers li")).to_have_text(["body=* requires engine=*"])
    expect(about).to_contain_text(f"BECR{concept['becr']:.4f}")
    page.keyboard.press("Escape")
    expect(panel).to_be_hidden()
    expect(node).to_be_focused()

    stage, drawing = page.locator(".stage"), page.locator(".stage svg")
    before = drawing.bounding_box()
    page.get_by_label("Zoom in").click()
    stage.hover(position={"x": 50, "y": 300})
    zoomed, frame = drawing.bounding_box(), stage.bounding_box()
    assert zoomed["width"] == pytest.approx(1.5 * before["width"], rel=0.1)
    page.mouse.down()
    page.mouse.move(frame["x"] + 130, frame["y"] + 300, steps=4)
    page.mouse.up()
    assert drawing.bounding_box()["x"] == pytest.approx(zoomed["x"] + 80, abs=2)
    page.get_by_text("Fit", exact=True).click()
    assert stage.evaluate("each => each.scrollWidth <= each.clientWidth && each.scrollHeight <= each.clientHeight")

    for descending in (True, False):
        page.get_by_role("button", name="support").press("Enter")
        supports = list(map(int, page.locator("#best td:nth-child(3)").all_inner_texts()))
        assert supports == sorted(kept.supports[1:-1], reverse=descending)
    page.select_option("#highlight", label="nothing")
    page.fill("#search", "SUNROOF diesel")
    page.locator("#best tbody tr:visible").click()
    expect(about.locator(".objects")).to_have_text("Brisk")
    page.select_option("#highlight", label="cars")
    page.fill("#search", "")

    # Within the page, and then from another one.
    page.go_back()
    for leaves in (False, True):
        if leaves:
            page.goto("about:blank")
            page.go_back()
        expect(panel).to_be_hidden()
        expect(page.locator("#search")).to_have_value("SUNROOF diesel")
        expect(page.locator("#best tbody tr:visible")).to_have_count(1)
        expect(page.locator("#highlight")).to_have_value("")
        expect(page.locator(".stage .kept")).to_have_count(0)
        expect(page.locator("th[aria-sort=ascending]")).to_have_text("support")


def test_fingers_move_the_diagram_and_not_the_page(opened, smallest_text):
    page = opened(cars()[1], on_phone=True)
    assert smallest_text(page.locator("body")) >= 11
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator("#best tbody td").first.tap()
    expect(page.locator("#details")).to_be_in_viewport()
    page.get_by_label("Close").tap()
    expect(page.locator("#details")).to_be_hidden()

    stage, screen = page.locator(".stage"), page.context.new_cdp_session(page)
    stage.evaluate("each => each.scrollIntoView()")

    def touch(places):
        """Each place has a point for each finger."""
        for number, points in enumerate([*places, []]):
            kind = "touchEnd" if not points else "touchMove" if number else "touchStart"
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]}
            )

    width, scrolled = stage.evaluate("each => each.scrollWidth"), page.evaluate("scrollY")
    touch([[(200 - reach, 300), (200 + reach, 300)] for reach in range(40, 101, 20)])
    assert stage.evaluate("each => each.scrollWidth") == pytest.approx(2.5 * width, rel=0.1)
    top = stage.evaluate("each => each.scrollTop")
    touch([[(200, y)] for y in range(400, 199, -40)])
    assert stage.evaluate("each => each.scrollTop") > top + 100
    assert page.evaluate("[scrollY, visualViewport.scale]") == [scrolled, 1]


def test_the_search_knows_the_whole_table(opened, smallest_text):
    context = fca.read_context("example:penguins")
    page = opened(report_html(fca.build_lattice(context, min_support=100)))
    assert smallest_text(page.locator("body")) >= 11
    answer, rare = page.locator("#answer"), ["island=Torgersen", "sex=female", "bill_length_mm<39.2"]
    searches = dict.fromkeys((", ".join(rare), " ".join(rare).upper(), json.dumps(rare), " and ".join(rare)), rare)
    for text, attributes in (searches | {"male": ["sex=male"], "island=Torgersen": rare[:1]}).items():
        page.fill("#search", text)
        expect(answer.locator(".count bdi")).to_have_text(attributes)
        expect(answer.locator(".count")).to_contain_text(
            f"{context.concept(attributes=attributes).support} of 344 rows"
        )
    expect(page.locator("#found")).to_contain_text("only the best groups, not the whole table")

    page.fill("#search", "Gentoo Torgersen")
    expect(answer).to_contain_text(
        "No row has species=Gentoo island=Torgersen Rows with each alone: species=Gentoo: 124"
    )
    page.fill("#search", "Gentoo emperor")
    expect(answer).to_contain_text("knows no value by the name “emperor”. It is not counted above.")
    page.fill("#search", "Gentoo mal")
    answer.get_by_role("button").click()
    expect(page.locator("#search")).to_have_value("species=Gentoo, sex=male")

    finding = fca.findings(context)[0]
    page.locator("#findings li").first.click()
    expect(page.locator("#details article:visible")).to_contain_text(finding.text)
    expect(page.locator("#map .chosen")).to_have_id(f"concept-{finding.key}")


def test_names_stay_text(opened, awkward):
    name = "</title></script><img src=x onerror=alert(2)>"
    # Repeated, the rows give findings.
    rows = {
        f"{name} {number}": awkward.concept(objects=[each]).intent for number, each in enumerate(awkward.objects * 100)
    }
    context = replace(fca.Context.from_sets(rows), source="<img src=x onerror=alert(3)>.csv")
    page = opened(report_html(fca.build_lattice(context), constraints=fca.parse_constraints('never "[red]"', name)))
    expect(page.locator("h1")).to_have_text("<img src=x onerror=alert(3)>")
    expect(page.locator("#constraints h3")).to_have_text(name)
    assert page.locator("#findings li").count() > 0
    assert set(awkward.attributes[:-1]) < set(page.locator("#details bdi").all_text_contents())
    for attribute in awkward.attributes[:-1]:
        page.fill("#search", attribute)
        expect(page.locator("#answer .count")).to_have_text(f"200 of 700 rows (29%) have {attribute}")
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 1)
