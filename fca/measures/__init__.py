"""What is computed on a lattice. A measure has one name everywhere; this module needs no Numba."""

from ..errors import unknown

# Measures that can be too costly to compute exactly. NAME_lower and NAME_upper then bound them.
STABILITIES = ("extensional_stability", "intensional_stability", "log_stability")

# A concept's columns, in order.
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

BOUNDS = tuple(f"{name}_{end}" for name in STABILITIES for end in ("lower", "upper"))

_DESCRIPTIVE = ("key", "intent", "trivial", "generators", "generators_complete")
MEASURES = tuple(name for name in COLUMNS if name not in _DESCRIPTIVE)


def require_measure(name: str) -> str:
    if name not in MEASURES:
        raise unknown("measure", name, MEASURES)
    return name
