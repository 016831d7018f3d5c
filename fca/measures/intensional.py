"""Intensional stability, log-stability and delta: how an intent stands up to the loss of objects.

Stability σ rounds to 1 for most large concepts, so the kernels carry the *risk* (1 − σ)·2^delta instead.
"""

from typing import NamedTuple

import numpy as np

from ..kernels.arrays import filled, size_at
from ..kernels.bits import bit, fill_below, lowest, popcount, words_for
from ..kernels.jit import helper, kernel, run_over, stopped
from ..lattice.columns import CHUNK_WORDS, Columns, empty_chunks, list_objects, load_extent
from ..lattice.incidence import Incidence
from ..lattice.steps import Links, Steps
from ..ragged import Array, Ragged
from .missing import NEGLIGIBLE, chance_to_miss, halved, workspace_for


def from_steps(links: Links, supports: Array, full_rows: int, has_bottom: bool) -> dict[str, Array]:
    """Möbius inversion, for a lattice that lacks nothing but perhaps an empty bottom."""
    others = supports - np.int32(full_rows)
    delta = others.copy()
    for steps in links.runs:
        _least_loss(delta, steps, supports)
    # In place of steps to the bottom, each concept starts with the chance that only full rows are left.
    risk = np.ldexp(0.0 if links.reach_bottom else 1.0, delta - others)
    for steps in links.runs:
        _add_risk(risk, steps, supports, delta)
    if has_bottom:
        delta[-1], risk[-1] = supports[-1], 0
    return {"delta": delta, **_stabilities(delta, risk)}


@kernel
def _least_loss(delta: Array, steps: Steps, supports: Array) -> None:
    for step in range(len(steps.sources)):
        source, target = np.uint32(steps.sources[step]), np.uint32(steps.targets[step])
        delta[source] = min(delta[source], supports[source] - supports[target])


@kernel
def _add_risk(risk: Array, steps: Steps, supports: Array, delta: Array) -> None:
    for step in range(len(steps.sources)):
        source, target = np.uint32(steps.sources[step]), np.uint32(steps.targets[step])
        stability = 1 - risk[target] * halved(delta[target])
        risk[source] += stability * halved(supports[source] - supports[target] - delta[source])


def _stabilities(delta: Array, risk: Array, suffix: str = "") -> dict[str, Array]:
    with np.errstate(divide="ignore"):
        return {
            f"intensional_stability{suffix}": (1 - np.ldexp(risk, -delta)).clip(0, 1),
            f"log_stability{suffix}": (delta - np.log2(risk)).clip(0),
        }


def from_context(incidence: Incidence, columns: Columns, intents: Ragged, supports: Array) -> dict[str, Array]:
    """An intent survives if the objects kept include, for each other attribute, one that lacks it."""
    arguments = (incidence, columns, intents, supports)
    pieces = run_over("Intensional stability", intents.length, _miss_losses, *arguments)
    delta, risk, bound = np.concatenate(pieces).T
    delta = delta.astype(np.int32)
    return {
        "delta": delta,
        **_stabilities(delta, risk),
        **_stabilities(delta, bound, "_lower"),
        **_stabilities(delta, np.ones_like(risk), "_upper"),
    }


class _Extent(NamedTuple):
    """One concept's objects, as bits and as a list, and how many of them hold each attribute in `near`."""

    chunks: Array
    losers: Array
    objects: Array
    held: Array
    near: Array


@kernel
def _miss_losses(
    incidence: Incidence, columns: Columns, intents: Ragged, supports: Array, first: int, last: int, signal: Array
) -> Array:
    """For each concept: delta, the risk, and its union bound.

    An attribute's *loss* is the set of the extent's objects that lack it. Small extents find the losses by
    reading their rows, and large ones from the columns.
    """
    attribute_count, chunk_count = len(incidence.keys), len(columns.bits)
    extent = _Extent(
        empty_chunks(chunk_count + 1),
        empty_chunks(chunk_count),
        np.empty(max(columns.object_count, chunk_count * CHUNK_WORDS), np.int32),
        filled(attribute_count, 0),
        np.empty(attribute_count + 1, np.int32),
    )
    out = np.zeros((last - first, 3))
    room, space = 0, workspace_for(0, 1)
    for concept in range(first, last):
        support = out[concept - first, 0] = supports[concept]
        if size_at(intents, concept) == attribute_count or stopped(signal):
            continue
        intent = intents.values[intents.offsets[concept] : intents.offsets[concept + 1]]
        for chunk in range(chunk_count):
            load_extent(columns, intent, chunk, extent.chunks, chunk)
        count = delta = 0
        if 8.0 * support * len(incidence.rows.values) > float(columns.bits.size) * columns.object_count:
            count, delta = _near_by_columns(columns, extent, support)
        by_columns = count > 0
        if by_columns:
            size = _gather_losers(columns, extent, count)
        else:
            size = list_objects(extent.chunks, chunk_count, extent.objects) - incidence.full_rows
            count, delta = _near_by_rows(incidence.rows, extent, size)
        if count + 1 > room or words_for(size) > space.sets.shape[1]:
            room, space = count + 1, workspace_for(count + 1, words_for(size))
        if by_columns:
            _losses_by_columns(columns, extent, count, size, space.sets)
        else:
            _losses_by_rows(incidence.rows, extent, count, size, space.sets)
        out[concept - first, 0] = delta
        risk, bound = chance_to_miss(space, max(count, 1), words_for(size), delta)
        out[concept - first, 1], out[concept - first, 2] = risk, bound
    return out


@helper
def _keep_near(extent: _Extent, count: int, size: int) -> tuple[int, int]:
    """Keeps in `near` the attributes outside the intent whose loss matters. Returns their number, and delta."""
    best = 0
    for attribute in extent.near[:count]:
        best = max(best, extent.held[attribute] * (extent.held[attribute] < size))
    kept = 0
    for index in range(count):
        attribute = extent.near[kept] = extent.near[index]
        kept += max(best - NEGLIGIBLE, min(best, 1)) <= extent.held[attribute] < size
        extent.held[attribute] = 0
    return kept, size - best


@helper
def _near_by_rows(rows: Ragged, extent: _Extent, size: int) -> tuple[int, int]:
    count = 0
    for member in extent.objects[:size]:
        for position in range(rows.offsets[member], rows.offsets[member + 1]):
            attribute = extent.near[count] = np.uint32(rows.values[position])
            count += extent.held[attribute] == 0
            extent.held[attribute] += 1
    return _keep_near(extent, count, size)


@helper
def _losses_by_rows(rows: Ragged, extent: _Extent, count: int, size: int, losses: Array) -> None:
    """If no attribute is near, the one loss is the whole extent."""
    for index in range(max(count, 1)):
        fill_below(losses, index, words_for(size), size)
    for index in range(count):
        extent.held[extent.near[index]] = index + 1
    for place in range(size):
        member = extent.objects[place]
        for position in range(rows.offsets[member], rows.offsets[member + 1]):
            index = extent.held[np.uint32(rows.values[position])]
            if index:
                losses[index - 1, place >> 6] &= ~bit(place)
    for index in range(count):
        extent.held[extent.near[index]] = 0


@helper
def _near_by_columns(columns: Columns, extent: _Extent, size: int) -> tuple[int, int]:
    """No attributes, if one of the rare columns, which are not kept as bits, might be near."""
    dense_count = columns.bits.shape[1]
    for dense in range(dense_count):
        held = 0
        for chunk in range(len(columns.bits)):
            for word in range(CHUNK_WORDS):
                held += popcount(extent.chunks[chunk, word] & columns.bits[chunk, dense, word])
        extent.near[dense] = columns.first_dense + dense
        extent.held[columns.first_dense + dense] = held
    count, delta = _keep_near(extent, dense_count, size)
    if columns.first_dense and size_at(columns.lists, columns.first_dense - 1) >= size - delta - NEGLIGIBLE:
        return 0, 0
    return count, delta


@helper
def _gather_losers(columns: Columns, extent: _Extent, count: int) -> int:
    """Counts the objects in any loss, noting in `objects` how many come before each word."""
    size = 0
    for chunk in range(len(columns.bits)):
        for word in range(CHUNK_WORDS):
            extent.losers[chunk, word] = 0
        for attribute in extent.near[:count]:
            column = columns.bits[chunk, attribute - columns.first_dense]
            for word in range(CHUNK_WORDS):
                extent.losers[chunk, word] |= extent.chunks[chunk, word] & ~column[word]
        for word in range(CHUNK_WORDS):
            extent.objects[chunk * CHUNK_WORDS + word] = size
            size += popcount(extent.losers[chunk, word])
    return size


@helper
def _losses_by_columns(columns: Columns, extent: _Extent, count: int, size: int, losses: Array) -> None:
    for index in range(count):
        fill_below(losses, index, words_for(size), 0)
    for chunk in range(len(columns.bits)):
        for word in range(CHUNK_WORDS):
            losers = extent.losers[chunk, word]
            for index in range(count if losers else 0):
                rest = losers & ~columns.bits[chunk, extent.near[index] - columns.first_dense, word]
                while rest:
                    place = extent.objects[chunk * CHUNK_WORDS + word] + popcount(losers & (bit(lowest(rest)) - 1))
                    losses[index, place >> 6] |= bit(place)
                    rest &= rest - 1
