"""Lets a pipeline file stand wherever a command takes a source or the name of a dataset."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from fca.errors import InputError, require_known

from ..options import OPTIONS
from .options import Output

if TYPE_CHECKING:
    from ..pipeline_file import DatasetPlan

Command = Callable[..., None]

_SCALING = ("columns", "nominal", "ignore")
_DATASET_FLAG = inspect.Parameter(
    "dataset",
    inspect.Parameter.KEYWORD_ONLY,
    default=None,
    annotation=Annotated[str | None, Parameter(help="Of a pipeline file with several datasets, the one to read.")],
)


def is_pipeline(argument: Any) -> bool:
    return isinstance(argument, str) and argument.lower().endswith(".toml")


def taking_pipelines(command: Command) -> Command:
    """The command gets the file's source, and those of its options that it has a flag for. Typed flags win."""
    signature = inspect.signature(command)
    names = signature.parameters.keys()
    source = next((name for name in ("source", "context") if name in names), None)
    # `run` and `init` have a source and a dataset, and deal with such files themselves.
    if (source is not None) == ("dataset" in names):
        return command
    if source is not None and "subject" not in names:
        signature = signature.replace(parameters=[*signature.parameters.values(), _DATASET_FLAG])
    # A command's own parameter may mean something else than the option of its name, as `by` does for rules.
    own = {*inspect.getargs(command.__code__).args} - {"target"}
    flags = (names & OPTIONS.keys()) - own

    @wraps(command)
    def wrapper(*arguments: Any, **keywords: Any) -> None:
        bound = signature.bind(*arguments, **keywords)
        if source is not None:
            _put_source(bound.arguments, source, flags)
        elif is_pipeline(name := bound.arguments.get("dataset", "")) and Path(name).is_file():
            bound.arguments["dataset"] = _plan(name, None, "give the name of one in place of the file").name
        command(*bound.args, **bound.kwargs)

    vars(wrapper)["__signature__"] = signature
    wrapper.__annotations__ = {name: each.annotation for name, each in signature.parameters.items()}
    return wrapper


def _put_source(arguments: dict[str, Any], key: str, flags: set[str]) -> None:
    path, chosen = arguments.get(key), arguments.pop("dataset", None)
    if not is_pipeline(path):
        if chosen is not None:
            raise InputError("--dataset chooses among the datasets of a pipeline file, and the source is none")
        return
    if "subject" in arguments:
        chosen, arguments["subject"] = arguments["subject"].dataset, replace(arguments["subject"], dataset=None)
    output = arguments.get("output")
    (output if isinstance(output, Output) else Output(output=output)).check(str(path))
    plan = _plan(str(path), chosen, "choose one with --dataset")
    options = {name: value for name, value in plan.options.items() if name in flags}
    arguments.update(options | arguments | _scales(options, arguments) | {key: plan.source})


def _scales(options: dict[str, Any], typed: dict[str, Any]) -> dict[str, Any]:
    """The file's scales, with those that were typed in their place, column by column."""
    from fca.readers.options import checked_options, given_scales

    if typed.keys().isdisjoint([*_SCALING, "objects"]):
        return {}
    of_file, of_flags = (
        given_scales(checked_options({name: each.get(name) for name in _SCALING})) for each in (options, typed)
    )
    of_file.pop(typed.get("objects", ""), None)
    columns = {name: scale.settings() for name, scale in (of_file | of_flags).items()}
    return dict.fromkeys(_SCALING) | {"columns": columns}


def _plan(path: str, chosen: str | None, advice: str) -> "DatasetPlan":
    from ..pipeline_file import read_pipeline

    plans = {plan.name: plan for plan in read_pipeline(path)}
    if chosen is None and len(plans) > 1:
        raise InputError(f"{path}: has the datasets {', '.join(map(repr, plans))}; {advice}")
    name = next(iter(plans)) if chosen is None else chosen
    require_known("dataset", [name], plans, path)
    return plans[name]
