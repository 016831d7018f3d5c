"""Formal Concept Analysis: from a table to the concepts that matter."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import FcaError, InputError, LimitError, ServerError

if TYPE_CHECKING:
    from .comparison import Comparison, compare
    from .constraints import Constraints, parse_constraints, read_constraints
    from .context import Context
    from .graph import Graph, connect
    from .lattice.build import build_lattice
    from .lattice.lattice import Lattice
    from .measures.further import register_measure
    from .pictures.diagram import draw
    from .readers import read_context
    from .reduction import clarify, reduce
    from .rules import Rules
    from .writers import write_context

__all__ = [
    "Comparison",
    "Constraints",
    "Context",
    "FcaError",
    "Graph",
    "InputError",
    "Lattice",
    "LimitError",
    "Rules",
    "ServerError",
    "build_lattice",
    "clarify",
    "compare",
    "connect",
    "draw",
    "parse_constraints",
    "read_constraints",
    "read_context",
    "reduce",
    "register_measure",
    "write_context",
]

# Loaded on first use, so that a query never waits for Numba, nor an analysis for the Neo4j driver.
_MODULE_OF = {
    "Comparison": "comparison",
    "Constraints": "constraints",
    "Context": "context",
    "Graph": "graph",
    "Lattice": "lattice.lattice",
    "Rules": "rules",
    "build_lattice": "lattice.build",
    "clarify": "reduction",
    "compare": "comparison",
    "connect": "graph",
    "draw": "pictures.diagram",
    "parse_constraints": "constraints",
    "read_constraints": "constraints",
    "read_context": "readers",
    "write_context": "writers",
    "reduce": "reduction",
    "register_measure": "measures.further",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'fca' has no attribute {name!r}")
        return getattr(import_module(f"fca.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
