"""How much memory there is. psutil gives the host's, even in a container that may use only a part of it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class _Files(NamedTuple):
    """What a version of Linux's control groups calls a limit, the use of it, and the cache that can be dropped."""

    folder: str
    limit: str
    used: str
    cache: str


_BY_CONTROLLER = {
    "": _Files("", "memory.max", "memory.current", "inactive_file"),
    "memory": _Files("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def total_memory(root: Path = Path("/")) -> int:
    """In bytes. `root` is where /proc and /sys are found."""
    return min([psutil.virtual_memory().total, *(limit for limit, _, _ in _group_limits(root))])


def free_memory(root: Path = Path("/")) -> int:
    """The bytes that this process may still take."""
    host = psutil.virtual_memory()
    free = [host.available]
    for limit, folder, files in _group_limits(root):
        if limit < host.total:
            free.append(limit - _used(folder, files))
    if (cap := address_limit()) is not None:
        # Libraries reserve far more addresses than they use, and later work is served from those.
        free.append(cap - psutil.Process().memory_info().rss)
    return max(0, min(free))


def address_limit() -> int | None:
    """What `ulimit -v` has set, if anything."""
    if not hasattr(psutil, "RLIMIT_AS"):
        return None
    limit = psutil.Process().rlimit(psutil.RLIMIT_AS)[0]
    return None if limit == psutil.RLIM_INFINITY else limit


def _group_limits(root: Path) -> Iterator[tuple[int, Path, _Files]]:
    """Of this process's group and those above it. A container sees its own group as the topmost."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controller, path = line.split(":", 2)
        if files := _BY_CONTROLLER.get(controller):
            group = Path(path.lstrip("/"))
            for each in (group, *group.parents):
                folder = root / "sys/fs/cgroup" / files.folder / each
                if (limit := _text(folder / files.limit)).isdecimal():
                    yield int(limit), folder, files


def _used(folder: Path, files: _Files) -> int:
    counts = dict(line.split() for line in _text(folder / "memory.stat").splitlines())
    return int(_text(folder / files.used) or 0) - int(counts.get(files.cache, 0))


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text("utf-8").strip()
    return ""
