"""Where a command writes a file that the user has not named."""

import os
import re
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from fca.files import format_of


def stem_of(name: str, is_file: bool) -> str:
    if is_file:
        from fca import readers

        name = readers.default_name(name) if readers.is_file(name) or name.startswith("example:") else ""
    return re.sub(r"[^\w-]+", "_", name)[:50].strip("_-") or "lattice"


def destination(
    output: Path | None,
    stem: str,
    format: str | None,
    formats: Sequence[str],
    files_of: Callable[[Path], list[Path]] = lambda path: [path],
) -> Path:
    """A file is replaced only if the user named it. Otherwise the name is numbered until it is free."""
    if output is not None:
        format_of(output, [format] if format else formats)
        return output
    paths = (Path(f"{stem}{f'-{number}' * (number > 1)}.{format or formats[0]}") for number in count(1))
    return next(path for path in paths if not any(map(os.path.lexists, files_of(path))))
