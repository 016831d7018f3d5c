"""Which attribute-dependency formulas remove a concept, from its counts alone."""

from collections.abc import Sequence

from ...context import Context
from ...formulas import Constraints
from ...formulas.clauses import Literal, clauses_on
from .group import Group

# In the units of `Crosses.cost_of_counts`.
_COST_OF_A_LITERAL = 300
_LEAST_BUDGET, _BUDGET_FOR_AN_OBJECT = 12_000_000, 50


class FormulaCheck:
    def __init__(self, context: Context, constraints: Constraints) -> None:
        self.formulas, self._context = constraints.formulas, context
        self._clauses = clauses_on(context, constraints) if self.formulas else []

    def broken_by(self, group: Group) -> list[str]:
        """The text of each formula that the concept violates."""
        broken = dict.fromkeys(
            self.formulas[clause.formula].text
            for clause in self._clauses
            if any(self._holds(each, clause.on_objects, group) for each in clause.left)
            and not any(self._holds(each, clause.on_objects, group) for each in clause.right)
        )
        return list(broken)

    def broken_by_adding(self, group: Group, attributes: Sequence[str]) -> dict[str, list[str]] | None:
        """For each attribute, the formulas broken by the group narrowed to it. None if that would be too costly."""
        if not self.formulas:
            return {}
        literals = sum(len(clause.left) + len(clause.right) for clause in self._clauses)
        cost = len(attributes) * (group.crosses.cost_of_counts + _COST_OF_A_LITERAL * literals)
        if cost > max(_LEAST_BUDGET, _BUDGET_FOR_AN_OBJECT * group.crosses.object_count):
            return None
        numbers = self._context.attribute_numbers
        return {name: self.broken_by(group.with_attribute(numbers[name])) for name in attributes}

    def _holds(self, literal: Literal, on_objects: bool, group: Group) -> bool:
        context = self._context
        if not on_objects:
            holders = group.counts[context.attribute_numbers[literal.name]]
            return bool(holders == (0 if literal.negated else group.support))
        number = context.object_numbers[literal.name]
        if literal.negated:
            return set(group.intent).isdisjoint(context.rows.at(number).tolist())
        return bool(group.extent >> number & 1)
