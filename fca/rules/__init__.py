"""Exact rules, association rules and the Duquenne–Guigues basis."""

from .mining import rules_of
from .table import Rules

__all__ = ["Rules", "rules_of"]
