"""What a run publishes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..analysis.lattice import Lattice
from ..discovery.covers.results import Cover
from ..discovery.results import Findings
from ..discovery.segmenting import Segments
from ..errors import InputError
from ..formulas import Constraints
from ..gateway import Row
from ..measure_table import MEASURES
from ..rules import Rules
from .admission import require_storable
from .snapshot import Snapshot, snapshot_of
from .versions import provenance


@dataclass(frozen=True)
class Contents:
    """Each of `sets` becomes a named set, and shifts respect the `constraints`.

    `signature` stands for all that the contents were made from.
    """

    lattice: Lattice
    sets: Sequence[Constraints]
    constraints: Sequence[Constraints]
    rules: Rules | None
    findings: Findings | None
    segments: Segments | None
    cover: Cover | None
    signature: str | None
    ranked_by: str | None = None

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

    @cached_property
    def snapshot(self) -> Snapshot:
        return snapshot_of(self.lattice, {each.name: (each, self.lattice.constrain(each)) for each in self.sets})

    @cached_property
    def snapshot_parts(self) -> list[bytes]:
        return self.snapshot.parts()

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
            "snapshot_count": len(self.snapshot_parts),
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
            **provenance(context, self.ranked_by),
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
