"""A hash table of 64-bit keys: an array with open addressing, in which 0 marks a free slot."""

import numpy as np

from ..ragged import Array
from .jit import helper, kernel, routine

_GOLDEN_RATIO = -0x61C8864680B583EB


@routine
def empty_table(capacity: int) -> Array:
    slots = 4
    while slots < 2 * capacity:
        slots *= 2
    return np.zeros(slots, np.int64)


@helper
def slot_of(table: Array, key: int) -> int:
    """Where the key is, or else the free slot where it belongs."""
    mask = len(table) - 1
    slot = (key * _GOLDEN_RATIO >> 31) & mask
    while table[slot] != key and table[slot] != 0:
        slot = (slot + 1) & mask
    return slot


@kernel
def table_of(keys: Array) -> Array:
    table = empty_table(2 * len(keys))
    for key in keys:
        table[slot_of(table, key)] = key
    return table
