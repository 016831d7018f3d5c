"""The scale that a column gets when none is given."""

from collections.abc import Collection, Sequence

import numpy as np
import pyarrow.compute as pc

from ..ragged import Array
from . import words
from .categories import RARE, words_among, writes_lists
from .column import FEW_VALUES, SAMPLE_ROWS, Column
from .quantities import AmbiguousError, Quantities, has_codes, may_be_quantities, quantities_of
from .scales import Scaled, apply, not_a_mark
from .spec import Scale

# Reasons for leaving a column out that the next run's data may undo.
PASSING_REASONS = ("constant", "empty")

# More values than this, with fewer rows than this for each, are no categories.
_TOO_VARIED = ((FEW_VALUES, 2), (500, 10))
_SENTENCE_WORDS = 5
_SLIP_SHARE = 0.05


def scale_values(column: Column, headings: Collection[str]) -> Scaled:
    """For a column that is not a yes/no column. `headings` are those of its table."""
    if column.holds_lists or writes_lists(column):
        return apply(column, Scale("multi"))
    last_word = words.words_of(column.name)[-1]
    if column.has_many_values:
        quantities = _quantities_in(column)
        if _identifies(column, quantities, headings):
            return _left_out(column, "identifier")
        if quantities is not None:
            # A few cells such as `about 12` do not make numbers categories, nor do many such as <5; they are reported.
            strays, values = words_among(column, quantities)[1], quantities.values
            share = 1 if column.take(strays).rows_matching(words.QUALIFIED).all() else RARE
            if len(strays) <= max(1, share * np.count_nonzero(~np.isnan(values))) and _are_many(values):
                return apply(column, Scale("bins"), quantities)
            if not len(strays):
                # Ten numbers can have more than ten spellings.
                return apply(column, Scale("nominal"))
    distinct = len(column.values.labels)
    if distinct == 1 and column.filled == len(column) > 1:
        return _left_out(column, "constant")
    if is_free_text(column):
        return _left_out(column, "free text")
    if any(distinct > values and rows * distinct > column.filled for values, rows in _TOO_VARIED):
        return _left_out(column, "identifier or free text")
    if last_word == "id" and distinct == len(column) > 2:
        return _left_out(column, "identifier")
    nominal = apply(column, Scale("nominal"))
    # Only now are the spellings of one value merged.
    is_constant = len(nominal.attributes) == 1 and column.filled == len(column) > 1
    return _left_out(column, "constant") if is_constant else nominal


def scale_marks(column: Column, as_cross: bool, keep_constant: bool) -> Scaled:
    """For a yes/no column. One of crosses and blanks has no second value to keep."""
    yes = int(np.count_nonzero(column.rows_matching(words.YES)))
    if not keep_constant and len(column) > 1:
        if not column.filled:
            return _left_out(column, "empty")
        if column.filled == len(column) and yes in (0, len(column)):
            return _left_out(column, "constant")
    only_crosses = yes == column.filled < len(column)
    return apply(column, Scale("cross" if as_cross or only_crosses else "dichotomic"))


def is_free_text(column: Column) -> bool:
    """Sentences, unless they are the set answers of a questionnaire, which all repeat."""
    labels = column.values.labels[:SAMPLE_ROWS]
    length = 1 + (pc.mean(pc.count_substring(labels, " ")).as_py() or 0)
    if words.words_of(column.name)[-1] not in words.REMARKS and length < _SENTENCE_WORDS:
        return False
    return bool(length >= 2 and 3 * np.count_nonzero(column.values.counts() == 1) >= len(column.values.labels))


def require_no_slips(columns: Sequence[Column]) -> None:
    """In a cross table, a rare stray among marks is far more likely a slip than something to scale."""
    suspects = [column for column in columns if not column.is_marks and _has_slips(column)]
    clean = sum(column.is_marks for column in columns)
    for column in suspects:
        is_figure = words.FIGURE.fullmatch(column.text_at(column.non_marks()[0]))
        # Beside a single column of marks, small numbers are as likely to be counts.
        among_marks = 2 * clean >= len(columns) and (clean > 1 or not is_figure)
        if among_marks or clean + len(suspects) > max(2, len(columns) / 2):
            raise not_a_mark(column, column.non_marks()[0])


def _has_slips(column: Column) -> bool:
    if 2 * len(column.sample.non_marks()) > len(column.sample):
        return False
    strays = column.non_marks()
    are_counts = all(words.FIGURE.fullmatch(column.text_at(row)) for row in strays[:FEW_VALUES])
    most = max(1, _SLIP_SHARE * len(column) / 5) if are_counts else max(2, _SLIP_SHARE * len(column))
    return len(strays) <= min(most, column.filled - len(strays))


def _quantities_in(column: Column) -> Quantities | None:
    """None for text and codes, and for what may be read in two ways under a name that says it identifies."""
    last_word = words.words_of(column.name)[-1]
    if last_word in words.CODES or not may_be_quantities(column) or has_codes(column):
        return None
    try:
        return quantities_of(column)
    except AmbiguousError:
        if last_word in words.IDENTIFIERS:
            return None
        raise


def _identifies(column: Column, quantities: Quantities | None, headings: Collection[str]) -> bool:
    """The values come first. Only text and whole numbers need the column's name to decide."""
    *subject, last_word = words.words_of(column.name)
    # Number alone may head counts, and No beside Yes heads answers.
    is_answer = last_word == "no" and words.words_of(" ".join([*subject, "yes"])) in map(words.words_of, headings)
    is_called_so = last_word in words.SURE_IDENTIFIERS or (last_word in words.IDENTIFIERS and not is_answer)
    is_surely_called_so = is_called_so and (bool(subject) or last_word in words.SURE_IDENTIFIERS)
    if quantities is None:
        return is_surely_called_so
    if quantities.are_dates:
        return False
    values = quantities.values
    if values[-1] - values[0] == len(values) - 1 and (np.diff(values) == 1).all():
        return True
    if not is_called_so or (values > np.floor(values)).any() or quantities.notation.keys() & {"unit", "currency"}:
        return False
    if is_surely_called_so:
        return True
    # Counts would repeat by chance, unless they are few for their range.
    is_crowded = len(values) ** 2 > FEW_VALUES * np.ptp(values)
    return column.different == len(column) and bool(is_crowded or column.counts_up)


def _are_many(values: Array) -> bool:
    return any(len(np.unique(part[~np.isnan(part)])) > FEW_VALUES for part in (values[:SAMPLE_ROWS], values))


def _left_out(column: Column, reason: str) -> Scaled:
    return apply(column, Scale("ignore", reason=reason))
