"""Writes a file whole or not at all."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .errors import InputError


def format_of(path: Path, formats: Sequence[str]) -> str:
    ending = path.suffix.lower()[1:]
    if ending not in formats:
        raise InputError(f"{path}: the name must end in {' or '.join(f'.{each}' for each in formats)}")
    return ending


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete. Until then, an older one stays as it is."""
    target = path.resolve()
    draft = target.with_name(f".fca-{secrets.token_hex(6)}.part")
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: the output must be an ordinary file")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None
    finally:
        if draft.exists():
            draft.unlink()
