"""The measures that are computed only if chosen. Each is one function of a lattice, and one entry of `FURTHER`.

Kernels are imported inside the functions, so that checking a name does not wait for Numba.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError, unknown
from ..ragged import Array
from . import BOUNDS, COLUMNS, DEFAULT_KEEP_PROBABILITY, MEASURE_NAME, MEASURES, TARGETED

if TYPE_CHECKING:
    from ..lattice.lattice import Lattice

Measure = Callable[["Lattice"], Any]

# What else stands beside the measures, on a node or in a query's answer.
_RESERVED = (*COLUMNS, *BOUNDS, "lattice", "caption", "shortest_generator", "concept", "pruned", "upper_covers")


def _robustness(lattice: "Lattice") -> Any:
    """The lattice computes it together with its bounds."""
    return lattice.measure("robustness")


def _lift(lattice: "Lattice") -> Any:
    # A product of many frequencies can round to 0, which must not be taken for an attribute that no object has.
    least = 0 if 0 in lattice.incidence.columns.sizes() else np.finfo(float).tiny
    return lattice.measure("frequency") / np.maximum(lattice.chances, least)


def _target_rate(lattice: "Lattice") -> Any:
    return lattice.holders(lattice.scoring.required_target) / lattice.supports


def _target_gain(lattice: "Lattice") -> Any:
    target, count = lattice.scoring.required_target, lattice.context.shape[0]
    everywhere = lattice.incidence.columns.sizes()[lattice.ranks_of([target])[0]]
    # One division of integers, so that equal gains are equal doubles.
    surplus = lattice.holders(target).astype(np.int64) * count - lattice.measure("support") * everywhere
    return np.where(lattice.supports == 0, np.nan, surplus / np.float64(count) ** 2)


def _separation(lattice: "Lattice") -> Any:
    area = lattice.measure("support") * lattice.intents.sizes()
    return area / (_holder_sums(lattice)[0] + _intent_sums(lattice, lattice.incidence.columns.sizes()) - area)


def _probability(lattice: "Lattice") -> Any:
    from .probability import probabilities

    return probabilities(lattice.incidence, lattice.intents)


def _cue_validity(lattice: "Lattice") -> Any:
    return lattice.supports * _intent_sums(lattice, 1 / lattice.incidence.columns.sizes())


def _category_utility(lattice: "Lattice") -> Any:
    everywhere = np.sum(lattice.incidence.columns.sizes() ** 2) / np.float64(lattice.context.shape[0]) ** 2
    return lattice.measure("frequency") * (_holder_sums(lattice)[1] / lattice.measure("support") ** 2 - everywhere)


def _holder_sums(lattice: "Lattice") -> Array:
    from ..lattice.holders import holder_sums

    return holder_sums(lattice.incidence, lattice.columns, lattice.intents, lattice.supports)


def _intent_sums(lattice: "Lattice", terms: Array) -> Array:
    return np.bincount(lattice.intents.owners(), terms[lattice.intents.values], len(lattice))


FURTHER: dict[str, Measure] = {
    "robustness": _robustness,
    "lift": _lift,
    "target_rate": _target_rate,
    "target_gain": _target_gain,
    "separation": _separation,
    "probability": _probability,
    "cue_validity": _cue_validity,
    "category_utility": _category_utility,
}
BUILT_IN = (*MEASURES, *FURTHER)


def register_measure(name: str, function: Measure) -> None:
    """Adds a measure of your own: a function from a lattice to one number for each concept, higher for better."""
    if not MEASURE_NAME.fullmatch(name):
        raise InputError(f"a measure's name is lower-case letters, digits and _, starting with a letter; got {name!r}")
    if name in (*_RESERVED, *BUILT_IN) or name.endswith(("_lower", "_upper")):
        raise InputError(f"the name {name!r} is reserved; choose another for your measure")
    FURTHER[name] = function


def require_measure(name: str) -> str:
    """Installed packages offer measures as entry points of the group `fca.measures`."""
    if name not in MEASURES and name not in FURTHER:
        offered = entry_points(group="fca.measures")
        if name not in offered.names:
            raise unknown("measure", name, [*MEASURES, *FURTHER, *offered.names])
        register_measure(name, offered[name].load())
    return name


def function_of(name: str) -> Callable[["Lattice"], Array]:
    function = FURTHER[require_measure(name)]

    def checked(lattice: "Lattice") -> Array:
        with np.errstate(divide="ignore", invalid="ignore"):
            values = np.asarray(function(lattice))
        if values.shape != (len(lattice),) or values.dtype.kind not in "biuf":
            raise InputError(
                f"the measure {name!r} must give one number for each of the {len(lattice):,} concepts; "
                f"it gave {values.dtype} in the shape {values.shape}"
            )
        return values.astype(np.float64)

    return checked


@dataclass(frozen=True)
class Scoring:
    """The further measures that a lattice's tables and nodes carry, and their settings."""

    measures: Sequence[str] = ()
    target: str | None = None
    keep_probability: float = DEFAULT_KEEP_PROBABILITY

    def __post_init__(self) -> None:
        given = [self.measures] if isinstance(self.measures, str) else self.measures
        names = [require_measure(name.strip()) for names in given for name in names.split(",") if name.strip()]
        if self.target is None and (needy := [name for name in names if name in TARGETED]):
            raise _needs_target(needy[0])
        if not 0 < self.keep_probability < 1:
            raise InputError(f"the chance to keep an object must lie between 0 and 1; got {self.keep_probability}")
        chosen = dict.fromkeys([*names, *TARGETED * (self.target is not None)])
        object.__setattr__(self, "measures", tuple(name for name in chosen if name not in MEASURES))

    @property
    def required_target(self) -> str:
        if self.target is None:
            raise _needs_target("this measure")
        return self.target


def _needs_target(measure: str) -> InputError:
    return InputError(f"{measure} needs a target attribute: --target ATTRIBUTE, or target= in Python")
