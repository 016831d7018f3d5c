"""What a dataset remembers from run to run, until the user changes it."""

import json
import logging
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from ..errors import InputError
from ..gateway import Gateway, Transaction
from ..ranking import DEFAULT_MIN_CONFIDENCE
from .dataset import current_lattice

if TYPE_CHECKING:
    from ..context import Context
    from ..formulas import Constraints

log = logging.getLogger("fca")

# The formulas of each named set.
Sets = dict[str, list[str]]


@dataclass(frozen=True)
class Settings:
    """`constraints` are the sets that a run was last given, and `added` those that were added to the dataset."""

    keep: int = 0
    rules: bool = False
    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    cover: bool = False
    target: str | None = None
    link: str | None = None
    constraints: Sets = field(default_factory=dict)
    added: Sets = field(default_factory=dict)

    def store(self, transaction: Transaction, dataset: str) -> None:
        transaction.run("settings/write", dataset=dataset, settings=json.dumps(asdict(self), ensure_ascii=False))


def stored_settings(gateway: Gateway, dataset: str) -> Settings:
    rows = gateway.read("settings/read", dataset=dataset)
    if rows and rows[0]["settings"] is not None:
        return Settings(**json.loads(rows[0]["settings"]))
    lattice = current_lattice(gateway, dataset)
    if lattice is None:
        return Settings()
    # Formats before 4 stored none, but the lattice shows what it was published with.
    return Settings(
        keep=rows[0]["kept"],
        rules="rule_count" in lattice,
        cover="factor_count" in lattice,
        target=lattice.get("segment_target", lattice.get("target")),
        added={each["name"]: each["formulas"] for each in lattice["sets"]},
    )


def as_text(sets: "Iterable[Constraints]") -> Sets:
    return {each.name: list(map(str, each.formulas)) for each in sets}


def those_that_fit(sets: Sets, context: "Context", dataset: str) -> "list[Constraints]":
    """A remembered set that names what the table now lacks must not stop the run. It returns when it fits again."""
    if not sets:
        return []
    from ..formulas import parse_constraints
    from ..formulas.clauses import clauses_on

    fitting = []
    for name, formulas in sets.items():
        constraints = parse_constraints("\n".join(formulas), name)
        try:
            clauses_on(context, constraints)
        except InputError as error:
            log.warning("The constraint set %r of %r is left out until it fits again: %s", name, dataset, error)
        else:
            fitting.append(constraints)
    return fitting
