"""How one column is to be scaled, as users write it and as a run records it."""

import datetime
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from ..errors import InputError, require_known

MAX_BINS = 1_000

_CUT_KEYS = ("cuts", "bins", "method")
# The keys that each scale takes.
SCALES = {
    "nominal": ("exact",),
    "dichotomic": (),
    "cross": ("value",),
    "bins": _CUT_KEYS,
    "ordinal": (*_CUT_KEYS, "order"),
    "interordinal": (*_CUT_KEYS, "order"),
    "multi": ("separator",),
    "ignore": (),
}
_METHODS = ("quantiles", "width")

Cut = int | float | str


@dataclass(frozen=True)
class Scale:
    """A cut is a number, or a date as ISO text. `reason` says why a column was left out unasked."""

    scale: str
    cuts: list[Cut] | None = None
    bins: int | None = None
    method: str | None = None
    order: list[str] | None = None
    separator: str | None = None
    value: str | None = None
    exact: bool | None = None
    reason: str | None = None

    def settings(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}

    @staticmethod
    def recorded(entry: Mapping[str, Any]) -> "Scale":
        """From an entry of `Context.scaling`."""
        return Scale(**{key: entry[key] for key in Scale.__dataclass_fields__ if key in entry})


def shorthand(text: str) -> tuple[str, dict[str, Any]]:
    """A column and its scale, from COLUMN=SCALE or COLUMN=SCALE:VALUES, as on the command line."""
    match = re.fullmatch(r"(.*?)=(\w+)(?::(.+))?", text)
    if not match:
        raise InputError(f"a scale is given as COLUMN=SCALE, such as age=ordinal or age=bins:18,65; got {text!r}")
    column, scale, rest = match.groups()
    if rest is None or scale not in SCALES:
        return column, {"scale": scale}
    if scale in ("multi", "cross"):
        return column, {"scale": scale, SCALES[scale][0]: rest}
    values = [value.strip() for value in rest.split(",")]
    are_cuts = scale == "bins" or all(re.fullmatch(r"[-+.\d][-+.:\deT]*", value) for value in values)
    return column, {"scale": scale, "cuts" if are_cuts else "order": values}


def parse_scale(column: str, given: Any) -> Scale:
    """From a scale's name, or a mapping of `scale` and that scale's keys."""
    try:
        return _parsed({"scale": given} if isinstance(given, str) else given)
    except InputError as error:
        raise InputError(f"column {column!r}: {error}") from None


def _parsed(given: Any) -> Scale:
    if not isinstance(given, Mapping):
        raise InputError(f'a scale is a name such as "nominal", or a table with the key scale; got {given!r}')
    require_known("key", map(str, given), ["scale", *dict.fromkeys(key for keys in SCALES.values() for key in keys)])
    if "scale" not in given:
        raise InputError(f"the key scale is missing; it is one of {', '.join(SCALES)}")
    scale = str(given["scale"])
    require_known("scale", [scale], SCALES)
    keys = {key: value for key, value in given.items() if key != "scale"}
    if stray := [key for key in keys if key not in SCALES[scale]]:
        raise InputError(f"the scale {scale} takes {' or '.join(SCALES[scale]) or 'no other key'}, not {stray[0]}")
    if len(keys) > 1 and ("cuts" in keys or "order" in keys):
        raise InputError(f"{' and '.join(keys)} cannot be given together")
    return Scale(scale, **{key: _checked(key, value) for key, value in keys.items()})


def _checked(key: str, value: Any) -> Any:
    if key in ("cuts", "order"):
        if isinstance(value, str | Mapping) or not hasattr(value, "__len__") or not len(value):
            raise InputError(f"{key} must be a list of one or more values; got {value!r}")
        if len(value) > MAX_BINS:
            raise InputError(f"{key} may have up to {MAX_BINS:,} values; got {len(value):,}")
        items = [_cut(item) if key == "cuts" else str(item) for item in value]
        if len(set(items)) < len(items):
            raise InputError(f"{key} has a value twice: {items}")
        return items
    if key == "bins":
        if not isinstance(value, Integral) or not 2 <= int(value) <= MAX_BINS:
            raise InputError(f"bins must be a whole number from 2 to {MAX_BINS:,}; got {value!r}")
        return int(value)
    if key == "exact":
        if not isinstance(value, bool):
            raise InputError(f"exact must be true or false; got {value!r}")
        return value
    if key == "method":
        require_known("method", [str(value)], _METHODS)
    if value == "":
        raise InputError(f"{key} must not be empty")
    return str(value)


def number_cut(number: float) -> Cut:
    """The number in the type that prints it shortest."""
    return int(number) if number.is_integer() and abs(number) < 1e16 else number


def _cut(value: Any) -> Cut:
    try:
        number = float(value) if isinstance(value, Real | str) and not isinstance(value, bool) else math.nan
    except ValueError:
        number = math.nan
    if math.isfinite(number):
        return number_cut(number)
    try:
        return datetime.datetime.fromisoformat(str(value)).isoformat().removesuffix("T00:00:00")
    except ValueError:
        raise InputError(f"a cut is a number, or a date such as 2024-01-31; got {value!r}") from None
