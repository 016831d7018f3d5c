"""Serves an explorer on loopback, to whoever has its token."""

import secrets
import socket

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from ..errors import FcaError, InputError
from ..option_names import option
from .explorer import Explorer
from .rendering import compile_templates
from .routes import ROUTES, problem

# The same port each time keeps bookmarks working.
USUAL_PORT = 8642

_LOOPBACK = "127.0.0.1"
_HIGHEST_PORT = 65_535
_REFUSAL = "This page needs the token. Open the address that fca view printed, and then come back here."
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def application(explorer: Explorer, token: str) -> Starlette:
    """The token comes once in an address, and from then on in a cookie."""

    def is_token(given: str) -> bool:
        return secrets.compare_digest(given.encode(), token.encode())

    async def admit(request: Request, answer: RequestResponseEndpoint) -> Response:
        # A browser shares its cookies among ports, and two explorers may run at once.
        cookie = f"fca-view-{request.url.port}"
        if is_token(request.query_params.get("token", "")):
            response = await answer(request)
            response.set_cookie(cookie, token, httponly=True, samesite="strict")
        elif is_token(request.cookies.get(cookie, "")):
            response = await answer(request)
        else:
            response = PlainTextResponse(_REFUSAL, 403)
        response.headers.update(_HEADERS)
        return response

    middleware = [
        Middleware(TrustedHostMiddleware, allowed_hosts=[_LOOPBACK, "localhost"]),
        Middleware(BaseHTTPMiddleware, dispatch=admit),
    ]
    compile_templates()
    app = Starlette(routes=ROUTES, middleware=middleware, exception_handlers={FcaError: problem})
    app.state.explorer = explorer
    return app


class Server:
    """Listens as soon as it is made, and answers while `run` lasts. Port 0 is any free one."""

    def __init__(self, explorer: Explorer, port: int | None = None) -> None:
        self._socket, token = _listening(port), secrets.token_urlsafe(24)
        self.origin = f"http://{_LOOPBACK}:{self._socket.getsockname()[1]}"
        self.address = f"{self.origin}/?token={token}"
        settings = uvicorn.Config(
            application(explorer, token), log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=1
        )
        self._server = uvicorn.Server(settings)

    def run(self) -> None:
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _listening(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= _HIGHEST_PORT:
        raise InputError(f"{option('port', port)} is no port; give one up to {_HIGHEST_PORT}")
    try:
        listener = socket.create_server((_LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is not None:
            raise InputError(f"cannot listen on {option('port', port)}: {error.strerror}") from None
        listener = socket.create_server((_LOOPBACK, 0))
    # Otherwise each answer can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
