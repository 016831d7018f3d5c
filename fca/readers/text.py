"""Bytes to text."""

import unicodedata
from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import InputError

# Open guessing mistakes one short Western file for another code page, so other encodings must be named.
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text in composed form (NFC), with every line ending as a newline."""
    try:
        match = from_bytes(
            path.read_bytes(), cp_isolation=[encoding] if encoding else _USUAL_ENCODINGS, threshold=10
        ).best()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if match is None or "\0" in (text := str(match)):
        expected = encoding or "UTF-8, UTF-16 or Windows-1252"
        raise InputError(f"{path}: is not text in {expected}; save it as UTF-8, or give its encoding")
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
