"""Text for Neo4j Browser, which takes no parameters from outside."""

import json
import textwrap
import zipfile
from importlib.resources import files
from pathlib import Path

from ..captions import CHIEF_MEASURES
from ..errors import InputError
from ..files import replacing
from ..gateway.statements import favourite, literal, names_in
from .dataset import Dataset
from .queries import Question


def script_for(question: Question, dataset: Dataset | None = None, by: str | None = None) -> str:
    """A command that sets the parameters, and then the statement.

    Given its `dataset`, and the measure that it ranks `by`, a statement that finds concepts gives them as a table.
    """
    text = question.text if dataset is None else _as_table(question, dataset, by)
    return f":param {literal(question.parameters)}\n\n{text}"


def _as_table(question: Question, dataset: Dataset, by: str | None) -> str:
    """Browser would draw concepts as loose circles, so they are spread into the columns of the command line."""
    columns, _ = dataset.gateway.table(f"EXPLAIN {question.text}", question.parameters)
    if "concept" not in columns:
        return question.text
    measures = dict.fromkeys(["support", *filter(None, [by]), *CHIEF_MEASURES, *dataset.further_measures])
    # A query that may find its concept pruned gives the support itself.
    shown = [name if name in columns else f"concept.{name} AS {name}" for name in ("key", *measures)]
    shown += [name for name in columns if name not in ("concept", "lattice_kind", *measures)]
    returned = ",\n       ".join([*shown, "concept.intent AS intent"])
    return f"CALL () {{\n{textwrap.indent(question.text, '  ')}}}\nRETURN {returned}\n"


def favourites(dataset: str | None = None, set_name: str | None = None) -> dict[str, str]:
    """Each runs as it stands. With no dataset, it shows the one published last."""
    return {name: favourite(f"browser/{name}", dataset=dataset, set_name=set_name) for name in names_in("browser")}


def drawing_query(dataset: Dataset, set_name: str | None) -> str:
    if set_name is not None:
        dataset.set_formulas(set_name)
    return favourites(dataset.name, set_name)["2_top" if set_name is None else "6_constrained"]


def grass() -> str:
    """The style that the servers apply at login, as a GraSS file."""
    style = json.loads(files("fca.cypher").joinpath("browser-style.json").read_text("utf-8"))
    lines = []
    for selector, rules in style.items():
        values = rules | {"caption": f"'{rules['caption']}'"}
        lines += [f"{selector} {{", *(f"  {name}: {value};" for name, value in values.items()), "}"]
    return "\n".join(lines) + "\n"


def save_for_import(folder: Path, dataset: str | None = None) -> list[Path]:
    """Writes the style, and a zip of the favourites. Browser takes each when it is dropped on its window."""
    if not folder.is_dir():
        raise InputError(f"{folder}: is not a folder")
    paths = [folder / "fca-graph.grass", folder / "fca-graph-favourites.zip"]
    with replacing(paths[0]) as style, replacing(paths[1]) as file, zipfile.ZipFile(file, "w") as archive:
        style.write(grass().encode())
        for name, text in favourites(dataset).items():
            archive.writestr(f"fca-graph/{name}.cypher", text)
    return paths
