"""Shifts in words, with the figures that the words give."""

from typing import Any

import numpy as np

from ...ragged import Array
from ..evidence import reported_p
from ..sentences import NAMES_IN_BRIEF, counted, listed, percentage, percentages
from .broken_rules import BrokenRule
from .combinations import Combination
from .results import BROKEN_RULE, COMMONER, RARER
from .rows import Rows

_OBJECTS_NAMED = 5


def of_combination(rows: Rows, found: Combination) -> dict[str, Any]:
    """The fields of a `Shift`, but for its rank."""
    names, holders = rows.names(found.attributes), np.flatnonzero(rows.new.holders(found.attributes))
    base_rate = _earlier_count(rows, found.attributes) / (rows.all.size - rows.new.size)
    share, base = percentages(len(holders) / rows.new.size, base_rate)
    subject = _subject(rows, len(holders), share)
    if not found.is_commoner and len(holders):
        subject = f"Only {subject}"
    before = {0.0: "none", 1.0: "all"}.get(base_rate, base)
    return _figures(rows, holders, found.log_p) | {
        "kind": COMMONER if found.is_commoner else RARER,
        "text": f"{subject} {'have' if len(holders) > 1 else 'has'} {listed(names)}; before, {before} did.",
        "attributes": names,
        "base_rate": base_rate,
        "premise": [],
        "conclusion": [],
    }


def of_rule(rows: Rows, rule: BrokenRule, shared: Array) -> dict[str, Any]:
    """`shared` is what the sentence says that its breakers have: the premise, and perhaps more."""
    names, premise, conclusion = (
        rows.names(shared),
        rows.names(rule.premise),
        [rows.context.attributes[rule.conclusion]],
    )
    count, followers = len(rule.breakers), _earlier_count(rows, rule.premise)
    subject = _subject(rows, count, percentage(count / rows.new.size))
    have, lack = ("have", "lack") if count > 1 else ("has", "lacks")
    fault = f"{have} {listed(names)} but {lack}" if names else lack
    peers = f"all {followers:,} with {listed(premise)}" if premise else f"all {followers:,}"
    return _figures(rows, rule.breakers, rule.log_p) | {
        "kind": BROKEN_RULE,
        "text": f"{subject} {fault} {listed(conclusion)}; before, {peers} had it.",
        "attributes": names,
        "base_rate": 0.0,
        "premise": premise,
        "conclusion": conclusion,
    }


def why_none(earlier_count: int, new_count: int, *, is_constrained: bool) -> str:
    if not new_count:
        return "There are no new rows."
    if not earlier_count:
        return "There are no earlier rows to compare with."
    allowed = " that the formulas allow" if is_constrained else ""
    return f"Nothing{allowed} sets the {counted(new_count, 'new row')} apart from the earlier ones, beyond chance."


def not_compared(columns: list[str]) -> str:
    return f"Not compared, because they were added, dropped or scaled differently: {listed(columns, NAMES_IN_BRIEF)}."


def _subject(rows: Rows, count: int, share: str) -> str:
    new_rows = counted(rows.new.size, "new row")
    if count == rows.new.size:
        return f"All {new_rows}" if count > 1 else "The new row"
    return f"{count:,} of the {new_rows} ({share})" if count else f"None of the {new_rows}"


def _earlier_count(rows: Rows, attributes: Array) -> int:
    return int(rows.earlier_counts(attributes[None, :])[0])


def _figures(rows: Rows, holders: Array, log_p: float) -> dict[str, Any]:
    return {
        "support": len(holders),
        "size": rows.new.size,
        "rate": len(holders) / rows.new.size,
        "p_value": reported_p(log_p),
        "objects": [rows.context.source_ids[number] for number in holders[:_OBJECTS_NAMED].tolist()],
    }
