"""Publishing to Neo4j and querying it."""

from .client import Graph, connect

__all__ = ["Graph", "connect"]
