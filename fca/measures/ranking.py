"""Which concepts a ranking considers. Python and Cypher both rank by these terms."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral

from ..errors import InputError
from . import require_measure

Support = int | str

_DEFAULT_FLOOR = "1%"


def support_count(support: Support, object_count: int) -> int:
    """A number of objects, from a count or from a percentage such as "2.5%", which is rounded up."""
    text = str(support).strip()
    if isinstance(support, Integral | str) and re.fullmatch(r"[0-9]+", text):
        # Every larger count means the same, and must still fit a machine word.
        return min(int(text), 1 << 62)
    share = re.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+) *%", text)
    if share and Fraction(share[1]) <= 100:
        return math.ceil(Fraction(share[1]) * object_count / 100)
    raise InputError(
        f"a minimum support is a whole number of objects, such as 10, or a percentage up to 100, such as "
        f"2.5%; got {support!r}"
    )


@dataclass(frozen=True)
class Ranking:
    """`limit=None` asks for every concept, trivial and rare ones too."""

    by: str = "becr"
    limit: int | None = 10
    min_support: Support | None = None
    min_size: int = 0
    max_size: int | None = None
    having: Sequence[str] = ()
    lacking: Sequence[str] = ()

    def __post_init__(self) -> None:
        require_measure(self.by)
        support_count(self.min_support or 0, 0)
        for name, number in (
            ("number of concepts", self.limit),
            ("intent size", self.min_size),
            ("intent size", self.max_size),
        ):
            if number is not None and not 0 <= number < 1 << 31:
                raise InputError(f"the {name} must be between 0 and 2,147,483,647; got {number}")
        for side in ("having", "lacking"):
            names = getattr(self, side)
            object.__setattr__(self, side, [names] if isinstance(names, str) else list(names))

    @property
    def named_attributes(self) -> list[str]:
        return [*self.having, *self.lacking]

    def floor(self, object_count: int, built_with: int) -> int:
        """The least support ranked, in a lattice that was built with the given minimum support."""
        if self.min_support is not None:
            return support_count(self.min_support, object_count)
        return 0 if built_with or self.limit is None else support_count(_DEFAULT_FLOOR, object_count)

    def notes(self, object_count: int, built_with: int) -> list[str]:
        """What the ranking leaves out without having been asked to."""
        floor = self.floor(object_count, built_with)
        if self.min_support is None and floor > 1:
            return [
                f"Concepts with under {_DEFAULT_FLOOR} of the objects ({floor:,}) are left out; "
                "give a minimum support to change that."
            ]
        if self.min_support is not None and max(floor, 1) < built_with:
            return [f"This lattice holds no concept with under {built_with:,} objects; they were pruned."]
        return []
