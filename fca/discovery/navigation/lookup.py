"""Finding attributes and objects by a part of their name, and concepts by their key."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...concept import Concept
from ...context import Context
from ...kernels.arrays import sums
from ...ragged import Array
from ...text import tidy


class NameSearch:
    """Ignores case. Text is sought at the start of words, so `male` does not find `female`, and only then anywhere."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = _lowered(names)
        self._words = _with_marked_words(self._names)

    def matches(self, text: str) -> Array:
        """For each name, whether it has the text."""
        sought = _lowered([tidy(text)])
        found = pc.match_substring(self._words, _with_marked_words(sought)[0].as_py())
        if not found.true_count:
            found = pc.match_substring(self._names, sought[0].as_py())
        return np.asarray(found)


def _lowered(names: Sequence[str]) -> pa.Array:
    return pc.utf8_lower(pa.array(names, pa.large_string()))


def _with_marked_words(names: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(names, r"[\pL\pN]+", "\x01\\0")


class KeyFinder:
    """A key is a digest, so only a concept that has been met can be found by it.

    Met are the concepts given to `remember`, those of single objects, and whichever `elsewhere` gives the intent of.
    """

    def __init__(self, context: Context, elsewhere: Callable[[str], Sequence[str] | None]) -> None:
        self._context, self._elsewhere = context, elsewhere
        self._met: dict[str, Array] = {}

    def remember(self, concept: Concept) -> None:
        self._met[concept.key] = concept.attribute_numbers

    def intent(self, key: str) -> Sequence[str] | None:
        """For 16 hex digits in lower case."""
        context = self._context
        if key in self._met:
            return Concept(context, self._met[key]).intent
        if len(objects := np.flatnonzero(self._object_keys == np.uint64(int(key, 16)))):
            return Concept(context, context.rows.at(objects[0])).intent
        return self._elsewhere(key)

    @cached_property
    def _object_keys(self) -> Array:
        return sums(self._context.rows, self._context.attribute_keys).view(np.uint64)
