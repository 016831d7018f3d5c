"""Progress of long work, on standard error. Work that ends quickly shows nothing."""

import sys
import time
from typing import Self

_QUIET_SECONDS = 1.5
_SECONDS_BETWEEN_LOG_LINES = 5.0


class Progress:
    """One line that is redrawn on a terminal, and repeated now and then in a log."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._started = time.monotonic()
        self._due = self._started + _QUIET_SECONDS
        self._drawn = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            print("\r" + " " * self._drawn, end="\r", file=sys.stderr, flush=True)

    def show(self, state: str) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        line = f"{self._label}: {state} ({now - self._started:.0f} s)"
        if sys.stderr.isatty():
            print("\r" + line.ljust(self._drawn), end="", file=sys.stderr, flush=True)
            self._drawn = max(self._drawn, len(line))
        else:
            print(line, file=sys.stderr, flush=True)
            self._due = now + _SECONDS_BETWEEN_LOG_LINES
