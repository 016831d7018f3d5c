"""The most that a source may hold."""

from ..errors import LimitError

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
