"""The explorer as it is used: by mouse, keyboard and finger."""

import pytest
from playwright.sync_api import expect

from fca.records import printable
from fca.view import Explorer

SMALLEST_TEXT = (
    "Math.min(...[...document.querySelectorAll('body *')].map(e => parseFloat(getComputedStyle(e).fontSize)))"
)


@pytest.fixture
def open_explorer(chromium, serve):
    """Fails the test if a page asks for anything from elsewhere, opens a dialog, or has an error."""
    faults, windows = [], []

    def open_at(explorer, path="/?", **device):
        server = serve(explorer)
        windows.append(chromium.new_context(**device))
        page = windows[-1].new_page()
        page.on("request", lambda call: call.url.startswith(server.origin) or faults.append(call.url))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.goto(server.address.replace("/?", path))
        return page

    yield open_at
    for window in windows:
        window.close()
    assert faults == []


def test_from_a_finding_onwards_and_back(open_explorer, customers):
    page, finding = open_explorer(customers), customers.findings[0]
    assert "token" not in page.url
    page.locator(".sentence").first.click()
    expect(page.locator("#support")).to_have_text(str(finding.premise_support))

    name = customers.context.concept(attributes=finding.premise).extent[-1]
    page.get_by_label("Find a row by its name").fill(name)
    expect(page.locator("#row-page tbody th")).to_have_text([name])
    count = page.locator("#ways .count").first.inner_text()
    page.locator("#ways tbody a").first.click()
    expect(page.locator("#support")).to_have_text(count)

    page.go_back()
    expect(page.get_by_label("Find a row by its name")).to_have_value(name)
    expect(page.locator("#row-page tbody th")).to_have_text([name])
    page.get_by_label(f"Remove {finding.premise[0]}").click()
    expect(page.locator("#support")).to_have_text(
        str(customers.context.concept(attributes=finding.premise[1:]).support)
    )


def test_the_keyboard_and_typed_formulas(open_explorer, cars):
    page = open_explorer(cars, "/group?has=engine%3Ddiesel&")
    expect(page.locator(".box.removed bdi")).to_have_text(["airbag", "ABS"])
    page.get_by_label("Formulas").fill("never")
    page.keyboard.type(" ABS")
    expect(page.locator(".reason")).to_have_text(["Ruled out by: never ABS"])
    expect(page.get_by_label("Formulas")).to_be_focused()

    page.locator(".box.own").focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#summary")).to_contain_text("This group is ruled out by never ABS")
    page.wait_for_load_state()
    page.keyboard.type("/Gust\n")
    expect(page.locator("#row-page tbody th")).to_have_text(["Gust", "Halo"])
    expect(page.get_by_label("Formulas")).to_have_value("never ABS")


def test_on_a_phone_a_finger_pans_the_diagram_and_not_the_page(open_explorer, customers):
    page = open_explorer(customers, "/group?", viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate(SMALLEST_TEXT) >= 11
    own, screen = page.locator(".box.own"), page.context.new_cdp_session(page)
    before = own.bounding_box()
    assert before["x"] + before["width"] / 2 == pytest.approx(195, abs=2)
    for kind, x in [("touchStart", 300), *(("touchMove", x) for x in (260, 200, 150, 150))]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": before["y"] + 10}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
    page.wait_for_timeout(50)
    after = own.bounding_box()
    assert (after["x"] < before["x"] - 100, after["y"], page.evaluate("scrollX")) == (True, before["y"], 0)
    page.locator(".narrower .box").last.tap()
    expect(page.locator(".conditions li")).to_have_count(1)


def test_hostile_names_stay_text(open_explorer, awkward):
    script, control = awkward.attributes[0], awkward.attributes[-1]
    page = open_explorer(Explorer(awkward, script, target=script), "/group?")
    names = list(map(printable, awkward.attributes))
    assert sorted(page.locator("#ways tbody a").all_inner_texts()) == sorted(names)
    assert page.locator("#row-page tbody th").all_inner_texts() == names
    page.locator("#ways").get_by_role("link", name=printable(control)).click()
    page.get_by_label("Find a value or a column").fill("<script>")
    expect(page.locator("#ways tbody a")).to_have_text([script])
    page.locator("#ways tbody a").click()
    expect(page.locator(".conditions bdi")).to_have_text([printable(control), script])
    expect(page).to_have_title(f"{printable(control)}, {script} · {script}")
    assert page.locator("body script").count() == 0
