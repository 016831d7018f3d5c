"""Which Prefect server a flow reports to. Import this before Prefect, which reports usage on import."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

os.environ.setdefault("DO_NOT_TRACK", "1")
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")

import httpx
from prefect import Flow
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext, TaskRunContext
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, get_current_settings, temporary_settings

import fca
from fca.disk import require_room
from fca.errors import ServerError
from fca.gateway import Neo4jSettings
from fca.local import LocalNeo4j, LocalPrefect, start
from fca.local.server import LOOPBACK
from fca.readers import without_secrets

P = ParamSpec("P")
R = TypeVar("R")

# Inside one of our flows, the run of the flow that called it.
calling_flow_run: ContextVar[FlowRun | None] = ContextVar("calling_flow_run", default=None)


def running_flow_run() -> FlowRun | None:
    context = FlowRunContext.get()
    return context.flow_run if context else None


def configured_api_url() -> str | None:
    """From PREFECT_API_URL or the active profile."""
    return get_current_settings().api.url


@contextmanager
def prefect_server() -> Iterator[None]:
    """The user's server, or the calling flow's, or else the local one."""
    if FlowRunContext.get() or TaskRunContext.get():
        yield
        return
    with nullcontext() if configured_api_url() else _local_server(), _translated():
        yield


@contextmanager
def _translated() -> Iterator[None]:
    address = without_secrets(str(configured_api_url()))
    try:
        yield
    except httpx.HTTPStatusError as error:
        if error.response.status_code in (401, 403):
            raise ServerError(
                f"Prefect at {address} refused the login; check PREFECT_API_AUTH_STRING or PREFECT_API_KEY"
            ) from None
        raise ServerError(f"Prefect at {address} answered with the status {error.response.status_code}") from error
    except (httpx.TransportError, RuntimeError) as error:
        cause = error.__cause__ if isinstance(error, RuntimeError) else error
        if not isinstance(cause, httpx.HTTPError):
            raise
        reason = str(cause).partition("\n")[0] or "no answer"
        raise ServerError(f"cannot reach Prefect at {address}: {reason}") from None


def _load_kernels() -> None:
    """After an install this compiles them, which takes about as long as the servers do."""
    context = fca.read_context("example:penguins")
    fca.findings(context).to_frame()
    fca.build_lattice(context).to_frame()


@contextmanager
def _local_server() -> Iterator[None]:
    server = LocalPrefect()
    if server.folder.exists():
        require_room(server.folder)
    start([server] if Neo4jSettings().uri else [server, LocalNeo4j(server.home)], _load_kernels)
    # A proxy cannot reach this server, and must not see its password.
    bypassed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    if bypassed != "*" and LOOPBACK not in bypassed.split(","):
        os.environ["no_proxy"] = f"{bypassed},{LOOPBACK}".lstrip(",")
    with temporary_settings({PREFECT_API_URL: server.address, PREFECT_API_AUTH_STRING: server.auth_string}):
        yield


class LocalFlow(Flow[P, R]):
    """A flow that uses the local server where Prefect would start a temporary one."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        token = calling_flow_run.set(running_flow_run())
        try:
            with prefect_server():
                return super().__call__(*args, **kwargs)
        finally:
            calling_flow_run.reset(token)

    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """What Prefect stores and shows: neither a password nor the data itself."""
        if "source" in parameters:
            source = parameters["source"]
            is_named = isinstance(source, str | os.PathLike)
            parameters = parameters | {"source": without_secrets(str(source)) if is_named else _described(source)}
        return dict(json.loads(json.dumps(parameters, default=_described, skipkeys=True), parse_constant=str))


def _described(value: Any) -> str:
    return str(value) if isinstance(value, os.PathLike) else f"<{type(value).__name__}>"


def local_flow(function: Callable[P, R]) -> Flow[P, R]:
    # Prefect's validation would turn a support of 1.0 into 1, and its errors name no remedy.
    return LocalFlow(
        function, name=f"fca-{function.__name__}".replace("_", "-"), validate_parameters=False, persist_result=False
    )
