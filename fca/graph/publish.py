"""Writes a new lattice beside the current one, checks it, and switches to it in one transaction."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..analysis.lattice import Lattice
from ..discovery.covers.results import Cover
from ..discovery.results import Findings
from ..discovery.segmenting import Segments
from ..disk import require_room
from ..errors import InputError, ServerError
from ..formulas import Constraints
from ..gateway import Gateway, Row, Transaction
from ..measure_table import MEASURES
from ..pool import core_count, run_all
from ..rules import Rules
from . import batches
from .admission import require_storable
from .batches import Batch
from .dataset import current_lattice
from .history import Entry, Scores
from .lock import Lock
from .schema import FORMAT
from .versions import GIVEN_UP, miscounts, provenance, switch

_MOST_WRITERS = 6


@dataclass(frozen=True)
class Contents:
    """What is published. `signature` stands for all that it was made from."""

    lattice: Lattice
    sets: Sequence[Constraints]
    rules: Rules | None
    findings: Findings | None
    segments: Segments | None
    cover: Cover | None
    signature: str | None

    def __post_init__(self) -> None:
        if self.rules is not None and self.rules.lattice is not self.lattice:
            raise InputError("these rules are from another lattice")
        results = {
            "these findings are": self.findings,
            "these segments are": self.segments,
            "this cover is": self.cover,
        }
        for subject, result in results.items():
            if result is not None and result.context.fingerprint != self.lattice.context.fingerprint:
                raise InputError(f"{subject} from another context")
        require_storable("object", self.lattice.context.objects)
        require_storable("attribute", self.lattice.context.attributes)

    @property
    def groups(self) -> dict[str, Segments | Cover]:
        """Those of the segments and the cover that there are, by the label of their nodes."""
        both = {"FcaSegment": self.segments, "FcaFactor": self.cover}
        return {label: each for label, each in both.items() if each is not None}

    @property
    def membership_count(self) -> int:
        return sum(len(each.members.values) for each in self.groups.values())

    def bytes_needed(self) -> int:
        """A generous estimate of the store, and of the transaction log until it is pruned."""
        lattice, rows = self.lattice, self.lattice.context.rows
        store = 700 * len(lattice) + 150 * rows.length + 40 * (len(lattice.covers) + len(rows.values))
        store += 40 * self.membership_count
        # Intents and generators are stored as their attributes' names.
        name_bytes = 4 + len("".join(lattice.context.attributes).encode()) // max(1, lattice.context.shape[1])
        store += name_bytes * (len(lattice.intents.values) + len(lattice.generators.sets.values))
        if self.rules is not None:
            store += 300 * len(self.rules) + 60 * (len(self.rules.premises.values) + len(self.rules.conclusions.values))
        return store + min(4 * store, 3 << 29)

    def properties(self) -> Row:
        lattice, context, scoring = self.lattice, self.lattice.context, self.lattice.scoring
        return {
            "concept_count": len(lattice),
            "cover_count": len(lattice.covers),
            "object_count": context.shape[0],
            "attribute_count": context.shape[1],
            "cross_count": len(context.rows.values),
            "rule_count": None if self.rules is None else len(self.rules),
            "finding_count": None if self.findings is None else len(self.findings),
            "finding_remarks": None if self.findings is None else self.findings.remarks(),
            **self._group_properties(),
            "kind": lattice.kind,
            "min_support": lattice.min_support,
            "fallback_share": lattice.selection.fallback_share,
            "min_delta": lattice.selection.min_delta,
            "omits": lattice.selection.omits,
            "formulas": list(map(str, lattice.constraints.formulas)) if lattice.constraints else None,
            "measures": list(scoring.measures),
            "target": scoring.target,
            "target_support": None if scoring.target is None else lattice.scope.target_support,
            "keep_probability": scoring.keep_probability if "robustness" in scoring.measures else None,
            "unknown_measures": [
                name for name in (*MEASURES, *scoring.measures) if np.isnan(lattice.measure(name)).any()
            ],
            **provenance(context),
            "chains": json.dumps(context.chains, ensure_ascii=False),
            "fingerprint": context.fingerprint,
            "signature": self.signature,
        }

    def _group_properties(self) -> Row:
        """The lines are kept so that a run with unchanged input can show them without a new search."""
        properties: Row = {}
        if self.groups:
            properties |= {"membership_count": self.membership_count, "tagger_count": len(self.groups)}
        if self.segments is not None:
            properties |= {
                "segment_count": len(self.segments),
                "segment_target": self.segments.target,
                "segment_lines": self.segments.lines(),
                "segment_remarks": self.segments.remarks(),
            }
        if self.cover is not None:
            properties |= {
                "factor_count": len(self.cover),
                "factor_lines": self.cover.lines(),
                "factor_remarks": self.cover.remarks(),
            }
        return properties


def publish(lock: Lock, contents: Contents, keep: int, score: str | None) -> int:
    """Returns the new lattice's id. The one it replaces, or the remains of a failure, are left for `clean_up`."""
    gateway, lattice, entry = lock.gateway, contents.lattice, Entry("published")
    properties, stages = contents.properties() | {"dataset": lock.dataset}, _stages(contents)
    if gateway.folder is not None:
        require_room(gateway.folder, contents.bytes_needed())
    new: int = gateway.write("load/begin", format=FORMAT, token=secrets.token_hex(16), properties=properties)[0]["id"]
    _load(gateway, new, stages)
    if wrong := miscounts(gateway, properties | {"id": new}):
        expected = {name: properties[name] for name in wrong}
        raise ServerError(f"the load of {lock.dataset!r} was not used: Neo4j holds {wrong}, not {expected}")
    if old := current_lattice(gateway, lock.dataset):
        score = lattice.scope.ranked_by(score)
        score = score if score in (*MEASURES, *old.get("measures", [])) and score != "support" else "becr"
        entry.compare(Scores.stored(gateway, old, score), Scores.of(lattice, new, score), score)
    switch(lock, new, entry, keep)
    return new


def _stages(contents: Contents) -> dict[str, list[Batch]]:
    """The batches of a stage can run at once, and need only the stages before."""
    lattice, rules = contents.lattice, contents.rules
    concepts, covers = batches.concept_batches(lattice)
    first = list(batches.attribute_batches(lattice.context))
    last = [*covers, *batches.detail_batches(lattice)]
    if contents.findings:
        last.append(batches.finding_batch(contents.findings))
    members: list[Batch] = []
    for label, groups in contents.groups.items():
        last += batches.group_batches(label, groups)
        members += batches.member_batches(label, groups)
    for each in contents.sets:
        node, *links = batches.set_batches(each.name, each, lattice.constrain(each))
        first.append(node)
        last += links
    return {
        "Publishing attributes": first,
        "Publishing concepts": [*batches.object_batches(lattice.context), *concepts],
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
            transaction.run(batch.statement, lattice=lattice, **parameters)

    gateway.transact(work)
