"""Brings a lattice that no reader can reach to the new state, checks it, and switches to it in one transaction."""

import logging
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ..disk import require_room
from ..errors import ServerError
from ..gateway import Gateway, Row, Transaction
from ..gateway.labels import ATTRIBUTE, CONCEPT, LATTICE, OBJECT, REWRITTEN, SET
from ..measure_table import MEASURES
from ..pool import core_count, run_all
from . import batches
from .annotations import Published, Succession
from .batches import Batch
from .changes import Changes
from .cleanup import OldLattice, is_unsettled, lattices_of
from .contents import Contents
from .dataset import current_lattice
from .difference import Difference
from .history import Entry
from .links import update_links
from .lock import Lock
from .schema import FORMAT
from .settings import Settings
from .snapshot import Snapshot, read_back, stored_snapshot
from .versions import GIVEN_UP, conclude_run, miscounts, switch

log = logging.getLogger("fca")

_MOST_WRITERS = 6


class Outcome(NamedTuple):
    """The new lattice's id, and how many annotated nodes were retired."""

    lattice: int
    retired: int


def publish(lock: Lock, contents: Contents, settings: Settings, score: str | None, anew: bool) -> Outcome:
    """The lattice that it replaces, or the remains of a failure, are left for `clean_up`.

    A kept lattice that is due to go is brought up to date, unless every node is to be written `anew`.
    """
    gateway, entry, snapshot = lock.gateway, Entry("published"), contents.snapshot
    old = current_lattice(gateway, lock.dataset)
    score = contents.lattice.scope.ranked_by(score)
    if score == "support" or score not in snapshot.values or score not in (*MEASURES, *(old or {}).get("measures", [])):
        score = "becr"

    def compare_tables() -> Changes | None:
        if old is None:
            return None
        changes = Changes(read_back(gateway, old, score), snapshot)
        changes.list_objects(entry)
        changes.list_shifts(entry, contents.constraints)
        return changes

    # Writing is mostly waiting for the server, so the comparison is made meanwhile.
    pieces: list[Callable[[], Any]] = [partial(_prepare, lock, contents, settings, anew), compare_tables]
    (lattice, retired), changes = run_all("", pieces, workers=2)
    new, succession = Published(gateway, lattice, snapshot.roster), None
    if old is not None:
        changes.list_concepts(entry, score, gateway, old["id"], lattice["id"])
        succession = Succession(Published(gateway, old, changes.old.roster), new, changes.matching)
    retired += switch(lock, new, succession, partial(conclude_run, lock, settings, entry))
    return Outcome(lattice["id"], retired)


def _prepare(lock: Lock, contents: Contents, settings: Settings, anew: bool) -> tuple[Row, int]:
    """A lattice that is ready to be switched to, and how many annotated nodes were retired on the way."""
    spare = None if anew else _spare(lock, contents.snapshot, settings.keep)
    lattice, retired = _write(lock, contents, spare)
    wrong = miscounts(lock.gateway, lattice)
    if wrong and spare is not None:
        log.info("The kept lattice of %r was no longer whole, so the new one is written in full.", lock.dataset)
        lattice, _ = _write(lock, contents, None)
        wrong = miscounts(lock.gateway, lattice)
    if wrong:
        expected = {name: lattice.get(name, 0) for name in wrong}
        raise ServerError(f"the load of {lock.dataset!r} was not used: Neo4j holds {wrong}, not {expected}")
    update_links(lock.gateway, lattice, settings.link)
    return lattice, retired


class _Spare(NamedTuple):
    lattice: Row
    snapshot: Snapshot


def _spare(lock: Lock, wanted: Snapshot, keep: int) -> _Spare | None:
    """The latest of the kept lattices that this run would remove, if it can serve. The current one will be kept."""
    kept = [each for each in lattices_of(lock) if each["state"] == "kept"]
    for lattice in kept[max(keep - 1, 0) :]:
        snapshot = None if is_unsettled(lattice) else stored_snapshot(lock.gateway, lattice)
        if snapshot is not None and snapshot.can_become(wanted):
            return _Spare(lattice, snapshot)
    return None


def _write(lock: Lock, contents: Contents, spare: _Spare | None) -> tuple[Row, int]:
    gateway, token = lock.gateway, secrets.token_hex(16)
    # Whatever a reused lattice said of itself goes, but for its links, which are updated last.
    properties = dict.fromkeys({*LATTICE.lasting, *LATTICE.passing} - {"token", "linked_to"})
    properties |= contents.properties() | {"dataset": lock.dataset}
    if gateway.folder is not None:
        require_room(gateway.folder, contents.bytes_needed())

    def begin(transaction: Transaction) -> Row:
        lock.confirm(transaction)
        reused = spare and spare.lattice["id"]
        rows = transaction.run("load/begin", format=FORMAT, token=token, reused=reused, properties=properties)
        return dict(rows[0]["lattice"])

    lattice, retired = gateway.transact(begin), 0
    difference = Difference(None, contents.snapshot)
    if spare is not None:
        difference = Difference(_with_lasting_sets(spare, contents.snapshot), contents.snapshot)
        retired = _clear(lock, spare, difference)
    _load(gateway, lattice["id"], _stages(contents, difference))
    return lattice, retired


def _with_lasting_sets(spare: _Spare, wanted: Snapshot) -> Snapshot:
    """The snapshot without the sets that are not wanted, or that were replaced or removed since it was taken."""
    old, stored = spare.snapshot, {each["name"]: each["formulas"] for each in spare.lattice["sets"]}
    sets = {
        name: formulas for name, formulas in old.sets.items() if name in wanted.sets and stored.get(name) == formulas
    }
    stale = {f"{part} of {name}" for name in old.sets if name not in sets for part in ("members", "covers")}
    return replace(old, sets=sets, links={name: pairs for name, pairs in old.links.items() if name not in stale})


def _clear(lock: Lock, spare: _Spare, difference: Difference) -> int:
    """Removes the nodes that do not stay. Returns how many of them were retired."""
    assert difference.old is not None
    old = OldLattice(lock, spare.lattice, spare.snapshot.roster)
    names = {*spare.snapshot.sets, *difference.new.sets, *(each["name"] for each in spare.lattice["sets"])}
    for name in names - difference.old.sets.keys():
        lock.gateway.write("remove/set", lattice=spare.lattice["id"], set=name)
    retired = old.remove_kinds(REWRITTEN)
    retired += sum(old.remove_nodes(kind, difference.removed(kind)) for kind in (OBJECT, CONCEPT, ATTRIBUTE))
    return retired + old.remove_nodes(SET, list(names - difference.new.sets.keys()))


def _stages(contents: Contents, difference: Difference) -> dict[str, list[Batch]]:
    """The batches of a stage can run at once, and need only the stages before."""
    lattice, rules, links = contents.lattice, contents.rules, contents.snapshot.links
    concepts, covers = batches.concept_batches(lattice, difference)
    first = list(batches.attribute_batches(lattice.context, difference.added(ATTRIBUTE)))
    last = [*covers, *batches.detail_batches(lattice, difference)]
    if contents.findings:
        last.append(batches.finding_batch(contents.findings))
    members: list[Batch] = []
    for label, groups in contents.groups.items():
        last += batches.group_batches(label, groups)
        members += batches.member_batches(label, groups)
    for name, formulas in contents.snapshot.sets.items():
        parts = f"members of {name}", f"covers of {name}"
        first.append(batches.set_node_batch(name, formulas, *(len(links[part]) for part in parts)))
        last += batches.set_batches(name, lattice.measure("key"), *(difference.links(part, CONCEPT) for part in parts))
    return {
        "Publishing attributes": first,
        "Publishing concepts": [
            *batches.snapshot_batches(contents.snapshot_parts),
            *batches.object_batches(lattice.context, difference.added(OBJECT)),
            *concepts,
            *batches.value_batches(lattice, difference),
        ],
        "Publishing covers": last,
        "Publishing members": members,
        "Publishing rules": list(batches.rule_batches(rules)) if rules else [],
    }


def _load(gateway: Gateway, lattice: int, stages: dict[str, list[Batch]]) -> None:
    # One more than the cores, since a writer mostly waits for the server.
    writers, done = min(core_count() + 1, _MOST_WRITERS), 0
    gateway.write("load/batches", lattice=lattice, count=sum(map(len, stages.values())))
    for label, stage in stages.items():
        pieces = [partial(write_once, gateway, lattice, number, batch) for number, batch in enumerate(stage, done)]
        run_all(label, pieces, workers=writers)
        done += len(stage)


def write_once(gateway: Gateway, lattice: int, number: int, batch: Batch) -> None:
    parameters = batch.parameters()

    def work(transaction: Transaction) -> None:
        claim = transaction.run("load/claim_batch", lattice=lattice, number=number)
        if not claim:
            raise ServerError(GIVEN_UP)
        if claim[0]["fresh"]:
            transaction.run_text(batch.text, parameters | {"lattice": lattice})

    gateway.transact(work)
