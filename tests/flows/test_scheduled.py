"""Runs that repeat: skipped input, pipeline files, schedules, retries, artifacts and secrets."""

import io
import json
import signal
import socket
import sqlite3

import pytest
from support import CURRENT, ROOT, ask_prefect, eventually, latest_run, one, write

import fca
from fca.errors import TransientError

CARS, RULES = ROOT / "examples/cars.csv", ROOT / "examples/cars.adf"


def artifacts_of(run):
    found = ask_prefect("artifacts/filter", artifacts={"flow_run_id": {"any_": [run["id"]]}})
    return {each["key"]: each["data"] for each in found}


def logs_of(run):
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all()
    return ask_prefect("logs/filter", logs={"flow_run_id": {"any_": [run["id"]]}})


def test_unchanged_input_is_skipped_and_anything_else_is_not(analyse, graph, tmp_path, monkeypatch):
    copy = tmp_path / "copy.tsv"
    copy.write_text(CARS.read_text().replace(",", "\t"))

    def is_skipped(source=CARS, **options):
        return analyse(source, "steady", **{"constraints": RULES} | options).unchanged

    assert (is_skipped(), is_skipped(copy, by="support"), is_skipped(force=True)) == (False, True, False)
    for damage in (
        "MATCH (:FcaConcept {lattice: l.id})-[cover:SUBCONCEPT_OF]->() WITH cover LIMIT 1 DELETE cover",
        "MATCH (s:FcaConstraintSet {lattice: l.id}) DETACH DELETE s",
    ):
        write(graph, CURRENT + damage, name="steady")
        assert not is_skipped()
    monkeypatch.setattr("fca.flows.recipe.version", lambda _: "99")
    assert not is_skipped()
    assert list(graph.query("history", "steady")["outcome"]) == [*["published"] * 4, "unchanged", "published"]


def test_every_setting_that_changes_the_graph_changes_the_signature():
    from fca.flows.recipe import Recipe

    context = fca.read_context(CARS)
    settings = [
        *({name: value} for name, value in {"min_support": 2, "min_delta": 1, "fit": 9, "aoc": True}.items()),
        *({"best": 5}, {"best": 5, "by": "delta"}, {"by": "lift"}, {"target": "ABS"}, {"target": "airbag"}),
        *({"measures": ["robustness"], "keep_probability": keep} for keep in (0.5, 0.6)),
        *({"rules": True, "min_confidence": least} for least in (0.5, 0.6)),
        *({"constraints": RULES, "only_compatible": only} for only in (False, True)),
        *({"constraints": "ABS requires airbag"}, {}),
    ]
    signatures = [Recipe(**each).signature(context) for each in settings]
    signatures.append(Recipe().signature(fca.read_context(CARS, ignore=["ABS"])))
    assert len(set(signatures)) == len(signatures)


def test_cut_points_are_reused_unless_rescaled(analyse, graph, tmp_path):
    def attributes(first, **options):
        rows = (f"p{n},{first + n % 31},{'ab'[n % 2]}\n" for n in range(40))
        (tmp_path / "ages.csv").write_text("name,age,group\n" + "".join(rows))
        summary = analyse(tmp_path / "ages.csv", **options)
        names = "MATCH (a:FcaAttribute {lattice: l.id, column: 'age'}) RETURN collect(a.name)"
        return sorted(one(graph, CURRENT + names, name="ages")), summary.unchanged

    first, _ = attributes(10)
    assert (attributes(10), attributes(15)) == ((first, True), (first, False))
    assert attributes(15, rescale=True)[0] != first
    assert len(attributes(500)[0]) == 4 and "again" in str(logs_of(latest_run()))


def test_one_failure_does_not_stop_a_pipeline(cli, graph, tmp_path):
    (tmp_path / "good.dat").write_text("1 2\n2 3\n")
    (tmp_path / "bad.dat").write_text("1 2\n2 x\n")
    pipeline = tmp_path / "nightly.toml"
    pipeline.write_text('[datasets.bad]\nsource = "bad.dat"\n[datasets.good]\nsource = "good.dat"\nrules = true\n')
    outcome = cli("run", pipeline, "--format", "json")
    assert outcome.code == 2 and "1 of 2 datasets" in outcome.err and "bad.dat: line 2" in outcome.err
    assert [(row["dataset"], row["support"]) for row in json.loads(outcome.out)] == [("good", 1)] * 2
    assert len(graph.query("rules", "good"))
    runs = ask_prefect("flow_runs/filter", sort="START_TIME_DESC", limit=3)
    assert [run["state_type"] for run in runs] == ["COMPLETED", "FAILED", "FAILED"]
    assert "options go in its file" in cli("run", pipeline, "--min-support", 2).err

    (tmp_path / "good.dat").write_text("")
    assert "is empty" in cli("run", pipeline, "--dataset", "good").err
    assert list(graph.query("history", "good")["outcome"]) == ["failed", "published"]
    assert cli("run", pipeline, "--dataset", "good", "--allow-empty").code == 0


def test_only_transient_faults_are_retried(analyse, monkeypatch):
    from fca.flows import stages
    from fca.flows.prefect_server import local_flow

    monkeypatch.setattr(stages, "_WATCHED_DELAYS", [0.01, 0.01])

    @local_flow
    def attempts(kind: str):
        made = []

        def work():
            made.append(1)
            if len(made) < 3:
                raise {"transient": TransientError, "login": fca.ServerError, "input": fca.InputError}[kind]("no")

        try:
            stages.Stages()("work", work)
        except fca.FcaError:
            return -len(made)
        return len(made)

    assert [attempts(kind) for kind in ("transient", "login", "input")] == [3, -1, -1]


def test_a_run_leaves_tasks_logs_and_artifacts_and_no_secret(analyse, graph, tmp_path):
    secret, database = "s3cr3t-w0rd", tmp_path / "shop.db"
    with sqlite3.connect(database) as connection:
        connection.execute("CREATE TABLE sales (basket, item)")
        connection.executemany("INSERT INTO sales VALUES (?, ?)", [(1, "![x](y)"), (1, "a|b"), (2, "a|b"), (3, "c")])
    options = {"query": "SELECT * FROM sales", "shape": "pairs"}
    analyse(f"sqlite:///{database}?password={secret}", "My shop", report=tmp_path / "shop.html", **options)
    runs = [latest_run()]
    artifacts = {key.split("-", 4)[-1]: text for key, text in artifacts_of(runs[0]).items()}
    assert artifacts.keys() == {"findings", "counts", "stage-times", "top-concepts", "changes", "report"}
    assert str(tmp_path / "shop.html") in artifacts["report"].replace("\\", "")
    assert r"\!\[x\]\(y\), a\|b" in artifacts["top-concepts"] and "| publish |" in artifacts["stage-times"]
    assert len({entry["task_run_id"] for entry in logs_of(runs[0]) if "The stage" in entry["message"]}) == 10
    with pytest.raises(fca.InputError):
        analyse(f"nosuch://me:{secret}@127.0.0.1/shop", "My shop", **options)
    runs.append(latest_run())
    with pytest.raises(fca.InputError):
        analyse(f"jdbc:postgresql://127.0.0.1/shop?password={secret}", "My shop", **options)
    runs.append(latest_run())
    stored = graph.cypher("MATCH (n {dataset: 'My shop'}) RETURN n")["n"].tolist()
    told = str([(tmp_path / "shop.html").read_text(), runs, artifacts, stored, *map(logs_of, runs)])
    assert "nosuch://me:***@" in told
    for each in (
        secret,
        *(login["password"] for login in json.loads(fca.local.Home.default().credentials_file.read_text()).values()),
    ):
        assert each not in told


def test_comparing_as_a_flow(analyse):
    from fca.flows import compare

    comparison = compare(CARS, "becr", "lift", top=5)
    artifacts = artifacts_of(latest_run())
    assert f"{comparison.pearson:.4g}" in artifacts["fca-cars-comparison"]
    assert artifacts["fca-cars-scatter-plot"].startswith("data:image/png;base64,iVBOR")


def test_a_served_schedule_picks_up_an_edit(spawn, graph, tmp_path):
    source, pipeline = tmp_path / "served.dat", tmp_path / "served.toml"
    source.write_text("1 2\n2\n")
    pipeline.write_text(
        '[datasets."served/v1.0"]\nsource = "served.dat"\nschedule = { interval = "6s" }\n'
        '[datasets.yearly]\nsource = "served.dat"\nschedule = { cron = "0 2 29 2 *", timezone = "Europe/Paris" }\n'
    )
    process = spawn("serve", pipeline, PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL="ERROR")

    def holds(count):
        assert process.poll() is None, process.stderr.read()
        return list(graph.cypher(CURRENT + "RETURN l.concept_count", name="served/v1.0").iloc[:, 0]) == [count]

    eventually(lambda: holds(2), 180)
    source.write_text("1\n2\n")
    eventually(lambda: holds(4), 180)
    assert set(graph.query("changes", "served/v1.0")["change"]) >= {"appeared"}
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    deployments = {each["name"]: each for each in ask_prefect("deployments/filter")}
    yearly = deployments["yearly"]
    assert (yearly["schedules"][0]["schedule"]["timezone"], yearly["paused"]) == ("Europe/Paris", True)


def test_the_work_pool_file_names_a_flow_and_its_parameters(analyse):
    import yaml
    from prefect.flows import load_flow_from_entrypoint

    (deployment,) = yaml.safe_load((ROOT / "prefect.yaml").read_text("utf-8"))["deployments"]
    flow = load_flow_from_entrypoint(deployment["entrypoint"])
    assert set(flow(ROOT / deployment["parameters"]["pipeline"])) == {"showroom", "southern-women"}


def test_a_wrong_login_or_an_unreachable_server_is_named(cli, analyse, graph, monkeypatch):
    from fca.flows import stages
    from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings

    monkeypatch.setattr(stages, "_WATCHED_DELAYS", [0.01])
    analyse(CARS, "reachable")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = f"127.0.0.1:{closed.getsockname()[1]}"
        for address, message in (
            (fca.local.LocalPrefect().address, "refused the login"),
            (f"http://{nowhere}/api", "cannot reach Prefect"),
        ):
            with temporary_settings({PREFECT_API_URL: address, PREFECT_API_AUTH_STRING: "admin:wrong"}):
                outcome = cli("run", CARS)
            assert outcome.code == 1 and message in outcome.err, outcome.err
        monkeypatch.setenv("NEO4J_PASSWORD", "not-this-one")
        for address, message in ((graph.gateway.uri, "refused the login"), (f"bolt://{nowhere}", "cannot reach Neo4j")):
            monkeypatch.setenv("NEO4J_URI", address)
            outcome = cli("run", CARS)
            assert outcome.code == 1 and message in outcome.err and "not-this-one" not in outcome.err


@pytest.mark.parametrize(("answer", "code"), [("", 2), ("no\n", 2), ("Y\n", 0)])
def test_drop_asks_first(cli, graph, monkeypatch, answer, code):
    graph.publish("doomed", fca.build_lattice(fca.read_context(CARS)))
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    assert cli("drop", "doomed").code == code
    assert ("doomed" in set(graph.datasets()["dataset"])) == bool(code)
