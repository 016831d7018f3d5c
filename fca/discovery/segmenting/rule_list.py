"""Builds the ordered list of rules. An object belongs to the first that it meets, or else to the rest.

A list is as good as the log-likelihood of the targets under its groups' rates, less a price for each rule. The price is
the evidence that chance alone would seldom give to any rule of that length.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ...ragged import Array
from ..risk import RISK
from .beam import MOST_CONDITIONS, Rule, Space, best_rule

# Taking the most evidence at once would swallow sharp small groups in large ones, so a group's size counts against it.
_SIZE_DISCOUNT = 0.3
# Neighbouring cuts pick out nearly the same objects, so they count as this many tries.
_TRIES_OF_A_FAMILY = 8
# To say that there is a pattern at all takes more, since the usual bar is too low for small groups with no exception.
_EVIDENCE_FOR_ANY_LIST = 1.5
# In a large table trifles are certain. A condition must also give this part of what the whole list explains.
_LEAST_PART = 0.005
_ROUNDS = 3
_TINY = 1e-9


class _Prices(NamedTuple):
    """What a rule of each length must add to the log-likelihood, and what the first must add besides."""

    by_length: list[float]
    of_any_list: float


class RuleList:
    """`strictness` scales the evidence that a rule needs."""

    def __init__(self, space: Space, objects: Array, strictness: float = 1) -> None:
        self.rules: list[Rule] = []
        self._space, self._objects = space, objects
        self._is_binary = bool(np.isin(space.targets, (0, 1)).all())
        family_sizes = np.diff(space.conditions.families, append=len(space.conditions.texts))
        tries = int(family_sizes.clip(max=_TRIES_OF_A_FAMILY).sum())
        self._evidence = [strictness * _least_evidence(tries, length) for length in range(MOST_CONDITIONS + 1)]
        self._met: dict[Rule, Array] = {}
        self._summed: dict[tuple[Rule, ...], tuple[Array, Array]] = {}

    def fit(self, most: int) -> list[Rule]:
        """Adds rules at the end, chooses each anew in the light of the others, adds some between, and repeats."""
        for _ in range(_ROUNDS):
            before = list(self.rules)
            while len(self.rules) < most and (rule := self._next_rule()) is not None:
                self.rules.append(rule)
            self._sort()
            for index in reversed(range(len(self.rules))):
                self._improve(index, replaced=1)
            for index in reversed(range(len(self.rules))):
                if len(self.rules) < most:
                    self._improve(index, replaced=0)
            if self.rules == before:
                break
        self._sort()
        while (idle := next((i for i in range(len(self.rules)) if self._is_idle(i)), None)) is not None:
            del self.rules[idle]
        return self.rules

    def groups(self, rules: list[Rule]) -> Array:
        """For every object of the table, the index of its first rule; or the number of rules, if it meets none."""
        groups = np.full(len(self._space.targets), len(rules))
        for index, rule in reversed(list(enumerate(rules))):
            if rule not in self._met:
                self._met[rule] = self._space.meeting(rule, self._objects)
            groups[self._met[rule]] = index
        return groups

    def _next_rule(self) -> Rule | None:
        """The best group with a raised rate among the rest."""
        rest = self._objects[self.groups(self.rules)[self._objects] == len(self.rules)]
        targets = self._space.targets[rest]
        count, total = len(rest), targets.sum()
        if not count or np.ptp(targets) == 0:
            return None
        rate = total / count
        prices = self._prices(_dispersion(targets, np.full(count, rate)))

        def scorer(sizes: Array, totals: Array, _: Array, length: int) -> tuple[Array, Array]:
            inside = _fit(sizes, totals) - _likelihood(sizes, totals, rate)
            outside = _fit(count - sizes, total - totals) - _likelihood(count - sizes, total - totals, rate)
            promise = np.where(totals > rate * sizes, inside.clip(0) * (count / sizes) ** _SIZE_DISCOUNT, 0)
            price = prices.by_length[length] + (0 if self.rules else prices.of_any_list)
            return promise, promise * (1 - price / (inside + outside).clip(_TINY))

        return best_rule(self._space, rest, self._space.targets, scorer)

    def _improve(self, index: int, replaced: int) -> None:
        """Looks for a rule to put at this place, instead of the one that is there if `replaced` is 1.

        The best is the one that gains most over the rates which its objects would get further down the list.
        """
        rules, targets = self.rules, self._space.targets
        groups = self.groups(rules)[self._objects]
        rates, reaching = self._rates(rules), self._objects[groups >= index]
        others = rules[:index] + rules[index + replaced :]
        if not len(reaching):
            self.rules = others
            return
        rates, later = np.delete(rates, range(index, index + replaced)), self.groups(others)
        baselines = targets * np.log(rates)[later] + (1 - targets) * np.log1p(-rates)[later]
        prices, least = self._prices(), targets[reaching].mean()

        def scorer(sizes: Array, totals: Array, baselines: Array, length: int) -> tuple[Array, Array]:
            gains = np.where(totals > least * sizes, _fit(sizes, totals) - baselines, 0)
            return gains, gains - prices.by_length[length]

        choices = [others, rules]
        if (rule := best_rule(self._space, reaching, baselines, scorer)) is not None:
            choices.append([*others[:index], rule, *others[index:]])
        self.rules = max(choices, key=lambda choice: self._worth(choice, prices))

    def _sort(self) -> None:
        """Moves a rule with a higher rate up, where that costs less than a condition does."""
        prices = self._prices()
        for start in range(1, len(self.rules)):
            for index in range(start, 0, -1):
                rules, rates = self.rules, self._rates(self.rules)
                swapped = [*rules[: index - 1], rules[index], rules[index - 1], *rules[index + 1 :]]
                loss = self._worth(rules, prices) - self._worth(swapped, prices)
                if rates[index] <= rates[index - 1] or loss >= prices.by_length[1]:
                    break
                self.rules = swapped

    def _is_idle(self, index: int) -> bool:
        """Whether a rule no longer earns its place, or its rate is no longer above that of the objects after it."""
        rules, prices = self.rules, self._prices()
        sizes, totals = self._sums(rules)
        is_raised = totals[index] * sizes[index:].sum() > totals[index:].sum() * sizes[index]
        return not is_raised or self._worth(rules[:index] + rules[index + 1 :], prices) >= self._worth(rules, prices)

    def _sums(self, rules: list[Rule]) -> tuple[Array, Array]:
        """The size and the total target of each group."""
        if (key := tuple(rules)) not in self._summed:
            groups, count = self.groups(rules)[self._objects], len(rules) + 1
            totals = np.bincount(groups, self._space.targets[self._objects], count)
            self._summed[key] = np.bincount(groups, minlength=count), totals
        return self._summed[key]

    def _rates(self, rules: list[Rule]) -> Array:
        """A little away from 0 and 1, since a group with no exception so far may yet get one."""
        sizes, totals = self._sums(rules)
        return np.asarray((totals + 0.5) / (sizes + 1))

    def _prices(self, dispersion: float | None = None) -> _Prices:
        if self._is_binary:
            dispersion = 1
        elif dispersion is None:
            rates = self._rates(self.rules)[self.groups(self.rules)[self._objects]]
            dispersion = _dispersion(self._space.targets[self._objects], rates)
        explained = float(_fit(*self._sums(self.rules)).sum() - _fit(*self._sums([])).sum())
        prices = [max(each * dispersion, k * _LEAST_PART * explained) for k, each in enumerate(self._evidence)]
        return _Prices(prices, _EVIDENCE_FOR_ANY_LIST * dispersion)

    def _worth(self, rules: list[Rule], prices: _Prices) -> float:
        """Rounded, so that the order in which numbers were added decides no tie."""
        price = sum(prices.by_length[len(rule)] for rule in rules) + (prices.of_any_list if rules else 0)
        return round(float(_fit(*self._sums(rules)).sum() - price), 6)


def _least_evidence(condition_count: int, length: int) -> float:
    """Each length takes an equal share of the risk, and so does each rule of that length."""
    tries = MOST_CONDITIONS * max(1, math.comb(condition_count, length))
    return NormalDist().inv_cdf(RISK / tries) ** 2 / 2


def _dispersion(targets: Array, rates: Array) -> float:
    """How much the targets vary, beside ones and zeros with the same rates. Chance gives that much evidence."""
    return max(float(((targets - rates) ** 2).sum() / (rates * (1 - rates)).sum()), _TINY)


def _likelihood(sizes: Array, totals: Array, rates: Array | float) -> Array:
    """The logarithm of the chance of these totals."""
    rates = np.clip(rates, _TINY, 1 - _TINY)
    return np.asarray(totals * np.log(rates) + (sizes - totals) * np.log1p(-rates))


def _fit(sizes: Array, totals: Array) -> Array:
    """The same, at each group's own rate."""
    return _likelihood(sizes, totals, totals / np.maximum(sizes, 1))
