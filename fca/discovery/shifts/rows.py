"""The rows that both searches compare."""

import numpy as np

from ...formulas import ConstraintSource
from ...ragged import Array
from ..compatible import Formulas
from ..risk import RISK
from .counting import Tally
from .matching import Matched

# The search for combinations and the search for broken rules share the risk.
RISK_OF_A_SEARCH = RISK / 2


class Rows:
    """`new` counts among the new rows, and `all` among those and the earlier ones, which follow them.

    `attributes` are the compared ones that some row has.
    """

    def __init__(self, both: Matched, constraints: ConstraintSource | None) -> None:
        self.context, self.columns = both.context, both.columns
        self.new, self.all = Tally(both.context, both.new_count), Tally(both.context, both.context.shape[0])
        compared = np.flatnonzero(both.is_compared)
        self.attributes = compared[self.all.counts(compared[:, None]) > 0]
        self._formulas = None if constraints is None else Formulas(both.context, constraints)

    def earlier_counts(self, combinations: Array) -> Array:
        return np.subtract(self.all.counts(combinations), self.new.counts(combinations))

    def are_allowed(self, combinations: Array) -> Array:
        """Whether the concept of each, among all rows, satisfies the formulas."""
        if self._formulas is None or not len(combinations):
            return np.ones(len(combinations), bool)
        return self._formulas.allow(self.all.intents(combinations), self.all.counts(combinations).tolist())

    def names(self, combination: Array) -> list[str]:
        return sorted({self.context.attributes[number] for number in combination.tolist()})

    def plainness(self, combination: Array) -> tuple[int, list[str]]:
        """Settles ties by the shortest names, so that the order of the columns changes nothing."""
        names = self.names(combination)
        return sum(map(len, names)), names
