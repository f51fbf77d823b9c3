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


class Turn(NamedTuple):
    """The tab that made an edit, and the edit's number among that tab's."""

    tab: str
    number: int


class Workspace:
    """Pages as HTML files. No save overwrites a version that its author has not seen."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        self._turns: dict[str, tuple[str, Turn]] = {}  # each page's last save: revision and turn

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

    def save(
        self, html: str, title: str, seen: Saved | None = None, turn: Turn | None = None
    ) -> Saved:
        """Write over the revision `seen`. If someone else has changed it, write a new file.

        A tab that reloads in the middle of a save never learns the new revision, so a version
        that the same tab wrote counts as seen, and its edits take effect in their order.
        """
        data = html.encode()
        with self._lock:
            now = self.current(seen.name) if seen and seen.name in dict(self.names()) else None
            revision, last = self._turns.get(seen.name if seen else "", ("", None))
            is_own = False
            if now and turn and last and (revision, last.tab) == (now.revision, turn.tab):
                if turn.number <= last.number:
                    return now
                is_own = True
            if seen and now and (is_own or now.revision in (seen.revision, _digest(data))):
                path = self.path(now.name)
            else:
                path = unused_path(self.folder, f"{seen.name} copy" if seen else title)
            write_atomically(path, data)
            if turn:
                self._turns[path.stem] = _digest(data), turn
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
