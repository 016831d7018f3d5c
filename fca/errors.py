"""The errors that users can act on."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

_LISTED_NAMES = 8


class FcaError(Exception):
    """A failure whose message is written for the user."""


class InputError(FcaError, ValueError):
    """A file, name or option that cannot be used as given."""


class LimitError(InputError):
    """Input past a stated limit. `min_support`, if set, is a minimum support that fits."""

    def __init__(self, message: str, min_support: int | None = None) -> None:
        super().__init__(message)
        self.min_support = min_support


class ServerError(FcaError):
    """Neo4j or Prefect could not be installed, started or used."""


class TransientError(ServerError):
    """A server's failure that may pass, so that trying again later is worthwhile."""


def unknown(kind: str, name: str, known: Iterable[str], place: str = "") -> InputError:
    """The error for a name that does not exist, with the nearest names that do."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    folded = name.casefold()
    near = get_close_matches(folded, by_folded) or [other for other in by_folded if folded in other][:3]
    if near:
        hint = "Did you mean " + " or ".join(repr(by_folded[other]) for other in near) + "?"
    elif by_folded:
        listed = ", ".join(map(repr, list(by_folded.values())[:_LISTED_NAMES]))
        hint = f"Known: {listed}{', ...' if len(by_folded) > _LISTED_NAMES else '.'}"
    else:
        hint = "There are none."
    return InputError(f"{place}{': ' if place else ''}unknown {kind} {name!r}. {hint}")


def require_known(kind: str, names: Iterable[str], known: Collection[str], place: str = "") -> None:
    for name in names:
        if name not in known:
            raise unknown(kind, name, known, place)
