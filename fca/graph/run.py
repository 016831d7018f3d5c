"""The protocol of a run: what happens to a dataset between taking its lock and releasing it."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ..errors import FcaError, InputError, ServerError, TransientError
from ..gateway import Row
from . import admission, cleanup, versions
from .dataset import current_lattice
from .links import parse_link
from .lock import Lock, Locks
from .settings import Sets, Settings, as_text, stored_settings, those_that_fit

if TYPE_CHECKING:
    from ..analysis.lattice import Lattice
    from ..context import Context
    from ..discovery.covers.results import Cover
    from ..discovery.results import Findings
    from ..discovery.segmenting import Segments
    from ..formulas import Constraints
    from ..rules import Rules


@dataclass(frozen=True)
class RunRequest:
    """Where a run publishes, and what it may replace. It is checked when it is made, which needs no server.

    Each of `sets` becomes a named set, and `settings` are those of `Settings` that the user gave. What was not given
    is as the dataset remembers it. A dataset gives way to an empty context only with `allow_empty`, to a much
    smaller one from its source only with `allow_shrink`, and to one from another source only with `any_source`.
    With `force`, every node is written anew. `flow_runs` are Prefect's ids for this run.
    """

    dataset: str
    sets: "Sequence[Constraints] | None" = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    allow_empty: bool = False
    allow_shrink: bool = False
    any_source: bool = True
    force: bool = False
    flow_runs: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.settings.get("keep", 0) < 1 << 31:
            raise InputError(f"the number of lattices to keep must be 0 or more; got {self.settings['keep']}")
        if self.settings.get("link") is not None:
            parse_link(self.settings["link"])
        if not self.dataset.strip():
            raise InputError("a dataset needs a name")
        names = [each.name for each in self.sets or ()]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"two constraint sets are named {repeated[0]!r}; rename one of the files")
        admission.require_storable("dataset", [self.dataset])


class Run:
    """The holder of a dataset's lock. Its steps, in order: `scaling`, `needs_publishing`, `publish` and `clean_up`.

    A step that lost its connection can be tried again. `retired` counts the annotated nodes that had no successor.
    """

    def __init__(self, locks: Locks, lock: Lock, request: RunRequest) -> None:
        self.request, self.dataset, self.retired = request, request.dataset, 0
        self._locks, self._lock = locks, lock
        self._fitted: dict[str, list[Constraints]] = {}

    def settings(self) -> Settings:
        """What the request gave, and otherwise what the dataset remembers."""
        settings = replace(stored_settings(self._lock.gateway, self.dataset), **self.request.settings)
        if self.request.sets is None:
            return settings
        given = as_text(self.request.sets)
        added = {name: formulas for name, formulas in settings.added.items() if name not in given}
        return replace(settings, constraints=given, added=added)

    def constraints(self, context: "Context") -> "list[Constraints]":
        """The sets that were given, or else those of the last run that was given any."""
        given = self.request.sets
        return self._fitting(self.settings().constraints, context) if given is None else list(given)

    def take_killed_flow_runs(self, report: Callable[[list[str]], None]) -> None:
        """Hands over the ids of the flow runs, of any dataset, that were found killed. Each is handed over once."""
        if ids := self._lock.gateway.read("history/unreported")[0]["ids"]:
            report(ids)
            self._lock.gateway.write("history/reported", ids=ids)

    def scaling(self) -> list[Row]:
        """How the current lattice's table was scaled, for `read_context(reuse=...)`. Empty on a first run."""
        current = self._current() or {}
        return list(json.loads(current.get("scaling", "[]")))

    def fallback_share(self) -> float | None:
        """The share of the objects that the current lattice's concepts need, if it was too large to keep whole."""
        return (self._current() or {}).get("fallback_share")

    def needs_publishing(self, context: "Context", signature: str | None, score: str | None = None) -> bool:
        """Makes the checks that need no lattice, so that a refusal comes before the long work.

        If the current lattice has this `signature` and is whole, the history says "unchanged" and the answer is no.
        """
        self._admit(context)
        self._tidy()
        if signature is None:
            return True
        sets = self._sets(context)
        return not versions.confirm_unchanged(self._lock, signature, context, sets, self.settings(), score)

    def publish(
        self,
        lattice: "Lattice",
        *,
        rules: "Rules | None" = None,
        findings: "Findings | None" = None,
        segments: "Segments | None" = None,
        cover: "Cover | None" = None,
        score: str | None = None,
        signature: str | None = None,
    ) -> int:
        """Makes the lattice the current one, and returns its id. `signature` stands for all that it was made from."""
        from .contents import Contents
        from .publish import publish

        context = lattice.context
        constraints = [*self.constraints(context), *filter(None, [lattice.constraints])]
        sets = self._sets(context)
        contents = Contents(lattice, sets, constraints, rules, findings, segments, cover, signature, score)
        self._admit(context)
        self._tidy()
        outcome = publish(self._lock, contents, self.settings(), score, anew=self.request.force)
        self.retired += outcome.retired
        return outcome.lattice

    def clean_up(self) -> None:
        """Removes the old lattices of every dataset that no other run holds, once their readers have finished."""
        self.retired += cleanup.clean_up(self._locks, cleanup.READER_WAIT_SECONDS).retired

    @contextmanager
    def recorded(self) -> Iterator[None]:
        """However the block is left, the dataset's history will tell. If the run is killed, the next one records it."""
        self._lock.write("lock/mark_run", flow_runs=list(self.request.flow_runs))
        try:
            yield
        except TransientError:
            raise
        except (Exception, KeyboardInterrupt) as error:
            # Only our own messages are known to hold no secret.
            message = str(error) if isinstance(error, FcaError) else type(error).__name__
            with suppress(ServerError):
                versions.record_failure(self._lock, message)
            raise

    def _tidy(self) -> None:
        """The remains of a killed run go first, as they may fill the disk, or hold the analysts' latest additions."""
        self.retired += cleanup.tidy(self._lock, deadline=time.monotonic()).retired

    def _sets(self, context: "Context") -> "list[Constraints]":
        return [*self.constraints(context), *self._fitting(self.settings().added, context)]

    def _fitting(self, sets: Sets, context: "Context") -> "list[Constraints]":
        """Remembered, so that a set that does not fit is told of once."""
        key = json.dumps([sets, context.fingerprint]) if sets else ""
        if key not in self._fitted:
            self._fitted[key] = those_that_fit(sets, context, self.dataset)
        return self._fitted[key]

    def _admit(self, context: "Context") -> None:
        current, request = self._current(), self.request
        if not request.any_source:
            admission.require_free_name(self.dataset, current, context.source)
        if not len(context.rows.values):
            if not request.allow_empty:
                admission.require_contents(self.dataset, current, context)
        elif not request.allow_shrink:
            admission.require_most_of_it(self.dataset, current, context)
        if link := self.settings().link:
            admission.require_names(link, context)

    def _current(self) -> Row | None:
        return current_lattice(self._lock.gateway, self.dataset)
