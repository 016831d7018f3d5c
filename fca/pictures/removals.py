"""Which formulas remove which concepts."""

from collections.abc import Sequence

import numpy as np

from ..constraints.evaluation import violations
from ..context import Context
from ..formulas import Constraints
from ..formulas.clauses import clauses_on
from ..kernels.arrays import renumbered
from ..lattice.concept_set import ConceptSet
from ..lattice.incidence import incidence_of, inverse
from ..ragged import Array, Ragged


def concept_set(context: Context, intents: Sequence[Sequence[str]], supports: Sequence[int]) -> ConceptSet:
    """Any concepts of the context, whether or not a lattice kept them."""
    incidence, numbers = incidence_of(context), context.attribute_numbers
    numbered = Ragged.from_lists(sorted(numbers[name] for name in intent) for intent in intents)
    ranked = renumbered(numbered, inverse(incidence.attribute_at))
    return ConceptSet(context, incidence, ranked, np.array(supports, np.int32))


def removals(concepts: ConceptSet, constraints: Constraints) -> Array:
    """A row for each formula, which tells of each concept whether it violates it."""
    clauses = clauses_on(concepts.context, constraints)
    violated = np.zeros((len(constraints.formulas), len(concepts)), bool)
    for number in range(len(violated)):
        violated[number] = violations(concepts, [clause for clause in clauses if clause.formula == number])
    return violated
