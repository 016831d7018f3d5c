"""A context arranged for counting. A set of objects is a Python integer, as in `fca.discovery.bitsets`."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ...context import Context
from ...ragged import Array
from ..bitsets import as_sets, members

# An attribute that one object in this many has is counted as bits, and a rarer one from its list of objects.
_RAREST_AS_BITS = 128
_REMEMBERED_BITS = 1 << 30
# Reading a cross by its row costs this many times as much as reading it by its column.
_COST_BY_ROW = 4


class Crosses:
    """`totals` counts the objects of each attribute, and `column(attribute)` is the set of them."""

    def __init__(self, context: Context) -> None:
        self.context, self.object_count = context, context.shape[0]
        self.totals = context.columns.sizes()
        self.everyone = (1 << self.object_count) - 1
        self.column = lru_cache(_REMEMBERED_BITS // max(self.object_count, 1))(self._column)
        self._word_count = -(-self.object_count // 64)
        is_common = self.totals * _RAREST_AS_BITS >= self.object_count
        self._common, self._rare = np.flatnonzero(is_common), np.flatnonzero(~is_common & (self.totals > 0))
        self._rare_columns = context.columns.take(self._rare)
        self._common_columns = np.empty((len(self._common), self._word_count), np.uint64)
        for row, attribute in enumerate(self._common.tolist()):
            self._common_columns[row] = self._words(self.column(attribute))

    def extent(self, attributes: Iterable[int]) -> int:
        """The objects that have all of these attributes."""
        objects = self.everyone
        for attribute in attributes:
            objects &= self.column(attribute)
        return objects

    @property
    def cost_of_counts(self) -> int:
        """The most words and crosses that `counts` reads."""
        return self._common_columns.size + len(self._rare_columns.values)

    def counts(self, objects: int) -> Array:
        """For each attribute, how many of these objects have it."""
        if objects == self.everyone:
            return self.totals
        rows, rare = self.context.rows, self._rare_columns
        crosses_in_rows = objects.bit_count() * len(rows.values) / self.object_count
        if _COST_BY_ROW * crosses_in_rows < self.cost_of_counts:
            return np.bincount(rows.take(members(objects)).values, minlength=len(self.totals))
        words, counts = self._words(objects), np.zeros(len(self.totals), np.int64)
        counts[self._common] = np.bitwise_count(self._common_columns & words).sum(axis=1, dtype=np.uint32)
        if rare.length:
            is_member = np.unpackbits(words.view(np.uint8), bitorder="little")
            counts[self._rare] = np.add.reduceat(is_member.take(rare.values), rare.offsets[:-1], dtype=np.int32)
        return counts

    def _column(self, attribute: int) -> int:
        has_it = np.zeros((1, self.object_count), bool)
        has_it[0, self.context.columns.at(attribute)] = True
        return as_sets(has_it)[0]

    def _words(self, objects: int) -> Array:
        return np.frombuffer(objects.to_bytes(8 * self._word_count, "little"), np.uint64)
