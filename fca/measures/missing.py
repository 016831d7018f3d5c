"""The chance that a random subset misses at least one of some sets. Both stabilities are 1 minus this.

The subset misses set i and meets all before it, for exactly one i:

    miss(D₁ … Dₖ) = Σᵢ 2^−|Dᵢ| · (1 − miss(D₁ ∖ Dᵢ … Dᵢ₋₁ ∖ Dᵢ))

The problem is #P-hard, so the work is bounded and the answer may be NaN.
"""

from typing import NamedTuple

import numpy as np

from ..kernels.bits import keep_minimal, meets, size_of, sort_sets
from ..kernels.jit import helper, routine
from ..ragged import Array

# A term this many binary places under the largest cannot change a double.
NEGLIGIBLE = 56
_MAX_WORK = 1 << 25
_HALVINGS = 0.5 ** np.arange(1076)


class Workspace(NamedTuple):
    """`sets` stacks one family for each depth, with the first `count` rows as input."""

    sets: Array
    tags: Array
    overlap: Array
    ends: Array
    cursors: Array
    spent: Array
    factors: Array


@helper
def halved(times: int) -> float:
    return float(_HALVINGS[np.uint64(min(times, len(_HALVINGS) - 1))])


@routine
def workspace_for(count: int, words: int) -> Workspace:
    depths = 2 * NEGLIGIBLE
    rows = count * min(count, depths) + 2
    return Workspace(
        np.empty((rows, words), np.int64),
        np.empty(rows, np.int32),
        np.empty((2, words), np.int64),
        np.empty(depths + 2, np.int64),
        np.empty(depths + 1, np.int64),
        np.empty(depths + 1, np.int64),
        np.empty(depths + 1, np.float64),
    )


@helper
def chance_to_miss(space: Workspace, count: int, words: int, scale: int) -> tuple[float, float]:
    """The chance and its union bound, both times 2^scale. No set may be smaller than `scale`."""
    sets, ends = space.sets, space.ends
    bound, work, end = 0.0, 0, 0
    for row in range(count):
        bound += halved(size_of(sets, row, words) - scale)
    for row in range(count):
        if work > _MAX_WORK:
            return np.nan, bound
        work += end
        for word in range(words):
            sets[end, word] = sets[row, word]
        end = keep_minimal(sets, space.tags, 0, end, words)
    depth = ends[0] = 0
    ends[1], space.spent[0], space.factors[0] = end, -scale, 1.0
    chance = _enter(space, 0, words)
    while depth >= 0:
        taken = space.cursors[depth]
        if taken == ends[depth + 1]:
            depth -= 1
            continue
        space.cursors[depth] += 1
        spent = space.spent[depth] + size_of(sets, taken, words)
        chance += space.factors[depth] * halved(spent)
        end = _remainders(space, depth, taken, words, NEGLIGIBLE - spent)
        work += (taken - ends[depth]) * (end - ends[depth + 1] + 1)
        if work > _MAX_WORK:
            return np.nan, bound
        if end > ends[depth + 1]:
            depth += 1
            ends[depth + 1], space.spent[depth], space.factors[depth] = end, spent, -space.factors[depth - 1]
            chance += _enter(space, depth, words)
    return chance, bound


@helper
def _remainders(space: Workspace, depth: int, taken: int, words: int, largest: int) -> int:
    """Stacks the minimal ones of the earlier sets without the taken one, and returns their end."""
    sets = space.sets
    start = end = int(space.ends[depth + 1])
    for row in range(space.ends[depth], taken):
        sets[end, 0] = sets[row, 0] & ~sets[taken, 0]
        for word in range(1, words):
            sets[end, word] = sets[row, word] & ~sets[taken, word]
        if size_of(sets, end, words) <= largest:
            end = keep_minimal(sets, space.tags, start, end, words)
    return end


@helper
def _enter(space: Workspace, depth: int, words: int) -> float:
    """Settles the sets that overlap no other, since they are independent, and sorts the rest by size."""
    sets, overlap = space.sets, space.overlap
    start, stop = space.ends[depth], space.ends[depth + 1]
    for word in range(words):
        once = twice = 0
        for row in range(start, stop):
            twice |= once & sets[row, word]
            once |= sets[row, word]
        overlap[0, word] = twice
    chance, end = 0.0, start
    for row in range(start, stop):
        if meets(sets, row, overlap, 0, words):
            for word in range(words):
                sets[end, word] = sets[row, word]
            end += 1
        else:
            size = size_of(sets, row, words)
            chance += space.factors[depth] * halved(space.spent[depth] + size)
            space.factors[depth] *= 1.0 - halved(size)
    sort_sets(sets, start, end, words)
    space.cursors[depth], space.ends[depth + 1] = start, end
    return chance
