"""The order among any set of concepts: covers found from the intents alone, and levels."""

from typing import NamedTuple

import numpy as np

from ..kernels.arrays import filled, group, grown, longest, size_at
from ..kernels.bits import bit, copy_set, fill_below, within, words_for
from ..kernels.hashing import empty_table, slot_of
from ..kernels.jit import helper, kernel, run_over, stopped
from ..ragged import Array, Ragged


class Trie(NamedTuple):
    """A prefix tree of intents, with root 0. Node n was reached by `labels[n]`, an edge as `_edge` writes it.

    Most nodes have one child, the next node. The other edges are in the table `forks`, which `targets`
    parallels, and `fork_bits` tells for each node which attributes (modulo 64) are worth looking up.
    """

    labels: Array
    concepts: Array
    fork_bits: Array
    forks: Array
    targets: Array


def upper_covers_among(intents: Ragged, attribute_count: int) -> Ragged:
    """For each of some ascending intents, the maximal ones that it strictly contains.

    An intent with every attribute, if there is one, must come last.
    """
    has_bottom = intents.length > 0 and len(intents.at(intents.length - 1)) == attribute_count
    count = intents.length - has_bottom
    uppers = maximal_subsets(trie_of(intents, count), intents, count, proper=True)
    return with_bottom(uppers) if has_bottom else uppers


def maximal_subsets(trie: Trie, sets: Ragged, count: int, proper: bool) -> Ragged:
    """For each of the first `count` sets, the maximal intents of the trie inside it."""
    return Ragged.from_pieces(run_over("Finding covers", count, _maximal_subsets, trie, sets, proper))


def with_bottom(uppers: Ragged) -> Ragged:
    """Adds a last concept, which lies under every concept that has no lower cover."""
    minimal = np.ones(uppers.length, bool)
    minimal[uppers.values] = False
    values = np.concatenate([uppers.values, np.flatnonzero(minimal).astype(np.int32)])
    return Ragged(np.append(uppers.offsets, len(values)), values)


def cover_pairs(uppers: Ragged) -> Array:
    return np.column_stack([uppers.owners(), uppers.values])


def levels_of(uppers: Ragged, intents: Ragged) -> Array:
    sizes = intents.sizes().astype(np.int32)
    return _longest_chains(uppers, group(sizes, int(sizes.max(initial=0)) + 1).values)


@kernel
def _longest_chains(uppers: Ragged, top_down: Array) -> Array:
    levels = filled(len(top_down), 0)
    for concept in top_down:
        level = 0
        for position in range(uppers.offsets[concept], uppers.offsets[concept + 1]):
            level = max(level, levels[uppers.values[position]] + 1)
        levels[concept] = level
    return levels


@helper
def _edge(node: int, attribute: int) -> int:
    return (node + 1) << 31 | attribute


@helper
def _child(trie: Trie, node: int, attribute: int) -> int:
    """0 if there is none."""
    edge = _edge(node, attribute)
    if trie.labels[node + 1] == edge:
        return node + 1
    return int(trie.targets[slot_of(trie.forks, edge)]) if trie.fork_bits[node] & bit(attribute) else 0


@kernel
def trie_of(intents: Ragged, count: int) -> Trie:
    size, forks = intents.offsets[count] + 2, empty_table(count)
    trie = Trie(np.zeros(size, np.int64), filled(size, -1), np.zeros(size, np.int64), forks, filled(len(forks), 0))
    last = 0
    for concept in range(count):
        node = 0
        for attribute in intents.values[intents.offsets[concept] : intents.offsets[concept + 1]]:
            child = _child(trie, node, attribute)
            if not child:
                child = last = last + 1
                edge = trie.labels[child] = _edge(node, attribute)
                if child != node + 1:
                    slot = slot_of(forks, edge)
                    forks[slot], trie.targets[slot] = edge, child
                    trie.fork_bits[node] |= bit(attribute)
            node = child
        trie.concepts[node] = concept
    return trie


@helper
def _has_face(faces: Array, count: int, dropped: Array, depth: int, words: int) -> bool:
    face = 0
    while face < count and not within(faces, face, dropped, depth, words):
        face += 1
    return face < count


class _Walk(NamedTuple):
    """For each depth: the trie's node, the next place of the intent to try, and the places dropped so far."""

    nodes: Array
    cursors: Array
    dropped: Array


@kernel
def _maximal_subsets(
    trie: Trie, intents: Ragged, proper: bool, first: int, last: int, signal: Array
) -> tuple[Array, Array]:
    widest = longest(intents, first, last)
    words = words_for(widest)
    walk = _Walk(
        np.empty(widest + 1, np.int64), np.empty(widest + 1, np.int64), np.empty((widest + 1, words), np.int64)
    )
    faces = np.empty((64, words), np.int64)
    sizes, uppers, end = filled(last - first, 0), np.empty(0, np.int32), 0
    concept = first
    while concept < last and not stopped(signal):
        if end + len(faces) > len(uppers):
            uppers = grown(uppers, end + len(faces))
        count = _walk_subsets(trie, intents, concept, proper, walk, faces, uppers[end:])
        if count == len(faces):
            faces = np.empty((4 * count, words), np.int64)
        else:
            sizes[concept - first] = count
            concept, end = concept + 1, end + count
    return sizes, uppers[:end]


@helper
def _walk_subsets(
    trie: Trie, intents: Ragged, concept: int, proper: bool, walk: _Walk, faces: Array, uppers: Array
) -> int:
    """Walks the subsets of an intent that the trie holds, until done or until `faces` is full.

    An attribute is kept before it is dropped, so supersets come before their subsets. A subset is then a cover
    unless it has dropped all that an earlier cover dropped, and the walk turns back as soon as it has.
    """
    nodes, cursors, dropped = walk
    size = size_at(intents, concept)
    words = words_for(size)
    nodes[0] = cursors[0] = depth = count = 0
    fill_below(dropped, 0, words, 0)
    while depth >= 0 and count < len(faces):
        child = _next_child(trie, intents, concept, nodes[depth], cursors, dropped, depth)
        if _has_face(faces, count, dropped, depth, words):
            depth -= 1
        elif child:
            place = cursors[depth] - 1
            copy_set(dropped, depth, dropped, depth + 1, words)
            dropped[depth, place >> 6] |= bit(place)
            depth += 1
            nodes[depth], cursors[depth] = child, place + 1
        else:
            if trie.concepts[nodes[depth]] >= 0 and (depth < size or not proper):
                copy_set(dropped, depth, faces, count, words)
                uppers[count] = trie.concepts[nodes[depth]]
                count += 1
            depth -= 1
    return count


@helper
def _next_child(
    trie: Trie, intents: Ragged, concept: int, node: int, cursors: Array, dropped: Array, depth: int
) -> int:
    """Moves the cursor past the next attribute with an edge from the node, dropping those without; or 0."""
    for place in range(cursors[depth], size_at(intents, concept)):
        cursors[depth] = place + 1
        child = _child(trie, node, intents.values[intents.offsets[concept] + place])
        if child:
            return child
        dropped[depth, place >> 6] |= bit(place)
    return 0
