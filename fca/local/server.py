"""A server process of ours. It is known by a mark in its environment, so there is no pid file to go stale."""

import json
import os
import socket
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from ..errors import ServerError
from ..progress import Progress
from .home import Home, log, write_private

LOOPBACK = "127.0.0.1"
_MARK = "FCA_SERVER_FOLDER"
_START_SECONDS = 300
_STOP_SECONDS = 120
_ATTEMPTS = 3


class Server(ABC):
    name: str
    usual_ports: tuple[int, ...]

    def __init__(self, home: Home | None = None) -> None:
        self.home = home or Home.default()

    @abstractmethod
    def prepare(self) -> None:
        """Installs what is missing."""

    @abstractmethod
    def command(self) -> tuple[list[str], dict[str, str]]:
        """Configures the server for its ports, and returns its arguments and environment."""

    @property
    @abstractmethod
    def address(self) -> str:
        """What programs connect to."""

    @property
    @abstractmethod
    def page(self) -> str:
        """The address to open in a web browser."""

    @property
    def folder(self) -> Path:
        return self.home.path / self.name.lower()

    @property
    def log_file(self) -> Path:
        return self.folder / "console.log"

    @property
    def login(self) -> tuple[str, str]:
        return self.home.login(self.name.lower())

    @property
    def ports(self) -> list[int]:
        """Those of the latest start."""
        try:
            return list(map(int, json.loads((self.folder / "ports.json").read_text("utf-8"))))
        except (OSError, ValueError, TypeError):
            return list(self.usual_ports)

    def processes(self) -> list[psutil.Process]:
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get(_MARK) == str(self.folder):
                    found.append(process)
        return found

    def is_ready(self) -> bool:
        """Whether our own process holds the ports, so that no password goes to a stranger's."""
        listening: set[int] = set()
        for process in self.processes():
            with suppress(psutil.Error):
                listening.update(each.laddr[1] for each in process.net_connections("tcp") if each.status == "LISTEN")
        return listening.issuperset(self.ports)

    def launch(self) -> None:
        write_private(self.folder / "ports.json", json.dumps(_free_ports(self.ports)))
        arguments, environment = self.command()
        with self.log_file.open("wb") as output:
            process = subprocess.Popen(
                arguments,
                cwd=self.folder,
                env={**environment, _MARK: str(self.folder)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        threading.Thread(target=process.wait, daemon=True).start()

    def await_ready(self) -> None:
        """Launches again if the process ends while another program holds one of its ports."""
        deadline, attempts = time.monotonic() + _START_SECONDS, 1
        with Progress(f"Starting {self.name}") as progress:
            while not self.is_ready():
                progress.show("waiting")
                time.sleep(0.1)
                alive = bool(self.processes())
                if not alive and attempts < _ATTEMPTS and _free_ports(self.ports) != self.ports:
                    attempts += 1
                    self.launch()
                elif not alive or time.monotonic() > deadline:
                    self.terminate()
                    raise ServerError(f"{self.name} did not start. {log_tail(self.log_file)}")

    def terminate(self) -> bool:
        """Whether there was anything to stop."""
        processes = self.processes()
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        deadline = time.monotonic() + _STOP_SECONDS
        while remaining := self.processes():
            if time.monotonic() > deadline:
                with suppress(psutil.NoSuchProcess):
                    remaining[0].kill()
            time.sleep(0.05)
        return bool(processes)


def start(servers: Sequence[Server], meanwhile: Callable[[], None] = lambda: None) -> None:
    """Returns once the servers, which share a home, are ready. Those that already are cost no lock.

    `meanwhile` is called while they start, if any has to.
    """
    if all(server.is_ready() for server in servers):
        return
    home = servers[0].home
    with home.locked():
        waiting = [server for server in servers if not server.is_ready()]
        home.create_credentials()
        for server in waiting:
            if not server.processes():
                server.folder.mkdir(mode=0o700, exist_ok=True)
                server.prepare()
                server.launch()
        meanwhile()
        for server in waiting:
            server.await_ready()
            log.warning("Started %s at %s", server.name, server.page)
    if waiting:
        # Warnings, so that a Python user who set up no logging also learns what keeps running.
        log.warning("The logins are in %s. Stop the servers with: fca down", home.credentials_file)


def stop(servers: Sequence[Server]) -> list[Server]:
    """The servers that were running."""
    with servers[0].home.locked():
        return [server for server in servers if server.terminate()]


def log_tail(path: Path) -> str:
    lines = [line for line in path.read_text("utf-8", "replace").splitlines() if not line.startswith("\t")]
    return "\n".join([f"The end of {path}:", *lines[-12:]])


def _free_ports(preferred: Sequence[int]) -> list[int]:
    """Each preferred port if it is free, and otherwise one that the system picks."""
    with ExitStack() as stack:
        ports = []
        for port in preferred:
            probe = stack.enter_context(socket.socket())
            if os.name == "posix":
                # As the servers do, or a port would count as taken for a minute after a stop.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((LOOPBACK, port))
            except OSError:
                probe.bind((LOOPBACK, 0))
            ports.append(probe.getsockname()[1])
        return ports
