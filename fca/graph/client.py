"""The graph as Python users see it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, Unpack

from pydantic import SecretStr

from ..gateway import Gateway, Neo4jSettings, Row, open_gateway
from ..ranking import Ranking
from ..reading_options import ReadingOptions
from . import browser, cleanup, queries
from .dataset import Dataset
from .lock import Lock, Locks
from .run import Run, RunRequest
from .schema import require_known_format

if TYPE_CHECKING:
    import pandas as pd

    from ..analysis.lattice import Lattice
    from ..context import Context
    from ..discovery.covers.results import Cover
    from ..discovery.results import Findings
    from ..discovery.segmenting import Segments
    from ..formulas import Constraints, ConstraintSource
    from ..rules import Rules


def connect(
    uri: str | None = None, *, username: str | None = None, password: str | None = None, database: str | None = None
) -> "Graph":
    """The server that the arguments or the NEO4J_ variables name, or else the local one, started if need be."""
    given = {"uri": uri, "username": username, "password": password and SecretStr(password), "database": database}
    settings = Neo4jSettings().model_copy(update={name: value for name, value in given.items() if value})
    graph = Graph(open_gateway(settings))
    try:
        require_known_format(graph.gateway)
    except BaseException:
        graph.close()
        raise
    return graph


class Graph:
    """A connection to Neo4j. Every query returns a DataFrame, whose `attrs["notes"]` says what it leaves out."""

    def __init__(self, gateway: Gateway) -> None:
        self.gateway, self.locks = gateway, Locks(gateway)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.gateway.close()

    @contextmanager
    def run(self, request: RunRequest) -> Iterator[Run]:
        """Holds a dataset's lock, waiting for it if need be. An error inside the block enters the history.

        Read the source inside the block, so that older data can never replace newer.
        """
        with self.locks.hold(request.dataset) as lock:
            run = Run(self.locks, lock, request)
            with run.recorded():
                yield run

    def publish(
        self,
        dataset: str,
        lattice: "Lattice",
        constraints: "ConstraintSource | None" = None,
        *,
        rules: "Rules | None" = None,
        findings: "Findings | None" = None,
        segments: "Segments | None" = None,
        cover: "Cover | None" = None,
        keep: int | None = None,
        link: str | None = None,
        allow_empty: bool = False,
        allow_shrink: bool = False,
        clean_up: bool = True,
        score: str | None = None,
    ) -> int:
        """Makes the lattice the dataset's current one, with a named set for each of the constraints.

        `keep` earlier lattices stay, and each object is joined to the user's node that `link` finds, such as
        "Customer.id". The dataset remembers those two and the constraints; `0`, `""` and `[]` make it forget.
        The history lists the concepts that moved most in `score`. With `clean_up=False` the old lattice stays until
        `clean_up` is called. Returns the new lattice's id.
        """
        from ..formulas.language import as_sets

        settings: Row = {} if keep is None else {"keep": keep}
        if link is not None:
            settings["link"] = link or None
        sets = None if constraints is None else as_sets(constraints)
        with self.run(RunRequest(dataset, sets, settings, allow_empty, allow_shrink)) as run:
            new = run.publish(lattice, rules=rules, findings=findings, segments=segments, cover=cover, score=score)
            if clean_up:
                run.clean_up()
        return new

    def clean_up(self, wait: float = cleanup.READER_WAIT_SECONDS) -> int:
        """Removes old lattices, waiting up to `wait` seconds for their readers. Returns how many had to stay."""
        return cleanup.clean_up(self.locks, wait).staying

    def rollback(self, dataset: str, lattice: int | None = None) -> int:
        """Makes a kept lattice current again, by default the one before. Returns its id."""
        from .versions import restore

        with self._holding(dataset) as lock:
            restored = restore(lock, lattice)
            self.clean_up()
        return restored

    def drop(self, dataset: str) -> None:
        """Removes a dataset with its kept lattices and its history. Annotated nodes are retired."""
        from .versions import drop

        with self._holding(dataset) as lock:
            drop(lock)
            self.clean_up()

    def top(
        self,
        dataset: str,
        by: str | None = None,
        limit: int | None = 10,
        *,
        constraints: "ConstraintSource | None" = None,
        sets: Sequence[str] | str = (),
        count_ties: bool = False,
        **filters: Any,
    ) -> "pd.DataFrame":
        """The best concepts that satisfy the constraints and the named sets; all of them if `limit` is None.

        They are ranked `by` BECR, or by `target_gain` if the lattice has a target, unless a measure is named.
        The filters are `min_support`, `min_size`, `max_size`, `having` and `lacking`. With `count_ties`,
        `attrs["ties"]` is the number of concepts that have the last row's score.
        """
        source = Dataset(self.gateway, dataset)
        by = source.scope.ranked_by(by)
        ranking = Ranking(by, limit, **filters)
        question = queries.ranking_question(source, ranking, _formulas(source, constraints, sets))
        frame = queries.answer(self.gateway, source, question, queries.ranking_notes(source, ranking))
        if count_ties and len(frame):
            score = frame.iloc[-1].reindex([by, f"{by}_lower"]).dropna()
            last = float(score.iloc[0]) if len(score) else -math.inf
            frame.attrs["ties"] = queries.count_ties(source, question, by, last)
        return frame

    def top_query(
        self,
        dataset: str,
        by: str | None = None,
        limit: int | None = 10,
        *,
        constraints: "ConstraintSource | None" = None,
        sets: Sequence[str] | str = (),
        **filters: Any,
    ) -> str:
        """What `top` would ask, as text to paste into Neo4j Browser."""
        source = Dataset(self.gateway, dataset)
        ranking = Ranking(source.scope.ranked_by(by), limit, **filters)
        question = queries.ranking_question(source, ranking, _formulas(source, constraints, sets))
        return browser.script_for(question, source, ranking.by)

    def query(self, name: str, dataset: str | None = None, /, **parameters: Any) -> "pd.DataFrame":
        """One of the shipped queries; docs/graph.md lists them."""
        source = None if dataset is None else Dataset(self.gateway, dataset)
        return queries.answer(self.gateway, source, queries.named_question(source, name, parameters))

    def query_script(self, name: str, dataset: str | None = None, /, **parameters: Any) -> str:
        """What `query` would ask, as text to paste into Neo4j Browser."""
        source = None if dataset is None else Dataset(self.gateway, dataset)
        return browser.script_for(queries.named_question(source, name, parameters), source)

    def tag(self, dataset: str, new_rows: Any, **reading: Unpack[ReadingOptions]) -> "pd.DataFrame":
        """A row for each new `object`, with its `segment` and its `roles`, as far as those were published.

        The new rows are read as by `Scaler.transform`. They need every column but the target's.
        """
        from .tagging import tag

        return tag(Dataset(self.gateway, dataset), new_rows, reading)

    def datasets(self) -> "pd.DataFrame":
        return self.query("datasets")

    def describe(self, dataset: str) -> Row:
        """The properties of a dataset's current lattice. `sets` has each named set's `name` and `concept_count`."""
        return Dataset(self.gateway, dataset).lattice

    def context(self, dataset: str) -> "Context":
        """The context of a dataset's current lattice."""
        from .snapshot import read_back

        return read_back(self.gateway, Dataset(self.gateway, dataset).lattice).context

    def constraint_set(self, dataset: str, name: str) -> "Constraints":
        """The formulas of a named set."""
        return Dataset(self.gateway, dataset).set_formulas(name)

    def drawing_query(self, dataset: str, set_name: str | None = None) -> str:
        """Text for Neo4j Browser that draws the top of a dataset's lattice, or the hierarchy of a named set."""
        return browser.drawing_query(Dataset(self.gateway, dataset), set_name)

    def cypher(self, text: str, /, **parameters: Any) -> "pd.DataFrame":
        """Any read-only statement. Nodes and relationships come as dictionaries."""
        import pandas as pd

        columns, rows = self.gateway.table(text, parameters, users_own=True)
        return pd.DataFrame(rows, columns=columns)

    def violations(self, dataset: str, constraints: "ConstraintSource", key: str | None = None) -> "pd.DataFrame":
        """For each formula, how many concepts violate it, and it alone. With a key, only that concept counts."""
        from ..formulas import as_constraints

        clauses = Dataset(self.gateway, dataset).clause_maps(as_constraints(constraints))
        return self.query("violations", dataset, clauses=clauses, key=key)

    def add_constraints(self, dataset: str, constraints: "ConstraintSource", name: str | None = None) -> None:
        """Adds a named set to a published dataset, or replaces the set of that name. Later runs publish it too."""
        from ..formulas import as_constraints
        from .sets import add_set

        formulas = as_constraints(constraints)
        with self._holding(dataset) as lock:
            add_set(lock, replace(formulas, name=name or formulas.name))

    def remove_constraints(self, dataset: str, name: str) -> None:
        from .sets import remove_set

        with self._holding(dataset) as lock:
            remove_set(lock, name)

    def _holding(self, dataset: str) -> AbstractContextManager[Lock]:
        """The lock of a dataset that must exist. This waits for a run that is under way."""
        Dataset(self.gateway, dataset)
        return self.locks.hold(dataset)


def _formulas(
    dataset: Dataset, constraints: "ConstraintSource | None", sets: Sequence[str] | str
) -> "Constraints | None":
    if not constraints and not sets:
        return None
    from ..formulas import as_constraints

    return as_constraints([constraints or (), *map(dataset.set_formulas, [sets] if isinstance(sets, str) else sets)])
