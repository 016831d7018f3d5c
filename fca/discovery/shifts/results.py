"""Shifts as users hold them."""

from dataclasses import dataclass

from ..listing import Listing

COMMONER, RARER, BROKEN_RULE = "commoner", "rarer", "broken rule"


@dataclass(frozen=True)
class Shift:
    """Of the `size` new rows, `support` have all the `attributes`. That is the share `rate`; before, `base_rate`.

    The `kind` is "commoner", "rarer" or "broken rule". For a broken rule, `support` counts the new rows that have the
    `premise` and lack the `conclusion`, and `attributes` are the premise and what they all have instead, if that is
    told. `objects` names the first few of the `support` rows. `p_value` is corrected for the search.
    """

    rank: int
    kind: str
    text: str
    attributes: list[str]
    support: int
    size: int
    rate: float
    base_rate: float
    p_value: float
    premise: list[str]
    conclusion: list[str]
    objects: list[str]

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False, repr=False)
class Shifts(Listing[Shift]):
    """A list of `Shift`. `context` has the new rows. `notes` says why there is none, or what was left out."""

    item_type = Shift
