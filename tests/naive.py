"""Slow, obvious versions of everything the kernels compute, straight from the definitions."""

import hashlib
import math
from fractions import Fraction
from itertools import chain, combinations


def subsets(items):
    items = sorted(items)
    return map(frozenset, chain.from_iterable(combinations(items, size) for size in range(len(items) + 1)))


def minimal(sets):
    sets = set(sets)
    return {one for one in sets if not any(other < one for other in sets)}


def ratio(top, bottom):
    return Fraction(top) / bottom if bottom else math.nan


def key(intent):
    total = sum(int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], "big") for name in intent)
    return f"{total % 2**64:016x}"


def covers(intents):
    """(lower, upper) pairs."""
    return {(lower, upper) for upper in intents for lower in minimal(each for each in intents if upper < each)}


def levels(intents):
    level = {}
    for intent in sorted(intents, key=len):
        level[intent] = max((level[upper] + 1 for upper in level if upper < intent), default=0)
    return level


class Naive:
    def __init__(self, context):
        self.attributes = frozenset(context.attributes)
        self.rows = {
            name: frozenset(context.attributes[number] for number in context.rows.at(row))
            for row, name in enumerate(context.objects)
        }
        self.columns = {name: self.extent({name}) for name in self.attributes}

    def extent(self, attributes):
        return frozenset(name for name, row in self.rows.items() if row >= attributes)

    def intent(self, objects):
        return self.attributes.intersection(*(self.rows[name] for name in objects))

    def closure(self, attributes):
        return self.intent(self.extent(attributes))

    def intents(self, min_support=0):
        found = {self.attributes}
        for row in self.rows.values():
            found |= {row & intent for intent in found}
        return {intent for intent in found if len(self.extent(intent)) >= min_support}

    def generating_sets(self, intent):
        extent = self.extent(intent)
        return [subset for subset in subsets(intent) if self.extent(subset) == extent]

    def alpha(self, intent, literal):
        def is_base(m):
            column = self.columns[m]
            weaker = {y for y in intent if self.columns[y] < column or (literal and self.columns[y] == column)}
            return m not in self.closure(intent - weaker - {m})

        extent = self.extent(intent)
        equivalent = sum(self.columns[m] == extent and len(intent) > 1 for m in intent)
        return Fraction(sum(map(is_base, intent)) or equivalent, max(len(intent), 1))

    def object_measures(self, intent):
        """Those that take time exponential in the extent, but not in the intent."""
        extent, count = self.extent(intent), len(self.rows)
        stability = Fraction(sum(self.intent(kept) == intent for kept in subsets(extent)), 2 ** len(extent))
        held = max((len(extent & self.columns[m]) for m in self.attributes - intent), default=0)
        frequency = len(extent) / count if count else math.nan
        return {
            "support": len(extent),
            "frequency": frequency,
            "trivial": len(extent) in (0, count),
            "intensional_stability": stability,
            "log_stability": math.inf if stability == 1 else -math.log2(1 - stability),
            "delta": len(extent) - held,
            "leverage": frequency - math.prod(len(self.columns[m]) / max(count, 1) for m in intent),
            "becr_alpha": self.alpha(intent, literal=False),
        }

    def measures(self, intent):
        generating = self.generating_sets(intent)
        generators = minimal(generating)
        if len(generators) > 1:
            beta = min(Fraction(len(generators), len(intent)), 1)
        else:
            beta = Fraction(generators != {intent}, max(len(intent), 1))
        return self.object_measures(intent) | {
            "generators": generators,
            "generator_count": len(generators),
            "generators_complete": True,
            "extensional_stability": Fraction(len(generating), 2 ** len(intent)),
            "becr_beta": beta,
            "becr": (self.alpha(intent, literal=False) + beta) / 2,
            "becr_literal": (self.alpha(intent, literal=True) + beta) / 2,
        }

    def further_measures(self, intent, target, keep):
        extent, count = self.extent(intent), len(self.rows)
        share = {m: Fraction(len(column), count) for m, column in self.columns.items()}
        held = {m: len(extent & column) for m, column in self.columns.items()}
        chance, frequency = math.prod(share[m] for m in intent), Fraction(len(extent), count)
        area = len(extent) * len(intent)
        touched = sum(len(self.rows[g]) for g in extent) + sum(len(self.columns[m]) for m in intent) - area
        return {
            "robustness": sum(
                keep ** len(kept) * (1 - keep) ** len(extent - kept)
                for kept in subsets(extent)
                if self.intent(kept) == intent
            ),
            "lift": ratio(frequency, chance),
            "target_rate": ratio(held[target], len(extent)),
            "target_gain": frequency * (ratio(held[target], len(extent)) - share[target]),
            "separation": ratio(area, touched),
            "probability": self.probability(intent),
            "cue_validity": sum(ratio(len(extent), len(self.columns[m])) for m in intent),
            "category_utility": frequency * sum(ratio(held[m], len(extent)) ** 2 - share[m] ** 2 for m in share)
            if extent
            else math.nan,
        }

    def probability(self, intent):
        count = len(self.rows)
        share = {m: Fraction(len(column), count) for m, column in self.columns.items()}
        chance = math.prod(share[m] for m in intent)
        return sum(
            float(math.comb(count, k) * chance**k * (1 - chance) ** (count - k))
            * math.prod(1 - float(share[m]) ** k for m in self.attributes - intent)
            for k in range(count + 1)
        )

    def explanation(self, intent):
        def without(names):
            return self.closure(intent - names)

        spanning = {m for m in intent if self.columns[m] == self.extent(intent)}
        return {
            "base": {
                m for m in intent if m not in without({m} | {y for y in intent if self.columns[y] < self.columns[m]})
            },
            "extremal": {
                m for m in intent if m not in without({y for y in intent if self.columns[y] == self.columns[m]})
            },
            "equivalent": spanning if len(spanning) > 1 else set(),
        }

    def introducing(self):
        return set(self.rows.values()) | {self.closure({m}) for m in self.attributes}

    def rule(self, premise, conclusion):
        """Support, confidence and lift. An implication that no object supports still holds."""
        support, given = len(self.extent(premise | conclusion)), len(self.extent(premise))
        confidence = Fraction(support, given) if given else 1
        return support, confidence, ratio(support * len(self.rows), given * len(self.extent(conclusion)))

    def rules(self, kind):
        """(premise, conclusion) pairs."""
        intents = self.intents()
        if kind == "basis":
            pseudo = []
            for each in subsets(self.attributes):
                if each not in intents and all(self.closure(other) <= each for other in pseudo if other < each):
                    pseudo.append(each)
            return {(each, self.closure(each) - each) for each in pseudo}
        pairs = {(each, each) for each in self.intents(1)} if kind == "exact" else covers(intents)
        return {(h, lower - h) for lower, upper in pairs for h in minimal(self.generating_sets(upper)) if h != lower}

    def satisfies(self, intent, formula):
        """A formula is (on_objects, left, right), and a term ("is" | "not", name) or ("and" | "or", terms)."""
        on_objects, left, right = formula
        extent = self.extent(intent)

        def holds(term):
            kind, content = term
            if kind == "is":
                return content in (extent if on_objects else intent)
            if kind == "not":
                return not (self.rows[content] & intent if on_objects else self.columns[content] & extent)
            return (all if kind == "and" else any)(map(holds, content))

        return not holds(left) or holds(right)

    def compatible(self, formulas, min_support=0):
        return {each for each in self.intents(min_support) if all(self.satisfies(each, f) for f in formulas)}


def is_lattice(intents):
    def has_greatest(family):
        return any(all(other <= one for other in family) for one in family)

    return has_greatest(intents) and all(
        has_greatest([each for each in intents if each <= one & other]) for one in intents for other in intents
    )
