"""Files to bytes, bytes to text, and text to the form in which names are compared."""

import gzip
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO, cast

from .errors import InputError, LimitError
from .limits import LIMITS, require_memory, require_within
from .option_names import option

# Open guessing mistakes one short Western file for another code page, so other encodings must be named.
_WESTERN = ["cp1252", "latin_1"]
_USUAL_ENCODINGS = ["utf_8", "utf_16", *_WESTERN]
_GARBLED = 0.3
_CHUNK_BYTES = 1 << 24
# Lines that are no objects: titles, headers and notes.
_SPARE_LINES = 1_000
# Reading holds a text as bytes, as a string, and as cells.
_COPIES = 6
# Tables shrink to a tenth or so. A large file that shrank far more holds little but repeats.
_MOST_EXPANSION = 200
_SMALL_BYTES = 50_000_000


def plain(text: str) -> str:
    """Text in the form in which people type it: composed (NFC), with ordinary spaces."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def tidy(name: str) -> str:
    return plain(name).strip()


def numbered_repeats(names: Iterable[str]) -> list[str]:
    """Distinct names: the second Ann is `Ann (2)`."""
    names = list(names)
    taken = set(names)
    if len(taken) == len(names):
        return names
    seen: Counter[str] = Counter()
    for index, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[index] = f"{name} ({seen[name]})"
    return names


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text, with every line ending as a newline."""
    try:
        return decode(read_bytes(path), encoding)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def decode(data: bytes, encoding: str | None = None) -> str:
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=[encoding] if encoding else _USUAL_ENCODINGS, threshold=10)
    # Not best(), which takes a UTF-8 table of ✓ for Windows-1252.
    match = min(
        readings, key=lambda reading: (reading.encoding in _WESTERN, reading.encoding == "latin_1"), default=None
    )
    garbled = match is not None and not encoding and match.encoding in _WESTERN and match.chaos > _GARBLED
    if match is None or garbled or "\0" in (text := str(match)):
        expected = encoding or "UTF-8, UTF-16 or Windows-1252"
        raise InputError(
            f"is not text in {expected}, or holds a NUL; save it as UTF-8, or give its {option('encoding')}"
        )
    text = plain(text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_bytes(path: Path, most: int | None = None) -> bytes:
    """A file's content, or its first `most` bytes. It is decompressed if the name ends in .gz."""
    try:
        stored = path.stat().st_size
        require_within("bytes", stored)
        with cast(BinaryIO, gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")) as stream:
            if most is None and stream.seekable():
                _require_modest_size(stream, stored)
                stream.seek(0)
            return stream.read(most or -1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"is not a whole gzip file: {error}") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def _require_modest_size(stream: BinaryIO, stored: int) -> None:
    """Measures the content before any of it is kept."""
    lines = 0
    while chunk := stream.read(_CHUNK_BYTES):
        lines += chunk.count(b"\n")
        if lines > LIMITS["objects"] + _SPARE_LINES:
            raise LimitError(f"has more lines than the limit of {LIMITS['objects']:,} objects")
        require_modest_expansion(stored, stream.tell())
    require_memory(_COPIES * stream.tell())


def require_modest_expansion(stored: int, size: int) -> None:
    """For a file of `stored` bytes that decompresses to at least `size`."""
    require_within("bytes", size, "decompressed")
    if size > max(_SMALL_BYTES, _MOST_EXPANSION * stored):
        raise LimitError(f"decompressed, it is over {_MOST_EXPANSION} times as large; save it as plain text to read it")
