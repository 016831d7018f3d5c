"""The report's numbers as text, and each measure in a line for someone who knows only the table."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..discovery.sentences import percentage
from ..measure_table import BOUNDED
from ..records import is_null, printable
from .lettering import shortened

_LONGEST_TEXT = 300

MEANINGS = {
    "support": "How many rows are in the group.",
    "frequency": "Their share of all rows.",
    "level": "How many steps down the diagram it lies.",
    "generator_count": "How many shortest descriptions pick out these same rows.",
    "becr": "From 0 to 1: high if the group's values are essential to it, and it has several short descriptions.",
    "becr_alpha": "The half of BECR that counts essential values.",
    "becr_beta": "The half of BECR that counts short descriptions.",
    "becr_literal": "BECR by the letter of its paper's formula.",
    "extensional_stability": "From 0 to 1: the chance that a random part of its values still picks out the same rows.",
    "intensional_stability": "From 0 to 1: the chance that a random part of its rows has nothing more in common.",
    "log_stability": "Roughly how many rows would have to go for the group to merge with a smaller one.",
    "delta": "The fewest rows whose loss would merge the group with a smaller one.",
    "leverage": "Its share of all rows, less the share that it would have if its values were unrelated.",
    "robustness": "The chance that the group remains when some rows are dropped at random.",
    "lift": "How many times as large it is as it would be if its values were unrelated.",
    "target_rate": "The share of its rows that have the target.",
    "target_gain": "Its rows with the target, less those that the overall rate would give, as a share of all rows.",
    "separation": "From 0 to 1: how little its rows and values have to do with the rest of the table.",
    "probability": "The chance that the group would arise if values fell at random.",
    "cue_validity": "How well its values, one at a time, point to this group.",
    "category_utility": "How much better a row's values can be guessed once it is known to be in the group.",
}


def meaning(measure: str) -> str:
    return MEANINGS.get(measure, "A measure of your own.")


def measure_name(measure: str) -> str:
    return measure.replace("becr", "BECR").replace("_", " ")


def number(value: Any, rounds_whole: bool = True) -> str:
    if is_null(value) or value is pd.NA:
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if abs(value) < 1e12 and (isinstance(value, int) or (rounds_whole and float(value).is_integer())):
        return f"{value:,.0f}"
    return f"{value:,.4f}" if value == 0 or 1e-3 <= abs(value) < 1e6 else f"{value:.1e}"


def score(concept: Mapping[str, Any], measure: str) -> str:
    """An unknown stability is given by its bounds, never as a value."""
    value = concept.get(measure)
    lower, upper = (concept.get(f"{measure}_{end}") for end in ("lower", "upper"))
    if is_null(value) and measure in BOUNDED and not is_null(lower):
        return f"{number(lower)} to {number(upper)}"
    if measure == "target_rate" and value is not None and not is_null(value):
        return percentage(value)
    return number(value, rounds_whole=False)


def sort_value(concept: Mapping[str, Any], measure: str) -> str:
    """As in a ranking, an unknown value counts as its lower bound. JavaScript reads the result."""
    known = (value for value in (concept.get(measure), concept.get(f"{measure}_lower")) if not is_null(value))
    return str(next(known, -math.inf)).replace("inf", "Infinity")


def text(value: Any, longest: int = _LONGEST_TEXT) -> str:
    return printable(shortened(str(value), longest))


def share(count: int, total: int) -> str:
    return percentage(count / max(total, 1))


FILTERS = {each.__name__: each for each in (meaning, measure_name, number, percentage, score, share, sort_value, text)}
