"""A measure that may be known only between two bounds."""

import numpy as np

from ..ragged import Array


def between(name: str, lower: Array, upper: Array, known: Array | bool) -> dict[str, Array]:
    """The value is null where it is not known."""
    value = lower if np.all(known) else np.where(known, lower, np.nan)
    return {name: value, f"{name}_lower": lower, f"{name}_upper": upper}
