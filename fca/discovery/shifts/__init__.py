"""Shifts: how new rows differ from earlier ones, beyond chance. docs/findings.md has the method."""

from .results import Shift, Shifts
from .telling import shifts

__all__ = ["Shift", "Shifts", "shifts"]
