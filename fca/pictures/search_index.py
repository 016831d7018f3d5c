"""The table's crosses, packed into the report so that its search can count rows. Their size is bounded.

A report gets passed on, so the rows have neither their names nor their order.
"""

import base64
import json
import zlib
from typing import Any

import numpy as np

from ..context import Context
from ..kernels.arrays import sums
from ..ragged import Array

# In bytes: the crosses after compression and before it, and the attributes' names.
MOST_PACKED, _MOST_UNPACKED = 600_000, 4_000_000
MOST_OF_NAMES = 200_000


def search_index(context: Context) -> dict[str, Any]:
    """`crosses` is a deflated row of bits for each of the `attributes`, with a bit for each of `size` objects.

    Those are all the objects if they fit, and otherwise a random sample; `supports` are exact either way. If the
    attributes' names do not all fit, the commonest do.
    """
    total, supports = context.shape[0], context.columns.sizes()
    commonest = np.argsort(-supports, kind="stable")
    lengths = np.cumsum([len(json.dumps(context.attributes[number])) for number in commonest.tolist()])
    kept = np.sort(commonest[lengths <= MOST_OF_NAMES])
    shuffled = np.random.default_rng(0).permutation(total)
    size = min(total, 8 * _MOST_UNPACKED // max(len(kept), 1))
    while len(packed := _packed(context, shuffled[:size], kept)) > MOST_PACKED:
        size = int(0.9 * size * MOST_PACKED / len(packed))
    attributes = [context.attributes[number] for number in kept.tolist()]
    return {
        "total": total,
        "size": size,
        "attributes": attributes,
        "unlisted": context.shape[1] - len(kept),
        "supports": supports[kept].tolist(),
        "crosses": base64.b64encode(packed).decode(),
    }


def _packed(context: Context, objects: Array, attributes: Array) -> bytes:
    # In the order of their contents, which tells nothing of their places in the table.
    objects = objects[np.argsort(sums(context.rows.take(objects), context.attribute_keys))]
    rows = context.rows.take(objects).within(attributes, context.shape[1])
    bits = np.zeros((len(attributes), len(objects)), bool)
    bits[np.searchsorted(attributes, rows.values), rows.owners()] = True
    return zlib.compress(np.packbits(bits, axis=1, bitorder="little").tobytes())
