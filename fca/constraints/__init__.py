"""Attribute-dependency formulas (Bělohlávek and Sklenář, 2005): which concepts an expert would form."""

from .formulas import Constraints, Formula
from .language import ConstraintSource, as_constraints, parse_constraints, read_constraints
from .reasoning import counter_example, entails, non_redundant

__all__ = [
    "ConstraintSource",
    "Constraints",
    "Formula",
    "as_constraints",
    "counter_example",
    "entails",
    "non_redundant",
    "parse_constraints",
    "read_constraints",
]
