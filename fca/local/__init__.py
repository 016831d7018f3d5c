"""Installs, starts and stops the local Neo4j and Prefect servers."""

from .home import Home
from .neo4j import LocalNeo4j
from .prefect import LocalPrefect
from .server import Server, start, stop

__all__ = ["Home", "LocalNeo4j", "LocalPrefect", "Server", "start", "stop"]
