"""The pipeline file that `fca init` writes: every choice that reading made, ready to edit."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fca.context import Context
from fca.masking import without_secrets
from fca.readers.sources import relocated
from fca.scaling.spec import SCALES
from fca.text import plain

PASSWORD = "${DATABASE_PASSWORD}"

_INTRODUCTION = """\
# Run this file with `fca run`, or on its schedule with `fca serve`.
# Paths are relative to this file. A misspelt key or column is an error.
"""
_SUGGESTIONS = """\
# min_support = "1%"
# constraints = ["rules.adf"]
# schedule = { cron = "0 2 * * *", timezone = "UTC" }
"""
_SCALES = """\
# These cut points stay as the data drifts. A column that is not listed is scaled automatically.
# The scales, with the keys that they take:
#   "nominal", "dichotomic", "cross", "ignore"
#   { scale = "bins", cuts = [18, 65] }, or bins = 5 with method = "quantiles" or "width"
#   { scale = "ordinal", cuts = [2024-01-01] }, or order = ["S", "M", "L"]; "interordinal" takes the same
#   { scale = "multi", separator = ";" }
"""
_COMMENT_COLUMN = 60


def draft(context: Context, name: str, source: str, options: Mapping[str, Any], folder: Path) -> str:
    """`options` are those that the context was read with, and `folder` is where the file will lie."""
    given = {key: value for key, value in options.items() if key not in ("nominal", "ignore", "columns")}
    keys = {"source": relocated(without_secrets(source, PASSWORD), lambda path: _relative(path, folder))}
    keys |= context.layout | {key: value for key, value in given.items() if value is not None}
    text = f"{_INTRODUCTION}\n[datasets.{_key(name)}]\n"
    text += "".join(f"{key} = {_value(value)}\n" for key, value in keys.items()) + _SUGGESTIONS
    scaled = [entry for entry in context.scaling if entry["scale"] in SCALES]
    if scaled and keys.get("shape") != "pairs":
        text += f"\n{_SCALES}[datasets.{_key(name)}.columns]\n" + "".join(map(_column_line, scaled))
    return text


def _relative(path: str, folder: Path) -> str:
    resolved = Path(path).expanduser().resolve()
    near = resolved.is_relative_to(folder.resolve().parent) and len(folder.resolve().parts) > 2
    return Path(os.path.relpath(resolved, folder.resolve()) if near else resolved).as_posix()


def _column_line(entry: Mapping[str, Any]) -> str:
    keys = ["cuts"] if "cuts" in entry else [key for key in SCALES[entry["scale"]] if key in entry]
    settings = ", ".join(f"{key} = {_value(entry[key])}" for key in ("scale", *keys))
    line = f"{_key(entry['column'])} = " + (f"{{ {settings} }}" if keys else _value(entry["scale"]))
    comment = "".join(character if character.isprintable() else " " for character in entry["description"])
    return f"{line:<{_COMMENT_COLUMN}}  # {comment}\n"


def _key(name: str) -> str:
    return name if name.isascii() and name.replace("-", "_").isidentifier() else _value(name)


def _value(value: Any) -> str:
    """JSON's strings, numbers, booleans and lists are TOML's too."""
    text = json.dumps(value, ensure_ascii=False)
    # Escapes keep a path or a query from being composed when the file is read.
    return re.sub(r"[^ -~]" if text != plain(text) else "\x7f", lambda match: f"\\U{ord(match[0]):08x}", text)
