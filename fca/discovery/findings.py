"""`fca.findings`: the few things about a table that are most worth knowing, in words."""

from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from ..concept import Concept
from ..measures.measured import MeasuredConcepts
from ..pool import in_calling_thread
from ..readers import read_context
from ..reading_options import ReadingOptions
from . import sentences
from .choosing import Search, Statement
from .evidence import reported_p
from .listing import require_limit
from .results import Finding, Findings

if TYPE_CHECKING:
    from ..formulas import ConstraintSource

USUAL_COUNT = 10
MOST_FINDINGS = 200

_MEASURES = ("becr", "extensional_stability", "intensional_stability", "log_stability")
_MOST_REPEATS = 10
_MOST_CERTAINTIES = 3
_FEW_CROSSES = 2_000_000


def findings(
    source: Any,
    limit: int | None = USUAL_COUNT,
    *,
    about: str | None = None,
    constraints: "ConstraintSource | None" = None,
    **reading: Unpack[ReadingOptions],
) -> Findings:
    """What is worth knowing about a table: each finding is too strong for chance, and is news after those before it.

    Parameters
    ----------
    source
        A `Context`, or any source of `read_context`, whose options may follow.
    limit
        The most findings to give. None gives all, up to 200.
    about
        A column, or one attribute, that every finding must conclude.
    constraints
        Attribute-dependency formulas that each finding's concept must satisfy.

    Examples
    --------
    >>> import fca
    >>> print(fca.findings("example:penguins", about="island=Biscoe")[0])
    Of the 124 with species=Gentoo, 100% have island=Biscoe, against 49% of all.
    """
    require_limit("findings", limit)
    context, clauses = read_context(source, **reading), []
    if constraints is not None:
        from ..formulas import as_constraints
        from ..formulas.clauses import clauses_on

        clauses = clauses_on(context, as_constraints(constraints))
    wanted = MOST_FINDINGS if limit is None else min(limit, MOST_FINDINGS)
    with in_calling_thread(len(context.rows.values) < _FEW_CROSSES):
        search = Search(context, about, clauses)
        # A later conclusion can join an earlier finding, so a short list is cut from one of the usual length.
        length = max(wanted, USUAL_COUNT)
        found = search.statements(length)
        # What is certain is seldom news, so it stands aside unless there is room for all of it.
        aside = [each for each in found if each.is_certain] if len(found) > length else []
        shown = [each for each in found if each not in aside][:wanted]
        measured = search.concepts([each.premise + each.conclusion for each in shown])
        ranks = [measured.intents.at(row) for row in range(len(shown))]
        concepts = [Concept(context, np.sort(search.incidence.attribute_at[each])) for each in ranks]
        items = [
            Finding(rank, **_worded(search, statement), key=concept.key, intent=concept.intent)
            for rank, (statement, concept) in enumerate(zip(shown, concepts, strict=True), 1)
        ]
        certainties = [_worded(search, each)["text"] for each in aside]
    return Findings(
        context,
        items,
        concepts=concepts,
        repeats=_shortened(search.survey.repeats, _MOST_REPEATS),
        certainties=_shortened(certainties, _MOST_CERTAINTIES),
        notes=_notes(search, len(found), about, bool(clauses)),
        measures=partial(_measures_of, measured),
    )


def _worded(search: Search, statement: Statement) -> dict[str, Any]:
    context, numbers = search.context, search.incidence.attribute_at
    # The premise goes by name, since the order of the columns must change nothing.
    premise = sorted(context.attributes[numbers[each]] for each in statement.premise)
    conclusion = [context.attributes[numbers[each]] for each in statement.conclusion]
    given, concluded = search.supports([statement.premise, statement.conclusion])
    rate, base_rate = statement.support / given, concluded / context.shape[0]
    also = {}
    for each in statement.also:
        within, overall = search.supports([[*statement.premise, each], [each]])
        also[context.attributes[numbers[each]]] = within / given, overall / context.shape[0]
    return {
        "text": sentences.finding(premise, given, conclusion, rate, base_rate) + sentences.also(also),
        "premise": premise,
        "conclusion": conclusion,
        "premise_support": given,
        "support": statement.support,
        "rate": rate,
        "base_rate": base_rate,
        "also": list(also),
        "p_value": reported_p(statement.log_p),
    }


def _measures_of(concepts: MeasuredConcepts) -> dict[str, list[Any]]:
    return {name: concepts.measure(name).tolist() if len(concepts) else [] for name in _MEASURES}


def _notes(search: Search, count: int, about: str | None, is_constrained: bool) -> list[str]:
    rows, notes = search.context.shape[0], []
    if not count and rows < sentences.FEW_ROWS:
        notes.append(f"With only {sentences.counted(rows, 'row')}, there are too few to tell a pattern from chance.")
    elif not count:
        subject = "Nothing" if about is None else f"Nothing about {about}"
        allowed = " that the formulas allow" if is_constrained else ""
        notes.append(f"{subject}{allowed} stands out from chance in these {rows:,} rows.")
    if count >= MOST_FINDINGS:
        notes.append(f"The search stops at {MOST_FINDINGS} findings.")
    if search.bars.paired_count < search.survey.variables.searched:
        notes.append(
            f"The table is wide, so groups with two conditions were sought only among its {search.bars.paired_count:,} "
            "commonest attributes."
        )
    return notes


def _shortened(texts: list[str], most: int) -> list[str]:
    if len(texts) <= most + 1:
        return texts
    return [*texts[:most], f"There are {len(texts) - most:,} more like these."]
