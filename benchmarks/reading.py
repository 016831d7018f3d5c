"""Reading and scaling a large CSV file, against pandas.read_csv alone."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import at_most, duration, in_new_process, peak_megabytes, race, ratio

import fca

SIZES = (100_000, 1_000_000)


def mixed_table(rows):
    """Twenty columns, as in an export of customers: an identifier, categories, counts, amounts, flags and a date."""
    random = np.random.default_rng(0)
    columns = {"id": np.arange(1, rows + 1)}
    for count in (2, 3, 5, 8, 12, 20, 50, 200):
        columns[f"kind{count}"] = pd.Categorical.from_codes(
            random.integers(0, count, rows), [f"value {number}" for number in range(count)]
        )
    for top in (5, 100, 10_000):
        columns[f"count{top}"] = random.integers(0, top, rows)
    for digits in (1, 2, 3, 6):
        amounts = np.round(random.lognormal(3, 1, rows), digits)
        columns[f"amount{digits}"] = np.where(random.random(rows) < 0.02, np.nan, amounts)
    for number in range(3):
        columns[f"flag{number}"] = pd.Categorical.from_codes(random.integers(0, 2, rows), ["no", "yes"])
    columns["day"] = np.datetime64("2020-01-01") + random.integers(0, 2_000, rows)
    return pd.DataFrame(columns)


def measurements(rows):
    """Twenty columns of decimals, which pandas reads fastest."""
    return pd.DataFrame(np.random.default_rng(0).normal(50, 10, (rows, 20)).round(4)).add_prefix("sensor ")


def _memory_of_reading(warm_up, path):
    fca.read_context(warm_up)
    before = peak_megabytes()
    fca.read_context(path)
    return peak_megabytes() - before


def reading(data):
    """Memory is how far reading raises the peak of a new process that has read a small table."""
    yield "table", "rows", "file", "pandas.read_csv", "read and scaled", "against pandas", "memory"
    with tempfile.TemporaryDirectory() as folder:
        warm_up, path = Path(folder, "small.csv"), Path(folder, "table.csv")
        for name, make in (("mixed", mixed_table), ("decimals", measurements)):
            make(100).to_csv(warm_up, index=False)
            figures = []
            for rows in SIZES:
                make(rows).to_csv(path, index=False)
                (theirs, ours), (frame, context) = race(
                    [partial(pd.read_csv, path), partial(fca.read_context, path)], 3
                )
                assert frame.shape == (context.shape[0], len(context.scaling)) == (rows, 20)
                memory = in_new_process(_memory_of_reading, warm_up, path)
                figures.append((ours, memory))
                times = duration(theirs), duration(ours), ratio(ours, theirs)
                yield name, f"{rows:,}", f"{path.stat().st_size / 1e6:,.0f} MB", *times, f"{memory:,.0f} MB"
            at_most(f"reading a million rows ({name}) against `pandas.read_csv`", 2, ours / theirs)
            worst = max(large / small for small, large in zip(*figures, strict=True))
            at_most(f"ten times the rows ({name}): time or memory", 12, worst)
