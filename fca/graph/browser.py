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
    return f":param {literal(question.parameters)};\n\n{question.text.rstrip()};\n"


def drawing_query(gateway: Gateway, dataset: str, set_name: str | None) -> str:
    source = Dataset(gateway, dataset)
    name, given = ("hierarchy", {}) if set_name is None else ("set_hierarchy", {"set": set_name})
    return script_for(named_question(source, name, given))


def literal(value: Any) -> str:
    """A value in Cypher's syntax. Only the values of a map may come from users, never its keys."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {literal(part)}" for name, part in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    # Cypher reads JSON's strings, but decodes \uXXXX before all else, so a backslash is kept apart from a "u".
    text = json.dumps(value, ensure_ascii=False).replace("\\\\u", '\\\\" + "u')
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
