"""A published dataset's description and names, against which a question is checked before it is asked."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ..errors import InputError, require_known, unknown
from ..gateway import Gateway, Row
from ..measure_table import FURTHER, MEASURES, TARGETED
from ..option_names import option
from ..ranking import Scope
from ..selection import left_out

if TYPE_CHECKING:
    from ..formulas import Constraints


def current_lattice(gateway: Gateway, dataset: str) -> Row | None:
    return next((row["lattice"] for row in gateway.read("lookup/current", dataset=dataset)), None)


def serial_of(lattice: Row) -> int:
    """Grows with each publishing, unlike the id, which a kept lattice retains when it is brought up to date."""
    return int(lattice.get("serial") or lattice["id"])


class Dataset:
    def __init__(self, gateway: Gateway, name: str) -> None:
        self.gateway, self.name = gateway, name
        # Asked twice for the same reason as in `queries.answer`.
        lattice = current_lattice(gateway, name) or current_lattice(gateway, name)
        if lattice is None:
            raise unknown("dataset", name, (row["dataset"] for row in gateway.read("queries/datasets")))
        self.lattice = lattice

    @cached_property
    def columns_by_attribute(self) -> dict[str, str | None]:
        return dict(self.gateway.read("lookup/attributes", dataset=self.name)[0]["attributes"])

    @property
    def omission(self) -> str | None:
        """What this lattice lacks, if it is not the full one."""
        lattice = self.lattice
        is_constrained = lattice["kind"] == "constrained" or "formulas" in lattice
        lacks = left_out(
            lattice["min_support"], "its constraints" if is_constrained else None, lattice.get("omits", [])
        )
        return f"{self.name!r} was published without the concepts that {lacks}" if lacks else None

    @property
    def further_measures(self) -> list[str]:
        return list(self.lattice.get("measures", []))

    @property
    def has_unmarked_target(self) -> bool:
        """Earlier releases stored neither the target's support, nor which concepts need the target."""
        return "target" in self.lattice and "target_support" not in self.lattice

    @cached_property
    def scope(self) -> Scope:
        facts = {name: self.lattice[name] for name in Scope._fields if name in self.lattice}
        if self.has_unmarked_target:
            facts |= self.gateway.read("lookup/target_support", lattice=self.lattice["id"], target=facts["target"])[0]
        return Scope(**facts)

    def require_measure(self, name: str) -> str:
        if name in (*MEASURES, *self.further_measures):
            return name
        if name in FURTHER:
            needed = option("target", "ATTRIBUTE") if name in TARGETED else option("measures", [name])
            raise InputError(f"{self.name!r} was published without {name}; run it again with {needed}")
        raise unknown("measure", name, [*MEASURES, *self.further_measures])

    def objects_covering(self, names: Sequence[str]) -> list[str]:
        """The names, if all are objects; otherwise every object's name."""
        return (
            list(self.gateway.read("lookup/objects", dataset=self.name, names=list(names))[0]["names"]) if names else []
        )

    def require_attributes(self, names: Sequence[str]) -> None:
        require_known("attribute", names, self.columns_by_attribute)

    def require_objects(self, names: Sequence[str]) -> None:
        require_known("object", names, dict.fromkeys(self.objects_covering(names)))

    def require_concept(self, key: str) -> None:
        if not self.gateway.read("queries/concept", dataset=self.name, key=key):
            reason = (
                f"It may have been pruned: {self.omission}"
                if self.omission
                else "A key is 16 hex digits, from a ranking"
            )
            raise InputError(f"{self.name!r} has no concept with the key {key!r}. {reason}.")

    def set_formulas(self, name: str) -> "Constraints":
        from ..formulas import parse_constraints

        sets = {each["name"]: each["formulas"] for each in self.lattice["sets"]}
        require_known("constraint set", [name], sets)
        return parse_constraints("\n".join(sets[name]), name)

    def clause_maps(self, constraints: "Constraints") -> list[Row]:
        """The formulas as the $clauses parameter of the queries."""
        from ..formulas.clauses import Vocabulary, clauses_of

        objects = [name.text for formula in constraints.formulas if formula.on_objects for name in formula.names()]
        maps = []
        for clause in clauses_of(constraints, Vocabulary.of(self.columns_by_attribute, self.objects_covering(objects))):
            entry: Row = {"formula": str(constraints.formulas[clause.formula])}
            for side, literals in (("left", clause.left), ("right", clause.right)):
                entry[side] = sorted(literal.name for literal in literals if not literal.negated)
                entry[f"{side}_not"] = sorted(literal.name for literal in literals if literal.negated)
            entry["on_objects"] = clause.on_objects
            maps.append({key: value for key, value in entry.items() if value})
        return maps
