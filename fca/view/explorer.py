"""What the explorer knows of its table before the first page is asked for."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from ..context import Context
from ..discovery.findings import findings
from ..discovery.navigation import Crosses, FormulaCheck, Group, Headings, KeyFinder, NameSearch, scores_of
from ..discovery.segmenting.target import target_in
from ..formulas import Constraints, parse_constraints
from .largest import LargestConcepts

_NO_FORMULAS = Constraints(())
_REMEMBERED_FORMULAS = 16


class Explorer:
    """`name` is what the table is, or would be, called in the graph.

    `published_intent` gives the intent of a key in the graph, or None. Only a published dataset has it.
    """

    def __init__(
        self,
        context: Context,
        name: str,
        *,
        target: str | None = None,
        constraints: Constraints | None = None,
        published_intent: Callable[[str], Sequence[str] | None] | None = None,
    ) -> None:
        self.context, self.name, self.is_published = context, name, published_intent is not None
        self.target = None if target is None else target_in(context, None, target).name
        self.target_number = None if self.target is None else context.attribute_numbers[self.target]
        self.formulas = str(constraints or _NO_FORMULAS)
        self.findings = findings(context, about=self.target, constraints=constraints)
        self.crosses, self.headings = Crosses(context), Headings(context)
        self.attribute_search, self.object_search = NameSearch(context.attributes), NameSearch(context.objects)
        self.formula_check = lru_cache(_REMEMBERED_FORMULAS)(self._formula_check)
        self.largest = LargestConcepts(context)
        self.keys = KeyFinder(context, published_intent or self.largest.intent)
        for concept in self.findings.concepts:
            self.keys.remember(concept)
        self.everyone = Group(self.crosses, self.crosses.everyone)
        # Names are indexed and kernels loaded now, so that no click waits for them.
        _ = context.object_numbers
        if self.everyone.support:
            scores_of(self.everyone)

    def rate_in(self, group: Group) -> float | None:
        """The share of the group that has the target."""
        if self.target_number is None or not group.support:
            return None
        return group.holders(self.target_number) / group.support

    def _formula_check(self, text: str) -> FormulaCheck:
        # Never `as_constraints`, which would take the text for the name of a file.
        return FormulaCheck(self.context, parse_constraints(text))
