"""Turns declared options into the flags of a command."""

import inspect
import shlex
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from cyclopts import Parameter

from fca.declarations import Function, Option
from fca.reading_options import READING

from ..options import CONCEPTS, MEASURING, OPTIONS, PUBLISHING, RANKING

_HEADINGS = {
    "Which concepts": CONCEPTS,
    "Measures": MEASURING,
    "Ranking": RANKING,
    "Publishing": PUBLISHING,
    "Reading a table": READING,
}


def with_flags(*names: str, **reworded: str) -> Callable[[Function], Function]:
    """A decorator that gives a command a flag for each of these options. Its `**options` get those that were typed.

    `@with_flags(*READING, "fit", top="How many to list.")` takes a whole group, one more option, and one with a
    help text of the command's own.
    """

    def add_flags(command: Function) -> Function:
        flags = [_flag(OPTIONS[name], reworded.get(name)) for name in dict.fromkeys([*names, *reworded])]
        _replace_keywords(command, flags)
        return command

    return add_flags


def as_flag(keyword: str, value: Any) -> str:
    """How the library's messages name an option here, ready to be typed into a shell."""
    flag = OPTIONS[keyword].flag if keyword in OPTIONS else "--" + keyword.replace("_", "-")
    if value is None or value is True:
        return flag
    if value is False:
        return flag.replace("--", "--no-")
    values = value if isinstance(value, list) else [value]
    return " ".join(f"{flag} {shlex.quote(str(each))}" for each in values)


def _flag(option: Option, reworded: str | None) -> inspect.Parameter:
    text = reworded or option.help
    if option.written_type == list[str]:
        text += " Repeatable."
    # A switch that is not always off by default needs a flag for each.
    has_opposite = option.written_type is bool and (option.default is not False or option.traits.is_remembered)
    settings = Parameter(
        name=option.flag,
        negative=option.flag.replace("--", "--no-") if has_opposite else (),
        help=text,
        group=next(heading for heading, group in _HEADINGS.items() if option.name in group),
        show_default=bool(option.default),
        metavar="PATH" if option.traits.is_path else None,
    )
    kind = option.written_type | None if option.default is None else option.written_type
    annotation: Any = Annotated[kind, settings]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=option.default, annotation=annotation)


def _replace_keywords(command: Any, flags: Iterable[inspect.Parameter]) -> None:
    """Cyclopts reads a command's signature, where the flags now stand in place of `**options`."""
    *own, _options = inspect.signature(command).parameters.values()
    command.__signature__ = inspect.Signature([*own, *flags])
    command.__annotations__ = {name: each.annotation for name, each in command.__signature__.parameters.items()}
