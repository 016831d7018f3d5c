"""What takes one term from each attribute of an intent: the key, and the frequency expected by chance."""

import numpy as np

from ..errors import FcaError
from ..kernels.jit import kernel
from ..lattice.incidence import Incidence
from ..ragged import Array, Ragged


def keys_and_chances(incidence: Incidence, intents: Ragged) -> tuple[Array, Array]:
    frequencies = incidence.columns.sizes() / max(incidence.object_count, 1)
    return _fold(intents, incidence.keys, frequencies)


@kernel
def _fold(intents: Ragged, attribute_keys: Array, frequencies: Array) -> tuple[Array, Array]:
    count = len(intents.offsets) - 1
    keys, chances = np.empty(count, np.int64), np.empty(count, np.float64)
    for concept in range(count):
        key, chance = 0, 1.0
        for position in range(np.uint64(intents.offsets[concept]), np.uint64(intents.offsets[concept + 1])):
            attribute = np.uint32(intents.values[position])
            key += attribute_keys[attribute]
            chance *= frequencies[attribute]
        keys[concept], chances[concept] = key, chance
    return keys, chances


def as_text(keys: Array) -> Array:
    """Sixteen hex digits each."""
    if np.any(np.diff(np.sort(keys)) == 0):
        raise FcaError("two concepts have the same 64-bit key; rename any attribute of the context")
    return np.frombuffer(keys.astype(">i8").tobytes().hex().encode(), "S16").astype(str)
