"""The key under a line diagram: how to read its labels, sizes and colours."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .annealing import ABOVE, BELOW
from .canvas import Canvas
from .excerpt import Excerpt, described
from .layout import pack
from .lettering import shortened
from .marks import SHADES, Shading, draw_label, draw_node
from .page import LARGEST_RADIUS, Page, radius_of

MUTED = "#444444"
SMALL = 8.0

_KEY_HEIGHT = 2 * LARGEST_RADIUS
_BAR_WIDTH, _BAR_STEPS = 80, 40

# A key's width, and what draws it given its left edge and its middle height.
Key = tuple[float, Callable[[float, float], None]]


def draw_legend(
    canvas: Canvas, excerpt: Excerpt, page: Page, shading: Shading, left: float, top: float, width: float
) -> float:
    """Returns its lower edge."""
    canvas.lines(np.array([[[left, top], [left + width, top]]]), "#bbbbbb", 0.5)
    top = _draw_reading(canvas, page, left, top + 7, width) + 3
    keys = [_size_key(canvas, excerpt), *_colour_keys(canvas, excerpt.colour, shading)]
    if excerpt.highlighted is not None:
        text = f"satisfies {described(shortened(excerpt.highlight_name, 30))} ({sum(excerpt.highlighted)} shown)"
        keys.append(_node_key(canvas, text, "white", ringed=True))
    packing = pack([(key_width, _KEY_HEIGHT) for key_width, _ in keys], width, 14)
    for (_, draw), (x, y, _, _) in zip(keys, packing.cells, strict=True):
        draw(left + x, top + y + _KEY_HEIGHT / 2)
    return top + packing.height


def _draw_reading(canvas: Canvas, page: Page, left: float, top: float, width: float) -> float:
    upwards = "A concept has the attributes written at it and at every node reached by going up"
    upwards += ", and those in the heading of its frame." if page.panels else "."
    upwards += " Lists that end in “more” are cut short." * page.is_abridged
    downwards = ("object", "It has the objects written at it and at every node reached by going down.")
    if not page.names_objects:
        downwards = ("123", "The number of its objects, which is its support.")
    entries = [(ABOVE, "attribute", upwards), (BELOW, *downwards)]
    if canvas.lettering.coded:
        entries.append((BELOW, "", "‹0000› is the code of a character that no installed font has. An SVG shows it."))
    for label, sample, text in entries:
        block = canvas.lettering.block([sample] if sample else [])
        draw_label(canvas, (left, top, left + 46, top + block.height), block, label)
        top = (
            canvas.text(left + 54, top + 2, canvas.lettering.wrapped(text, width - 54, SMALL), size=SMALL, colour=MUTED)
            + 5
        )
    return top


def _caption(canvas: Canvas, text: str, x: float, middle: float) -> None:
    canvas.text(x, middle - 0.6 * SMALL, canvas.lettering.wrapped(text, np.inf), size=SMALL, colour=MUTED)


def _text_key(canvas: Canvas, text: str) -> Key:
    return canvas.lettering.width(canvas.lettering.wrapped(text, np.inf)[0], SMALL), partial(_caption, canvas, text)


def _row(*keys: Key) -> Key:
    def draw(x: float, middle: float) -> None:
        for width, part in keys:
            part(x, middle)
            x += width + 5

    return sum(width + 5 for width, _ in keys), draw


def _node_key(canvas: Canvas, text: str, shade: Any, radius: float = 5, ringed: bool = False) -> Key:
    half = radius + 3 * ringed
    node: Key = 2 * half, lambda x, middle: draw_node(canvas, (x + half, middle), radius, shade, ringed)
    return _row(node, _text_key(canvas, text))


def _size_key(canvas: Canvas, excerpt: Excerpt) -> Key:
    ends = np.unique(excerpt.concepts["support"].agg(["min", "max"]))
    samples = (
        _node_key(canvas, f"{end:,}", "white", radius)
        for end, radius in zip(ends, radius_of(ends, ends[-1]), strict=True)
    )
    return _row(_text_key(canvas, "Size: support"), *samples)


def _colour_keys(canvas: Canvas, measure: str, shading: Shading) -> list[Key]:
    def draw_bar(x: float, middle: float) -> None:
        for step in range(_BAR_STEPS):
            start = x + step * _BAR_WIDTH / _BAR_STEPS
            canvas.box((start, middle - 4, x + _BAR_WIDTH, middle + 4), SHADES(step / (_BAR_STEPS - 1)))

    parts = [_text_key(canvas, f"Colour: {shortened(measure, 30)}")]
    if shading.range:
        low, high = told_apart(*shading.range)
        bar = [_text_key(canvas, low), (_BAR_WIDTH, draw_bar), _text_key(canvas, high)]
        parts += bar if shading.range[0] < shading.range[1] else [_node_key(canvas, low, shading.of(shading.range[0]))]
    odd = {"infinite": np.inf, "−infinite": -np.inf, "unknown": np.nan}
    present = [text for text, value in odd.items() if np.isclose(shading.values, value, equal_nan=True).any()]
    return [_row(*parts), *(_node_key(canvas, text, shading.of(odd[text])) for text in present)]


def told_apart(low: float, high: float) -> tuple[str, str]:
    if low.is_integer() and high.is_integer() and max(-low, high) < 1e12:
        return f"{low:,.0f}", f"{high:,.0f}"
    digits = next((digits for digits in range(3, 18) if f"{low:.{digits}g}" != f"{high:.{digits}g}"), 3)
    return f"{low:.{digits}g}", f"{high:.{digits}g}"
