"""The explorer without a browser: who is let in, and that its numbers are the library's."""

import csv
import html
import io
import re
import signal
import socket
from urllib.parse import parse_qs, urlsplit

import httpx
import numpy as np
import pytest
from fca.flows.cli.view import explorer_of_dataset
from support import ROOT, eventually

import fca
from fca.view import Explorer, Server


def chosen_in(link):
    return parse_qs(urlsplit(html.unescape(str(link))).query).get("has", [])


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())


def key_of(response):
    return re.search(r'id="key">(\w+)', response.text)[1]


def test_nothing_is_answered_without_the_token_or_for_another_host(serve, cars):
    server = serve(cars)
    with httpx.Client(base_url=server.origin, trust_env=False) as client:
        for path in ("/", "/group", "/rows.csv", "/go?to=Ion", "/static/view.js", "/?token=", "/?token=é"):
            assert client.get(path).status_code == 403, path
        assert client.get(server.address, headers={"Host": "example.test"}).status_code == 400
        assert not client.cookies
        assert "default-src 'none'" in client.get(server.address).headers["Content-Security-Policy"]
        assert client.get("/group").status_code == 200
        assert client.post("/group").status_code == 405
        stale = {"Cookie": f"{next(iter(client.cookies))}=earlier"}
        assert client.get("/group", headers=stale).status_code == 403


def test_every_count_is_the_librarys(client_of, customers):
    client, context = client_of(customers), customers.context
    home = client.get("/")
    assert len(customers.findings)
    for finding in fca.findings(context, about="churn=yes"):
        assert finding.text.partition(" Also")[0] in text_of(home)
        assert key_of(client.get("/group", params={"has": finding.premise + finding.conclusion})) == finding.key
        page, concept = (
            client.get("/group", params={"has": finding.premise}),
            context.concept(attributes=finding.premise),
        )
        assert f"{finding.premise_support} of 800 rows have" in text_of(page)
        ways = re.findall(r'"row"><a href="(/group[^"]*)".*?count">(\d+).*?rate">([\d.]+)%', page.text, re.DOTALL)
        assert len(ways) > 5
        for link, count, rate in ways:
            assert 0 < int(count) == context.concept(attributes=chosen_in(link)).support < concept.support
            churned = context.concept(attributes=[*chosen_in(link), "churn=yes"]).support
            assert float(rate) == pytest.approx(100 * churned / int(count), abs=0.5)
        boxes = re.findall(r'class="box" href="([^"]*)".*?"note">(\d+) row', page.text, re.DOTALL)
        drawn = {context.concept(attributes=chosen_in(link)): int(count) for link, count in boxes}
        assert all(each.support == count for each, count in drawn.items())
        assert (
            set(concept.upper_neighbours()) < set(drawn) <= {*concept.upper_neighbours(), *concept.lower_neighbours()}
        )


def test_rows_are_paged_searched_and_downloaded(client_of, customers):
    client, extent = client_of(customers), customers.context.concept(attributes=["churn=yes"]).extent

    def listed(**fields):
        page = client.get("/group", params={"has": "churn=yes", **fields})
        return re.findall(r'href="/go\?object=[^"]*"><bdi>(.*?)<', page.text)

    assert listed() + listed(page=2) == extent[:30]
    assert listed(page=999)[-1] == extent[-1]
    assert listed(row=extent[-1].lower()) == extent[-1:]
    rows = list(csv.DictReader(io.StringIO(client.get("/rows.csv?has=churn%3Dyes").text)))
    assert [(row["object"], row["churn"]) for row in rows] == [(name, "yes") for name in extent]
    assert all(re.fullmatch(r"under \d+|\d+ to under \d+|\d+ and up", row["months"]) for row in rows)


def test_a_download_stays_text_in_a_spreadsheet(client_of):
    context = fca.Context.from_sets({"=1+1": ["@c=-2", "+x"], "b": ["@c==A1"]})
    assert list(csv.reader(io.StringIO(client_of(Explorer(context, "odd")).get("/rows.csv").text))) == [
        ["object", "'@c", "attributes"],
        ["'=1+1", "'-2", '["+x"]'],
        ["b", "'=A1", "[]"],
    ]


def test_the_search_box_goes_to_attributes_objects_and_keys(client_of, cars):
    client, context = client_of(cars), cars.context
    unmet, both = context.concept(attributes=["sunroof", "ABS"]), context.concept(attributes=["airbag", "body=sedan"])
    eventually(lambda: client.get("/go?to=0123456789abcdef").status_code == 200)
    for text, concept in {
        unmet.key.upper(): unmet,
        " Corvo": context.concept(objects=["Corvo"]),
        "airbag, body=sedan": both,
        '["airbag", "body=sedan"]': both,
    }.items():
        assert key_of(client.get("/go", params={"to": text})) == concept.key
    assert "3 values engine=diesel 4 rows" in text_of(client.get("/go?to=engine"))
    assert "No group with this key" in text_of(client.get("/go?to=0123456789abcdef"))
    assert "None of the 8 values and 10 rows" in text_of(client.get("/go?to=tractor"))


def test_slips_are_explained(client_of, cars):
    client = client_of(cars)
    assert "Did you mean 'airbag'?" in text_of(client.get("/group?has=airbg"))
    assert [client.get(path).status_code for path in ("/group?page=x", "/go?object=Zed")] == [400, 400]
    assert "No row has all of these" in text_of(client.get("/group?has=body%3Dsedan&has=body%3Dhatchback"))
    assert "line 1, column 16: expected a name" in text_of(client.get("/group?formulas=airbag+requires"))
    # The name of a file of formulas is only text here.
    page = client.get("/group", params={"formulas": str(ROOT / "examples/cars.adf")})
    assert "line 1" in text_of(page) and "Ruled out" not in page.text


def test_every_concept_has_a_page_that_agrees_with_the_constrained_lattice(client_of, cars):
    client, kept = client_of(cars), fca.build_lattice(cars.context, constraints=cars.formulas)
    lattice = fca.build_lattice(cars.context, 1)
    for concept, becr in zip(lattice, lattice.measure("becr"), strict=True):
        page = client.get("/group", params={"has": concept.intent})
        assert ("This group is ruled out" not in page.text) == (concept in kept)
        assert f"(BECR): {becr:.2f}" in page.text
        for mark, link in re.findall(r'<tr( class="removed"[^>]*)?>\s*<th scope="row"><a href="(/gr[^"]*)', page.text):
            assert (not mark) == (cars.context.concept(attributes=chosen_in(link)) in kept)


def test_a_score_that_is_too_costly_is_said_to_be(client_of):
    marks = np.random.default_rng(0).random((60, 1000)) < 0.5
    context = fca.Context.from_sets({row: map(str, np.flatnonzero(each)) for row, each in enumerate(marks)})
    page = client_of(Explorer(context, "wide")).get("/go?object=0")
    assert "This score is too costly" in page.text
    assert "stability is too costly" in text_of(page)


def test_a_dataset_brings_its_target_sets_and_keys_and_answers_the_cypher(graph, client_of, cars):
    graph.publish("viewed", fca.build_lattice(cars.context, target="sunroof"), ROOT / "examples/cars.adf")
    explorer, concept = explorer_of_dataset(graph, "viewed", None, [], None), cars.context.concept(attributes=["ABS"])
    assert (explorer.target, explorer.formulas) == ("sunroof", cars.formulas)
    client = client_of(explorer)
    page = client.get("/go", params={"to": concept.key})
    assert "38% have sunroof against 40% of all rows" in text_of(page)
    script = html.unescape(re.search(r'<pre tabindex="0">(.*?)</pre>', page.text, re.DOTALL)[1])
    command, text = script.split("\n\n")
    parameters = graph.cypher("RETURN " + command.removeprefix(":param ")).iloc[0, 0]
    assert graph.cypher(text, **parameters)["concept"][0]["key"] == concept.key
    assert "in the published dataset" in text_of(client.get("/go?to=0123456789abcdef"))


def test_a_port_that_is_taken_is_an_error(cars):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(fca.InputError, match="cannot listen"):
        Server(cars, taken.getsockname()[1])


def test_the_command_serves_on_loopback_until_it_is_interrupted(spawn):
    process = spawn("view", ROOT / "examples/cars.csv", "--target", "ABS", "--port", 0, "--no-browser")
    address = process.stdout.readline().strip()
    assert address.startswith("http://127.0.0.1:")
    assert "What stands out about ABS in 10 rows" in text_of(httpx.get(address, trust_env=False))
    process.send_signal(signal.SIGINT)
    assert process.wait(10) == 0
