"""How far a count lies above what was expected.

*Evidence* is G = Σ o·ln(o/e) over the four cells of a 2×2 table, for the observed and expected counts o and e. Chance
gives that much about once in e^G tries. A p-value is that of Fisher's exact test.
"""

import math

import numpy as np

from ..kernels.jit import helper, kernel
from .risk import RISK

# In a large table a tiny difference is certain, and still not worth a sentence.
LEAST_ODDS_RATIO = 1.25
# A condition that more than this share of the objects meet tells nothing about them.
NEARLY_ALL = 0.9


def log_tries(attribute_count: int, premise_length: int) -> float:
    """The logarithm of the factor that corrects a p-value for the search. Each length takes half of the risk."""
    sets = math.comb(attribute_count, premise_length + 1)
    # Two attributes give one test whichever is the premise, and three give three.
    return math.log(2 * max(1, sets if premise_length == 1 else 3 * sets))


def least_evidence(attribute_count: int, premise_length: int) -> float:
    return log_tries(attribute_count, premise_length) - math.log(RISK)


@helper
def _term(observed: float, expected: float) -> float:
    """One cell's part of the evidence."""
    return observed * math.log(observed / max(expected, 1e-9)) if observed > 0 else 0.0


@helper
def excess(total: int, given: int, concluded: int, both: int, expected: float) -> float:
    """Of `total` objects, `both` have the premise and the conclusion. 0 unless that is more than `expected`."""
    if both <= expected:
        return 0.0
    neither = total - given - concluded
    with_premise = _term(both, expected) + _term(given - both, given - expected)
    return with_premise + _term(concluded - both, concluded - expected) + _term(neither + both, neither + expected)


@helper
def association(total: int, given: int, concluded: int, both: int, least: float) -> float:
    """The evidence against independence; or 0 if the effect is slight, or the evidence is under `least`."""
    agreeing = float(both) * (total - given - concluded + both)
    disagreeing = float(given - both) * (concluded - both)
    if agreeing <= LEAST_ODDS_RATIO * disagreeing:
        return 0.0
    # Pearson's χ² is never under G, and takes no logarithm.
    if total * (agreeing - disagreeing) ** 2 < least * given * concluded * (total - given) * (total - concluded):
        return 0.0
    evidence = excess(total, given, concluded, both, float(given) * concluded / total)
    return evidence if evidence >= least else 0.0


@helper
def joint_association(total: int, a: int, b: int, y: int, ab: int, ay: int, by: int, aby: int, least: float) -> float:
    """For the premise {a, b} and the conclusion y, given the number of objects with each subset of them.

    Each condition must matter among the objects that meet the other, so the evidence is the least of three.
    """
    if ab > NEARLY_ALL * min(a, b):
        return 0.0
    evidence = association(a, ab, ay, aby, least)
    if evidence:
        evidence = min(evidence, association(b, ab, by, aby, least))
    return min(evidence, association(total, ab, y, aby, least)) if evidence else 0.0


def log_fisher(total: int, given: int, concluded: int, both: int) -> float:
    """The logarithm of the chance of `both` or more, if the conclusion fell on the objects at random."""
    exactly = _log_choose(concluded, both) + _log_choose(total - concluded, given - both) - _log_choose(total, given)
    counts = np.arange(both, min(given, concluded), dtype=float)
    to_next = (given - counts) * (concluded - counts) / ((counts + 1) * (total - given - concluded + counts + 1))
    return exactly + math.log1p(np.cumprod(to_next).sum())


def reported_p(log_p: float) -> float:
    """A p-value is never given as 0, however far under the smallest number it lies."""
    return max(math.exp(log_p), 1e-300)


def _log_choose(count: int, chosen: int) -> float:
    return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)


@kernel
def is_associated(total: int, given: int, concluded: int, both: int, least: float) -> bool:
    """`association`, for Python to call."""
    return association(total, given, concluded, both, least) > 0
