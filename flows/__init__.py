"""The entry points: Prefect flows, and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis import analyse
    from .comparison import compare
    from .distribution import distribute
    from .pipeline import run_pipeline, serve
    from .summary import RunSummary

__all__ = ["RunSummary", "analyse", "compare", "distribute", "run_pipeline", "serve"]

# Loaded on first use, so that commands which run no flow do not wait for Prefect.
_MODULE_OF = {
    "RunSummary": "summary",
    "analyse": "analysis",
    "compare": "comparison",
    "distribute": "distribution",
    "run_pipeline": "pipeline",
    "serve": "pipeline",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'fca.flows' has no attribute {name!r}")
        return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
