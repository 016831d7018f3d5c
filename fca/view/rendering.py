"""The templates, set up so that a name can only ever be text."""

from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from ..discovery import sentences
from ..records import printable
from .rows import under


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


def compile_templates() -> None:
    """So that the first visit to a page need not wait for it."""
    for name in _templates().list_templates():
        _templates().get_template(name)


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("fca.view"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_visible,
        auto_reload=False,
    )
    environment.filters.update(
        number="{:,}".format,
        percent=sentences.percentage,
        counted=sentences.counted,
        lines=_lines,
    )
    environment.globals.update(under=under, listed=sentences.listed)
    return environment


def _visible(value: Any) -> Any:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _lines(text: str) -> Markup:
    """Text whose line breaks are meant as such."""
    return Markup("\n").join(map(printable, text.expandtabs(1).split("\n")))
