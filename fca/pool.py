"""Runs pieces of work in threads, while the calling thread stays free for progress and Ctrl-C."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from itertools import pairwise
from typing import TypeVar

from .progress import Progress

T = TypeVar("T")

_POLL_SECONDS = 0.1
_PIECES_PER_CORE = 32


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spans(count: int, smallest: int) -> list[tuple[int, int]]:
    """Cuts range(count) into at least one span, and into enough to keep every core busy."""
    pieces = max(1, min(count // smallest, _PIECES_PER_CORE * core_count()))
    return list(pairwise(count * piece // pieces for piece in range(pieces + 1)))


def run_all(
    label: str,
    pieces: Sequence[Callable[[], T]],
    *,
    workers: int | None = None,
    stop: Callable[[], None] = lambda: None,
    describe: Callable[[], str] = lambda: "",
) -> list[T]:
    """The results in order. On Ctrl-C or a failure, `stop` tells the running pieces to give up."""
    executor = ThreadPoolExecutor(workers or core_count(), thread_name_prefix="fca")
    try:
        futures = [executor.submit(piece) for piece in pieces]
        with Progress(label) as progress:
            while True:
                done, waiting = wait(futures, _POLL_SECONDS, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                if not waiting:
                    return [future.result() for future in futures]
                progress.show(describe() or f"{len(done) / len(futures):.0%}")
    except BaseException:
        stop()
        raise
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
