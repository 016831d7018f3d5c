"""A concept in a few words, for a table that people read."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# The measures that a table of concepts shows, beside the support and the one that it is ranked by.
CHIEF_MEASURES = ("becr", "extensional_stability", "log_stability")

_LONGEST_IN_FULL = 4
_LONGEST_CAPTION = 80


def cut_caption(text: str) -> str:
    """For a node in the graph."""
    return text if len(text) <= _LONGEST_CAPTION else f"{text[: _LONGEST_CAPTION - 1]}…"


def brief_intents(concepts: "pd.DataFrame") -> list[str]:
    """For a frame of concepts, whose `attrs["chains"]` lists the nested cuts of each ordinal column, loosest first."""
    looser = {name: chain[:place] for chain in concepts.attrs.get("chains", ()) for place, name in enumerate(chain)}
    texts = []
    for intent, generators in zip(concepts["intent"], concepts["generators"], strict=True):
        # A query gives no intent for a concept that was pruned.
        if isinstance(intent, list):
            texts.append(_brief(intent, generators[0], {cut for name in intent for cut in looser.get(name, ())}))
        else:
            texts.append("")
    return texts


def _brief(intent: Sequence[str], generator: Sequence[str], looser_cuts: Collection[str]) -> str:
    """A long intent is given by its shortest generator, which picks out the same objects, and a count of the rest."""
    telling = [name for name in intent if name not in looser_cuts]
    rest = sum(name not in generator for name in telling)
    if len(telling) <= _LONGEST_IN_FULL or not generator or rest <= 1:
        return ", ".join(telling)
    return f"{', '.join(generator)} (+{rest:,} more)"
