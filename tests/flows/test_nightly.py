"""One dataset, night after night: what it refuses, remembers, links and tells."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from support import CURRENT, ROOT, ask_prefect, customers, eventually, latest_run, lattice_of, one, write

import fca
from fca.graph import RunRequest

CARS, RULES = ROOT / "examples/cars.csv", ROOT / "examples/cars.adf"


def test_a_source_that_is_cut_short_replaced_or_missing_changes_nothing(cli, analyse, graph, tmp_path):
    source, table = tmp_path / "orders.csv", customers().assign(spent=range(200))
    table.to_csv(source, index=False)
    analyse(source, min_support=40)
    run = latest_run()
    assert run["name"].startswith("orders (") and run["tags"] == ["dataset:orders"]
    before = graph.describe("orders")
    for text, message in (
        (table[:3].to_csv(index=False), "only 3 rows in place of the 200"),
        ("Error,Code\n" + "Unavailable,503\nTry later,504\n" * 100, "only 0 of the 6 columns"),
    ):
        source.write_text(text)
        outcome = cli("run", source, "--shape", "many-valued")
        assert outcome.code == 2 and message in outcome.err and "--allow-shrink" in outcome.err
    source.unlink()
    assert "there is no such file" in cli("run", source).err and latest_run()["state_type"] == "FAILED"
    assert graph.describe("orders") == before
    assert list(graph.query("history", "orders")["outcome"]) == ["failed"] * 3 + ["published"]
    table[:3].to_csv(source, index=False)
    assert analyse(source, allow_shrink=True).objects == 3
    table[:0].to_csv(source, index=False)
    assert analyse(source, allow_empty=True).objects == 0


def test_settings_are_remembered_until_changed_and_a_pipeline_file_states_them_all(cli, analyse, graph, tmp_path):
    def state():
        lattice = graph.describe("minded")
        kept = list(graph.query("history", "minded").drop_duplicates("lattice")["state"]).count("kept")
        return [each["name"] for each in lattice["sets"]], "rule_count" in lattice, lattice.get("target"), kept

    graph.publish("minded", lattice_of(ann="a"))
    analyse(CARS, "minded", keep=2, rules=True, target="ABS", constraints=RULES)
    graph.add_constraints("minded", "ABS requires airbag", "added")
    outcome = cli("run", CARS, "--dataset", "minded")
    assert "is unchanged" in outcome.err and "run with --target ABS, --rules, --keep 2" in outcome.err
    assert state() == (["added", "cars"], True, "ABS", 1)

    assert cli("run", CARS, "--dataset", "minded", "--no-rules", "--constraints", "").code == 0
    assert state() == (["added"], False, "ABS", 2)
    (tmp_path / "minded.toml").write_text(f"[datasets.minded]\nsource = '{CARS}'\n")
    assert cli("run", tmp_path / "minded.toml").code == 0
    assert state() == (["added"], False, None, 1)


def test_a_set_that_is_added_during_a_run_or_does_not_fit_for_a_night_is_not_lost(graph, caplog):
    def sets():
        return [each["name"] for each in graph.describe("with sets")["sets"]]

    graph.publish("with sets", lattice_of(ann="ab", bob="b"))
    with ThreadPoolExecutor(1) as pool:
        with graph.run(RunRequest("with sets")) as run:
            adding = pool.submit(graph.add_constraints, "with sets", "a requires b", "late")
            eventually(lambda: "Waiting for another run" in caplog.text)
            run.publish(lattice_of(ann="ab", bob="bc"))
        adding.result()
    assert sets() == ["late"]
    graph.publish("with sets", lattice_of(ann="b"))
    assert sets() == [] and "left out until it fits again" in caplog.text
    graph.publish("with sets", lattice_of(ann="ab"))
    assert sets() == ["late"]


def test_objects_stay_linked_to_the_users_own_nodes(cli, graph, tmp_path):
    def links():
        text = "MATCH (o:FcaObject {lattice: l.id})-[:STANDS_FOR]->(c) RETURN collect([o.name, toInteger(c.code)])"
        return sorted(one(graph, CURRENT + text, name="clients"))

    source = tmp_path / "clients.csv"
    source.write_text("id,plan,region\n7,a,x\n8,b,x\n9,a,y\n")
    write(graph, "CREATE (:`Key client` {code: '7'}), (:`Key client` {code: 8}), (:`Key client` {code: 10.0})")
    outcome = cli("run", source, "--link", "Key client.code", "--keep", 1)
    assert "2 objects are linked to your nodes by Key client.code, and 1 found none." in outcome.err
    write(graph, "MATCH (c:`Key client` {code: 8}) SET c.code = 9")
    assert "is unchanged" in cli("run", source).err and links() == [["7", 7], ["9", 9]]

    source.write_text("id,plan,region\n7,a,x\n8,b,x\n10,b,y\n")
    lattice = fca.build_lattice(fca.read_context(source))
    for _ in range(2):
        graph.publish("clients", lattice)
        assert links() == [["10", 10], ["7", 7]]
    graph.publish("clients", lattice, link="")
    assert links() == [] and one(graph, "RETURN COUNT { (:FcaRetired {fca_dataset: 'clients'}) }") == 0
    with pytest.raises(fca.InputError, match="only numbered"):
        graph.publish("unnamed", fca.build_lattice(fca.read_context(customers()), 50), link="Client.code")
    with pytest.raises(fca.InputError, match="a label and a property"):
        graph.publish("clients", lattice, link="A`) DELETE n //.code")


def test_a_shift_leads_the_changes_and_is_an_event_in_prefect(cli, analyse, graph, tmp_path):
    source, table = tmp_path / "incidents.csv", customers()
    table.to_csv(source, index=False)
    analyse(source, min_support=40)
    pd.concat([table, table[:20].assign(device="broken")]).to_csv(source, index=False)
    told = cli("run", source, "--min-support", 40).err
    assert "Since the last run: 20 rows added." in told and "  - Added: 201, 202, 203, 204, 205 and 15 more." in told
    changes = graph.query("changes", "incidents")
    first = changes[changes["change"] == "shift"].iloc[0]
    assert first["intent"] == ["device=broken"] and f" 1. {first['text']}" in told

    wanted = {"event": {"name": ["fca.dataset.shifted"]}, "resource": {"id": ["fca.dataset.incidents"]}}
    (event,) = eventually(lambda: ask_prefect("events/filter", filter=wanted)["events"], 30)
    assert event["payload"]["shifts"][0] == first["text"]
