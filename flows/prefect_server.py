"""Which Prefect server a flow reports to. Import this before Prefect, which reports usage on import."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

os.environ.setdefault("DO_NOT_TRACK", "1")
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")

from prefect import Flow
from prefect.context import FlowRunContext, TaskRunContext
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, get_current_settings, temporary_settings

from fca.graph.gateway import Neo4jSettings
from fca.local import LocalNeo4j, LocalPrefect, start
from fca.local.server import LOOPBACK

P = ParamSpec("P")
R = TypeVar("R")


def configured_api_url() -> str | None:
    """From PREFECT_API_URL or the active profile."""
    return get_current_settings().api.url


@contextmanager
def prefect_server() -> Iterator[None]:
    """The user's server, or the calling flow's, or else the local one."""
    if configured_api_url() or FlowRunContext.get() or TaskRunContext.get():
        yield
        return
    server = LocalPrefect()
    start([server] if Neo4jSettings().uri else [server, LocalNeo4j(server.home)])
    # A proxy cannot reach this server, and must not see its password.
    bypassed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    if bypassed != "*" and LOOPBACK not in bypassed.split(","):
        os.environ["no_proxy"] = f"{bypassed},{LOOPBACK}".lstrip(",")
    with temporary_settings({PREFECT_API_URL: server.address, PREFECT_API_AUTH_STRING: server.auth_string}):
        yield


class LocalFlow(Flow[P, R]):
    """A flow that uses the local server where Prefect would start a temporary one."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with prefect_server():
            return super().__call__(*args, **kwargs)


def local_flow(function: Callable[P, R]) -> Flow[P, R]:
    # Prefect's validation would turn a support of 1.0 into 1, and its errors name no remedy.
    return LocalFlow(function, name=f"fca-{function.__name__}", validate_parameters=False, persist_result=False)
