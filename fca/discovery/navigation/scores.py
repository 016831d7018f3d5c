"""One concept's scores, with the reason for its BECR. docs/measures.md has the definitions."""

import math
from typing import NamedTuple

import numpy as np

from ...lattice.faces import Faces
from ...lattice.generators import generator_pieces, generators_of
from ...measures import extensional
from ...pool import in_calling_thread
from ...ragged import Array, Ragged
from .group import Group

# BECR counts no more generators than the intent has attributes, and so many are listed whatever the cap.
_GENERATOR_CAP = 10
# Stability takes time that is exponential in the fewer of the faces and the attributes.
_MOST_FOR_STABILITY = 40


class Becr(NamedTuple):
    """Alpha counts the `base` attributes or, if there are none, the `equivalent` ones. Beta counts generators.

    Here a lone attribute with just the concept's objects is equivalent too, since alpha counts it. The `generators`
    come shortest first, and there are more unless they `are_all`.
    """

    alpha: float
    beta: float
    base: list[str]
    equivalent: list[str]
    generators: list[list[str]]
    are_all: bool

    @property
    def score(self) -> float:
        return (self.alpha + self.beta) / 2


class Scores(NamedTuple):
    """None stands for a score that is too costly. `log_stability` is a lower and an upper bound.

    `expected` is the support that the intent would have if its attributes were independent.
    """

    expected: float
    leverage: float
    delta: int
    log_stability: tuple[float, float]
    extensional_stability: float | None
    becr: Becr | None


def scores_of(group: Group) -> Scores:
    """For a group that has objects."""
    count, chance = group.crosses.object_count, _chance(group)
    losses = group.support - group.counts[group.counts < group.support]
    delta, stability, becr = int(losses.min(initial=group.support)), None, None
    with in_calling_thread(True):
        bounds = _log_stability(group, losses, delta)
        if group.wider.are_all:
            uppers = Ragged.from_lists(each.intent for each in group.wider.groups)
            stability, becr = _share_outside(uppers, group.intent, len(group.counts)), _becr(group, _faces(uppers))
    return Scores(count * chance, group.support / count - chance, delta, bounds, stability, becr)


def _chance(group: Group) -> float:
    """Of the nested cuts of an ordinal column, only the tightest counts."""
    context, counted = group.crosses.context, set(group.concept.intent)
    for chain in context.chains:
        counted.difference_update([name for name in chain if name in counted][:-1])
    numbers = sorted(context.attribute_numbers[name] for name in counted)
    return float(np.prod(group.crosses.totals[numbers] / group.crosses.object_count))


def _log_stability(group: Group, losses: Array, delta: int) -> tuple[float, float]:
    """`losses` counts, for each other attribute, the objects that lack it. Without those the intent would grow."""
    if not len(losses):
        return math.inf, math.inf
    if group.support <= _MOST_FOR_STABILITY and (narrower := group.narrower(_MOST_FOR_STABILITY)).are_all:
        extents = Ragged.from_lists([each.object_numbers.tolist() for each in narrower.groups] or [[]])
        if share := _share_outside(extents, group.object_numbers.tolist(), group.crosses.object_count):
            return -math.log2(1 - share), -math.log2(1 - share)
    # The sum of the chances of the losses overstates the risk, and the largest of them understates it.
    return max(delta - math.log2(np.exp2(delta - losses).sum()), 0), delta


def _share_outside(parts: Ragged, whole: list[int], member_count: int) -> float | None:
    """The share of the whole's subsets that lie inside none of the parts. Both stabilities are such a share."""
    # A part that lacks just one member costs nothing, and every other part has that member.
    easy = np.count_nonzero(parts.sizes() == len(whole) - 1)
    if min(parts.length, len(whole)) - easy > _MOST_FOR_STABILITY:
        return None
    found = extensional.from_faces(Ragged.from_lists([whole]), member_count, [_faces(parts)])
    share = float(found["extensional_stability"][0])
    return None if math.isnan(share) else share


def _faces(parts: Ragged) -> Faces:
    """Those of a single concept."""
    return Faces(0, Ragged.from_lists([range(parts.length)]), parts)


def _becr(group: Group, faces: Faces) -> Becr | None:
    size, names = len(group.intent), group.crosses.context.attributes
    if size > group.affordable_passes:
        return None
    found = generators_of(generator_pieces(Ragged.from_lists([group.intent]), len(names), faces, _GENERATOR_CAP))
    generators = [[names[each] for each in found.sets.at(row).tolist()] for row in range(found.sets.length)]
    base = [names[each] for each in group.intent if _is_base(group, each)]
    equivalent = [names[each] for each in group.intent if size > 1 and group.crosses.totals[each] == group.support]
    counted = min(len(generators), size) if len(generators) > 1 else int(len(generators[0]) < size)
    alpha, beta = len(base or equivalent) / max(size, 1), counted / max(size, 1)
    return Becr(alpha, beta, base, equivalent, generators, bool(found.complete[0]))


def _is_base(group: Group, attribute: int) -> bool:
    """Whether some object lacks the attribute, but has all of the intent that does not strictly imply it."""
    crosses = group.crosses
    own = crosses.column(attribute)
    lacking = crosses.everyone ^ own
    for other in group.intent:
        column = crosses.column(other)
        is_stronger = column != own and column & own == column
        if other != attribute and not is_stronger:
            lacking &= column
            if not lacking:
                break
    return bool(lacking)
