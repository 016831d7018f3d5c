"""Attribute exploration: finds the rules of a whole field, not only of the examples at hand, by asking an expert.

Each question is an implication that all examples so far obey. The expert accepts it, or gives a counter-example.
At the end the accepted implications are the field's Duquenne–Guigues basis: every true implication follows from
them, and every false one has a counter-example.

Bernhard Ganter and Sergei Obiedkov, *Conceptual Exploration*, Springer, 2016. doi:10.1007/978-3-662-49291-8

>>> import fca
>>> exploration = fca.explore({"duck": ["flies", "swims"], "carp": ["swims"]})
>>> exploration.question.text
'Everything has “swims”'
>>> exploration.refute("owl", ["flies"])
>>> exploration.finished
True
"""

from os import PathLike
from typing import Any, Unpack

from ..readers import read_context
from ..reading_options import ReadingOptions
from .dialogue import Exploration
from .experts import TableExpert
from .implication import Implication

__all__ = ["Exploration", "Implication", "explore"]


def explore(
    context: Any, expert: Any = None, *, state: str | PathLike[str] | None = None, **reading: Unpack[ReadingOptions]
) -> Exploration:
    """Explores the attributes of a context, or of any source of `read_context`. Its rows are the first examples.

    The `expert` is a function, as `Exploration.ask` describes, or another source, which answers from its rows. With
    none, the result waits at its first question. With a `state` file, each answer is saved at once, and an
    exploration that was stopped goes on. The `reading` options apply to both sources.
    """
    examples = read_context(context, **reading)
    if expert is not None and not callable(expert):
        # The expert must speak of the same attributes, however its own values lie.
        pinned = [entry | {"pinned": True} for entry in examples.scaling]
        expert = TableExpert(read_context(expert, reuse=pinned, **reading), examples)
    exploration = Exploration(examples, state)
    if expert is not None:
        exploration.ask(expert)
    return exploration
