"""The local Prefect server, with its UI. It runs as a separate program; nothing here imports Prefect."""

import os
import sys

from .server import LOOPBACK, Server


class LocalPrefect(Server):
    name = "Prefect"
    usual_ports = (4200,)

    @property
    def page(self) -> str:
        return f"http://{LOOPBACK}:{self.ports[0]}"

    @property
    def address(self) -> str:
        return f"{self.page}/api"

    @property
    def auth_string(self) -> str:
        return ":".join(self.login)

    def prepare(self) -> None:
        """Prefect is installed with this package."""

    def command(self) -> tuple[list[str], dict[str, str]]:
        # The user's own Prefect settings could point this server at their database.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
        environment |= {
            "DO_NOT_TRACK": "1",
            "PREFECT_HOME": str(self.folder),
            "PREFECT_API_URL": self.address,
            "PREFECT_API_AUTH_STRING": self.auth_string,
            "PREFECT_SERVER_API_AUTH_STRING": self.auth_string,
            "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
            "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": self.page,
            "PREFECT_SERVER_UI_API_URL": "/api",
            "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
            "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(self.folder / "ui"),
        }
        address = ["--host", LOOPBACK, "--port", str(self.ports[0])]
        return [sys.executable, "-m", "prefect", "--no-prompt", "server", "start", *address], environment
