"""Writes a new lattice beside the current one, checks it, and switches to it in one transaction."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from ..constraints import Constraints
from ..errors import InputError, LimitError, ServerError
from ..lattice.lattice import Lattice
from ..measures import MEASURES
from ..pool import core_count, run_all
from ..rules import Rules
from . import batches
from .batches import Batch
from .cleanup import this_loader
from .gateway import Gateway, Row, Transaction, UnreachableError
from .schema import FORMAT, ensure_schema, require_known_format

# An index key holds about 8 kB.
_LONGEST_NAME = 4000
_MOST_WRITERS = 6
_GIVEN_UP = "this load was given up, and its lattice is being removed"


def require_storable(kind: str, names: Sequence[str]) -> None:
    longest = max(names, key=lambda name: len(name.encode()), default="")
    if len(longest.encode()) > _LONGEST_NAME:
        raise LimitError(
            f"the {kind} name {longest[:40]!r}... is over {_LONGEST_NAME:,} bytes, which Neo4j cannot index"
        )


def require_free_name(dataset: str, holder: Row | None, source: str | None) -> None:
    if holder is not None and holder.get("id") is not None and holder.get("source") != source:
        raise InputError(
            f"the dataset {dataset!r} holds another source, {holder.get('source') or 'a table from Python'}. "
            f"Choose another name with --dataset, or replace it with --dataset {dataset!r}"
        )


def require_publishable(dataset: str, sets: Sequence[Constraints]) -> None:
    names = [each.name for each in sets]
    if not dataset.strip():
        raise InputError("a dataset needs a name")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two constraint sets are named {repeated[0]!r}; rename one of the files")
    require_storable("dataset", [dataset])


def publish(
    gateway: Gateway, dataset: str, lattice: Lattice, sets: Sequence[Constraints], rules: Rules | None, any_source: bool
) -> int:
    """Returns the new lattice's id. The one it replaces is left for `clean_up`."""
    context, scoring = lattice.context, lattice.scoring
    if rules is not None and rules.lattice is not lattice:
        raise InputError("these rules are from another lattice")
    require_publishable(dataset, sets)
    require_storable("object", context.objects)
    require_storable("attribute", context.attributes)
    counts = {
        "concept_count": len(lattice),
        "cover_count": len(lattice.covers),
        "object_count": context.shape[0],
        "attribute_count": context.shape[1],
        "cross_count": len(context.rows.values),
    }
    properties = {
        **counts,
        "dataset": dataset,
        "kind": lattice.kind,
        "min_support": lattice.min_support,
        "formulas": list(map(str, lattice.constraints.formulas)) if lattice.constraints else None,
        "min_delta": lattice.min_delta,
        "omits": list(lattice.omits),
        "measures": list(scoring.measures),
        "target": scoring.target,
        "keep_probability": scoring.keep_probability if "robustness" in scoring.measures else None,
        "rule_count": None if rules is None else len(rules),
        "unknown_measures": [name for name in (*MEASURES, *scoring.measures) if np.isnan(lattice.measure(name)).any()],
        "source": context.source,
        "fingerprint": context.fingerprint,
        "loader": this_loader(),
    }
    stages = _stages(lattice, sets, rules)
    require_known_format(gateway)
    ensure_schema(gateway)
    new: int = gateway.write("load/begin", format=FORMAT, token=secrets.token_hex(16), properties=properties)[0]["id"]
    try:
        _load(gateway, new, stages)
        if (loaded := gateway.read("load/counts", lattice=new)[0]) != counts:
            raise ServerError(f"the load of {dataset!r} was not used: Neo4j holds {loaded}, not {counts}")
        gateway.transact(partial(_switch, dataset, new, context.source, any_source))
    except BaseException as error:
        # With the server gone this would only wait; the next run finds the lattice abandoned.
        if not isinstance(error, UnreachableError):
            with suppress(ServerError):
                gateway.write("remove/abandon", lattice=new)
        raise
    return new


def _stages(lattice: Lattice, sets: Sequence[Constraints], rules: Rules | None) -> dict[str, list[Batch]]:
    """The batches of a stage can run at once, and need only the stages before."""
    concepts, covers = batches.concept_batches(lattice)
    first = list(batches.attribute_batches(lattice.context))
    last = [*covers, *batches.detail_batches(lattice)]
    for each in sets:
        node, *links = batches.set_batches(each.name, each, lattice.constrain(each))
        first.append(node)
        last += links
    return {
        "Publishing attributes": first,
        "Publishing concepts": [*batches.object_batches(lattice.context), *concepts],
        "Publishing covers": last,
        "Publishing rules": list(batches.rule_batches(rules)) if rules else [],
    }


def _load(gateway: Gateway, lattice: int, stages: dict[str, list[Batch]]) -> None:
    # One more than the cores, since a writer mostly waits for the server.
    writers, done = min(core_count() + 1, _MOST_WRITERS), 0
    for label, stage in stages.items():
        pieces = [partial(write_once, gateway, lattice, number, batch) for number, batch in enumerate(stage, done)]
        run_all(label, pieces, workers=writers)
        done += len(stage)


def write_once(gateway: Gateway, lattice: int, number: int, batch: Batch) -> None:
    parameters = batch.parameters()

    def work(transaction: Transaction) -> None:
        claim = transaction.run("load/claim_batch", lattice=lattice, number=number, attempt=secrets.token_hex(8))
        if not claim:
            raise ServerError(_GIVEN_UP)
        if claim[0]["fresh"]:
            transaction.run(batch.statement, lattice=lattice, **parameters)

    gateway.transact(work)


def _switch(dataset: str, new: int, source: str | None, any_source: bool, transaction: Transaction) -> None:
    holder = transaction.run("load/lock_dataset", dataset=dataset)[0]
    if holder["id"] == new:
        return
    if not any_source:
        require_free_name(dataset, holder, source)
    transaction.run("remove/batches", lattice=new)
    if not transaction.run("load/switch", dataset=dataset, lattice=new):
        raise ServerError(_GIVEN_UP)
