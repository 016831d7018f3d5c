"""Refuses to fill a disk, since a Neo4j that runs out of room stops answering queries too."""

import shutil
from pathlib import Path

from .errors import ServerError

_RESERVE = 32 << 20


def require_room(folder: Path, needed: int = 0) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed + _RESERVE:
        raise ServerError(
            f"the disk that holds {folder} is too full: {free >> 20:,} MB are free, and this needs about "
            f"{(needed + _RESERVE) >> 20:,} MB. Nothing was changed"
        )
