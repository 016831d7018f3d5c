"""Which lattice of a dataset is current. Every change of that is one transaction, under the dataset's lock."""

import json
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..errors import InputError, ServerError
from ..gateway import Gateway, Row, Transaction
from ..option_names import option
from . import cleanup
from .annotations import Published, Succession
from .dataset import Dataset, current_lattice, serial_of
from .history import Entry
from .links import update_links
from .lock import Lock
from .settings import Settings, as_text, stored_settings

if TYPE_CHECKING:
    from ..context import Context
    from ..formulas import Constraints

GIVEN_UP = "this load was given up, and its lattice is being removed"


def provenance(context: "Context", ranked_by: str | None) -> Row:
    """The properties of a lattice that can change while its contents do not."""
    scaling = json.dumps(context.scaling, ensure_ascii=False)
    return {"source": context.source, "scaling": scaling, "ranked_by": ranked_by}


def miscounts(gateway: Gateway, lattice: Row) -> Row:
    """Those counts of a lattice's nodes and relationships that are not as its properties say."""
    counts = gateway.read("load/counts", lattice=lattice["id"], crosses=lattice["cross_count"])[0]
    return {name: count for name, count in counts.items() if count != (lattice.get(name) or 0)}


def switch(lock: Lock, new: Published, succession: Succession | None, conclude: Callable[[Transaction], None]) -> int:
    """The analysts' additions arrive in the same transaction. Returns how many nodes with some were retired."""
    number = new.properties["id"]
    annotated = {} if succession is None else succession.old.annotated()
    retired = 0

    def work(transaction: Transaction) -> None:
        nonlocal retired
        lock.confirm(transaction)
        if transaction.run("load/lock_dataset", dataset=lock.dataset)[0]["id"] == number:
            return
        transaction.run("remove/batches", lattice=number)
        if not transaction.run("load/switch", dataset=lock.dataset, lattice=number):
            raise ServerError(GIVEN_UP)
        if succession is None:
            # Formats before 4 did not record where a dropped dataset had come from.
            transaction.run("annotations/orphan", dataset=lock.dataset, origins=[])
        # The retired nodes go first, so that a newer value replaces theirs.
        new.revive(transaction)
        retired = 0 if succession is None else succession.copy(transaction, annotated)
        conclude(transaction)

    lock.gateway.transact(work)
    cleanup.tell_of_retired(lock.dataset, retired)
    return retired


def conclude_run(lock: Lock, settings: Settings, entry: Entry, transaction: Transaction) -> None:
    """How every run that succeeds ends."""
    settings.store(transaction, lock.dataset)
    transaction.run("remove/surplus", dataset=lock.dataset, keep=settings.keep)
    entry.record(transaction, lock.dataset, lock.token)


def confirm_unchanged(
    lock: Lock, signature: str, context: "Context", sets: "Sequence[Constraints]", settings: Settings, score: str | None
) -> bool:
    """Whether the current lattice was made from the same input and is still whole; if so the history says it."""
    current, entry = current_lattice(lock.gateway, lock.dataset), Entry("unchanged")
    if current is None or current.get("signature") != signature:
        return False
    if {each["name"]: each["formulas"] for each in current["sets"]} != as_text(sets):
        return False
    if miscounts(lock.gateway, current):
        return False
    # The user's own nodes may have changed.
    update_links(lock.gateway, current, settings.link)

    def work(transaction: Transaction) -> None:
        lock.confirm(transaction)
        transaction.run("load/provenance", lattice=current["id"], properties=provenance(context, score))
        conclude_run(lock, settings, entry, transaction)

    lock.gateway.transact(work)
    return True


def record_failure(lock: Lock, message: str) -> None:
    entry = Entry("failed", error=message)
    lock.gateway.transact(lambda transaction: entry.record(transaction, lock.dataset, lock.token))


def restore(lock: Lock, wanted: int | None) -> int:
    """Makes a kept lattice current: the wanted one, or the latest that is older than the current one."""
    from .changes import Changes
    from .snapshot import read_back

    gateway, current = lock.gateway, Dataset(lock.gateway, lock.dataset).lattice
    cleanup.tidy(lock, deadline=time.monotonic())
    chosen = _kept_lattice(lock, current, wanted)
    if wrong := miscounts(gateway, chosen):
        raise InputError(f"lattice {chosen['id']} of {lock.dataset!r} is no longer whole: Neo4j holds {wrong}")
    if cleanup.is_unsettled(chosen):
        # Its copies of the additions are out of date, whoever may still be reading them.
        cleanup.OldLattice(lock, chosen).settle()
    update_links(gateway, chosen, stored_settings(gateway, lock.dataset).link)

    entry = Entry("restored")
    changes = Changes(read_back(gateway, current), read_back(gateway, chosen))
    changes.list_objects(entry)
    changes.list_concepts(entry, "becr", gateway, current["id"], chosen["id"])
    new = Published(gateway, chosen, changes.new.roster)
    succession = Succession(Published(gateway, current, changes.old.roster), new, changes.matching)
    switch(lock, new, succession, lambda transaction: entry.record(transaction, lock.dataset, lock.token))
    return int(chosen["id"])


def _kept_lattice(lock: Lock, current: Row, wanted: int | None) -> Row:
    kept = [each for each in cleanup.lattices_of(lock) if each["state"] == "kept"]
    if wanted is None:
        fitting = [each for each in kept if serial_of(each) < serial_of(current)]
    else:
        fitting = [each for each in kept if each["id"] == wanted]
    if fitting:
        return max(fitting, key=serial_of)
    lacking = "no earlier lattice" if wanted is None else f"no kept lattice {wanted}"
    ids = ", ".join(str(each["id"]) for each in sorted(kept, key=serial_of))
    choice = f"Kept: {ids}" if kept else f"A run keeps some with {option('keep', 1)}"
    raise InputError(f"{lock.dataset!r} has {lacking}. {choice}.")


def drop(lock: Lock) -> None:
    origins = Published(lock.gateway, Dataset(lock.gateway, lock.dataset).lattice).origins

    def work(transaction: Transaction) -> None:
        lock.confirm(transaction)
        transaction.run("load/lock_dataset", dataset=lock.dataset)
        transaction.run("remove/dataset", dataset=lock.dataset)
        transaction.run("annotations/orphan", dataset=lock.dataset, origins=origins)
        transaction.run("history/trim", dataset=lock.dataset, detailed=0, listed=0)

    lock.gateway.transact(work)
