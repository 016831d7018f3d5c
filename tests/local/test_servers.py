"""The local servers, in a home of their own that starts out in as bad a state as can be arranged."""

import json
import re
import socket
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
import yaml
from support import ROOT

import fca
from fca.local import Home, LocalNeo4j, LocalPrefect, stop
from fca.local.neo4j import NEO4J_VERSION, shared_settings


def test_from_first_use_to_down_and_up_again(spawn, shell, tmp_path):
    home = Home(tmp_path / "a home")
    servers = prefect, neo4j = LocalPrefect(home), LocalNeo4j(home)
    environment = {"FCA_HOME": str(home.path), "NEO4J_URI": None}
    abandoned = home.path / "software" / "download-interrupted" / "lib"
    abandoned.mkdir(parents=True)
    with ExitStack() as stack:
        stack.callback(stop, servers)
        taken = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        for server, ports in ((prefect, json.dumps([taken])), (neo4j, "[76")):
            server.folder.mkdir()
            (server.folder / "ports.json").write_text(ports)
        bystander = subprocess.Popen(
            [sys.executable, "-c", "input()", str(neo4j.folder)], cwd=neo4j.folder, stdin=subprocess.PIPE
        )
        stack.callback(bystander.communicate, b"\n")

        both = [spawn("up", **environment), spawn("run", "example:southern-women", **environment)]
        messages = "".join(process.communicate(timeout=400)[1] for process in both)
        assert [process.returncode for process in both] == [0, 0], messages
        assert messages.count("Started Neo4j") == messages.count("Started Prefect") == 1
        assert "fca down" in messages
        assert not abandoned.exists()
        assert prefect.ports != [taken]
        assert_private(home, servers, messages)

        (crashed,) = neo4j.processes()
        crashed.kill()
        crashed.wait(30)
        states = [row["state"] for row in shell("status", "--format", "json", **environment).records]
        assert states == ["running", "stopped"]
        assert len(shell("top", "southern-women", "--all", "--format", "json", **environment).records) == 65

        assert "Stopped Prefect and Neo4j" in shell("down", **environment).err
        assert [server.processes() for server in servers] == [[], []]
        assert bystander.poll() is None
        assert "No local server" in shell("down", **environment).err


def assert_private(home, servers, messages):
    prefect, neo4j = servers
    assert home.credentials_file.stat().st_mode & 0o077 == 0
    for server in servers:
        (process,) = server.processes()
        sockets = [each for each in process.net_connections("inet") if each.status in ("LISTEN", "NONE")]
        assert {each.laddr.ip.removeprefix("::ffff:") for each in sockets} == {"127.0.0.1"}
        assert server.login[1] not in " ".join(process.cmdline()) + messages + server.log_file.read_text()
    with httpx.Client(trust_env=False, follow_redirects=True) as web:
        assert web.post(f"{prefect.address}/flow_runs/count").status_code == 401
        assert web.post(f"{prefect.address}/flow_runs/count", auth=prefect.login).json() == 1
        assert not web.get(f"{prefect.address}/admin/settings", auth=prefect.login).json()["server"][
            "analytics_enabled"
        ]
        assert "<html" in web.get(prefect.page).text
        assert "default-src 'self'" in web.get(neo4j.page).headers["content-security-policy"]
    with pytest.raises(fca.ServerError, match="refused the login"):
        fca.connect(neo4j.address, password="neo4j")
    with fca.connect(neo4j.address, password=neo4j.login[1]) as graph:
        settings = dict(graph.cypher("SHOW SETTINGS YIELD name, value").to_numpy().tolist())
    assert settings["dbms.usage_report.enabled"] == settings["client.allow_telemetry"] == "false"


def test_docker_compose_describes_the_same_stack():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    assert services["neo4j"]["image"] == f"neo4j:{NEO4J_VERSION}-community"
    assert re.search(r":\d+\.\d+\.\d+-", services["prefect"]["image"])
    for service in services.values():
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", ()))
        assert "ports" not in service or service["healthcheck"]["test"]
        assert service["volumes"]
        assert all(":?" in value for name, value in service["environment"].items() if "AUTH" in name)
    for name, value in shared_settings(7687).items():
        assert services["neo4j"]["environment"]["NEO4J_" + name.replace("_", "__").replace(".", "_")] == value
