"""Counts the rows that have a combination of attributes. Combinations of one length are the rows of an array."""

from typing import NamedTuple

import numpy as np

from ...context import Context
from ...lattice.closure import closures_of
from ...lattice.columns import columns_of, extent_sizes, extents_of
from ...lattice.incidence import arranged, inverse
from ...ragged import Array, Ragged

LONGEST = 3

# For each length, at most this many combinations are counted, and at most this many times the number of rows.
_MOST_COMBINATIONS = 300_000
_MOST_WORK = 20_000_000_000


class Frequent(NamedTuple):
    """The combinations of each length from 1 on. If it `is_cut_short`, longer ones lack the rarest attributes."""

    levels: list[Array]
    is_cut_short: bool


class Tally:
    """The first `size` rows of a context. Rows and attributes go by their numbers in the context."""

    def __init__(self, context: Context, size: int) -> None:
        offsets = context.rows.offsets[: size + 1]
        self.size = size
        self._incidence = arranged(Ragged(offsets, context.rows.values[: offsets[-1]]), context.attribute_keys)
        self._bits, self._ranks = columns_of(self._incidence), inverse(self._incidence.attribute_at)
        self._keys = context.attribute_keys
        self._affordable = min(_MOST_COMBINATIONS, _MOST_WORK // context.shape[0])

    def counts(self, combinations: Array, is_counted: Array | None = None) -> Array:
        """How many rows have each: of all rows, or of those that `is_counted` marks."""
        among = None if is_counted is None else np.flatnonzero(is_counted[self._incidence.object_at])
        # Parts of longer combinations repeat very often, so each is counted once.
        codes = combinations @ len(self._ranks) ** np.arange(combinations.shape[1])
        _, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
        return extent_sizes(self._bits, self._ranked(combinations[firsts]), among).astype(np.int64)[places]

    def holders(self, combination: Array) -> Array:
        """For each row, whether it has the combination."""
        has_it = np.zeros(self.size, bool)
        has_it[self._incidence.object_at[extents_of(self._bits, self._ranked(combination[None, :])).values]] = True
        return has_it

    def lacking(self, premise: Array, conclusion: int) -> Array:
        """The rows that have the premise and lack the conclusion."""
        return np.flatnonzero(self.holders(premise) & ~self.holders(np.array([conclusion])))

    def intents(self, combinations: Array) -> list[Array]:
        """All that the rows with each combination share. Each must have a row."""
        closures = closures_of(self._incidence.rows, self._bits, self._ranked(combinations))
        return [self._incidence.attribute_at[closures.at(row)] for row in range(closures.length)]

    def frequent(self, attributes: Array, least: int) -> Frequent:
        """The combinations of these attributes that at least `least` rows have."""
        counts = self.counts(attributes[:, None])
        # The commonest come first, so it is the rarest that a wide table leaves out.
        common = attributes[np.lexsort([self._keys[attributes], -counts])][: np.count_nonzero(counts >= least)]
        paired = common[: int((2 * self._affordable) ** 0.5)]
        places = np.transpose(np.tril_indices(len(paired), -1))
        places = places[self.counts(paired[places]) >= least]
        is_pair = np.zeros((len(paired), len(paired)), bool)
        is_pair[places[:, 0], places[:, 1]] = True
        triples, are_all = _triangles(is_pair, self._affordable)
        triples = paired[triples]
        levels = [common[:, None], paired[places], triples[self.counts(triples) >= least]]
        return Frequent(levels, len(paired) < len(common) or not are_all)

    def _ranked(self, combinations: Array) -> Ragged:
        count, length = combinations.shape
        return Ragged.from_sizes(np.full(count, length), np.sort(self._ranks[combinations]).ravel())


def without(combinations: Array, place: int) -> Array:
    return np.delete(combinations, place, axis=1)


def padded(combinations: Array) -> Array:
    """The last attribute is repeated, so that combinations of all lengths fit one array."""
    return np.pad(combinations, [(0, 0), (0, LONGEST - combinations.shape[1])], mode="edge")


def _triangles(is_pair: Array, most: int) -> tuple[Array, bool]:
    """Up to `most` triples of which every two are a pair, and whether they are all. `is_pair` is lower triangular."""
    found, count = [np.empty((0, 3), np.int64)], 0
    for last in range(len(is_pair)):
        partners = np.flatnonzero(is_pair[last])
        others = partners[np.argwhere(is_pair[np.ix_(partners, partners)])]
        count += len(others)
        if count > most:
            break
        found.append(np.column_stack([np.full(len(others), last), others]))
    return np.concatenate(found), count <= most
