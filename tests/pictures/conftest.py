import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import fca

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def visit(chromium):
    """Opens a page that may load nothing from outside `origin`, and fails the test if it tries or its script fails."""
    faults = []
    contexts = {
        False: chromium.new_context(viewport={"width": 1440, "height": 900}),
        True: chromium.new_context(viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True),
    }

    def open_page(address, origin, on_phone=False):
        def route(call):
            if call.request.url.startswith(origin):
                call.continue_()
            else:
                faults.append(call.request.url)
                call.abort()

        page = contexts[on_phone].new_page()
        page.route("**/*", route)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        if origin.startswith("file:"):
            page.on("pageerror", faults.append)
            page.on("console", lambda message: faults.append(message.text))
        page.goto(address)
        return page

    yield open_page
    for context in contexts.values():
        context.close()
    assert faults == []


@pytest.fixture
def smallest_text():
    """In pixels on the screen, of all the text under an element, however a drawing is scaled."""
    script = """root => Math.min(...[...root.querySelectorAll("*")]
        .filter(each => each.checkVisibility() && [...each.childNodes].some(node => node.data?.trim()))
        .map(each => parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1)))"""
    return lambda locator: locator.evaluate(script)


@pytest.fixture
def awkward():
    """A context whose names would run, break or vanish if they were taken for anything but text."""
    names = [
        "<script>alert(1)</script>",
        r"$\x^$",
        "=SUM(A1)",
        "[red]",
        'it\'s "`x`"',
        "日本語",
        "a\x00\x1b\uffff\r\nb",
    ]
    rows = {name: [names[number], names[number - 1]] for number, name in enumerate(names)}
    return fca.Context.from_sets(rows, names)
