"""Intervals for the segments' rates that allow for the search.

A group was chosen partly for its luck, so its rate is too high. To learn by how much, the search is run on half of the
objects, and each of its segments is measured again on the other half.
"""

from statistics import NormalDist

import numpy as np

from ...ragged import Array
from ..risk import RISK
from .beam import Space
from .rule_list import RuleList

_ERRORS = NormalDist().inv_cdf(1 - RISK / 2)
# One segment alone measures luck poorly, so the estimate starts from this many that each had this much.
_PRIOR_SEGMENTS, _PRIOR_LUCK = 4, 1.0


def luck_of(space: Space, objects: Array, count: int) -> float:
    """By how many standard errors a chosen group's rate is too high, on average. `objects` are in random order."""
    halves, lucks = (np.sort(objects[::2]), np.sort(objects[1::2])), [_PRIOR_LUCK] * _PRIOR_SEGMENTS
    everyone = RuleList(space, np.sort(objects))
    for seen, unseen in (halves, halves[::-1]):
        # Half of the objects give half of the evidence.
        rules = RuleList(space._replace(allowed=None), seen, strictness=0.5).fit(count)
        groups = everyone.groups(rules)
        for index in range(len(rules)):
            before, after = (space.targets[half[groups[half] == index]] for half in (seen, unseen))
            if len(after) and (spread := np.concatenate([before, after]).std()):
                lucks.append((before.mean() - after.mean()) / spread * len(before) ** 0.5)
    return max(0, float(np.mean(lucks)))


def interval(values: Array, is_numeric: bool, luck_above: float, luck_below: float) -> tuple[float, float]:
    """Wilson's interval for a rate, or Student's for a mean, with each end moved out by so many standard errors."""
    count, mean = len(values), float(values.mean())
    if not is_numeric:
        return max(0, _wilson(mean, count, -_ERRORS - luck_above)), min(1, _wilson(mean, count, _ERRORS + luck_below))
    if count == 1:
        return np.nan, np.nan
    from scipy.special import stdtrit

    errors, error = stdtrit(count - 1, 1 - RISK / 2), values.std(ddof=1) / count**0.5
    return float(mean - (errors + luck_above) * error), float(mean + (errors + luck_below) * error)


def _wilson(rate: float, count: int, errors: float) -> float:
    """The true rate from which this one would lie so many standard errors away."""
    shift = errors**2 / count
    return float((rate + shift / 2 + errors * ((rate * (1 - rate) + shift / 4) / count) ** 0.5) / (1 + shift))
