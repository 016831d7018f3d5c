"""Minimal generators: the minimal sets of attributes that meet every face.

The search is MMCS, from K. Murakami and T. Uno, "Efficient Algorithms for Dualizing Large-Scale Hypergraphs",
Discrete Applied Mathematics 170, 2014. It adds one attribute of an unmet face at a time, and turns back when an
earlier choice is no longer needed. It yields finished sets only, so it can stop at any time.

The intent {0, 1, 2} with the upper covers {0, 2} and {1} has the faces {1} and {0, 2}:

>>> intents, uppers = Ragged.from_lists([[0, 1, 2]]), Ragged.from_lists([[0, 2], [1]])
>>> faces = Faces(first=0, above=Ragged.from_lists([[0, 1]]), sets=uppers)
>>> found = generators_of(generator_pieces(intents, 3, faces)).sets
>>> [found.at(index).tolist() for index in range(found.length)]
[[0, 1], [1, 2]]
"""

import logging
from typing import NamedTuple

import numpy as np

from ..errors import LimitError
from ..kernels.arrays import filled, grown, size_at
from ..kernels.bits import (
    bit,
    copy_set,
    fill_below,
    list_members,
    lowest,
    meets,
    next_member,
    size_of,
    sort_sets,
    words_for,
)
from ..kernels.jit import COUNTERS, STOP, add_shared, helper, kernel, routine, run_counting, stopped
from ..limits import most_cells
from ..pool import joined
from ..ragged import Array, Ragged, spread
from .faces import Faces, calls_over_faces, load_face, place_intent

log = logging.getLogger("fca")

GENERATOR_CAP = 1000
# BECR counts no more than |B| generators, so any cap leaves it exact.
_LOWER_CAP = 10
_ALWAYS_STORED, _TIMES_THE_INTENTS = 1 << 27, 8
# Counting goes on to this many times the cap, since it needs no memory.
_COUNTED_CAPS = 10
_WINDOW_BITS = 1 << 26
_CHARGED_AT_ONCE = 1 << 16
# The shared counters: generators listed, and numbers stored.
_LISTED, _STORED = range(2)


# For some concepts, how many generators are listed and how many found; then the listed ones' sizes and members.
Piece = tuple[Array, Array, Array, Array]


class Generators(NamedTuple):
    """Concept c lists the `sets` numbered starts[c]..starts[c + 1], shortest first, of `counts[c]` found."""

    starts: Array
    sets: Ragged
    counts: Array

    @property
    def complete(self) -> Array:
        return np.equal(self.counts, np.diff(self.starts))

    def take(self, concepts: Array) -> "Generators":
        starts, chosen = spread(self.starts, concepts)
        return Generators(starts, self.sets.take(chosen), self.counts[concepts])


class _Scratch(NamedTuple):
    """The search for one concept's generators. An attribute is its place in the intent, and every set is bits.

    faces  the faces that are left to meet
    found  the generators so far
    hits   for each attribute, the faces that it meets

    The rest have a row for each depth:

    picks     the attribute that was added there
    chosen    the set so far
    allowed   the attributes that may still join it
    untried   the attributes of the face being met that have not had their turn
    unmet     the faces that the set does not meet
    met_once  the faces that just one of its attributes meets
    """

    faces: Array
    found: Array
    hits: Array
    picks: Array
    chosen: Array
    allowed: Array
    untried: Array
    unmet: Array
    met_once: Array


def generator_pieces(intents: Ragged, attribute_count: int, part: Faces, cap: int | None = None) -> list[Piece]:
    """Lists at most max(|B|, cap) for each concept.

    By default the cap is `GENERATOR_CAP`, unless the lists would then be out of all proportion to the intents.
    """
    # The numbers that may be stored. Little is derived from them.
    room = 2 * most_cells()
    proportionate = max(_ALWAYS_STORED, _TIMES_THE_INTENTS * len(intents.values))
    if cap is None:
        pieces = _pieces_within(min(room, proportionate), intents, attribute_count, part, GENERATOR_CAP)
        if pieces is not None:
            return pieces
        log.info("There are very many minimal generators, so each concept lists only a few. BECR is still exact.")
        cap = _LOWER_CAP
    pieces = _pieces_within(room, intents, attribute_count, part, cap)
    if pieces is not None:
        return pieces
    raise LimitError("the minimal generators need more memory than is free; raise the minimum support")


def _pieces_within(room: int, intents: Ragged, attribute_count: int, part: Faces, cap: int) -> list[Piece] | None:
    """None if they would store more than `room` numbers."""
    calls = calls_over_faces([part], _generate, intents, attribute_count, cap, room)
    pieces, (_, charged) = run_counting("Finding generators", calls, [1 << 62, room])
    # The exact sum, unlike what was charged, does not depend on how the work was divided.
    fits = charged <= room and sum(len(sizes) + len(values) for _, _, sizes, values in pieces) <= room
    return pieces if fits else None


def generators_of(pieces: list[Piece]) -> Generators:
    listed, counts, sizes, values = joined(pieces)
    return Generators(np.cumsum(np.concatenate([[0], listed])), Ragged.from_sizes(sizes, values), counts)


@routine
def _scratch_for(width: int, face_count: int, cap: int) -> _Scratch:
    """Room for `cap` generators out of `width` attributes, which must meet `face_count` faces."""
    words, face_words, depths = words_for(width), words_for(face_count), min(width, face_count) + 1
    return _Scratch(
        faces=np.empty((face_count + 1, words), np.int64),
        found=np.empty((cap + 2, words), np.int64),
        hits=np.empty((width, face_words), np.int64),
        picks=np.empty(depths, np.int64),
        chosen=np.empty((depths, words), np.int64),
        allowed=np.empty((depths, words), np.int64),
        untried=np.empty((depths, words), np.int64),
        unmet=np.empty((depths, face_words), np.int64),
        met_once=np.empty((depths, face_words), np.int64),
    )


@kernel
def _generate(
    intents: Ragged,
    attribute_count: int,
    least_cap: int,
    room: int,
    part: Faces,
    first: int,
    last: int,
    signal: Array,
) -> Piece:
    """The generators of the concepts first..last of `part`. Stops all threads once they have stored `room` numbers."""
    listed, counts = filled(last - first, 0), filled(last - first, 0)
    sizes, values = np.empty(4 * (last - first), np.int32), np.empty(16 * (last - first), np.int32)
    places = filled(attribute_count, -1)
    scratch = _scratch_for(64, 64, least_cap)
    total = end = charged = 0
    for index in range(first, last):
        concept, face_count = part.first + index, size_at(part.above, index)
        size = size_at(intents, concept)
        cap = max(size, least_cap)
        # A huge intent usually reaches the cap within its first attributes, in a fraction of the memory.
        width = min(size, max(1024, _WINDOW_BITS // max(face_count, 1)))
        while True:
            if width > len(scratch.hits) or face_count >= len(scratch.faces) or cap + 2 > len(scratch.found):
                scratch = _scratch_for(max(width, 64), max(face_count, 64), cap)
            open_faces = _load(scratch, places, intents, part, index, width)
            limit = cap + 1 if size == attribute_count else _COUNTED_CAPS * cap
            count = _transversals(scratch, width, open_faces, cap, limit, signal)
            if count > cap or width == size or stopped(signal):
                break
            width = min(size, 2 * width)
        if stopped(signal):
            break
        counts[index - first] = count
        count = listed[index - first] = min(count, cap)
        if total + count > len(sizes):
            sizes = grown(sizes, total + count)
        if end + count * min(width, face_count) > len(values):
            values = grown(values, end + count * min(width, face_count))
        end = _write(scratch.found, count, width, intents, concept, sizes[total:], values, end)
        total += count
        if total + end - charged > _CHARGED_AT_ONCE:
            if add_shared(signal, COUNTERS + _STORED, total + end - charged) > room:
                signal[STOP] = 1
            charged = total + end
    add_shared(signal, COUNTERS + _LISTED, total)
    return listed, counts, sizes[:total], values[:end]


@helper
def _load(scratch: _Scratch, places: Array, intents: Ragged, part: Faces, index: int, width: int) -> int:
    """Loads the faces of concept `index` of `part`, cut to its first `width` attributes. Returns how many are unmet.

    Sorted faces make the search quick, and a capped list the same however the faces were found.
    """
    face_count, words = size_at(part.above, index), words_for(width)
    place_intent(places, intents, part.first + index, width)
    for face in range(face_count):
        load_face(scratch.faces, face, places, width, part.sets, part.above.values[part.above.offsets[index] + face])
    place_intent(places, intents, part.first + index, 0)
    face_count = _choose_forced(scratch, face_count, words)
    sort_sets(scratch.faces, 0, face_count, words)
    for place in range(width if face_count else 0):
        fill_below(scratch.hits, place, words_for(face_count), 0)
    for face in range(face_count):
        for word in range(words):
            rest = scratch.faces[face, word]
            while rest:
                scratch.hits[(word << 6) + lowest(rest), face >> 6] |= bit(face)
                rest &= rest - 1
    return face_count


@helper
def _choose_forced(scratch: _Scratch, face_count: int, words: int) -> int:
    """A face of one attribute puts it into every generator. Keeps the faces that these do not meet."""
    fill_below(scratch.chosen, 0, words, 0)
    for face in range(face_count):
        is_single = size_of(scratch.faces, face, words) == 1
        for word in range(words):
            scratch.chosen[0, word] |= scratch.faces[face, word] * is_single
    kept = 0
    for face in range(face_count):
        copy_set(scratch.faces, face, scratch.faces, kept, words)
        kept += not meets(scratch.faces, face, scratch.chosen, 0, words)
    return kept


@helper
def _transversals(scratch: _Scratch, width: int, face_count: int, cap: int, limit: int, signal: Array) -> int:
    """Counts generators up to `limit`, and writes the first `cap` of them to `found`."""
    words, face_words = words_for(width), words_for(face_count)
    if not face_count:
        copy_set(scratch.chosen, 0, scratch.found, 0, words)
        return 1
    fill_below(scratch.allowed, 0, words, width)
    fill_below(scratch.unmet, 0, face_words, face_count)
    fill_below(scratch.met_once, 0, face_words, 0)
    _open_face(scratch, 0, 0, words)
    depth = count = 0
    while depth >= 0 and count < limit and not stopped(signal):
        pick = next_member(scratch.untried, depth, words, 0)
        if pick < 0:
            depth -= 1
            continue
        scratch.untried[depth, pick >> 6] ^= bit(pick)
        scratch.allowed[depth, pick >> 6] |= bit(pick)
        if not _stays_minimal(scratch, depth, pick, face_words):
            continue
        copy_set(scratch.chosen, depth, scratch.chosen, depth + 1, words)
        scratch.chosen[depth + 1, pick >> 6] |= bit(pick)
        face = next_member(scratch.unmet, depth + 1, face_words, 0)
        if face < 0:
            copy_set(scratch.chosen, depth + 1, scratch.found, min(count, cap), words)
            count += 1
        else:
            copy_set(scratch.allowed, depth, scratch.allowed, depth + 1, words)
            depth += 1
            _open_face(scratch, depth, face, words)
    return count


@helper
def _open_face(scratch: _Scratch, depth: int, face: int, words: int) -> None:
    """The face's attributes are allowed again only once tried, so no set is reached twice."""
    for word in range(words):
        scratch.untried[depth, word] = scratch.allowed[depth, word] & scratch.faces[face, word]
        scratch.allowed[depth, word] &= ~scratch.faces[face, word]


@helper
def _stays_minimal(scratch: _Scratch, depth: int, pick: int, face_words: int) -> bool:
    """Adds an attribute. Each earlier one must still be alone in meeting some face."""
    shared = 0
    for word in range(face_words):
        hit, unmet, once = scratch.hits[pick, word], scratch.unmet[depth, word], scratch.met_once[depth, word]
        shared |= once & hit
        scratch.unmet[depth + 1, word] = unmet & ~hit
        scratch.met_once[depth + 1, word] = once & ~hit | unmet & hit
    scratch.picks[depth] = pick
    earlier = depth - 1 if shared else -1
    while earlier >= 0 and meets(scratch.hits, scratch.picks[earlier], scratch.met_once, depth + 1, face_words):
        earlier -= 1
    return earlier < 0


@helper
def _write(
    found: Array, count: int, width: int, intents: Ragged, concept: int, sizes: Array, values: Array, end: int
) -> int:
    """Sorts the first `count` sets of `found`, and appends their attributes at values[end]. Returns the new end."""
    sort_sets(found, 0, count, words_for(width))
    for row in range(count):
        start = end
        end = list_members(found, row, words_for(width), intents.values[intents.offsets[concept] :], values, end)
        sizes[row] = end - start
    return end
