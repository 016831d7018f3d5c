"""One run of a dataset at a time. The lock is a lease in the graph, which its holder keeps renewing."""

import logging
import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import psutil

from ..errors import ServerError, TransientError
from ..gateway import Gateway, Row, Transaction, VanishedError
from .history import Entry
from .schema import ensure_schema, require_known_format

log = logging.getLogger("fca")

LEASE_SECONDS = 20.0
_RENEWALS_PER_LEASE = 8
_POLL_SECONDS = 0.2
# A process's start is reckoned from the time of booting, which moves when the clock is set.
_CLOCK_SLACK_SECONDS = 60


class Lock:
    def __init__(self, gateway: Gateway, dataset: str) -> None:
        self.gateway, self.dataset, self.token = gateway, dataset, secrets.token_hex(16)

    def take(self, wait: bool) -> bool:
        own = {"token": self.token, "connection": self.gateway.tag, "host": socket.gethostname(), "pid": os.getpid()}
        own["born"], announced = psutil.Process().create_time(), False
        while True:
            with suppress(VanishedError):
                holder: Row = next(
                    (row["holder"] for row in self.gateway.read("lock/holder", dataset=self.dataset)), {}
                )
                if not holder.get("token") or _is_dead(holder):
                    if holder.get("connection") not in (None, self.gateway.tag):
                        self.gateway.write("lock/terminate", connection=holder["connection"])
                    if self.gateway.transact(partial(self._take_from, holder, own)):
                        return True
                elif not wait:
                    return False
                elif not announced:
                    announced = True
                    log.warning("Waiting for another run of %r, on %s.", self.dataset, holder["host"])
            time.sleep(_POLL_SECONDS)

    def _take_from(self, holder: Row, own: Row, transaction: Transaction) -> bool:
        """A run that died with the lock could not record that itself."""
        dead = holder.get("token")
        if not transaction.run("lock/claim", dataset=self.dataset, tokens=[dead, self.token]):
            return False
        if dead is not None and "flow_runs" in holder:
            Entry("killed", unreported_flow_runs=holder["flow_runs"] or None).record(transaction, self.dataset, dead)
        transaction.run("lock/take", dataset=self.dataset, holder=own)
        return True

    def confirm(self, transaction: Transaction) -> None:
        """No other run can take over between this call and the end of the transaction."""
        if not transaction.run("lock/renew", dataset=self.dataset, token=self.token):
            raise ServerError(f"this run was silent for too long, so another took {self.dataset!r} over")

    def write(self, name: str, /, **parameters: Any) -> None:
        """Runs a statement on the dataset, provided that the lock is still held."""

        def work(transaction: Transaction) -> None:
            self.confirm(transaction)
            transaction.run(name, dataset=self.dataset, **parameters)

        self.gateway.transact(work)

    def keep_renewing(self, done: threading.Event) -> None:
        while not done.wait(LEASE_SECONDS / _RENEWALS_PER_LEASE):
            with suppress(ServerError):
                self.gateway.transact(self.confirm)


def _is_dead(holder: Row) -> bool:
    """A wrong guess is safe: the run that lost its lock can no longer switch."""
    if holder["silence"] > 1000 * LEASE_SECONDS:
        return True
    if holder["host"] != socket.gethostname():
        return False
    try:
        process = psutil.Process(holder["pid"])
        return bool(process.status() == "zombie" or abs(process.create_time() - holder["born"]) > _CLOCK_SLACK_SECONDS)
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)


class Locks(threading.local):
    """The locks that one thread holds through one connection. Asking again for one of them is free."""

    def __init__(self, gateway: Gateway) -> None:
        self.gateway = gateway
        self._held: dict[str, Lock] = {}

    @contextmanager
    def hold(self, dataset: str) -> Iterator[Lock]:
        with self.attempt(dataset, wait=True) as lock:
            assert lock is not None
            yield lock

    @contextmanager
    def attempt(self, dataset: str, wait: bool = False) -> Iterator[Lock | None]:
        """None if a live run holds it."""
        if dataset in self._held:
            yield self._held[dataset]
            return
        require_known_format(self.gateway)
        ensure_schema(self.gateway)
        lock, done, reachable = Lock(self.gateway, dataset), threading.Event(), True
        if not lock.take(wait):
            yield None
            return
        self._held[dataset] = lock
        threading.Thread(target=lock.keep_renewing, args=(done,), daemon=True).start()
        try:
            yield lock
        except TransientError:
            # With the server gone, releasing would only wait. The lease runs out by itself.
            reachable = False
            raise
        finally:
            done.set()
            del self._held[dataset]
            if reachable:
                with suppress(ServerError):
                    self.gateway.write("lock/release", dataset=dataset, token=lock.token)
