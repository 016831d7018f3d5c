"""The most that a source may hold, and the most that a result may."""

import time
from functools import lru_cache

from .errors import LimitError
from .memory import free_memory

DEFAULT_MAX_CONCEPTS = 2_000_000
# How many the commands and flows keep of a lattice that is past the limit.
FALLBACK_CONCEPTS = 100_000
TOO_BIG_FOR_MEMORY = "needs more memory than is free"
# The peak of a whole analysis, with room to spare, for each number that the search stores.
_BYTES_PER_CELL = 32

LIMITS = {
    "objects": 50_000_000,
    "attributes": 1_000_000,
    "cells": 1_000_000_000,
    "cells on a sheet": 100_000_000,
    "bytes": 2_000_000_000,
}


def require_within(unit: str, count: int, subject: str = "") -> None:
    if count > LIMITS[unit]:
        raise LimitError(f"{subject}{': ' * bool(subject)}{count:,} {unit} are more than the limit of {LIMITS[unit]:,}")


def require_counts(objects: int, attributes: int) -> None:
    require_within("objects", objects)
    require_within("attributes", attributes)


def require_memory(size: int, subject: str = "reading it") -> None:
    """Refuses work that is expected to take `size` bytes, unless they are free."""
    if size > most_cells() * _BYTES_PER_CELL:
        raise LimitError(f"{subject} {TOO_BIG_FOR_MEMORY}: about {size / 1e9:,.1f} GB")


def most_cells() -> int:
    """How many numbers a result may store."""
    return _free_memory(int(time.monotonic() * 20)) // _BYTES_PER_CELL


@lru_cache(1)
def _free_memory(_moment: int) -> int:
    """Asking each time would be a good part of a tiny analysis."""
    return free_memory()
