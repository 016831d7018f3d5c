"""The local explorer of `fca view`: pages about a context's concepts, each computed when it is asked for."""

from .explorer import Explorer
from .server import Server, application

__all__ = ["Explorer", "Server", "application"]
