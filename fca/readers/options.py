"""Checks the reading options against each other, and against the kind of source."""

from collections.abc import Mapping
from typing import Any, cast

from ..errors import InputError, require_known
from ..option_names import option
from ..reading_options import READING, ReadingOptions
from ..scaling.spec import Scale, parse_scale, shorthand
from ..text import tidy


def checked_options(given: Mapping[str, Any]) -> ReadingOptions:
    """Checks all that can be checked without the source. The result has every key, with None if it was not given."""
    require_known("option", given, READING)
    options = cast(ReadingOptions, {name: each.checked(given.get(name)) for name, each in READING.items()})
    if options["attributes"] is not None and options["shape"] not in (None, "pairs"):
        raise InputError(f"{option('attributes')} names a column of pairs, but the shape is {options['shape']}")
    if options["header_rows"] is not None and options["header"] is False:
        raise InputError(f"{option('header_rows')} cannot go with {option('header', False)}")
    objects, scales = options["objects"], given_scales(options)
    if objects in scales and scales[objects] != Scale("ignore"):
        raise InputError(f"column {objects!r} cannot both name the objects and be scaled")
    return options


def given_scales(options: ReadingOptions) -> dict[str, Scale]:
    """From `columns`, `nominal` and `ignore`."""
    columns = [options["columns"]] if isinstance(options["columns"], str) else options["columns"] or ()
    given = columns.items() if isinstance(columns, Mapping) else map(shorthand, columns)
    listed = [(tidy(str(name)), parse_scale(name, scale)) for name, scale in given]
    listed += [(name, Scale("nominal", exact=True)) for name in options["nominal"] or () if name != options["objects"]]
    listed += [(name, Scale("ignore")) for name in options["ignore"] or ()]
    scales: dict[str, Scale] = {}
    for name, scale in listed:
        if scales.setdefault(name, scale) != scale:
            raise InputError(f"column {name!r} is given two scales, {scales[name].scale} and {scale.scale}")
    return scales


def allow_only(options: ReadingOptions, kind: str, *usable: str) -> None:
    """Refuses the options that mean nothing for this kind of source."""
    for name, value in options.items():
        if name not in usable and (value or value is False):
            raise InputError(f"{option(name)} does not apply to {kind}")
