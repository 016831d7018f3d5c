"""Removes lattices that were replaced, dropped or never finished."""

import logging
import os
import socket
import time

import psutil

from ..progress import Progress
from .gateway import Gateway, Row

log = logging.getLogger("fca")

READER_WAIT_SECONDS = 30.0
# A load from another machine cannot be asked whether it is alive.
_LONGEST_LOAD_MS = 24 * 3600 * 1000
# A lattice's retirement is stamped shortly before it commits.
_COMMIT_MARGIN_MS = 2000
_NODES_AT_ONCE = 3000


def this_loader() -> str:
    return f"{socket.gethostname()} {os.getpid()}"


def clean_up(gateway: Gateway, wait: float = READER_WAIT_SECONDS) -> int:
    """Returns how many lattices must stay, because a transaction that might read them is still open."""
    for row in gateway.read("lookup/leftovers"):
        if row["state"] == "loading" and _is_abandoned(row):
            gateway.write("remove/abandon", lattice=row["id"])
    retired = [row for row in gateway.read("lookup/leftovers") if row["state"] == "retired"]
    if not retired:
        return 0
    readers, deadline, kept = gateway.read("lookup/transactions"), time.monotonic() + wait, 0
    for row in sorted(retired, key=lambda row: row["retired"]):
        older = {reader["id"] for reader in readers if reader["started"] <= row["retired"] + _COMMIT_MARGIN_MS}
        if _outlast(gateway, older, deadline):
            _remove(gateway, row)
        else:
            kept += 1
            log.info("A query may still be reading an old lattice of %r; the next run removes it.", row["dataset"])
    return kept


def _is_abandoned(lattice: Row) -> bool:
    host, _, pid = lattice["loader"].rpartition(" ")
    return lattice["age"] > _LONGEST_LOAD_MS or (host == socket.gethostname() and not psutil.pid_exists(int(pid)))


def _outlast(gateway: Gateway, transactions: set[str], deadline: float) -> bool:
    with Progress("Waiting for older queries") as progress:
        while transactions := transactions & {row["id"] for row in gateway.read("lookup/transactions")}:
            if time.monotonic() >= deadline:
                return False
            progress.show(f"{len(transactions)} open")
            time.sleep(0.1)
    return True


def _remove(gateway: Gateway, lattice: Row) -> None:
    """Nodes with many relationships go last, when few are left."""
    removed = 0
    with Progress("Removing an old lattice") as progress:
        for kind in ("rules", "objects", "concepts", "attributes"):
            while count := gateway.write(f"remove/{kind}", lattice=lattice["id"], limit=_NODES_AT_ONCE)[0]["removed"]:
                removed += count
                progress.show(f"{removed:,} nodes")
    gateway.write("remove/batches", lattice=lattice["id"])
    gateway.write("remove/lattice", lattice=lattice["id"])
