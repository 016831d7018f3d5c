"""Going from concept to concept with no lattice. The work of each step is bounded, whatever the table's shape.

>>> import fca
>>> context = fca.Context.from_sets({"duck": ["flies", "swims"], "owl": ["flies"], "carp": ["swims"]})
>>> fliers = Group.having(Crosses(context), ["flies"])
>>> fliers.support, [each.concept.intent for each in fliers.narrower(5).groups]
(2, [['flies', 'swims']])
"""

from .crosses import Crosses
from .formulas import FormulaCheck
from .group import Group, Neighbours
from .lookup import KeyFinder, NameSearch
from .narrowing import ColumnWays, Headings, Way, ways_to_narrow
from .scores import Becr, Scores, scores_of

__all__ = [
    "Becr",
    "ColumnWays",
    "Crosses",
    "FormulaCheck",
    "Group",
    "Headings",
    "KeyFinder",
    "NameSearch",
    "Neighbours",
    "Scores",
    "Way",
    "scores_of",
    "ways_to_narrow",
]
