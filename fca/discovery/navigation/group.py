"""A concept's objects, and as many of its neighbours as one step can afford."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from operator import and_
from typing import NamedTuple

import numpy as np

from ...concept import Concept
from ...errors import require_known
from ...ragged import Array
from ..bitsets import members
from .crosses import Crosses

# Work is counted in bits that are intersected, and each intersection costs some more for being started.
_BITS_FOR_A_START = 5_000
_LEAST_BUDGET, _BUDGET_FOR_AN_OBJECT = 600_000_000, 2_400
_MOST_PASSES = 2_000


class Neighbours(NamedTuple):
    groups: list["Group"]
    are_all: bool


class Group:
    """The concept whose objects are the set `extent`. Giving the `intent` only spares the work of finding it."""

    def __init__(self, crosses: Crosses, extent: int, intent: list[int] | None = None) -> None:
        self.crosses, self.extent, self._known_intent = crosses, extent, intent

    @staticmethod
    def having(crosses: Crosses, attributes: Sequence[str]) -> "Group":
        numbers = crosses.context.attribute_numbers
        require_known("attribute", attributes, numbers)
        return Group(crosses, crosses.extent(numbers[name] for name in attributes))

    @cached_property
    def support(self) -> int:
        return self.extent.bit_count()

    @cached_property
    def counts(self) -> Array:
        """For each attribute, how many of the objects have it."""
        return self.crosses.counts(self.extent)

    @cached_property
    def intent(self) -> list[int]:
        if self._known_intent is not None:
            return self._known_intent
        return list(np.flatnonzero(self.counts == self.support).tolist())

    @cached_property
    def concept(self) -> Concept:
        return Concept(self.crosses.context, np.array(self.intent, np.int64))

    @property
    def object_numbers(self) -> Array:
        return members(self.extent)

    def holders(self, attribute: int) -> int:
        """How many of the objects have this one attribute."""
        return (self.extent & self.crosses.column(attribute)).bit_count()

    def with_attribute(self, attribute: int) -> "Group":
        return Group(self.crosses, self.extent & self.crosses.column(attribute))

    def generator(self, preferred: Iterable[int] = ()) -> list[int]:
        """Attributes that pick out just these objects, with none to spare. The `preferred` are tried first."""
        crosses, shared = self.crosses, set(self.intent)
        rarest_first = sorted(self.intent, key=crosses.totals.__getitem__)
        useful, objects = [], crosses.everyone
        for attribute in [*(each for each in preferred if each in shared), *rarest_first]:
            if objects == self.extent:
                break
            if (fewer := objects & crosses.column(attribute)) != objects:
                useful.append(attribute)
                objects = fewer
        # A later attribute can make an earlier one needless.
        before = list(accumulate(map(crosses.column, useful), and_, initial=crosses.everyone))
        needed, after = [], crosses.everyone
        for place, attribute in reversed(list(enumerate(useful))):
            if before[place] & after != self.extent:
                needed.append(attribute)
                after &= crosses.column(attribute)
        return needed[::-1]

    @property
    def affordable_passes(self) -> int:
        """How often one step may go through the columns of the intent."""
        count = self.crosses.object_count
        budget = max(_LEAST_BUDGET, _BUDGET_FOR_AN_OBJECT * count)
        return min(budget // (max(len(self.intent), 1) * (count + _BITS_FOR_A_START)), _MOST_PASSES)

    @cached_property
    def wider(self) -> Neighbours:
        """The upper neighbours, those that give up the fewest attributes first.

        Each is what the intent shares with an outside object that none of the earlier neighbours accounts for.
        """
        crosses, most, found = self.crosses, self.affordable_passes, list[Group]()
        outsiders = crosses.everyone ^ self.extent
        while outsiders and len(found) < most:
            kept, objects, witnesses, unexplained = [], crosses.everyone, outsiders, 0
            for attribute in self.intent:
                column = crosses.column(attribute)
                if having := witnesses & column:
                    kept.append(attribute)
                    objects, witnesses = objects & column, having
                else:
                    unexplained |= column
            found.append(Group(crosses, objects, kept))
            outsiders &= unexplained
        return Neighbours(sorted(found, key=lambda group: -len(group.intent)), not outsiders)

    def narrower(self, most: int) -> Neighbours:
        """The largest lower neighbours, other than one with no objects."""
        open_counts, found = np.where(self.counts < self.support, self.counts, 0), list[Group]()
        while open_counts.any() and len(found) < most:
            found.append(self.with_attribute(int(open_counts.argmax())))
            # An attribute whose objects here all lie in that neighbour leads to it, or below it.
            open_counts[found[-1].counts == self.counts] = 0
        return Neighbours(found, not open_counts.any())
