"""The one list of the kinds of node in a lattice, and of their relationships.

Their indexes, their removal and the moving of analysts' additions all follow it. A new kind needs an entry here
and a statement that loads it, which gives each node the property `lattice`.
"""

from typing import NamedTuple

from ..measure_table import BOUNDS, COLUMNS


class NodeKind(NamedTuple):
    """`noun` names its indexes. Any property that is not listed here is an analyst's.

    `identity` is what a node shares with its successor in the next lattice; if the kind is `indexed`, then by the
    first of them. That and the `lasting` properties stay known of a node that is retired. `passing` are the rest.
    The property `owner` holds the lattice's id.
    """

    label: str
    noun: str
    identity: tuple[str, ...]
    lasting: tuple[str, ...] = ()
    passing: tuple[str, ...] = ()
    indexed: bool = False
    owner: str = "lattice"


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# What every concept's node holds, beside `lattice`, the further measures, their bounds and `needs_target`.
CONCEPT_PROPERTIES = (*COLUMNS, "shortest_generator", "caption")

OBJECT = NodeKind("FcaObject", "object", ("name",), ("source_id",), indexed=True)
ATTRIBUTE = NodeKind("FcaAttribute", "attribute", ("name",), ("column", "value"), indexed=True)
CONCEPT = NodeKind(
    "FcaConcept",
    "concept",
    ("key",),
    ("intent", "caption"),
    ("needs_target", *BOUNDS, *(name for name in CONCEPT_PROPERTIES if name not in ("key", "intent", "caption"))),
    indexed=True,
)
SET = NodeKind("FcaConstraintSet", "set", ("name",), ("formulas",), ("concept_count", "cover_count"))
LATTICE = NodeKind(
    "FcaLattice",
    "lattice",
    identity=(),
    lasting=("published_at",),
    passing=_names("""
        serial dataset state token unsettled dropped started_at replaced_at retired_at
        kind min_support fallback_share min_delta omits formulas measures target target_support keep_probability
        unknown_measures source scaling chains fingerprint signature ranked_by linked_to unlinked_count
        object_count attribute_count cross_count concept_count cover_count rule_count snapshot_count
        finding_count finding_remarks membership_count tagger_count
        segment_count segment_target segment_lines segment_remarks factor_count factor_lines factor_remarks
    """),
    owner="id",
)

# These are written anew by every run. Of the other kinds, a run writes only what differs.
REWRITTEN = (
    NodeKind(
        "FcaFinding",
        "finding",
        ("premise", "conclusion"),
        ("text",),
        _names("""
            rank premise_support support rate base_rate also p_value key intent
            becr extensional_stability intensional_stability log_stability
        """),
    ),
    NodeKind("FcaRule", "rule", ("premise", "conclusion", "kind"), ("caption",), ("support", "confidence", "lift")),
    NodeKind("FcaSegment", "segment", ("conditions",), ("text",), _names("rank size rate low high share")),
    NodeKind("FcaFactor", "factor", ("key",), ("intent", "text"), _names("rank support crosses coverage")),
    NodeKind("FcaTagger", "tagger", ("of",), passing=("json",)),
    NodeKind("FcaSnapshot", "snapshot", ("part",), passing=("bytes",)),
)
# In the order of removal: nodes with many relationships go last, when few of them are left.
KINDS = (OBJECT, *REWRITTEN, CONCEPT, ATTRIBUTE, SET)
# With the lattice's own node, by label.
BY_LABEL = {kind.label: kind for kind in (*KINDS, LATTICE)}

# For each type, the labels at its start and at its end. Any other relationship is an analyst's, but for those that
# a run makes with `link`, which are marked.
RELATIONSHIPS = {
    "SUBCONCEPT_OF": (("FcaConcept",), ("FcaConcept",)),
    "HAS": (("FcaObject",), ("FcaAttribute",)),
    "INTRODUCED_IN": (("FcaObject", "FcaAttribute"), ("FcaConcept",)),
    "CONSTRAINED_SUBCONCEPT_OF": (("FcaConcept",), ("FcaConcept",)),
    "SATISFIES": (("FcaConcept",), ("FcaConstraintSet",)),
    "PREMISE_OF": (("FcaAttribute",), ("FcaRule", "FcaFinding")),
    "CONCLUDES": (("FcaRule", "FcaFinding"), ("FcaAttribute",)),
    "RULE_OF": (("FcaRule",), ("FcaConcept",)),
    "ABOUT": (("FcaFinding", "FcaFactor"), ("FcaConcept",)),
    "MEMBER_OF": (("FcaObject",), ("FcaSegment", "FcaFactor")),
    "TOP": (("FcaLattice",), ("FcaConcept",)),
    "CURRENT": (("FcaDataset",), ("FcaLattice",)),
}
