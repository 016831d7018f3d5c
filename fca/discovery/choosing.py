"""Chooses findings in turn, each the most surprising given those before it."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..context import Context
from ..lattice.closure import closures_of
from ..lattice.columns import columns_of, extent_sizes
from ..lattice.incidence import incidence_of, inverse
from ..measures.measured import MeasuredConcepts
from ..ragged import Array, Ragged
from ..selection import Selection
from .candidates import CONCLUSION, FIRST, LONG_PREMISE_WEIGHT, PREMISE_SUPPORT, SECOND, SUPPORT, bars_of, candidates_of
from .evidence import is_associated, log_fisher, log_tries
from .novelty import Reader, pool_of
from .pairs import common_pairs
from .risk import RISK
from .roles import Role
from .variables import survey

if TYPE_CHECKING:
    from ..formulas.clauses import Clause

_MOST_FACTS_OF_A_PREMISE = 5
# What a table is about matters more to its owner than how its other columns hang together.
_OUTCOME_WEIGHT = 6
# A rule with under this share of the exceptions that chance would give is most often one that the owner knows.
_RARE_EXCEPTIONS = 0.07
# Findings are about the same group if they share this much of the objects that either has.
_SAME_GROUP = 0.9
_KEPT_IN_JOINING = 0.8
_ROUNDS_FOR_A_PLACE = 8
_TESTED_AT_ONCE = 512


class _Fact(NamedTuple):
    """One candidate that was chosen, in ranks.

    It `is_certain` if it has next to no exceptions and is about no outcome, like "a snowy mountain is a mountain".
    """

    premise: tuple[int, ...]
    conclusion: int
    support: int
    log_p: float
    is_outcome: bool
    is_certain: bool


class Statement(NamedTuple):
    """The facts that share a premise. `support` objects have it and the whole `conclusion`.

    The attributes in `also` are commoner there too, but in other objects than those.
    """

    premise: list[int]
    conclusion: list[int]
    also: list[int]
    support: int
    log_p: float
    is_certain: bool


class Search:
    """The state of one search. Attributes go by rarity and then by key, so the table's order changes nothing."""

    def __init__(self, context: Context, about: str | None, clauses: "Sequence[Clause]") -> None:
        counts = np.bincount(context.rows.values, minlength=context.shape[1])
        self.context, self._clauses = context, clauses
        self.incidence = incidence_of(context, inverse(np.lexsort([context.attribute_keys, counts])))
        self._bits, pairs = columns_of(self.incidence), common_pairs(self.incidence)
        self.survey = survey(context, self.incidence, self._bits, pairs, about)
        self.bars = bars_of(self.survey.variables, pairs)
        candidates = candidates_of(self.incidence, self.survey.variables, pairs, self.bars)
        self._pool = pool_of(candidates, self.bars, self._weights(candidates))
        self._reader = Reader(self._bits, self.survey)
        self._is_untested = np.full(len(candidates), bool(clauses))

    def statements(self, limit: int) -> list[Statement]:
        """Those about an outcome come first, and otherwise each after those that were found before it.

        Up to `limit` are not certain. The certain ones that were met on the way come last.
        """
        stories: list[list[_Fact]] = []
        everything = np.arange(len(self._pool.weights))
        for _ in range(_ROUNDS_FOR_A_PLACE * limit):
            if (best := self._best(everything)) is None:
                break
            fact = self._fact(self._narrowed(best))
            story = next((each for each in stories if each[0].premise == fact.premise and _has_room(each, fact)), None)
            if story is not None:
                story.append(fact)
            elif not self._is_same_group(fact, [each for story in stories for each in story]):
                stories.append([fact])
            if sum(not _is_certain(story) for story in stories) >= limit:
                break
            self._reader.learn(fact.premise, fact.conclusion)
        stories.sort(key=lambda story: (not any(fact.is_outcome for fact in story), _is_certain(story)))
        return list(map(self._statement, stories))

    def supports(self, sets: Sequence[Sequence[int]]) -> list[int]:
        return list(extent_sizes(self._bits, Ragged.from_lists(map(sorted, sets))).tolist())

    def concepts(self, sets: Sequence[Sequence[int]]) -> MeasuredConcepts:
        """The concept of each set of attributes."""
        intents = closures_of(self.incidence.rows, self._bits, Ragged.from_lists(sets))
        supports = np.array(self.supports(sets), np.int32)
        return MeasuredConcepts(self.context, self.incidence, intents, supports, Selection(picks=("are no finding",)))

    def _weights(self, candidates: Array) -> Array:
        conclusions = candidates[:, CONCLUSION].astype(np.int64)
        base_rates = self.incidence.columns.sizes()[conclusions] / max(self.incidence.object_count, 1)
        # The share of a group's cases that the base rate does not account for, so that a sharp contrast wins.
        weights = 1 - base_rates * candidates[:, PREMISE_SUPPORT] / candidates[:, SUPPORT]
        weights[candidates[:, FIRST] != candidates[:, SECOND]] *= LONG_PREMISE_WEIGHT
        weights[self.survey.variables.roles[conclusions] >= Role.OUTCOME] *= _OUTCOME_WEIGHT
        return np.asarray(weights)

    def _best(self, among: Array) -> int | None:
        """The most surprising candidate that the formulas allow, and that passes the exact test."""
        while (best := self._reader.most_surprising(self._pool, among)) is not None:
            if self._is_untested[best]:
                waiting = among[(among >= best) & self._is_untested[among]][:_TESTED_AT_ONCE]
                sets = [set(each) for each in self._pool.attributes[waiting].tolist()]
                self._pool.weights[waiting[~self._are_compatible(list(map(sorted, sets)))]] = 0
                self._is_untested[waiting] = False
            elif self._fact(best).log_p > math.log(RISK):
                self._pool.weights[best] = 0
            else:
                break
        return best

    def _narrowed(self, best: int) -> int:
        """If one attribute goes with another only where a third is present, the finding is about all three."""
        attributes = self._pool.attributes
        a, b, y = attributes[best].tolist()
        if a != b:
            return best
        holds_both = (attributes == a).any(axis=1) & (attributes == y).any(axis=1)
        wider = self._best(np.flatnonzero(holds_both & (attributes[:, FIRST] != attributes[:, SECOND])))
        if wider is None:
            return best
        (third,) = set(attributes[wider].tolist()) - {a, y}
        sets: list[list[int]] = [[], [a], [y], [a, y]]
        with_third = self.supports([[*each, third] for each in sets])
        total, given, concluded, both = np.subtract(self.supports(sets), with_third).tolist()
        return best if is_associated(total, given, concluded, both, self.bars.single) else wider

    def _fact(self, candidate: int) -> _Fact:
        """With two conditions, each must matter among the objects that meet the other."""
        a, b, y = self._pool.attributes[candidate].tolist()
        given, both = int(self._pool.premise_supports[candidate]), int(self._pool.supports[candidate])
        groups = [[]] if a == b else [[], [a], [b]]
        sizes = zip(self.supports(groups), self.supports([[*group, y] for group in groups]), strict=True)
        log_p = max(log_fisher(total, given, concluded, both) for total, concluded in sizes)
        log_p += log_tries(self.survey.variables.searched, 1) if a == b else log_tries(self.bars.paired_count, 2)
        exceptions_by_chance = given * (1 - len(self.incidence.columns.at(y)) / self.incidence.object_count)
        is_outcome = bool(self.survey.variables.roles[y] >= Role.OUTCOME)
        is_certain = not is_outcome and given - both < _RARE_EXCEPTIONS * exceptions_by_chance
        return _Fact(tuple(sorted({a, b})), y, both, log_p, is_outcome, is_certain)

    def _is_same_group(self, new: _Fact, told: Sequence[_Fact]) -> bool:
        """Whether a fact only describes anew the objects of an earlier one. Their outcome is still worth telling."""
        others = [each for each in told if each.is_outcome or not new.is_outcome]
        shared = self.supports(
            [list({*new.premise, new.conclusion, *each.premise, each.conclusion}) for each in others]
        )
        unions = (new.support + each.support - both for each, both in zip(others, shared, strict=True))
        return any(both >= _SAME_GROUP * union for both, union in zip(shared, unions, strict=True))

    def _statement(self, story: Sequence[_Fact]) -> Statement:
        """Conclusions share one rate while it stays true of most of the group. An outcome keeps a rate of its own."""
        first, *others = sorted(story, key=lambda fact: not fact.is_outcome)
        premise, conclusion, also, support = list(first.premise), [first.conclusion], [], first.support
        for fact in others:
            everything = [*premise, *conclusion, fact.conclusion]
            joint, given = self.supports([everything, premise])
            least = max(given / 2, _KEPT_IN_JOINING * max(support, fact.support), self.survey.variables.min_support)
            if joint >= least and not first.is_outcome and self._are_compatible([everything])[0]:
                conclusion.append(fact.conclusion)
                support = joint
            else:
                also.append(fact.conclusion)
        return Statement(premise, conclusion, also, support, max(fact.log_p for fact in story), _is_certain(story))

    def _are_compatible(self, sets: Sequence[Sequence[int]]) -> Array:
        if not self._clauses:
            return np.ones(len(sets), bool)
        from ..constraints.evaluation import violations

        return ~violations(self.concepts(sets), self._clauses)


def _has_room(story: Sequence[_Fact], fact: _Fact) -> bool:
    """An outcome leads its sentence, so two of them cannot share one."""
    return len(story) < _MOST_FACTS_OF_A_PREMISE and not (fact.is_outcome and any(each.is_outcome for each in story))


def _is_certain(story: Sequence[_Fact]) -> bool:
    return all(fact.is_certain for fact in story)
