"""Reads the Cypher statements, which are kept one to a file."""

import re
from functools import cache
from importlib.resources import files

from ..measures import require_measure


@cache
def statement(name: str) -> str:
    """The text of a statement, named like "queries/top"."""
    return files("fca.cypher").joinpath(f"{name}.cypher").read_text("utf-8")


def names_in(folder: str) -> list[str]:
    entries = (entry.name for entry in files("fca.cypher").joinpath(folder).iterdir())
    return sorted(name.removesuffix(".cypher") for name in entries if name.endswith(".cypher"))


def parameters_of(name: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\$(\w+)", re.sub(r"//.*", "", statement(name)))))


def for_measure(name: str, measure: str, sometimes_unknown: bool = False) -> str:
    """A statement written for BECR, for another measure. No other text ever enters a statement."""
    text = statement(name).replace("becr", require_measure(measure))
    if sometimes_unknown:
        return text.replace(f"c.{measure}", f"coalesce(c.{measure}, c.{measure}_lower, 0)")
    return text
