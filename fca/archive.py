"""The .fca file: a zip of `manifest.json` and NumPy arrays, with no pickle. docs/python.md describes its members.

This module handles the container and the context in it. `fca.analysis.saving` adds the concepts.
"""

import datetime
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO
from uuid import UUID

import numpy as np

from .context import Context
from .errors import InputError
from .limits import TOO_BIG_FOR_MEMORY, most_cells
from .ragged import Array, Ragged

FORMAT = 1

_MANIFEST = "manifest.json"
_BYTES_PER_NUMBER = 16
# How the identifiers that JSON has no type for are read back from their text.
_FROM_TEXT: dict[type, Callable[[str], Any]] = {
    datetime.datetime: datetime.datetime.fromisoformat,
    datetime.date: datetime.date.fromisoformat,
    Decimal: Decimal,
    UUID: UUID,
}


def write_archive(
    file: BinaryIO, context: Context, facts: Mapping[str, Any], arrays: Mapping[str, Array], compress: bool = True
) -> None:
    described = {
        "objects": list(map(_encoded, context.source_ids)),
        "attributes": list(context.attributes),
        "origins": dict(context.origins),
        **{name: getattr(context, name) for name in ("source", "scaling", "chains", "layout")},
    }
    with zipfile.ZipFile(
        file, "w", zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, compresslevel=1
    ) as archive:
        archive.writestr(_MANIFEST, json.dumps({"format": FORMAT, "context": described, **facts}))
        for name, values in (arrays_of("rows", context.rows) | dict(arrays)).items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, values, allow_pickle=False)


def arrays_of(name: str, lists: Ragged) -> dict[str, Array]:
    return {f"{name}.sizes": lists.sizes().astype(np.int32), f"{name}.values": lists.values}


class Archive:
    """An open file. Whatever is wrong with it raises an error that `opened` words for the user."""

    def __init__(self, members: zipfile.ZipFile) -> None:
        self._members = members
        if sum(each.file_size for each in members.infolist()) > _BYTES_PER_NUMBER * most_cells():
            raise MemoryError
        self.manifest: dict[str, Any] = json.loads(members.read(_MANIFEST))

    def __contains__(self, name: str) -> bool:
        return f"{name}.npy" in self._members.namelist()

    def array(self, name: str, length: int | None = None) -> Array:
        with self._members.open(f"{name}.npy") as member:
            values = np.lib.format.read_array(member, allow_pickle=False)
            # A member's checksum is tested only once its end is reached.
            is_whole = not member.read()
        if not is_whole or values.ndim != 1 or length not in (None, len(values)):
            raise ValueError(f"{name} has the wrong size")
        return values

    def lists(self, name: str, count: int | None, value_count: int) -> Ragged:
        """Kernels trust these numbers, so they are checked here."""
        lists = Ragged.from_sizes(self.array(f"{name}.sizes", count), self.array(f"{name}.values"))
        if not lists.is_within(value_count):
            raise ValueError(f"{name} holds impossible numbers")
        return lists

    def context(self) -> Context:
        facts = dict(self.manifest["context"])
        identifiers, attributes = list(map(_decoded, facts.pop("objects"))), facts.pop("attributes")
        origins = {name: tuple(origin) for name, origin in facts.pop("origins").items()}
        return Context(identifiers, attributes, self.lists("rows", len(identifiers), len(attributes)), origins, **facts)


@contextmanager
def opened(file: Path | BinaryIO) -> Iterator[Archive]:
    """Errors do not name the file, which is left to the caller."""
    try:
        with zipfile.ZipFile(file) as members:
            archive = Archive(members)
            found = archive.manifest["format"]
            if found <= FORMAT:
                yield archive
                return
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    except MemoryError:
        raise InputError(TOO_BIG_FOR_MEMORY) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        RuntimeError,
        ValueError,
        LookupError,
        TypeError,
    ) as error:
        raise InputError(f"is damaged, or is not a saved lattice: {error}") from None
    raise InputError(f"has format {found}, and this program knows only up to {FORMAT}; upgrade fca-graph")


def _encoded(identifier: Any) -> Any:
    """One of another type, or one whose name would change on the way, is saved as its name."""
    if isinstance(identifier, np.generic) and str(identifier.item()) == str(identifier):
        identifier = identifier.item()
    if identifier is None or type(identifier) in (str, int, float, bool):
        return identifier
    forms: list[Any] = [{kind.__name__: str(identifier)} for kind in _FROM_TEXT if isinstance(identifier, kind)]
    if isinstance(identifier, tuple):
        forms.append(list(map(_encoded, identifier)))
    try:
        return next((form for form in forms if str(_decoded(form)) == str(identifier)), str(identifier))
    except ValueError:
        return str(identifier)


def _decoded(form: Any) -> Any:
    if isinstance(form, list):
        return tuple(map(_decoded, form))
    if isinstance(form, dict):
        ((name, text),) = form.items()
        return {kind.__name__: read for kind, read in _FROM_TEXT.items()}[name](text)
    return form
