"""The folder that holds the user's pages."""

import hashlib
import threading
from pathlib import Path
from typing import NamedTuple

from starlette.exceptions import HTTPException

from anypage.core.files import read_bytes, unused_path, write_atomically


class Saved(NamedTuple):
    """A page's file name without its extension, and the digest of its contents."""

    name: str
    revision: str


class Workspace:
    """Pages as HTML files. No save overwrites a version that its author has not seen."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()

    def names(self) -> list[tuple[str, float]]:
        """Each page's name and time of change, newest first."""
        files = (path for path in self.folder.glob("[!.]*.html") if not path.is_symlink())
        return sorted(((path.stem, path.stat().st_mtime) for path in files), key=lambda p: -p[1])

    def path(self, name: str) -> Path:
        """The file of an existing page."""
        if name not in dict(self.names()):
            raise HTTPException(404, f"There is no page named {name}; pick one from the list.")
        return self.folder / f"{name}.html"

    def current(self, name: str) -> Saved:
        """A page's present revision."""
        return Saved(name, _digest(read_bytes(self.path(name))))

    def save(self, html: str, title: str, seen: Saved | None = None) -> Saved:
        """Write over the revision `seen`. If the file has changed since, write a new one."""
        data = html.encode()
        with self._lock:
            exists = seen is not None and seen.name in dict(self.names())
            if (
                seen
                and exists
                and self.current(seen.name).revision in (seen.revision, _digest(data))
            ):
                path = self.path(seen.name)
            else:
                path = unused_path(self.folder, f"{seen.name} copy" if seen else title)
            write_atomically(path, data)
        return Saved(path.stem, _digest(data))

    def discard(self, name: str) -> None:
        """Move a page to the `.trash` folder."""
        with self._lock:
            trash = self.folder / ".trash"
            source = self.path(name)
            trash.mkdir(exist_ok=True)
            source.replace(unused_path(trash, name))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
