"""A hash table of 64-bit keys: an array with open addressing, in which 0 marks a free slot."""

import numpy as np

from ..ragged import Array
from .arrays import filled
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


@kernel
def positions_of(keys: Array, wanted: Array) -> Array:
    """Where each wanted key stands among the distinct `keys`, or -1."""
    table = empty_table(len(keys))
    places, zero_place = filled(len(table), -1), -1
    for position, key in enumerate(keys):
        slot = slot_of(table, key)
        if key:
            table[slot], places[slot] = key, position
        else:
            zero_place = position
    found = np.empty(len(wanted), np.int32)
    for index, key in enumerate(wanted):
        found[index] = places[slot_of(table, key)] if key else zero_place
    return found
