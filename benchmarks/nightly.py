"""A table that grows by 1% a night, run as a flow."""

import statistics
import time
from pathlib import Path

import numpy as np
from timing import at_most, duration

import fca

# Two nights load, three bring a kept lattice up to date, one removes it, and the last replaces, on a warm server.
KEEPS = (1, 1, 1, 1, 1, 0, 0)


def _nights(header, rows, path):
    """Writes each night's file in turn, ending with all the rows."""
    for night in range(len(KEEPS)):
        count = round(len(rows) / 1.01 ** (len(KEEPS) - 1 - night))
        path.write_text("".join([*header, *rows[:count]]))
        yield path


def nightly(data):
    from fca.flows import analyse

    random = np.random.default_rng(1)
    mushroom, (header, *adult) = ((data / name).read_text().splitlines(True) for name in ("mushroom.dat", "adult.csv"))
    tables = {
        "mushroom.dat": ([], random.permutation(mushroom), {}, 0.25),
        "adult.csv": ([header], random.choice(adult, 210_000), {"min_support": "2%"}, 0.1),
    }
    yield "input", "objects", "concepts", "replacing", "with `keep=1`", "of which publishing", "share"
    for name, (heading, rows, options, target) in tables.items():
        runs = []
        for keep, path in zip(KEEPS, _nights(heading, rows, Path(name)), strict=True):
            started = time.perf_counter()
            summary = analyse(path, "nightly", keep=keep, **options)
            runs.append((time.perf_counter() - started, summary.seconds["publish"]))
        replacing, (updating, publishing) = runs[-1][0], map(statistics.median, zip(*runs[2:5], strict=True))
        at_most(f"a nightly run of {name} with `keep=1` against a replacing one", target, updating / replacing)
        counts = f"{summary.objects:,}", f"{summary.concepts:,}"
        yield name, *counts, *map(duration, (replacing, updating, publishing)), f"{updating / replacing:.2f}"
        with fca.connect() as graph:
            graph.drop("nightly")
