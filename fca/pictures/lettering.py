"""Names as lines of text whose size is known, in any script and of any length."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from matplotlib import font_manager

from ..records import printable

FAMILY = "DejaVu Sans"
SIZE = 9.0
LEADING = 1.25
PADDING = 2.5

_LONGEST_NAME = 100
_NARROW = 150.0
_MOST_STACKED = 5


class Block(NamedTuple):
    """Lines in a padded box, measured in points."""

    lines: list[str]
    width: float
    height: float


class Lettering:
    """For a picture that holds only the characters of `texts`, beside ASCII.

    An SVG keeps its text, and the viewer finds the fonts. Other formats need them here, so with `needs_fonts` a
    character that no installed font has is written as its code, not as an empty box.
    """

    def __init__(self, texts: Iterable[str], needs_fonts: bool) -> None:
        self.families = [FAMILY]
        self._widths: dict[str, float] = {}
        wanted = set("".join(map(printable, texts))) | set(map(chr, range(32, 127))) | set("·…“”−∞")
        missing = self._measure(font_manager.findfont(FAMILY), wanted)
        for font in sorted(font_manager.fontManager.ttflist, key=lambda font: (font.name, font.fname)):
            if missing and needs_fonts and _is_regular(font):
                before, missing = missing, self._measure(font.fname, missing)
                self.families += [font.name] * (missing != before)
        self.coded = {ord(each): f"‹{ord(each):04X}›" for each in missing if needs_fonts}

    def _measure(self, path: str, characters: set[str]) -> set[str]:
        """Records the widths of those characters that the font has, and returns the others."""
        with suppress(OSError, RuntimeError):
            font = font_manager.get_font(path)
            font.set_size(100, 72)
            for character in characters:
                if font.get_char_index(ord(character)):
                    self._widths[character] = font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
        return characters - self._widths.keys()

    def width(self, text: str, size: float = SIZE) -> float:
        return size * sum(self._widths[each] if each in self._widths else _usual_width(each) for each in text)

    def wrapped(self, text: str, width: float, size: float = SIZE) -> list[str]:
        """Breaks at spaces, or anywhere in a word that is too long."""
        lines, rest = [], printable(text).translate(self.coded)
        while self.width(rest, size) > width + 1e-3:
            end, used = 0, 0.0
            while (used := used + self.width(rest[end], size)) <= width + 1e-6:
                end += 1
            end = max(space if (space := rest.rfind(" ", 0, end + 1)) > end // 4 else end, 1)
            lines.append(rest[:end])
            rest = rest[end:].lstrip(" ")
        return [*lines, rest]

    def block(self, names: Sequence[str], width: float | None = None) -> Block:
        """A few names go one to a line, and many or short ones run on. A mark that none contains parts them."""
        if not names:
            return self.boxed([])
        if len(names) == 1 and width is None:
            longest_word = max(map(self.width, names[0].split(" ")))
            return self.boxed(self.wrapped(names[0], min(max(longest_word, self.width(names[0]) * 0.6, 60), _NARROW)))
        runs_on = width is not None or len(names) > _MOST_STACKED or max(map(self.width, names)) < 2 * SIZE
        width = width or max(_NARROW, math.sqrt(self.width("".join(names)) * SIZE * 4))
        mark = next((mark for mark in ",;" if not any(mark in name for name in names)), " ·")
        lines: list[str] = []
        for name in [*(name + mark for name in names[:-1]), names[-1]]:
            first, *others = self.wrapped(name, width)
            if runs_on and lines and not others and self.width(f"{lines[-1]} {first}") <= width:
                lines[-1] += f" {first}"
            else:
                lines += [first, *others]
        return self.boxed(lines)

    def boxed(self, lines: list[str]) -> Block:
        if not lines:
            return Block([], 0, 0)
        return Block(lines, max(map(self.width, lines)) + 2 * PADDING, len(lines) * SIZE * LEADING + PADDING)


def shortened(text: str, longest: int = _LONGEST_NAME) -> str:
    return text if len(text) <= longest else f"{text[: longest * 2 // 3]}…{text[-(longest // 3) :]}"


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Long names lose their middle, and are numbered if that makes them equal."""
    short = {name: shortened(name) if name.strip() else f"“{name}”" for name in names}
    uses = Counter(short.values())
    return {
        name: text if uses[text] == 1 else f"{text} ({number})" for number, (name, text) in enumerate(short.items(), 1)
    }


def _is_regular(font: font_manager.FontEntry) -> bool:
    # Last Resort has a placeholder for every character, and the others are for mathematics.
    return (
        font.style == "normal"
        and font.weight in (400, "normal")
        and not font.name.startswith(("Last Resort", "STIX", "cm"))
    )


def _usual_width(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 1.3 if unicodedata.category(character) == "So" else 1.0
