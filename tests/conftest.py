"""Real servers in a temporary home. Nothing that the user's environment names is ever reached."""

import json
import logging
import os
import secrets
import subprocess
import sys
from typing import NamedTuple

import pytest
from fca.flows.cli import execute
from hypothesis import HealthCheck, settings

import fca
from fca.local import Home, LocalNeo4j, LocalPrefect, start, stop
from fca.local.neo4j import NEO4J_VERSION

# A background job inherits an ignored SIGINT, so the handler is put back.
COMMAND = "import signal as s; s.signal(s.SIGINT, s.default_int_handler); from fca.flows.cli import main; main()"

pytest.register_assert_rewrite("support")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Prefect also reads its profile and the working folder, so both move before it is imported."""
    assert "prefect" not in sys.modules, "import Prefect and the flows inside tests"
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().startswith(("NEO4J_", "PREFECT_", "FCA_")):
                patch.delenv(name)
        patch.setenv("FCA_HOME", str(folder / "servers"))
        patch.setenv("PREFECT_HOME", str(folder / "prefect-client"))
        # These servers live too briefly to repay the work of Java's optimising compiler.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        patch.chdir(folder)
        home = Home.default()
        yield home
        if "prefect" in sys.modules:
            from prefect.events.worker import EventsWorker
            from prefect.logging.handlers import APILogWorker

            for worker in (EventsWorker, APILogWorker):
                worker.drain_all()
        stop([LocalPrefect(home), LocalNeo4j(home)])


@pytest.fixture(scope="session")
def public_data():
    # Not at the top: the module must be registered for assertion rewriting first.
    from support import require_public_data

    require_public_data()


class SteadyNeo4j(LocalNeo4j):
    def settings(self):
        """The tests keep changing the database's statistics, and planning every statement again takes seconds."""
        return super().settings() | {"dbms.cypher.min_replan_interval": "1h"}


class NewestNeo4j(LocalNeo4j):
    version, java_versions, main_class = "2026.08.1", ("21",), "org.neo4j.server.Neo4jCommunity"

    def settings(self):
        """Without these it would announce itself on the local network."""
        return super().settings() | {"server.fleet_discovery.enabled": "false", "dbms.fleet_manager.enabled": "false"}


def pytest_addoption(parser):
    parser.addoption("--newest-neo4j", action="store_true", help=f"test on Neo4j {NewestNeo4j.version}")


def docker_runs():
    import docker

    try:
        return docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError):
        return False


@pytest.fixture(scope="session")
def neo4j(home, request):
    if request.config.getoption("--newest-neo4j"):
        start([NewestNeo4j(home)])
        with fca.connect() as graph:
            assert NewestNeo4j.version in graph.gateway._driver.get_server_info().agent
        yield
        return
    if not docker_runs():
        start([SteadyNeo4j(home)])
        yield
        return
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(16)
    container = Neo4jContainer(f"neo4j:{NEO4J_VERSION}-community", username="neo4j", password=password)
    with container, pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEO4J_URI", container.get_connection_url())
        patch.setenv("NEO4J_PASSWORD", password)
        yield


@pytest.fixture
def graph(neo4j):
    """Fails the test on a deprecation notice, or any other warning from the server."""
    notices = []
    handler = logging.Handler()
    handler.emit = lambda record: notices.append(record.getMessage())
    logging.getLogger("neo4j.notifications").addHandler(handler)
    with fca.connect() as graph:
        yield graph
    logging.getLogger("neo4j.notifications").removeHandler(handler)
    assert notices == []


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def records(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs a command in this process."""

    def run(*arguments):
        capsys.readouterr()
        return Outcome(execute(list(map(str, arguments))), *capsys.readouterr())

    return run


@pytest.fixture
def spawn():
    """Starts the installed command as a process of its own."""
    processes = []

    def start_process(*arguments, **environment):
        command = [sys.executable, "-c", COMMAND, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        environment = {name: value for name, value in (os.environ | environment).items() if value is not None}
        processes.append(subprocess.Popen(command, env=environment, **pipes))
        return processes[-1]

    yield start_process
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def shell(spawn):
    def run(*arguments, **environment):
        process = spawn(*arguments, **environment)
        out, err = process.communicate(timeout=400)
        return Outcome(process.returncode, out, err)

    return run


@pytest.fixture
def analyse(graph):
    from fca.flows import analyse
    from fca.flows.prefect_server import configured_api_url

    assert configured_api_url() is None
    return analyse


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process takes the tests that share servers, and the other takes the rest."""
    for item in items:
        if "neo4j" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("servers"))
