"""Benchmarks that need no server. Both sides start from data that has been read."""

from functools import partial

import numpy as np
from timing import duration, race, ratio

import fca
from fca.measures import MEASURES

INPUTS = [
    ("mushroom.dat", 0),
    ("mushroom.dat", 82),
    ("nursery.csv", 0),
    ("tic-tac-toe.dat", 0),
    ("nom10crx.cxt", 0),
    ("random.dat", 0),
    ("chess.dat", 1598),
    ("retail.dat", 10),
]


def analyse(context, min_support, measures):
    lattice = fca.build_lattice(context, min_support)
    for name in measures:
        lattice.measure(name)
    return len(lattice), len(lattice.covers)


def analysis(data):
    """Against the faster of pyfim's two miners for closed sets, plus the faster for generators."""
    import fim

    def mine(miner, target, rows, min_support):
        return len(miner(rows, target=target, supp=-max(min_support, 1), zmin=1))

    yield ("input", "min support", "concepts", "pyfim", "everything", "faster by", "covers and BECR", "faster by")
    for file, min_support in INPUTS:
        context = fca.read_context(data / file)
        rows = [context.rows.at(row).tolist() for row in range(context.shape[0])]
        theirs = [
            partial(mine, miner, target, rows, min_support) for target in "cg" for miner in (fim.fpgrowth, fim.eclat)
        ]
        ours = [partial(analyse, context, min_support, measures) for measures in (MEASURES, ["becr"])]
        (whole, brief, *others), ((concepts, _), _, closed, *_) = race(ours + theirs, 5)
        # pyfim leaves out the top and an empty bottom.
        assert concepts - closed in (1, 2)
        pyfim = min(others[:2]) + min(others[2:])
        cells = duration(pyfim), duration(whole), ratio(pyfim, whole), duration(brief), ratio(pyfim, brief)
        yield file, f"{min_support:,}", f"{concepts:,}", *cells


def generation(data):
    """Three ways to the compatible concepts of the adult data, each with their covers and BECR."""
    numbers = ["age", "education-num", "capital-gain", "capital-loss", "hours-per-week"]
    context = fca.read_context(data / "adult.csv", ignore=["fnlwgt"], nominal=numbers)
    columns = dict.fromkeys(column for column, _ in context.origins.values())
    chain = fca.parse_constraints("priority: " + " > ".join(f"{column}=*" for column in columns))

    def finish(lattice):
        return len(lattice), len(lattice.covers), np.sort(lattice.measure("becr")).tobytes()

    ways = {
        "generated directly": lambda: finish(fca.build_lattice(context, constraints=chain)),
        "the full lattice with covers and BECR, filtered": lambda: finish(fca.build_lattice(context).constrain(chain)),
        "the full lattice's bare intents, tested and no more": lambda: (
            fca.build_lattice(context).satisfies(chain).sum()
        ),
    }
    times, (direct, filtered, tested) = race(list(ways.values()), 5)
    assert direct == filtered
    assert direct[0] == tested
    yield "way", "concepts", "time", "against direct"
    for name, seconds in zip(ways, times, strict=True):
        yield name, f"{direct[0]:,}", duration(seconds), ratio(seconds, times[0])
