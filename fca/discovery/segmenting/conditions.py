"""The conditions that a segment can be made of, such as Contract=Two year and age<16."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...context import Context
from ...ragged import Array
from ...scaling.spec import Cut


class Conditions(NamedTuple):
    """An object meets condition i if it has an attribute from starts[i] to before stops[i], in the fine context.

    The cuts of one column in one direction are a *family*, and stand together. Family f begins at `families[f]`.
    """

    texts: list[str]
    starts: Array
    stops: Array
    families: Array


class _Condition(NamedTuple):
    family: str
    text: str
    start: int
    stop: int


def conditions_of(fine: Context, left_out: Collection[str]) -> Conditions:
    """Families go by name, so that a tie falls the same way whatever the order of the columns."""
    cuts = {entry["column"]: entry["cuts"] for entry in fine.scaling if entry["scale"] == "bins"}
    first_bins: dict[str, int] = {}
    listed = []
    for number, name in enumerate(fine.attributes):
        if name in left_out:
            continue
        column = fine.origins.get(name, ("",))[0]
        # After a column's bins come the words that stood among its numbers.
        is_bin = column in cuts and number <= first_bins.setdefault(column, number) + len(cuts[column])
        if not is_bin:
            listed.append(_Condition(name, name, number, number + 1))
    for column, first in first_bins.items():
        listed += _of_bins(column, cuts[column], first)
    listed.sort(key=lambda each: each.family)
    families = [index for index, each in enumerate(listed) if not index or each.family != listed[index - 1].family]
    starts, stops = np.array([(each.start, each.stop) for each in listed], np.int64).reshape(-1, 2).T
    return Conditions([each.text for each in listed], starts, stops, np.array(families, np.int64))


def _of_bins(column: str, cuts: Sequence[Cut], first: int) -> Iterator[_Condition]:
    """The bin `first + i + 1` begins at cuts[i]."""
    stop = first + len(cuts) + 1
    if not _are_single_values(cuts):
        for edge, cut in enumerate(cuts, first + 1):
            yield _Condition(f"{column} below", f"{column}<{cut}", first, edge)
            yield _Condition(f"{column} above", f"{column}>={cut}", edge, stop)
        return
    for index, value in enumerate(cuts[::2]):
        own = first + 2 * index + 1
        yield _Condition(f"{column}={value}", f"{column}={value}", own, own + 1)
        if 0 < index < len(cuts) // 2 - 1:
            yield _Condition(f"{column} below", f"{column}<={value}", first, own + 1)
            yield _Condition(f"{column} above", f"{column}>={value}", own, stop)


def _are_single_values(cuts: Sequence[Cut]) -> bool:
    """Whether every second bin is so narrow that it holds one number."""
    pairs = zip(cuts[::2], [*cuts[1::2], None], strict=False)
    return all(not isinstance(low, str) and high == math.nextafter(low, math.inf) for low, high in pairs)
