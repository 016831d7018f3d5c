"""The flow, on a real Prefect server and a real Neo4j."""

import signal
import time

import pytest
from support import DATA, ROOT, ask_prefect, latest_run, needs_data, nodes_of, random_context

import fca

CARS, RULES = ROOT / "examples/cars.csv", ROOT / "examples/cars.adf"


def test_the_main_job(shell, graph):
    outcome = shell("run", "example:southern-women", "--dataset", "women")
    assert outcome.code == 0, outcome.err
    assert "65 concepts, 148 covers" in outcome.err
    assert [line.split()[0] for line in outcome.out.splitlines()[1:11]] == list(graph.top("women")["key"])
    assert "3 concepts tie at the last becr" in outcome.out
    assert latest_run()["state_type"] == "COMPLETED"


def test_the_flow_takes_a_frame_and_works_as_a_subflow(analyse, graph):
    from fca.flows.prefect_server import prefect_server
    from prefect import flow

    context = random_context(0, 20, 6, 0.5)

    @flow
    def nightly():
        return analyse(context.to_frame(), "frame", min_support="10%", by="support", top=3)

    with prefect_server():
        summary = nightly()
    lattice = fca.build_lattice(context, 2)
    assert (summary.kind, summary.concepts, summary.covers) == ("iceberg", len(lattice), len(lattice.covers))
    assert list(summary.top["key"]) == list(lattice.top("support", 3)["key"])
    stages = ["connect", "read", "check", "findings", "build", "measure", "publish", "rank", "clean up"]
    assert list(summary.seconds) == stages
    assert latest_run()["parent_task_run_id"] is not None
    assert "g19" not in str(latest_run()["parameters"])


def test_the_flow_takes_a_context_and_parsed_formulas(analyse):
    summary = analyse(fca.read_context(CARS), "objects given", constraints=fca.read_constraints(RULES))
    assert (summary.concepts, summary.sets) == (39, {"cars": 15})


def test_an_edited_file_is_read_again_but_another_file_cannot_take_its_name(analyse, graph, tmp_path):
    first, second = tmp_path / "shop.dat", tmp_path / "elsewhere" / "shop.dat"
    second.parent.mkdir()
    second.write_text("1\n")
    for text, concepts in (("1 2\n2\n", 2), ("1\n2\n", 4)):
        first.write_text(text)
        assert analyse(first).concepts == concepts
    with pytest.raises(fca.InputError, match=r"holds another source.*dataset='shop'"):
        analyse(second)
    assert latest_run()["state_type"] == "FAILED"
    assert len(graph.top("shop", limit=None)) == 4
    assert analyse(second, "shop").concepts == 1


def test_constraints_as_sets_and_alone(analyse, graph, tmp_path):
    (tmp_path / "pairs.adf").write_text("never separate Avio, Brisk")
    files = [RULES, tmp_path / "pairs.adf"]
    context = fca.read_context(CARS)
    summary = analyse(CARS, "cars with sets", constraints=files, top=None)
    assert summary.sets == {file.stem: len(fca.build_lattice(context, 0, file)) for file in files}
    alone = analyse(CARS, "cars alone", constraints=files, only_compatible=True, top=None)
    assert (alone.kind, alone.concepts) == ("constrained", len(summary.top))
    assert list(alone.top["key"]) == list(summary.top["key"])
    with pytest.raises(fca.InputError, match="two constraint sets are named 'cars'"):
        analyse(CARS, constraints=[RULES, RULES])


@needs_data
def test_chess_is_refused_with_nothing_written_if_a_limit_is_given(shell, graph):
    outcome = shell("run", DATA / "large/chess.dat", "--max-concepts", 2_000_000)
    assert (outcome.code, outcome.out) == (2, "")
    assert "more than 2,000,000 concepts. A minimum support of" in outcome.err
    assert "Traceback" not in outcome.err
    assert graph.cypher("MATCH (l:FcaLattice {dataset: 'chess'}) RETURN l").empty


@needs_data
def test_mushroom_all_three_ways(analyse, graph):
    source, rules = DATA / "large/mushroom.csv", DATA / "large/mushroom.adf"
    summary = analyse(source, constraints=rules, top=20, min_support=100)
    analyse(source, "direct mushroom", constraints=rules, only_compatible=True)
    counts = """
        MATCH (:FcaDataset {name: $name})-[:CURRENT]->(l) MATCH (c:FcaConcept {lattice: l.id})
        RETURN count(c), sum(COUNT { (c)-[:SUBCONCEPT_OF]->() }),
               sum(COUNT { (c)-[:SATISFIES]->() }), sum(COUNT { (c)-[:CONSTRAINED_SUBCONCEPT_OF]->() })"""
    iceberg = fca.build_lattice(fca.read_context(source), 100)
    sizes = [size for each in (iceberg, iceberg.constrain(rules)) for size in (len(each), len(each.covers))]
    assert list(graph.cypher(counts, name="mushroom").iloc[0]) == sizes
    assert list(graph.cypher(counts, name="direct mushroom").iloc[0]) == [47_875, 172_391, 0, 0]
    direct = fca.build_lattice(iceberg.context, 100, rules)
    assert list(graph.top("mushroom", limit=None, constraints=rules)["key"]) == list(direct.top(limit=None)["key"])
    assert list(summary.top["key"]) == list(graph.top("direct mushroom", limit=20, min_support=100)["key"])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_run_stopped_while_publishing_changes_nothing_and_is_cleared_away(spawn, analyse, graph, tmp_path, stop):
    random_context(0, 400, 28, 0.4).to_frame().to_csv(tmp_path / "big.csv")
    small = fca.build_lattice(random_context(0, 5, 5, 0.5))
    kept = graph.publish("stopped", small)
    process = spawn("run", tmp_path / "big.csv", "--dataset", "stopped")
    loading = """MATCH (l:FcaLattice {dataset: 'stopped', state: 'loading'})
                 MATCH (c:FcaConcept {lattice: l.id}) RETURN c.key LIMIT 1"""
    while graph.cypher(loading).empty:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    process.send_signal(stop)
    _, err = process.communicate(timeout=60)
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert "Traceback" not in err
    assert len(graph.top("stopped", limit=None)) == len(small)
    # The lease has not run out, but the run is seen to be dead.
    graph.clean_up()
    assert graph.query("history", "stopped")["outcome"][0] == ("failed" if stop == signal.SIGINT else "killed")
    if stop == signal.SIGKILL:
        killed = latest_run()
        assert killed["state_type"] == "RUNNING"
        analyse(CARS, "after the kill")
        assert ask_prefect("flow_runs/filter", flow_runs={"id": {"any_": [killed["id"]]}})[0]["state_type"] == "CRASHED"
    assert list(graph.cypher("MATCH (l:FcaLattice {dataset: 'stopped'}) RETURN l.id")["l.id"]) == [kept]
    assert nodes_of(graph, kept + 1) == 0
