"""The inputs, and the analysis that is timed on them."""

import numpy as np

import fca
from fca.ragged import Ragged

FILES = [("mushroom.dat", 0), ("nursery.csv", 0), ("random.dat", 0), ("chess.dat", 1598), ("retail.dat", 10)]
# Objects, attributes and density of seeded random contexts.
SHAPES = {
    "tall": (300_000, 16, 0.3),
    "wide": (30, 500, 0.2),
    "dense": (60, 24, 0.8),
    "sparse": (20_000, 400, 0.008),
    "tiny": (20, 12, 0.4),
}


def random_context(objects, attributes, density):
    crosses = np.random.default_rng(1).random((objects, attributes)) < density
    rows = Ragged.from_sizes(crosses.sum(axis=1), np.nonzero(crosses)[1])
    return fca.Context(range(objects), [f"m{number}" for number in range(attributes)], rows)


def sample_of(context, count, replace=False):
    chosen = np.random.default_rng(1).choice(context.shape[0], count, replace)
    return fca.Context(range(count), context.attributes, context.rows.take(chosen))


def adult(data):
    """Every value is an attribute, which gives 1.7 million concepts."""
    numbers = ["age", "education-num", "capital-gain", "capital-loss", "hours-per-week"]
    return fca.read_context(data / "adult.csv", ignore=["fnlwgt"], nominal=numbers)


def analyse(context, min_support=0):
    """Concepts, covers, generators, BECR and stability: the intensional one too if the lattice is full."""
    lattice = fca.build_lattice(context, min_support)
    lattice.compute(["becr", "extensional_stability", *["log_stability"] * (not min_support)])
    len(lattice.covers)
    return lattice
