"""The `fca` command."""

import gc
import io
import logging
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, CycloptsPanel, Parameter

from fca.errors import FcaError, InputError
from fca.masking import without_secrets
from fca.memory import address_limit
from fca.option_names import naming_options

from . import (
    analysis,
    constraints,
    explore,
    findings,
    pictures,
    queries,
    roles,
    rules,
    runs,
    segments,
    servers,
    sources,
    view,
)
from .flags import as_flag
from .output import tell
from .pipeline_source import taking_pipelines

_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


def _app() -> App:
    from importlib.metadata import version

    app = App(
        name="fca",
        help="Formal Concept Analysis: from a table to findings in words, and to ranked concepts in Neo4j.",
        version=lambda: version("fca-graph"),
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    modules = (findings, view, segments, roles, runs, analysis, rules, explore, sources, queries, pictures, servers)
    for module in modules:
        for command in module.COMMANDS:
            app.command(taking_pipelines(command))
    app.command(group := App(name="constraints", help="Apply attribute-dependency formulas, and reason about them."))
    for command in constraints.COMMANDS:
        group.command(taking_pipelines(command))
    return app


def execute(arguments: Sequence[str]) -> int:
    """Runs a command and returns its exit code."""

    def told(error: Exception) -> str:
        return _masked(str(error), arguments)

    log, handler = logging.getLogger("fca"), logging.StreamHandler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        with naming_options(as_flag):
            _app()(list(arguments), exit_on_error=False, error_formatter=lambda each: CycloptsPanel(told(each)))
    except CycloptsError:
        return 2
    except BrokenPipeError:
        raise
    except (FcaError, OSError) as error:
        for line in f"error: {told(error)}".split("\n"):
            tell(line)
        return 2 if isinstance(error, InputError) else 1
    except (MemoryError, RuntimeError) as error:
        # A thread needs room for its stack.
        if isinstance(error, RuntimeError) and "can't start new thread" not in str(error):
            raise
        tell("error: this needs more memory than is free. Use fewer rows or columns, or a higher --min-support.")
        return 1
    finally:
        log.removeHandler(handler)
        log.propagate = True
    return 0


def _masked(message: str, arguments: Sequence[str]) -> str:
    """An argument that was typed in the wrong place is echoed by code that does not know that it is a source."""
    for argument in arguments:
        typed = argument.partition("=")[2] if argument.startswith("--") else argument
        if (masked := without_secrets(typed)) != typed:
            message = message.replace(typed, masked).replace(repr(typed), repr(masked))
    return message


def main() -> None:
    # Imports make many lasting objects, which the collector would walk again and again, and once more at the end.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if address_limit() is not None:
        # Arrow's usual allocator reserves a gigabyte of addresses at once.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        code = execute(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(1)
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr, flush=True)
        # A normal exit would wait for threads that are compiling or committing.
        os._exit(_INTERRUPTED)
    gc.freeze()
    sys.exit(code)
