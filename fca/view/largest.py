"""A file's largest concepts, among which a key is sought that the explorer has not met."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, wait
from functools import cached_property

from ..analysis.build import build_lattice
from ..analysis.lattice import Lattice
from ..context import Context

# Long rows make each concept cost more.
_MOST_CONCEPTS, _MOST_CONCEPTS_TIMES_ROW_LENGTH = 250_000, 10_000_000
_PATIENCE_SECONDS = 0.05


class StillBuilding(Exception):
    """The answer is not there yet, but will be."""


class LargestConcepts:
    """They are built in the background when first asked for, since that can take seconds. There are up to `most`."""

    def __init__(self, context: Context) -> None:
        row_length = len(context.rows.values) // max(context.shape[0], 1)
        self.most = min(_MOST_CONCEPTS, _MOST_CONCEPTS_TIMES_ROW_LENGTH // max(row_length, 1))
        self._context = context

    def intent(self, key: str) -> Sequence[str] | None:
        if not wait([self._lattice], _PATIENCE_SECONDS).done:
            raise StillBuilding
        lattice = self._lattice.result()
        return lattice[key].intent if key in lattice else None

    @cached_property
    def _lattice(self) -> Future[Lattice]:
        built: Future[Lattice] = Future()

        def build() -> None:
            try:
                built.set_result(build_lattice(self._context, fit=self.most))
            except Exception as error:
                built.set_exception(error)

        # An executor's thread would keep the command from ending.
        threading.Thread(target=build, daemon=True).start()
        return built
