"""Results as a table, CSV or JSON. Names stay text in a terminal."""

import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TextIO

from rich.cells import cell_len

from fca.captions import CHIEF_MEASURES, brief_intents
from fca.errors import InputError
from fca.records import as_csv, as_json, is_null, printable

from .changes import change_lines
from .options import Output

if TYPE_CHECKING:
    import pandas as pd

_NOT_SCORES = ("upper_covers", "pruned", "extent")
_FINDING_COLUMNS = ("key", "p_value", *CHIEF_MEASURES)
# Findings, segments and roles.
_TOLD_IN_SENTENCES = (_FINDING_COLUMNS, ("conditions", "low", "high", "share"), ("intent", "crosses", "coverage"))
_RULE_COLUMNS = ("kind", "support", "confidence", "lift", "conclusion")
_MOVED_COLUMNS = ("change", "key", "measure", "before", "after", "total", "intent")
_WIDEST_PADDING = 40


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def show(frame: "pd.DataFrame", output: Output, by: str = "becr", as_record: bool = False) -> None:
    if output.kind == "table":
        write(_record(_columns(frame)) if as_record else table(frame, by), output)
    else:
        write((as_json if output.kind == "json" else as_csv)(_columns(frame)), output)
    for note in frame.attrs.get("notes", ()):
        tell(note)


def write(text: str, output: Output) -> None:
    if output.output is None:
        print(text, end="", flush=True)
        return
    try:
        output.output.write_text(text, "utf-8", newline="")
    except OSError as error:
        raise InputError(f"{output.output}: cannot be written: {error.strerror}") from None


def write_lines(lines: Sequence[str], output: Output) -> None:
    """On the screen they are wrapped, and stand apart from what was told before."""
    if output.output is None:
        tell("")
        write(wrapped(lines, sys.stdout), output)
    else:
        write("".join(f"{line}\n" for line in lines), output)


def table(frame: "pd.DataFrame", by: str = "becr") -> str:
    """Concepts show their chief columns, and a lone concept that was not ranked shows all, one to a line."""
    from fca.measure_table import BOUNDS, COLUMNS

    cells = _columns(frame)
    if "generators" in cells and len(frame) == 1 and "ties" not in frame.attrs:
        return _record(cells)
    if any({"rank", "text", *columns} <= cells.keys() for columns in _TOLD_IN_SENTENCES):
        sentences = [printable(f"{rank:>2}. {text}") for rank, text in zip(cells["rank"], cells["text"], strict=True)]
        return wrapped(sentences, sys.stdout) + (findings_table(cells) if "p_value" in cells else "")
    if {"text", *_MOVED_COLUMNS} <= cells.keys() and len(frame):
        return _changes(frame)
    if "premise" in cells and set(_RULE_COLUMNS) <= cells.keys():
        rules = [
            f"{_cell(left)} → {_cell(right)}".strip()
            for left, right in zip(cells["premise"], cells["conclusion"], strict=True)
        ]
        return _aligned({name: cells[name] for name in _RULE_COLUMNS[:-1]} | {"rule": rules})
    if not set(COLUMNS) <= cells.keys():
        return _aligned(cells)
    further = [name for name in cells if name not in (*COLUMNS, *BOUNDS, *_NOT_SCORES)]
    shown = {
        name: cells[name] for name in ("dataset", "key", "support", by, *CHIEF_MEASURES, *further) if name in cells
    }
    for name in [name for name in shown if f"{name}_lower" in cells]:
        bounded = zip(cells[name], cells[f"{name}_lower"], strict=True)
        shown[name] = [f">={_cell(lower)}" if is_null(value) else value for value, lower in bounded]
    extras = {name: values for name, values in cells.items() if name == "upper_covers"}
    ties = frame.attrs.get("ties", 0)
    footer = f"{ties:,} concepts tie at the last {by}.\n" if ties > 1 else ""
    objects = {"extent": cells["extent"]} if "extent" in cells else {}
    return _aligned(shown | extras | {"intent": brief_intents(frame)} | objects) + footer


def _changes(frame: "pd.DataFrame") -> str:
    """Rows and shifts in words, and under them the concepts."""
    concepts = _columns(frame.loc[frame["key"].notna(), list(_MOVED_COLUMNS)])
    for moment in ("before", "after"):
        pairs = zip(concepts["measure"], concepts[moment], strict=True)
        concepts[moment] = [int(value) if name == "support" and not is_null(value) else value for name, value in pairs]
    return wrapped(change_lines(frame), sys.stdout) + (f"\n{_aligned(concepts)}" if concepts["key"] else "")


def findings_table(cells: dict[str, list[Any]]) -> str:
    """What stands under the sentences, for those who want to go on to the concepts."""
    if not cells["rank"]:
        return ""
    heading = "\nThe concept behind each finding. p_value is the chance that noise alone would give one as strong:\n"
    return heading + _aligned({name: cells[name] for name in ("rank", *_FINDING_COLUMNS)})


def wrapped(lines: Sequence[str], stream: TextIO) -> str:
    """On a terminal, a long sentence goes on under its own first word."""
    width = shutil.get_terminal_size().columns if stream.isatty() else sys.maxsize
    folded = (textwrap.fill(line, width, subsequent_indent="    ", break_on_hyphens=False) for line in lines)
    return "".join(f"{text}\n" for text in folded)


def _record(cells: dict[str, list[Any]]) -> str:
    known = {name: values[0] for name, values in cells.items() if not is_null(values[0])}
    width = max(map(len, known), default=0)
    return "".join(f"{printable(name):<{width}}  {_cell(value)}".rstrip() + "\n" for name, value in known.items())


def _columns(frame: "pd.DataFrame") -> dict[str, list[Any]]:
    return {str(name): frame[name].tolist() for name in frame.columns}


def _aligned(columns: dict[str, list[Any]]) -> str:
    padded = []
    for name, values in columns.items():
        texts = [printable(name), *map(_cell, values)]
        widths = [len(text) if text.isascii() else cell_len(text) for text in texts]
        width = min(max(widths), _WIDEST_PADDING)
        numeric = any(type(value) in (int, float) and not is_null(value) for value in values)
        gaps = (" " * (width - each) for each in widths)
        padded.append([gap + text if numeric else text + gap for gap, text in zip(gaps, texts, strict=True)])
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True))


def _cell(value: Any) -> str:
    if is_null(value):
        return ""
    if isinstance(value, float):
        return f"{value:.4f}" if value == 0 or abs(value) >= 1e-3 else f"{value:.1e}"
    if isinstance(value, list):
        if all(isinstance(part, str) for part in value):
            return printable(", ".join(value))
        return ", ".join(f"{{{_cell(part)}}}" if isinstance(part, list) else _cell(part) for part in value)
    return printable(str(value))
