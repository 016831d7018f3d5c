"""Adds a named constraint set to a published dataset, or removes one, in a single transaction."""

from dataclasses import replace

from ..errors import require_known
from ..formulas import Constraints
from ..gateway import Transaction
from ..gateway.labels import SET
from ..gateway.statements import statement
from ..limits import DEFAULT_MAX_CONCEPTS
from ..progress import Progress
from .annotations import Published, Succession
from .dataset import Dataset
from .lock import Lock
from .settings import Settings, as_text, stored_settings


def add_set(lock: Lock, constraints: Constraints) -> None:
    """The members are generated from the stored context, which is far smaller than a full lattice or an iceberg."""
    import numpy as np

    from ..analysis.build import build_lattice, lattice_of
    from .batches import set_batches, set_node_batch
    from .difference import NO_PAIRS, Links
    from .snapshot import read_back

    gateway, lattice, name = lock.gateway, Dataset(lock.gateway, lock.dataset).lattice, constraints.name
    context = read_back(gateway, lattice).context
    if lattice["kind"] in ("full", "iceberg"):
        limit = max(lattice["concept_count"], DEFAULT_MAX_CONCEPTS)
        members = build_lattice(context, lattice["min_support"], constraints, max_concepts=limit)
    else:
        intents = gateway.read("lookup/intents", lattice=lattice["id"])[0]["intents"]
        members = lattice_of(context, intents).constrain(constraints)
    text, everyone = as_text([constraints]), np.arange(len(members)).reshape(-1, 1)
    batches = [
        set_node_batch(name, text[name], len(members), len(members.covers)),
        *set_batches(name, members.measure("key"), Links(everyone, NO_PAIRS), Links(members.covers, NO_PAIRS)),
    ]
    settings = _without(stored_settings(gateway, lock.dataset), name)

    def work(transaction: Transaction) -> None:
        lock.confirm(transaction)
        replace(settings, added=settings.added | text).store(transaction, lock.dataset)
        transaction.run("remove/set", lattice=lattice["id"], set=name)
        with Progress("Publishing the set") as progress:
            for done, batch in enumerate(batches):
                progress.show(f"{done / len(batches):.0%}")
                transaction.run_text(batch.text, batch.parameters() | {"lattice": lattice["id"]})

    gateway.transact(work)


def remove_set(lock: Lock, name: str) -> None:
    """What analysts added to its node is retired."""
    gateway, lattice = lock.gateway, Dataset(lock.gateway, lock.dataset).lattice
    settings, current = stored_settings(gateway, lock.dataset), Published(gateway, lattice)
    published = dict.fromkeys(each["name"] for each in lattice["sets"])
    require_known("constraint set", [name], published | settings.constraints | settings.added)

    def work(transaction: Transaction) -> None:
        lock.confirm(transaction)
        _without(settings, name).store(transaction, lock.dataset)
        transaction.run("remove/set", lattice=lattice["id"], set=name)
        text = statement("lookup/members", label=SET.label, chosen=True)
        ids = transaction.run_text(text, {"lattice": lattice["id"], "identities": [name]})[0]["ids"]
        Succession(current, None).settle(transaction, SET, current.find(transaction, SET, ids))
        transaction.run("remove/nodes", ids=ids, **current.selector(SET))

    gateway.transact(work)


def _without(settings: Settings, name: str) -> Settings:
    constraints, added = (
        {other: formulas for other, formulas in sets.items() if other != name}
        for sets in (settings.constraints, settings.added)
    )
    return replace(settings, constraints=constraints, added=added)
