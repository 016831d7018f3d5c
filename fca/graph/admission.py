"""What may be published, and in place of what. These checks need no lattice, so a run makes them early."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..errors import InputError, LimitError
from ..gateway import Row
from ..option_names import option

if TYPE_CHECKING:
    from ..context import Context

# An index key holds about 8 kB.
_LONGEST_NAME = 4000


def require_storable(kind: str, names: Sequence[str]) -> None:
    longest = max(names, key=lambda name: len(name.encode()), default="")
    if len(longest.encode()) > _LONGEST_NAME:
        raise LimitError(
            f"the {kind} name {longest[:40]!r}... is over {_LONGEST_NAME:,} bytes, which Neo4j cannot index"
        )


def require_free_name(dataset: str, holder: Row | None, source: str | None) -> None:
    if holder is not None and holder.get("source") != source:
        raise InputError(
            f"the dataset {dataset!r} holds another source, {holder.get('source') or 'a table from Python'}. "
            f"Choose another name with {option('dataset')}, or replace it with {option('dataset', dataset)}"
        )


def require_contents(dataset: str, holder: Row | None, context: "Context") -> None:
    """An export that failed often leaves a header and no rows."""
    if holder and holder["cross_count"] and not len(context.rows.values):
        raise InputError(
            f"{context.source or 'the context'} is empty, so {dataset!r} keeps its {holder['concept_count']:,} "
            f"concepts. To replace them all the same, give {option('allow_empty', True)}"
        )


def require_most_of_it(dataset: str, holder: Row | None, context: "Context") -> None:
    """An error page or a file cut short reads as a small table. Tables from Python are known by their columns."""
    if holder is None or holder.get("source") != context.source:
        return
    before = {each["column"] for each in json.loads(holder.get("scaling", "[]"))}
    now = {each["column"] for each in context.scaling}
    if context.source is None and not (before and before == now):
        return
    if 2 * len(before & now) < len(before):
        loss = f"only {len(before & now):,} of the {len(before):,} columns"
    elif 2 * context.shape[0] < holder["object_count"]:
        loss = f"only {context.shape[0]:,} rows in place of the {holder['object_count']:,}"
    else:
        return
    raise InputError(
        f"{context.source or 'the table'} has {loss} that it had, so {dataset!r} is left as it was. "
        f"If that is meant, give {option('allow_shrink', True)}"
    )


def require_names(link: str, context: "Context") -> None:
    from .matching import Roster

    if context.shape[0] and Roster(context, "").is_numbered:
        raise InputError(
            f"the rows of {context.source or 'this table'} are only numbered, so they cannot be linked to {link}. "
            f"Give the column that identifies them with {option('objects')}"
        )
