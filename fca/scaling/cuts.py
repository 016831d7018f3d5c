"""Cut points for a column of numbers or dates. A value at a cut belongs above it."""

from decimal import ROUND_FLOOR, Context

import numpy as np

from ..ragged import Array
from .quantities import Quantities
from .spec import Cut

QUARTILES = 4
_READABLE_DIGITS = 6
_DAY = 86_400
_MONTH = 30 * _DAY


def cuts_by(method: str, quantities: Quantities, bins: int) -> list[Cut]:
    values = np.sort(quantities.values)
    values = values[np.searchsorted(values, -np.inf, "right") : np.searchsorted(values, np.inf)]
    if not len(values):
        return []
    low, high = float(values[0]), float(values[-1])
    if method == "values":
        return list(map(quantities.cut_at, np.unique(values).tolist()))
    if method == "width":
        points = [float(f"{low + (high - low) * step / bins:.12g}") for step in range(1, bins)]
    else:
        points = _quantiles(values, bins)
    if quantities.are_dates:
        unit = _DAY if high - low > _MONTH else 1
        points = [float(point // unit * unit) for point in points]
    else:
        points = [_shortened(point, values) for point in points]
    return [quantities.cut_at(point) for point in sorted(set(points)) if point > low]


def _quantiles(values: Array, bins: int) -> list[float]:
    """Values of the column. Where ties would leave a bin empty, its cut moves up to the next value."""
    points, previous = [], values[0]
    for step in range(1, bins):
        point = values[len(values) * step // bins]
        if point <= previous:
            above = np.searchsorted(values, point, "right")
            if above == len(values) or values[above] <= previous:
                continue
            point = values[above]
        points.append(float(point))
        previous = point
    return points


def _shortened(point: float, values: Array) -> float:
    """The point without the digits that make no difference to these values, if it has many."""
    if point.is_integer():
        return point
    below = np.searchsorted(values, point)
    rounded = (
        float(Context(digits, ROUND_FLOOR).create_decimal(repr(point))) for digits in range(_READABLE_DIGITS, 17)
    )
    return next((short for short in rounded if np.searchsorted(values, short) == below), point)
