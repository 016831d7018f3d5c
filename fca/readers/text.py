"""Bytes to text."""

from pathlib import Path

from charset_normalizer import from_bytes

from ..context import plain
from ..errors import InputError

# Open guessing mistakes one short Western file for another code page, so other encodings must be named.
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_GARBLED = 0.3


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text, with every line ending as a newline."""
    try:
        readings = from_bytes(
            path.read_bytes(), cp_isolation=[encoding] if encoding else _USUAL_ENCODINGS, threshold=10
        )
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    # Bytes that are valid Unicode are meant as such, however odd the text looks.
    match = min(readings, key=lambda reading: not reading.encoding.startswith("utf"), default=None)
    garbled = match is not None and not encoding and match.encoding == "cp1252" and match.chaos > _GARBLED
    if match is None or garbled or "\0" in (text := str(match)):
        expected = encoding or "UTF-8, UTF-16 or Windows-1252"
        raise InputError(f"{path}: is not text in {expected}; save it as UTF-8, or give its encoding")
    return plain(text).replace("\r\n", "\n").replace("\r", "\n")
