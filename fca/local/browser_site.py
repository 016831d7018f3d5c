"""The local server's copy of Neo4j Browser, with a few files of ours.

One more page adds favourites and then opens Browser. A script and a style sheet, which Browser's own page loads,
keep the favourites of other tabs and keep drawings clear of the side panel.
"""

import hashlib
import json
import tempfile
import zipfile
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from .home import write_private

_PAGE = "favourites.html"
_OWN_FILES = (_PAGE, "favourites.js", "favourites_guard.js", "browser.css")
_HEAD = '<head><script src="favourites_guard.js"></script><link rel="stylesheet" href="browser.css">'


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
    for name in _OWN_FILES:
        write_private(site / "browser" / name, files(__package__).joinpath(name).read_bytes())
    index = site / "browser" / "index.html"
    if _HEAD not in (page := index.read_text("utf-8")):
        write_private(index, page.replace("<head>", _HEAD, 1))


def offer(site: Path, folder: str, scripts: Mapping[str, str]) -> tuple[str, str] | None:
    """The page and the fragment that add these favourites; None if the server was started without the page."""
    if not (site / "browser" / _PAGE).exists():
        return None
    content = json.dumps({"folder": folder, "scripts": scripts})
    name = hashlib.sha256(content.encode()).hexdigest()[:16]
    write_private(site / "browser" / "favourites" / f"{name}.json", content)
    return _PAGE, name
