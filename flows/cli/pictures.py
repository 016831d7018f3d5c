"""Commands that draw, describe and export a lattice."""

import os
import re
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

import fca
from fca.files import replacing
from fca.pictures import MOST_DRAWN, PICTURE_FORMATS
from fca.ranking import fallback_note
from fca.reading_options import READING
from fca.records import printable

from ..options import CONCEPTS, MEASURING, with_defaults
from .analysis import checked_recipe
from .browser import browse
from .destinations import destination, stem_of
from .flags import with_flags
from .options import PRINTED, UNFILTERED, Extents, Filters, Output
from .output import tell

_OF_FILES = (*CONCEPTS, *MEASURING, *READING)
# Those that a published dataset takes as well.
_OF_DATASETS = {"by", "min_support", "constraints"}
_PICKS_THE_BEST = "The measure that picks the best concepts."


@Parameter(name="*", group="Which concepts")
@dataclass(frozen=True)
class Whole:
    dataset: str | None = None
    """A published dataset, in place of SOURCE, if its name looks like a file's."""


@Parameter(name="*", group="Which concepts")
@dataclass(frozen=True)
class Subject(Whole):
    set_name: Annotated[str | None, Parameter(name="--set")] = None
    """Only the concepts of this named constraint set of a dataset."""


WHOLE, EVERY = Whole(), Subject()


@with_flags(*_OF_FILES, by=_PICKS_THE_BEST)
def draw(
    source: str | None = None,
    /,
    *,
    output: Path | None = None,
    format: Literal["svg", "png", "pdf"] | None = None,
    top: int | None = None,
    all: bool = False,
    colour: Annotated[str | None, Parameter(name=["--colour", "--color"])] = None,
    highlight: str | None = None,
    title: str | None = None,
    subject: Subject = EVERY,
    filters: Filters = UNFILTERED,
    **options: Any,
) -> None:
    """Draw the line diagram of a file or of a published dataset.

    Parameters
    ----------
    source
        A file, example:southern-women, or the name of a dataset.
    output
        The .svg, .png or .pdf file to write. By default a new one, named after the source.
    format
        By default svg, or what the output file's name ends in.
    top
        Draw this many of the best. By default, up to 80 concepts are all drawn, and of more the best 40.
    all
        Draw every concept, up to 300.
    colour
        The measure that the colour shows; by default the one ranked by.
    highlight
        Ring the concepts that satisfy this file of formulas, or this named set of a dataset.
    title
        In place of the source's name.
    """
    name, is_file = resolved(source, subject, options)
    chosen = with_defaults(options)
    path = destination(output, stem_of(name, is_file), format, PICTURE_FORMATS)
    Output(output=path).check(name, highlight or "", *chosen["constraints"])
    drawing = {
        "by": chosen["by"],
        "top": MOST_DRAWN + 1 if all else top,
        "colour": colour,
        "title": title,
        **asdict(filters),
    }
    if is_file:
        ringed = None if highlight is None else fca.read_constraints(highlight)
        diagram = fca.draw(_built(name, options), highlight=ringed, **drawing)
    else:
        with fca.connect() as graph:
            named = partial(graph.constraint_set, name)
            kept = [
                *map(fca.read_constraints, chosen["constraints"]),
                *([] if subject.set_name is None else [named(subject.set_name)]),
            ]
            ringed = None if highlight is None else (fca.read_constraints if _is_file(highlight) else named)(highlight)
            diagram = fca.draw(
                graph, name, constraints=kept, highlight=ringed, min_support=chosen["min_support"], **drawing
            )
    diagram.save(path)
    print(printable(str(path)))


@with_flags(*_OF_FILES, "cover", "only_compatible", by="The measure that ranks the concepts; by default the run's.")
def report(
    source: str | None = None,
    /,
    *,
    output: Path | None = None,
    top: int | None = None,
    subject: Whole = WHOLE,
    **options: Any,
) -> None:
    """Write one HTML page about a file or a published dataset, which opens with its findings.

    Parameters
    ----------
    source
        A file, example:penguins, or the name of a dataset.
    output
        The .html file to write. By default a new one, named after the source.
    top
        Add a line diagram of this many of the best concepts.
    """
    name, is_file = resolved(source, Subject(subject.dataset), options, of_datasets={"by"})
    path = destination(output, stem_of(name, is_file), None, ("html", "htm"))
    Output(output=path).check(name, *with_defaults(options)["constraints"])
    from fca.pictures.report import report_html

    if is_file:
        text = _report_of_file(name, options, top)
    else:
        with fca.connect() as graph:
            text = report_html(graph, name, by=options.get("by"), top=top)
    with replacing(path) as file:
        file.write(text.encode())
    print(printable(str(path)))


def _report_of_file(source: str, options: dict[str, Any], top: int | None) -> str:
    """What a run with these options would publish."""
    from fca.discovery.segmenting import read_for_target
    from fca.pictures.report import report_html

    recipe, reading = checked_recipe(source, options, PRINTED, publishes=True)
    if recipe.target is None:
        context, segments = fca.read_context(source, **reading), None
    else:
        table = read_for_target(source, recipe.target, **reading)
        recipe = recipe.for_target(table)
        context, segments = table.context, recipe.segment(table)
    return report_html(
        recipe.build(context),
        by=recipe.by,
        top=top,
        constraints=recipe.named_sets,
        segments=segments,
        cover=fca.cover(context, constraints=recipe.formulas) if recipe.cover else None,
    )


@with_flags(*_OF_FILES, by="With --best, the measure that picks them.")
def export(
    source: str | None = None,
    /,
    *,
    output: Path | None = None,
    format: Literal["csv", "parquet", "json", "graphml", "fca"] | None = None,
    extents: Extents = False,
    subject: Subject = EVERY,
    **options: Any,
) -> None:
    """Write the concepts and covers of a file or of a published dataset.

    Parameters
    ----------
    source
        A file, example:southern-women, or the name of a dataset.
    output
        NAME.graphml is one file. NAME.csv gives NAME.concepts.csv and NAME.covers.csv, as do .parquet and .json.
        NAME.fca is a saved lattice, which every command takes as its source.
    format
        By default csv, or what the output's name ends in.
    """
    from fca.export import EXPORT_FORMATS, export_dataset, export_lattice, export_paths

    name, is_file = resolved(source, subject, options)
    chosen = with_defaults(options)
    path = destination(output, stem_of(name, is_file), format, EXPORT_FORMATS, export_paths)
    for each in export_paths(path):
        Output(output=each).check(name, *chosen["constraints"])
    if is_file:
        written = export_lattice(_built(name, options), path, extents=extents)
    elif chosen["constraints"] or chosen["min_support"]:
        raise fca.InputError(
            "a dataset is exported whole, or one --set of it; for --min-support and --constraints, give its file"
        )
    else:
        with fca.connect() as graph:
            written = export_dataset(graph, name, path, subject.set_name, extents=extents)
    for each in written:
        print(printable(str(each)))


def _is_file(text: str) -> bool:
    """Whether it is a file or another source to read, or was meant to be."""
    return os.path.isfile(text) or bool(re.search(r"^(example|neo4j):|^\$\{|[/\\]|\.[A-Za-z]+$", text))  # noqa: PTH113


def resolved(
    source: str | None, subject: Subject, options: dict[str, Any], of_datasets: set[str] = _OF_DATASETS
) -> tuple[str, bool]:
    """The name of a file or a dataset, and whether it is a file."""
    name = subject.dataset if source is None else source
    if name is None or (source is not None and subject.dataset is not None):
        raise fca.InputError("give one source: a file, the name of a dataset, or --dataset NAME")
    is_file = source is not None and _is_file(source)
    if is_file and subject.set_name is not None:
        raise fca.InputError("only a dataset has named sets; give the formulas with --constraints")
    if not is_file and options.keys() - of_datasets:
        raise fca.InputError(f"{name!r} is no file, and the options for analysing one do not apply to a dataset")
    return name, is_file


def _built(source: str, options: dict[str, Any]) -> "fca.Lattice":
    recipe, reading = checked_recipe(source, options, PRINTED)
    lattice = recipe.build(fca.read_context(source, **reading))
    if lattice.selection.fallback_share is not None:
        tell(fallback_note(lattice.scope))
    return lattice


COMMANDS = (browse, draw, report, export)
