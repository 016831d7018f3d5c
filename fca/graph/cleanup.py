"""Settles lattices that were replaced, and removes those that were retired or never finished."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ..gateway import Gateway, Row, Transaction
from ..gateway.labels import BY_LABEL, OBJECT, NodeKind
from ..gateway.statements import statement
from ..pool import run_all
from ..progress import Progress
from . import annotations
from .annotations import RETIRED, Published, Succession
from .dataset import current_lattice
from .lock import Lock, Locks

if TYPE_CHECKING:
    from .matching import Roster

log = logging.getLogger("fca")

READER_WAIT_SECONDS = 30.0
# A lattice's retirement is stamped shortly before it commits.
_COMMIT_MARGIN_MS = 2000
# Deleting a cross locks its attribute, and an object may have hundreds.
_LINKS_AT_ONCE = 50_000


class Tidied(NamedTuple):
    """How many lattices must stay because a transaction might still read them, and how many nodes were retired."""

    staying: int
    retired: int


def clean_up(locks: Locks, wait: float) -> Tidied:
    """A dataset that a live run holds is left to that run."""
    deadline, staying, retired = time.monotonic() + wait, 0, 0
    for row in locks.gateway.read("lookup/untidy"):
        with locks.attempt(row["dataset"]) as lock:
            if lock is not None:
                tidied = tidy(lock, deadline)
                staying, retired = staying + tidied.staying, retired + tidied.retired
    return Tidied(staying, retired)


def lattices_of(lock: Lock) -> list[Row]:
    """The most recently replaced first."""
    return [row["lattice"] for row in lock.gateway.read("lookup/lattices", dataset=lock.dataset)]


def is_unsettled(lattice: Row) -> bool:
    """Whether it may still hold analysts' additions. Formats before 4 left some on kept lattices, and had no serial."""
    return "unsettled" in lattice or "serial" not in lattice


def tidy(lock: Lock, deadline: float) -> Tidied:
    """Waits for older readers until `deadline`, on the monotonic clock."""
    gateway, staying, retired = lock.gateway, 0, 0
    lock.write("remove/abandon")
    old = [
        each
        for each in lattices_of(lock)
        if each["state"] == "retired" or (each["state"] == "kept" and is_unsettled(each))
    ]
    readers = gateway.open_transactions() if old else []
    for lattice in old:
        older = {reader["id"] for reader in readers if reader["started"] <= lattice["retired"] + _COMMIT_MARGIN_MS}
        if not _outlast(gateway, older, deadline):
            staying += 1
            log.info("A query may still be reading an old lattice of %r; the next run sees to it.", lock.dataset)
            continue
        old_lattice = OldLattice(lock, lattice)
        # Removing settles too, but rows can be matched meanwhile only by a snapshot.
        if is_unsettled(lattice) and (lattice["state"] == "kept" or "snapshot_count" not in lattice):
            retired += old_lattice.settle()
        if lattice["state"] == "retired":
            retired += old_lattice.remove()
    tell_of_retired(lock.dataset, retired)
    return Tidied(staying, retired)


def tell_of_retired(dataset: str, count: int) -> None:
    if count:
        log.warning("Annotated nodes of %r with no successor are kept as %s: %s.", dataset, RETIRED, f"{count:,}")


def _outlast(gateway: Gateway, transactions: set[str], deadline: float) -> bool:
    with Progress("Waiting for older queries") as progress:
        while transactions := transactions & {row["id"] for row in gateway.open_transactions()}:
            if time.monotonic() >= deadline:
                return False
            progress.show(f"{len(transactions)} open")
            time.sleep(0.1)
    return True


class OldLattice:
    """A lattice that is not current. Each method returns how many nodes it retired."""

    def __init__(self, lock: Lock, lattice: Row, roster: "Roster | None" = None) -> None:
        self._lock, self._gateway, self._lattice = lock, lock.gateway, lattice
        current = current_lattice(lock.gateway, lock.dataset)
        self._old = Published(lock.gateway, lattice, roster)
        self._succession = Succession(self._old, None if current is None else Published(lock.gateway, current))

    def settle(self) -> int:
        """Takes every addition off it."""

        def settle(kind: NodeKind, ids: list[str]) -> int:
            return self._gateway.transact(lambda transaction: self._strip(transaction, kind, ids))

        retired = 0
        for kind, ids in self._old.annotated().items():
            retired += _in_batches("Moving annotations", ids, annotations.NODES_AT_ONCE, partial(settle, kind))
        self._lock.write("annotations/settled", lattice=self._lattice["id"])
        return retired

    def remove(self) -> int:
        self._gateway.write("remove/batches", lattice=self._lattice["id"])
        return self.remove_kinds(BY_LABEL.values())

    def remove_kinds(self, kinds: Collection[NodeKind]) -> int:
        return sum(self.remove_nodes(kind) for kind in self._old.kinds() if kind in kinds)

    def remove_nodes(self, kind: NodeKind, identities: list[str] | None = None) -> int:
        """All of a kind, or those with these names or keys."""
        if identities == []:
            return 0
        gateway, selector = self._gateway, self._old.selector(kind)
        unlinking, deleting = threading.Lock(), threading.Lock()

        def remove(ids: list[str]) -> int:
            def delete(transaction: Transaction) -> int:
                retired = self._strip(transaction, kind, ids)
                transaction.run("remove/nodes", ids=ids, **selector)
                return retired

            # Two writers of relationships would deadlock, but one can delete bare nodes while the other unlinks.
            with unlinking:
                gateway.write("remove/links", ids=ids, **selector)
            with deleting:
                return gateway.transact(delete)

        text = statement("lookup/members", label=kind.label, chosen=identities is not None)
        ids = gateway.table(text, {"lattice": self._lattice["id"], "identities": identities})[1][0]["ids"]
        return _in_batches("Removing old nodes", ids, self._batch_size(kind), remove, workers=3)

    def _strip(self, transaction: Transaction, kind: NodeKind, ids: list[str]) -> int:
        nodes = self._old.find(transaction, kind, ids)
        if not nodes:
            return 0
        # The run that took the lock over may have made this lattice current again.
        self._lock.confirm(transaction)
        return self._succession.settle(transaction, kind, nodes)

    def _batch_size(self, kind: NodeKind) -> int:
        lattice = self._lattice
        links = lattice.get("cross_count", 0) + lattice.get("membership_count", 0) if kind is OBJECT else 0
        links_of_each = links // max(lattice.get("object_count", 0), 1)
        return max(1, min(annotations.NODES_AT_ONCE, _LINKS_AT_ONCE // max(links_of_each, 1)))


def _in_batches(label: str, ids: list[str], size: int, work: Callable[[list[str]], int], workers: int = 1) -> int:
    pieces = [partial(work, ids[start : start + size]) for start in range(0, len(ids), size)]
    return sum(run_all(label, pieces, workers=workers))
