"""Text for Neo4j Browser, which takes no parameters from outside."""

import json
import re
from typing import Any

from .dataset import Dataset
from .gateway import Gateway
from .queries import Question, named_question

# Browser cuts a link at & and #, and splits a script at semicolons.
_UNSAFE = re.compile(r"[&#;\x7f-\x9f\u2028\u2029]")


def script_for(question: Question) -> str:
    """A command that sets the parameters, and then the statement."""
    return f":param {literal(question.parameters)}\n\n{question.text}"


def drawing_query(gateway: Gateway, dataset: str, set_name: str | None) -> str:
    source = Dataset(gateway, dataset)
    name, given = ("hierarchy", {}) if set_name is None else ("set_hierarchy", {"set": set_name})
    text, parameters = named_question(source, name, given)
    # A link holds one command, so here the names are written in, as escaped literals.
    return re.sub(r"\$(\w+)", lambda match: literal(parameters[match[1]]), text)


def literal(value: Any) -> str:
    """A value as both Cypher and :param read it. A map's keys must not come from users."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {literal(part)}" for name, part in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    text = json.dumps(value, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
