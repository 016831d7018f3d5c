"""The `fca segments` command."""

from typing import Annotated, Any

from cyclopts import Parameter

import fca
from fca.reading_options import READING

from .analysis import checked_recipe
from .flags import with_flags
from .options import PRINTED, Output
from .output import show, tell, write_lines


@with_flags(*READING, constraints="Only groups whose concept satisfies the formulas of these files.")
def segments(
    source: str,
    /,
    *,
    target: str | None = None,
    top: Annotated[int, Parameter(group="Ranking")] = 9,
    all: Annotated[bool, Parameter(group="Ranking")] = False,
    output: Output = PRINTED,
    **options: Any,
) -> None:
    """List the groups in which a target is common, and how sure that is, with no server.

    Parameters
    ----------
    source
        A file, a database URL, neo4j:, or example:penguins.
    target
        A value such as Churn=Yes, or a column of numbers, whose mean is then given. Needed, unless a pipeline
        file has one.
    top
        The most groups to give before everyone else.
    all
        Give every group, up to 50.
    """
    from fca.discovery.segmenting import read_for_target
    from fca.scaling import summary_lines

    if target is None:
        raise fca.InputError("give what the groups are to explain with --target, such as --target Churn=Yes")
    recipe, reading = checked_recipe(source, options, output)
    table = read_for_target(source, target, **reading)
    # Numbers are cut anew, so only the columns that give nothing or have a note are worth a line.
    told = [each for each in table.context.scaling if each["scale"] in ("ignore", "objects") or "notes" in each]
    for line in summary_lines(told):
        tell(line)
    found = fca.segments(table, target, None if all else top, constraints=recipe.formulas)
    if output.kind == "table":
        write_lines(found.lines(), output)
    else:
        show(found.to_frame(), output)


COMMANDS = (segments,)
