"""Where the text in the search box leads."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..concept import Concept
from ..discovery.navigation import Group
from ..text import tidy
from .explorer import Explorer

_MOST_LISTED = 30
_KEY = re.compile(r"[0-9a-f]{16}")


class Matches(NamedTuple):
    """The first attributes, each with its number of objects, and the first objects, whose names have the text."""

    attributes: list[tuple[str, int]]
    attribute_total: int
    objects: list[str]
    object_total: int
    is_key: bool


def destination(explorer: Explorer, typed: str) -> Sequence[str] | None:
    """The attributes of the one group that the text names: as a list of attributes, as an object, or as a key."""
    context = explorer.context
    text = typed if typed in context.attribute_numbers or typed in context.object_numbers else tidy(typed)
    attributes, is_object = _attributes_in(text, explorer), text in context.object_numbers
    if attributes and is_object:
        return None
    if is_object:
        return attributes_for_object(explorer, text)
    if attributes:
        return attributes
    if _KEY.fullmatch(key := text.lower()) and (intent := explorer.keys.intent(key)) is not None:
        return _shortened(explorer, intent)
    return None


def attributes_for_object(explorer: Explorer, name: str) -> Sequence[str]:
    context = explorer.context
    return _shortened(explorer, Concept(context, context.rows.at(context.object_numbers[name])).intent)


def matches(explorer: Explorer, text: str) -> Matches:
    context, totals = explorer.context, explorer.crosses.totals
    attributes = np.flatnonzero(explorer.attribute_search.matches(text))
    commonest = attributes[np.argsort(-totals[attributes], kind="stable")][:_MOST_LISTED]
    objects = np.flatnonzero(explorer.object_search.matches(text))
    return Matches(
        [(context.attributes[each], int(totals[each])) for each in commonest.tolist()],
        len(attributes),
        [context.objects[each] for each in objects[:_MOST_LISTED].tolist()],
        len(objects),
        bool(_KEY.fullmatch(tidy(text).lower())),
    )


def _attributes_in(text: str, explorer: Explorer) -> list[str]:
    """One name, or an intent as tables and sentences print it, or as JSON."""
    readings = [[text], text.split(", "), re.split(r"\s*,\s*|\s+and\s+", text)]
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(text), list):
            readings.append(list(map(str, listed)))
    known = explorer.context.attribute_numbers
    return next((names for names in readings if all(name in known for name in names)), [])


def _shortened(explorer: Explorer, intent: Sequence[str]) -> list[str]:
    """Fewer attributes that pick out the same objects, so that removing any of them widens the group."""
    return [explorer.context.attributes[each] for each in Group.having(explorer.crosses, intent).generator()]
