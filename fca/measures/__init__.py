"""What is computed on a lattice. A measure has one name everywhere; this module needs no Numba."""

import re

# Measures that can be too costly to compute exactly. NAME_lower and NAME_upper bound them.
STABILITIES = ("extensional_stability", "intensional_stability", "log_stability")
BOUNDED = (*STABILITIES, "robustness")
TARGETED = ("target_rate", "target_gain")
RULE_KINDS = ("exact", "association", "basis")
DEFAULT_KEEP_PROBABILITY = 0.9
DEFAULT_MIN_CONFIDENCE = 0.8
# Such a name is safe to write into Cypher.
MEASURE_NAME = re.compile(r"[a-z][a-z0-9_]*")

# The columns that every concept has, in order.
COLUMNS = (
    "key",
    "intent",
    "support",
    "frequency",
    "level",
    "trivial",
    "generators",
    "generator_count",
    "generators_complete",
    *STABILITIES,
    "delta",
    "leverage",
    "becr",
    "becr_alpha",
    "becr_beta",
    "becr_literal",
)

BOUNDS = tuple(f"{name}_{end}" for name in BOUNDED for end in ("lower", "upper"))

_DESCRIPTIVE = ("key", "intent", "trivial", "generators", "generators_complete")
MEASURES = tuple(name for name in COLUMNS if name not in _DESCRIPTIVE)
