"""Reads the Cypher statements, which are kept one to a file.

Data reaches a statement as parameters. Where Cypher takes none, as for a label or an indexed property, the file is
a Jinja template. It sees `fca.gateway.labels` as `labels`, and can import the shared pieces in cypher/parts.
"""

import json
import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from . import labels

if TYPE_CHECKING:
    import jinja2

_TEMPLATE_TAG = re.compile(r"\{[{%]")
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
# Browser cuts a link at & and #, and splits a script at semicolons.
_UNSAFE_IN_BROWSER = re.compile(r"[&#;\x7f-\x9f\u2028\u2029]")


@cache
def statement(name: str, /, **slots: str | bool) -> str:
    """The full text of a statement, named like "queries/top". A template's slots take only flags and plain names."""
    for value in slots.values():
        if not isinstance(value, bool) and not _PLAIN_NAME.fullmatch(value):
            raise InputError(f"{value!r} cannot be a name in a statement: it must be letters, digits and underscores")
    text = _source(name)
    return _templates().get_template(name).render(slots) if _TEMPLATE_TAG.search(text) else text


def statement_on_label(name: str, label: str) -> str:
    """For a label of the user's, which the template puts between backticks."""
    if not re.fullmatch(r"[\w ]+", label):
        raise InputError(f"{label!r} cannot be a label in a statement: it must be letters, digits and spaces")
    return _templates().get_template(name).render(label=label)


def favourite(name: str, /, **values: str | None) -> str:
    """Text for Browser, where a favourite or a link has no parameters. So the values go in as escaped literals."""
    return _templates().get_template(name).render({slot: literal(value) for slot, value in values.items()})


def literal(value: Any) -> str:
    """A value as both Cypher and :param read it. A map's keys must not come from users."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {literal(part)}" for name, part in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    text = json.dumps(value, ensure_ascii=False)
    return _UNSAFE_IN_BROWSER.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def names_in(folder: str) -> list[str]:
    entries = (entry.name for entry in files("fca.cypher").joinpath(folder).iterdir())
    return sorted(name.removesuffix(".cypher") for name in entries if name.endswith(".cypher"))


def parameters_of(name: str) -> list[str]:
    code = (line.partition("//")[0] for line in statement(name).splitlines())
    return list(dict.fromkeys(re.findall(r"\$(\w+)", "\n".join(code))))


def _source(name: str) -> str:
    return files("fca.cypher").joinpath(f"{name}.cypher").read_text("utf-8")


@cache
def _templates() -> "jinja2.Environment":
    # Most queries are no templates, and need not wait for this import.
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_source),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["labels"] = labels
    return environment
