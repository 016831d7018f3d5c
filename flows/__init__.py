"""The entry points: Prefect flows, and the command line."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis import RunSummary, analyse

__all__ = ["RunSummary", "analyse"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # Loaded on first use, so that commands which run no flow do not wait for Prefect.
        if name not in __all__:
            raise AttributeError(f"module 'fca.flows' has no attribute {name!r}")
        from . import analysis

        return getattr(analysis, name)
