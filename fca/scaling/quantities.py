"""Numbers and dates, in the ways in which people write them."""

import datetime
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..option_names import option
from ..ragged import Array
from .column import FEW_VALUES, SAMPLE_ROWS, Column, flags, matching
from .spec import Cut, number_cut

_SIGN = "[%$€£¥]"
_UNIT = r"\d ?(?P<unit>[\pL/]*m[23²³]|[\pL°][\pL°/]*)$"
_NO_UNITS = ("th", "am", "pm")
# Accountants write -5 as (5) or 5-.
_NEGATIVE = r"^([^(\d]*)\((.*)\)(\D*)$|^(.*\d)-$"
_GROUPING = "[ \u202f\u2009'’]"
_LAST_SHORT_YEAR = 2049
_EPOCH = datetime.datetime(1970, 1, 1)
_DATE_LIKE = r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}|\d{4}[-/.]\d{1,2}[-/.]\d|\d{1,2}[ -][a-z]{3,9}[ -]\d{2,4}).*"
_DATE_LIKE += r"|[a-z]{3,9} \d{1,2},? \d{4}.*"
_DAYS = ["%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y", "%d.%m.%Y"]
_DAYS += ["%b %d %Y", "%B %d %Y"]
_DAYS += [f"{first}{mark}{second}{mark}{year}" for first, second in (("%d", "%m"), ("%m", "%d"))
          for mark, year in (("/", "%Y"), ("-", "%Y"), ("/", "%y"))]  # fmt: skip
_MONTH_LIKE = r"[a-z]{3}-\d\d|[a-z]{3,9}[ -]\d{4}|\d{4}[-/]\d\d|\d\d?/\d{4}"
_MONTHS = ["%b-%y", "%b-%Y", "%b %Y", "%B %Y", "%B-%Y", "%Y-%m", "%Y/%m", "%m/%Y"]
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


class AmbiguousError(InputError):
    """A column reads as two different sets of numbers or dates."""


class Quantities(NamedTuple):
    """A number for each row, or NaN. A date counts its seconds from 1970. `strays` are the rows with other text.

    `notation` says what the column `holds`, and the `date_format`, `decimal`, `unit` and `currency` that it showed.
    """

    values: Array
    strays: Array
    notation: Mapping[str, Any]

    @property
    def are_dates(self) -> bool:
        return bool(self.notation["holds"] == "dates")

    @property
    def kind(self) -> str:
        if self.are_dates:
            return "date"
        return f"number in {self.notation['unit']}" if "unit" in self.notation else "number"

    def cut_at(self, value: float) -> Cut:
        if self.are_dates:
            return (_EPOCH + datetime.timedelta(seconds=value)).isoformat().removesuffix("T00:00:00")
        return number_cut(value)


def position_of(cut: Cut) -> float:
    if not isinstance(cut, str):
        return float(cut)
    moment = datetime.datetime.fromisoformat(cut)
    return (moment.replace(tzinfo=None) - (moment.utcoffset() or datetime.timedelta()) - _EPOCH).total_seconds()


def quantities_of(column: Column) -> Quantities:
    """The column as dates if most of its values look like dates, and otherwise as numbers."""
    return _as_plain_numbers(column) or _as_dates(column) or _as_months(column) or _as_numbers(column)


def quantities_as(column: Column, fitted: Mapping[str, Any]) -> Quantities:
    """The column in the notation of an earlier one, as far as the user gave none.

    If that leaves cells unread, the column's own notation is tried, as for typed dates where 31/01/2024 was fitted.
    """
    if fitted["holds"] == "dates":
        form = column.notation.date_format or fitted.get("date_format", "ISO8601")
        quantities = _per_row(column, _seconds(column.values.labels, form), {"holds": "dates", "date_format": form})
    else:
        decimal = column.notation.decimal or fitted.get("decimal")
        alike = replace(column, notation=replace(column.notation, decimal=decimal, date_format=None))
        plain = None if "unit" in fitted else _as_plain_numbers(alike)
        quantities = plain or _as_numbers(alike, fitted.get("unit", ""), fitted.get("currency"))
    if not len(quantities.strays):
        return quantities
    try:
        own = quantities_of(column)
    except AmbiguousError:
        if np.isnan(quantities.values).all():
            raise
        return quantities
    is_same_kind = own.kind == quantities.kind and own.notation.get("currency") in (None, fitted.get("currency"))
    return own if is_same_kind and len(own.strays) < len(quantities.strays) else quantities


def _as_plain_numbers(column: Column) -> Quantities | None:
    numbers = _plain_numbers(column)
    if numbers is None:
        return None
    parts = (column.sample, column) if column.is_text else ()
    has_fractions = any(pc.any(pc.match_substring(part.cells, ".")).as_py() for part in parts)
    notation = {"holds": "numbers", "decimal": "."} if has_fractions else {"holds": "numbers"}
    return Quantities(numbers, np.zeros(0, np.int64), notation)


def _per_row(column: Column, per_label: Array, notation: Mapping[str, Any]) -> Quantities:
    unread = np.isnan(per_label) & ~flags(pc.is_in(column.values.labels, pa.array(column.missing_words, pa.string())))
    strays = np.flatnonzero(column.values.per_row(unread, False)) if unread.any() else np.zeros(0, np.int64)
    return Quantities(column.values.per_row(per_label, np.nan), strays, notation)


def may_be_quantities(column: Column) -> bool:
    """Whether most values start as a number or a date does."""
    labels = column.sample.values.labels if column.sample.filled else column.values.labels
    starts = matching(labels, rf"[-+−$€£¥ .,(]*\d.*|-?inf.*|{_DATE_LIKE}")
    if column.notation.date_format is not None or 2 * int(starts.sum()) >= len(labels) > 0:
        return True
    return _month_format(labels) is not None


def has_months(column: Column) -> bool:
    """Whether its dates have no day, as in Jan-19, although the user gave no format."""
    return column.notation.date_format is None and _month_format(column.values.labels) is not None


def has_codes(column: Column) -> bool:
    """Whether a value has a leading zero, or more digits than a number keeps."""
    cells = column.cells
    if not column.is_text:
        return bool(pa.types.is_integer(cells.type) and (pc.max(cells).as_py() or 0) >= 10**15)
    suspects = column.sample.values.labels
    if not _is_varied(column):
        suspects = column.values.labels
    elif not matching(suspects, r".*\d[.,]\d.*").any():
        suspects = pa.concat_arrays([suspects, cells.filter(pc.starts_with(cells, "0"))])
    # Beside fractions, a long whole number is only a large amount.
    has_fractions = matching(suspects, r"-?\d*\.\d*[1-9].*").any()
    return bool(matching(suspects, r"\+?0\d+\pL*" if has_fractions else r"\+?0\d+\pL*|\+?\d{16,}").any())


def has_trimmings(column: Column) -> bool:
    """Whether there is more to a value than its number: a sign such as $, a unit, or brackets."""
    return bool(flags(pc.match_substring_regex(column.values.labels, f"{_SIGN}|{_UNIT}|{_NEGATIVE}")).any())


def _is_varied(column: Column) -> bool:
    return len(column) > SAMPLE_ROWS and 2 * len(column.sample.spelled.labels) > SAMPLE_ROWS


def _plain_numbers(column: Column) -> Array | None:
    """Measurements are nearly all different, so converting each cell is quicker than finding the distinct ones."""
    cells, notation = column.cells, column.notation
    if column.is_text:
        if not _is_varied(column) or (notation.decimal or notation.likely_decimal) != "." or notation.date_format:
            return None
        if notation.missing is None and (numbers := _converted(cells)) is not None:
            return numbers
        cells = pc.if_else(pc.is_in(cells, pa.array(["", *column.missing_words])), None, cells)
    elif notation.missing or notation.date_format:
        return None
    return _converted(cells)


def _converted(cells: pa.Array) -> Array | None:
    try:
        # A failed conversion is slow, so it is left to the first cells to fail.
        cells[:SAMPLE_ROWS].cast(pa.float64(), safe=False)
        return np.asarray(cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
    except pa.ArrowInvalid:
        return None


def _as_numbers(column: Column, unit: str | None = None, currency: str | None = None) -> Quantities:
    """Unless they are given, the unit is that of most values, and the currency is the first that occurs."""
    labels = column.values.labels
    if not pc.all(pc.string_is_ascii(labels)).as_py():
        labels = pc.replace_substring(pc.utf8_normalize(labels, "NFKC"), "−", "-")
    labels = pc.replace_substring_regex(labels, _NEGATIVE, r"-\1\2\3\4")
    # Amounts in two currencies do not compare, so only the first sign is dropped.
    if currency is None and len(priced := labels.filter(pc.match_substring_regex(labels, _SIGN))):
        currency = re.findall(_SIGN, priced[0].as_py())[0]
    if currency is not None:
        sign = re.escape(currency)
        labels = pc.replace_substring_regex(labels, f"^([-+]?){sign} ?| ?{sign}$", r"\1")
    if unit is None:
        unit = _usual_unit(labels[:SAMPLE_ROWS])
    if unit:
        optional_plural = "?" if len(unit) > 3 and unit.endswith("s") else ""
        ending = f" ?{unit}{optional_plural}$"
        # Beside 5k and 6k, a bare 800 is not on the same scale.
        labels = pc.if_else(
            pc.match_substring_regex(labels, ending), pc.replace_substring_regex(labels, ending, ""), ""
        )
    numbers, decimal = _bare_numbers(column, labels)
    shows_decimal = column.is_text and flags(pc.match_substring_regex(labels, "[.,]")).any()
    notation = {"holds": "numbers", "decimal": decimal if shows_decimal else None, "unit": unit, "currency": currency}
    return _per_row(column, numbers, {key: value for key, value in notation.items() if value})


def _usual_unit(labels: pa.Array) -> str:
    units = Counter(each["unit"] for each in pc.extract_regex(labels, _UNIT).drop_null().to_pylist())
    usual = (unit for unit, count in units.items() if 2 * count > len(labels) and unit.lower() not in _NO_UNITS)
    return next(usual, "")


def _bare_numbers(column: Column, labels: pa.Array) -> tuple[Array, str]:
    """A number for each label, and the decimal mark with which they were read."""
    notation = column.notation
    if notation.decimal or not column.is_text:
        mark = notation.decimal if notation.decimal and column.is_text else "."
        return _numbers_with(labels, mark), mark
    likely_mark, other_mark = (".", ",") if notation.likely_decimal == "." else (",", ".")
    likely, other = _numbers_with(labels, likely_mark), _numbers_with(labels, other_mark)
    unread = np.isnan(likely).sum(), np.isnan(other).sum()
    if unread[0] != unread[1]:
        return (likely, likely_mark) if unread[0] < unread[1] else (other, other_mark)
    if notation.doubtful_mark:
        doubtful = flags(pc.match_substring(labels, notation.doubtful_mark)) & ((likely < other) | (likely > other))
        advice = f"give {option('decimal', '.')} or {option('decimal', ',')}"
        _require_none(column, doubtful, f"may have a decimal mark or a thousands mark; {advice}")
    return likely, likely_mark


def _numbers_with(labels: pa.Array, decimal: str) -> Array:
    thousands = f"(?:[{'.' if decimal == ',' else ','}]|{_GROUPING})"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{thousands}\d{{3}})+)"
    fits = matching(labels, rf"[-+]?(?:(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d+)?|inf|infinity)")
    digits = pc.replace_substring(pc.replace_substring_regex(labels.filter(fits), thousands, ""), ",", ".")
    numbers = np.full(len(labels), np.nan)
    numbers[fits] = digits.cast(pa.float64()).to_numpy()
    return numbers


def _as_dates(column: Column) -> Quantities | None:
    labels, given = column.values.labels, column.notation.date_format
    first = labels[:SAMPLE_ROWS]
    if given and 2 * np.isnan(_seconds(first, given)).sum() < len(first):
        return _per_row(column, _seconds(labels, given), {"holds": "dates", "date_format": given})
    dated = first.filter(matching(first, _DATE_LIKE))
    if 2 * len(dated) <= len(first):
        return None
    if matching(dated, r"\d{4}-.*").any():
        forms = ["ISO8601"]
    else:
        examples = dated[:3].to_pylist()
        forms = [day + time for day in _DAYS for time in _TIMES if any(_fits(each, day + time) for each in examples)]
    readings = sorted(((_seconds(labels, form), form) for form in forms), key=lambda each: np.isnan(each[0]).sum())
    if not readings:
        return None
    (best, form), (second, rival) = readings[0], readings[min(1, len(readings) - 1)]
    if np.isnan(best).sum() == np.isnan(second).sum():
        advice = f"give {option('date_format', form)} or {option('date_format', rival)}"
        _require_none(column, abs(best - second) > 0, f"may start with the day or the month; {advice}")
    return _per_row(column, best, {"holds": "dates", "date_format": form})


def _as_months(column: Column) -> Quantities | None:
    """A month counts as its first day."""
    labels = column.values.labels
    form = _month_format(labels)
    if form is None:
        return None
    if form == "%b-%y":
        endings = {label[-2:] for label in labels.filter(matching(labels, _MONTH_LIKE)).to_pylist()}
        if len(endings) > FEW_VALUES and min(endings) >= "01" and max(endings) <= "31":
            advice = f"give {option('date_format', form)} for years, or list the column with {option('nominal')}"
            _require_none(column, matching(labels, _MONTH_LIKE), f"may end in a year or a day; {advice}")
    return _per_row(column, _seconds(labels, form), {"holds": "dates", "date_format": form})


def _month_format(labels: pa.Array) -> str | None:
    """One that fits all that look like months, since 2011-12 is a season beside 2012-13."""
    first = labels[:SAMPLE_ROWS]
    months = first.filter(matching(first, _MONTH_LIKE)).to_pylist()
    if 2 * len(months) <= len(first):
        return None
    return next((form for form in _MONTHS if all(_fits(month, form) for month in months)), None)


def _fits(text: str, form: str) -> bool:
    try:
        return bool(datetime.datetime.strptime(text, form))
    except ValueError:
        return False


def _seconds(labels: pa.Array, form: str) -> Array:
    import pandas as pd

    try:
        moments = pd.to_datetime(labels.to_numpy(zero_copy_only=False), format=form, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise InputError(f"the date format {form!r} is not valid: {error}") from None
    if "%y" in form:
        # Python puts the years up to 68 in this century, although births in the 1950s and 1960s are far commoner.
        moments = moments.where(moments.year <= _LAST_SHORT_YEAR, moments - pd.DateOffset(years=100))
    return np.asarray(
        (moments.tz_localize(None).to_numpy("datetime64[us]") - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    )


def _require_none(column: Column, doubtful: Array, complaint: str) -> None:
    if doubtful.any():
        raise AmbiguousError(str(column.error(int(np.argmax(column.values.per_row(doubtful, False))), complaint)))
