"""The local server's copy of Neo4j Browser, with one more page: it adds favourites and then opens Browser."""

import hashlib
import json
import tempfile
import zipfile
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from .home import write_private

_PAGE = "favourites.html"


def unpack(jars: Path, site: Path) -> None:
    """Neo4j serves the first `browser` folder on its class path, so the page must lie among Browser's own files."""
    if not site.exists():
        site.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(dir=site.parent) as draft,
            zipfile.ZipFile(next(jars.glob("neo4j-browser-*.jar"))) as jar,
        ):
            jar.extractall(Path(draft, "site"), [name for name in jar.namelist() if name.startswith("browser/")])
            Path(draft, "site").rename(site)
    for name in (_PAGE, "favourites.js"):
        write_private(site / "browser" / name, files(__package__).joinpath(name).read_bytes())


def offer(site: Path, folder: str, scripts: Mapping[str, str]) -> tuple[str, str] | None:
    """The page and the fragment that add these favourites; None if the server was started without the page."""
    if not (site / "browser" / _PAGE).exists():
        return None
    content = json.dumps({"folder": folder, "scripts": scripts})
    name = hashlib.sha256(content.encode()).hexdigest()[:16]
    write_private(site / "browser" / "favourites" / f"{name}.json", content)
    return _PAGE, name
