"""The local Neo4j Community server, with Browser."""

import json
import os
import subprocess
from importlib.resources import files
from pathlib import Path

from ..errors import ServerError
from ..memory import total_memory
from .browser_site import unpack
from .home import write_private
from .server import LOOPBACK, Server
from .software import java_and_jars

NEO4J_VERSION = "5.26.30"
_OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch")


def shared_settings(bolt_port: int) -> dict[str, str]:
    """What docker-compose.yml sets too."""
    style = json.loads(files("fca.cypher").joinpath("browser-style.json").read_text("utf-8"))
    bolt = " ".join(f"ws://{host}:{bolt_port}" for host in ("localhost", LOOPBACK))
    return {
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        # Browser loads analytics scripts even with telemetry off, unless the page's policy forbids it.
        "dbms.security.http_static_content_security_policy_header": (
            f"default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
            f"font-src 'self' data:; connect-src 'self' {bolt}; frame-ancestors 'none'"
        ),
        "browser.post_connect_cmd": "style " + json.dumps(style, separators=(",", ":")),
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.size": "64m",
        "db.tx_log.rotation.retention_policy": "2 files",
        # Logs are pruned only at a checkpoint, and one large load writes a gigabyte.
        "db.checkpoint": "VOLUME",
        "db.checkpoint.interval.volume": "1g",
    }


class LocalNeo4j(Server):
    name = "Neo4j"
    usual_ports = (7687, 7474)
    version = NEO4J_VERSION
    java_versions: tuple[str, ...] = ("17", "21")
    main_class = "org.neo4j.server.CommunityEntryPoint"
    _java: list[str]

    @property
    def address(self) -> str:
        return f"bolt://{LOOPBACK}:{self.ports[0]}"

    @property
    def page(self) -> str:
        return f"http://localhost:{self.ports[1]}/browser/"

    @property
    def site(self) -> Path:
        """What the server's web pages are read from."""
        return self.folder / f"site-{self.version}"

    def prepare(self) -> None:
        java, jars = java_and_jars(self.home, self.version, self.java_versions)
        unpack(jars, self.site)
        opens = (f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED_PACKAGES)
        self._java = [java, "-cp", f"{self.site}{os.pathsep}{jars / '*'}", *opens]
        if not (self.folder / "password-set").exists():
            self._set_password()
            (self.folder / "password-set").touch()

    def command(self) -> tuple[list[str], dict[str, str]]:
        self._configure()
        heap = _share_of_memory(1 / 6, 512, 8192)
        options = [f"-Xms{min(heap, 1024)}m", f"-Xmx{heap}m", "-XX:+UseParallelGC", "-Dfile.encoding=UTF-8"]
        folders = [f"--home-dir={self.folder}", f"--config-dir={self.folder / 'conf'}"]
        return [*self._java, *options, self.main_class, *folders, "--console-mode"], self._environment()

    def _environment(self) -> dict[str, str]:
        return {**os.environ, "NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(self.folder / "conf")}

    def settings(self) -> dict[str, str]:
        bolt, http = self.ports
        return {
            **shared_settings(bolt),
            "server.default_listen_address": LOOPBACK,
            "server.bolt.enabled": "true",
            "server.bolt.listen_address": f":{bolt}",
            "server.bolt.advertised_address": f":{bolt}",
            "server.http.enabled": "true",
            "server.http.listen_address": f":{http}",
            "server.http.advertised_address": f":{http}",
            "dbms.security.auth_enabled": "true",
            # Without this, LOAD CSV could read any of the user's files.
            "server.directories.import": "import",
            "server.memory.pagecache.size": f"{_share_of_memory(1 / 12, 128, 4096)}m",
        }

    def _configure(self) -> None:
        lines = ["# Written anew at every start.", *(f"{name}={value}" for name, value in self.settings().items())]
        write_private(self.folder / "conf" / "neo4j.conf", "\n".join(lines) + "\n")

    def _set_password(self) -> None:
        """Through a file, because other users can read a process's arguments."""
        self._configure()
        arguments = self.folder / "password.args"
        write_private(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {json.dumps(self.login[1])}\n")
        try:
            run = subprocess.run(
                [*self._java, f"@{arguments}"], env=self._environment(), capture_output=True, text=True, check=False
            )
        finally:
            arguments.unlink()
        if run.returncode:
            raise ServerError(f"could not set Neo4j's password: {run.stderr.strip()}")


def _share_of_memory(share: float, least: int, most: int) -> int:
    """In megabytes."""
    return min(max(int(total_memory() * share) >> 20, least), most)
