'''How an option is declared, once, for Python, the command line and pipeline files alike.

A group of options is a dataclass or a TypedDict. Each option is one attribute, with a docstring under it:

    keep: Annotated[int, Traits(changes_graph=False)] = 0
    """How many earlier lattices to retain."""

The groups are in `fca.reading_options` and `fca.flows.options`.
'''

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Traits:
    """What an option's name, type, default and docstring do not say. Most options need none of it."""

    check: Callable[[Any], Any] | None = None
    """Raises InputError for a bad value, and returns a good one in its usual form. It never sees None."""
    changes_graph: bool = True
    """False only if a run publishes the same lattice whatever the value."""
    is_remembered: bool = False
    """A run that does not give it takes the dataset's last value, from `fca.graph.settings.Settings`."""
    flag: str | None = None
    """On the command line, if it is not the name with dashes."""
    is_path: bool = False
    """In a pipeline file it is then relative to that file."""
    in_pipeline_file: bool = True
    help: str | None = None
    """In place of the docstring, for a text that is computed."""


@dataclass(frozen=True)
class Option:
    """`types` are the alternatives that its annotation allows, other than None."""

    name: str
    types: tuple[Any, ...]
    default: Any
    help: str
    traits: Traits

    @property
    def flag(self) -> str:
        return self.traits.flag or "--" + self.name.replace("_", "-")

    @property
    def written_type(self) -> Any:
        """The one type in which people write it, outside Python."""
        if self.takes(Sequence):
            return list[str]
        return str if str in self.types else self.types[0]

    def takes(self, container: type) -> bool:
        return any(get_origin(each) is container for each in self.types)

    def checked(self, value: Any) -> Any:
        return value if value is None or self.traits.check is None else self.traits.check(value)


def options_of(group: type) -> dict[str, Option]:
    """The options that a group declares, by name."""
    docstrings = _docstrings(group.__module__)
    options = {}
    for name, hint in get_type_hints(group, include_extras=True).items():
        hint, traits = get_args(hint) if get_origin(hint) is Annotated else (hint, Traits())
        alternatives = get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint]
        types = tuple(each for each in alternatives if each is not NoneType)
        options[name] = Option(name, types, getattr(group, name, None), traits.help or docstrings.get(name, ""), traits)
    return options


@cache
def _docstrings(module: str) -> dict[str, str]:
    """Editors show the docstring of an attribute, but Python drops it, so it is read from the source."""
    try:
        tree = ast.parse(inspect.getsource(sys.modules[module]))
    except OSError:
        return {}
    docstrings = {}
    for group in tree.body:
        for pair in pairwise(group.body if isinstance(group, ast.ClassDef) else []):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    docstrings[name] = " ".join(text.split())
    return docstrings


def documenting(options: Iterable[Option]) -> Callable[[Function], Function]:
    """A decorator that lists the options at the end of a function's docstring, for `help`."""
    lines = ["", "Options", "-------"]
    for option in options:
        lines.append(option.name if option.default in (None, ()) else f"{option.name}, by default {option.default!r}")
        choices = [repr(choice) for each in option.types if get_origin(each) is Literal for choice in get_args(each)]
        text = f"{option.help} One of {', '.join(choices)}." if choices else option.help
        lines.append(textwrap.indent(textwrap.fill(text, 100), "    "))

    def document(function: Function) -> Function:
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", *lines])
        return function

    return document
