"""The examples of the README and the manual run, in the order in which each page gives them."""

import re
import shlex

import pytest
from support import ROOT

import fca

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These would install again, stop the servers that the other tests share, or serve until interrupted.
NOT_RUN = ("python3 ", "python ", "source ", "fca down", "fca view")


def blocks(page):
    return re.findall(r"^```(sh|python|cypher|adf)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples(page, graph, cli, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BROWSER", "true")
    graph.publish("cars", fca.build_lattice(fca.read_context("examples/cars.csv")), "examples/cars.adf")
    namespace = {}
    for language, code in blocks(page):
        if language == "python":
            exec(code, namespace)
        elif language == "cypher":
            assert not graph.cypher(code).empty, code
        elif language == "adf":
            assert fca.parse_constraints(code).formulas
        else:
            for line in (line for line in code.splitlines() if not line.startswith(NOT_RUN)):
                outcome = cli(*shlex.split(line, comments=True)[1:])
                assert (outcome.code, bool(outcome.out)) == (0, True), (line, outcome.err)


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            # A picture is no text, but must be there.
            text = (page.parent / file if file else page).read_text("utf-8", errors="replace")
            headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
            assert not anchor or anchor in [
                heading.lower().replace(",", "").replace(" ", "-") for heading in headings
            ], (page, anchor)


@pytest.mark.parametrize("page", ["README.md", "docs/guide.md", "docs/findings.md"])
def test_the_findings_shown_are_true(page):
    shown = re.findall(r"Of the \d+ with .*?of all\.", " ".join((ROOT / page).read_text("utf-8").split()))
    found = fca.findings("example:penguins")
    by_mass = fca.findings("example:penguins", about="body_mass_g", columns=["body_mass_g=bins:4000"])
    assert shown and all(sentence in f"{found!r}{by_mass!r}" for sentence in shown)


def test_the_segments_shown_are_true():
    found = fca.segments(ROOT / "examples/customers.csv", "churn=yes")
    assert "\n".join(found.lines()[: len(found) + 1]) in (ROOT / "docs/churn.md").read_text("utf-8")
