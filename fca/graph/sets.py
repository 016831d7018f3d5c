"""Adds a named constraint set to a published dataset, or removes one, in a single transaction."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..constraints import Constraints, parse_constraints
from ..context import Context
from ..errors import ServerError
from ..lattice import DEFAULT_MAX_CONCEPTS
from ..progress import Progress
from .dataset import Dataset
from .gateway import Transaction

if TYPE_CHECKING:
    from .batches import Batch


def add_set(dataset: Dataset, name: str, constraints: Constraints) -> None:
    """The members are generated from the stored context, which is far smaller than the stored lattice."""
    from ..lattice.build import build_lattice
    from .batches import set_batches

    gateway, lattice = dataset.gateway, dataset.lattice
    columns = dataset.columns_by_attribute
    rows = dict(gateway.read("lookup/rows", lattice=lattice["id"])[0]["rows"])
    plain = Context.from_sets(rows, list(columns))
    origins = {attribute: (column, None) for attribute, column in columns.items() if column is not None}
    context = Context(plain.source_ids, plain.attributes, plain.rows, origins)
    formulas = constraints + parse_constraints("\n".join(lattice.get("formulas", [])))
    limit = max(lattice["concept_count"], DEFAULT_MAX_CONCEPTS)
    members = build_lattice(context, lattice["min_support"], formulas, max_concepts=limit)
    if lattice["kind"] == "constrained":
        # Its formulas need not describe it: it may have been a selection of rows.
        published = gateway.read("lookup/keys", lattice=lattice["id"])[0]["keys"]
        members = members.select(np.isin(members.measure("key"), published))
    gateway.transact(partial(_replace, dataset, name, set_batches(name, constraints, members)))


def remove_set(dataset: Dataset, name: str) -> None:
    dataset.set_formulas(name)
    dataset.gateway.transact(partial(_replace, dataset, name, []))


def _replace(dataset: Dataset, name: str, batches: Sequence["Batch"], transaction: Transaction) -> None:
    lattice = dataset.lattice["id"]
    if transaction.run("load/lock_dataset", dataset=dataset.name)[0]["id"] != lattice:
        raise ServerError(f"{dataset.name!r} was replaced or dropped meanwhile, so nothing was changed; try again")
    transaction.run("remove/set", lattice=lattice, set=name)
    with Progress("Publishing the set") as progress:
        for done, batch in enumerate(batches):
            progress.show(f"{done / len(batches):.0%}")
            transaction.run(batch.statement, lattice=lattice, **batch.parameters())
