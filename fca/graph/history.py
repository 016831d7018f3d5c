"""A dataset's past runs."""

import secrets
from collections.abc import Iterable
from typing import Any

from ..gateway import Row, Transaction

LISTED_CHANGES = 1000
_LISTED_RUNS = 1000
_DETAILED_RUNS = 10


class Entry:
    """What the history will say of a run."""

    def __init__(self, outcome: str, **properties: Any) -> None:
        self._token = secrets.token_hex(8)
        self._properties: Row = {"outcome": outcome, **properties}
        self._changes: list[Row] = []

    def add(self, change: str, total: int, listed: Iterable[Row]) -> None:
        """One kind of change: how many there are, and the first of them."""
        self._properties[change] = total
        self._changes += [each | {"change": change, "rank": rank} for rank, each in enumerate(listed, 1)]

    def record(self, transaction: Transaction, dataset: str, lock_token: str) -> None:
        """Of a dataset that has never been published, only a killed run is recorded."""
        transaction.run(
            "history/record",
            dataset=dataset,
            token=lock_token,
            entry=self._token,
            properties=self._properties,
            changes=self._changes,
        )
        transaction.run("history/trim", dataset=dataset, detailed=_DETAILED_RUNS, listed=_LISTED_RUNS)
