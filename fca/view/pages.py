"""What the templates of the findings and of a group are filled with."""

from typing import Any, NamedTuple

from ..discovery import sentences
from ..discovery.navigation import FormulaCheck, Group, scores_of, ways_to_narrow
from ..discovery.results import Finding
from ..errors import InputError
from ..gateway.statements import statement
from ..graph.browser import script_for
from ..graph.queries import Question
from .address import Address
from .explorer import Explorer
from .rows import objects_named, row_page, under

_NEIGHBOURS, _MORE_NEIGHBOURS = 8, 32
# The ways to narrow that a page lists: in all, and the fewest for a column.
_WAYS, _MORE_WAYS, _FEWEST_WAYS = 24, 400, 6
_MOST_COLUMNS = 48


class Box(NamedTuple):
    """A neighbour in the diagram. `difference` has the attributes that it lacks or adds."""

    link: str
    difference: list[str]
    support: int
    rate: float | None
    broken: list[str]


class Tier(NamedTuple):
    """The neighbours on one side that are drawn, which may not be all."""

    boxes: list[Box]
    are_all: bool


def findings_page(explorer: Explorer, address: Address) -> dict[str, Any]:
    found = [(each, *_sentences(each)) for each in explorer.findings]
    check, _ = _formula_check(explorer, address)
    ways = _ways(explorer, explorer.everyone, address, check)
    formulas = [each.text for each in check.formulas]
    return {"found": found, "formulas": formulas, "rate": explorer.rate_in(explorer.everyone), **ways}


def group_page(explorer: Explorer, group: Group, address: Address) -> dict[str, Any]:
    """For a group that has objects."""
    explorer.keys.remember(group.concept)
    check, problem = _formula_check(explorer, address)
    question = Question(
        statement("queries/concept_of_attributes"), {"dataset": explorer.name, "attributes": list(address.has)}
    )
    return {
        "group": group,
        "implied": [name for name in group.concept.intent if name not in address.has],
        "rate": explorer.rate_in(group),
        "scores": scores_of(group),
        "rows": row_page(explorer, objects_named(explorer, group, address.row), address.page or 1),
        "cypher": script_for(question),
        "formulas": _formulas(explorer, address),
        "has_formulas": bool(check.formulas),
        "formula_problem": problem,
        "broken": check.broken_by(group),
        **_diagram(explorer, group, address, check),
        **_ways(explorer, group, address, check),
    }


def _formulas(explorer: Explorer, address: Address) -> str:
    return explorer.formulas if address.formulas is None else address.formulas


def _formula_check(explorer: Explorer, address: Address) -> tuple[FormulaCheck, str | None]:
    """Formulas that are half typed rule out nothing, and the second part says what is wrong with them."""
    try:
        return explorer.formula_check(_formulas(explorer, address)), None
    except InputError as error:
        return explorer.formula_check(""), str(error)


def _sentences(finding: Finding) -> tuple[str, str]:
    """The finding's main sentence, and what follows it."""
    main = sentences.finding(
        finding.premise, finding.premise_support, finding.conclusion, finding.rate, finding.base_rate
    )
    return main, finding.text.removeprefix(main)


def _ways(explorer: Explorer, group: Group, address: Address, check: FormulaCheck) -> dict[str, Any]:
    rate = explorer.rate_in(group)
    # Where all or none have the target, no way to narrow changes its rate.
    target_varies = rate is not None and 0 < rate < 1
    by_target = target_varies and address.order != "share"
    room = _MORE_WAYS if address.more == "ways" else _WAYS
    columns = ways_to_narrow(
        group,
        explorer.headings,
        most=max(room // min(len(explorer.headings.names), _MOST_COLUMNS), _FEWEST_WAYS),
        target=explorer.target_number,
        by_target=by_target,
        among=None if address.find is None else explorer.attribute_search.matches(address.find),
    )
    shown = columns[:_MOST_COLUMNS]
    return {
        "columns": shown,
        "broken_by_way": check.broken_by_adding(group, [way.attribute for column in shown for way in column.ways]),
        "hidden_columns": len(columns[_MOST_COLUMNS:]),
        "target_varies": target_varies,
        "by_target": by_target,
        "is_everyone": group.support == explorer.everyone.support,
    }


def _diagram(explorer: Explorer, group: Group, address: Address, check: FormulaCheck) -> dict[str, Any]:
    context = explorer.context
    chosen = [context.attribute_numbers[name] for name in address.has]

    def box(neighbour: Group) -> Box:
        explorer.keys.remember(neighbour.concept)
        has = neighbour.generator(chosen)
        named = {*chosen, *has}
        # What the user chose, or is about to, comes before what only follows from it.
        difference = sorted({*group.intent} ^ {*neighbour.intent}, key=lambda each: (each not in named, each))
        return Box(
            address.group([context.attributes[each] for each in has]),
            [_in_words(explorer, each) for each in difference],
            neighbour.support,
            explorer.rate_in(neighbour),
            check.broken_by(neighbour),
        )

    most = _MORE_NEIGHBOURS if address.more == "neighbours" else _NEIGHBOURS
    wider, narrower = group.wider, group.narrower(most)
    return {
        "above": Tier(list(map(box, wider.groups[:most])), wider.are_all and len(wider.groups) <= most),
        "below": Tier(list(map(box, narrower.groups)), narrower.are_all),
    }


def _in_words(explorer: Explorer, attribute: int) -> str:
    """With spaces, at which a narrow box can break it."""
    name, heading = explorer.context.attributes[attribute], explorer.headings.names[explorer.headings.of[attribute]]
    return name if heading is None else f"{heading}: {under(heading, name)}"
