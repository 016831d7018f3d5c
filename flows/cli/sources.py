"""Commands that read a source and write a file from it."""

from pathlib import Path
from typing import Any

import fca
from fca.errors import InputError
from fca.masking import without_secrets
from fca.reading_options import READING
from fca.records import printable

from .analysis import read_telling
from .flags import with_flags
from .options import Output
from .output import tell, write
from .pipeline_source import is_pipeline


@with_flags(*READING)
def init(
    source: str,
    /,
    *,
    dataset: str | None = None,
    output: Path = Path("pipeline.toml"),
    force: bool = False,
    **reading: Any,
) -> None:
    """Write a pipeline file to edit, with the scale and the cut points that were chosen for each column.

    Parameters
    ----------
    source
        A file, a database URL or neo4j:.
    dataset
        The name in the graph. By default the file's.
    output
        The file to write.
    force
        Replace the file if it exists.
    """
    from fca.readers import default_name, require_source

    from ..pipeline_draft import PASSWORD, draft

    if is_pipeline(source):
        raise InputError(f"{source}: is a pipeline file already; give the source that a new one is to read")
    require_source(source)
    name = default_name(source) if dataset is None else dataset
    if output.suffix.lower() != ".toml":
        raise InputError(f"{output}: the name of a pipeline file must end in .toml")
    _require_free(output, source, force)
    context = read_telling(source, reading)
    write(draft(context, name, source, reading, output.parent), Output(output=output))
    if without_secrets(source) != source:
        tell(f"The password is not in the file, which takes it from the environment as {PASSWORD}.")
    print(printable(f"Wrote {output}. Edit it, then: fca run {output}"))


@with_flags(*READING)
def convert(
    source: str,
    output: Path,
    /,
    *,
    clarify: bool = False,
    reduce: bool = False,
    force: bool = False,
    **reading: Any,
) -> None:
    """Write a source, after scaling, as a context file.

    Parameters
    ----------
    source
        A file, a database URL or neo4j:.
    output
        A .cxt, .dat, .csv or .tsv file, with .gz added to compress it.
    clarify
        Of equal rows, and of equal columns, keep only the first.
    reduce
        Clarify, and drop the rows and columns that are intersections of others.
    force
        Replace the file if it exists.
    """
    from fca.writers import write_context, writer_for

    writer_for(output)
    _require_free(output, source, force)
    context = read_telling(source, reading)
    if reduce or clarify:
        context = fca.reduce(context) if reduce else fca.clarify(context)
    write_context(context, output)
    print(printable(f"Wrote {output}: {context.shape[0]:,} objects, {context.shape[1]:,} attributes."))


def _require_free(output: Path, source: str, force: bool) -> None:
    from fca.readers import is_file

    inputs = [source] if is_file(source) else []
    Output(output=output).check(*inputs)
    if output.exists() and not force:
        raise InputError(f"{output}: exists already; choose another name, or replace it with --force")


COMMANDS = (init, convert)
