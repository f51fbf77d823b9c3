"""What the studio remembers of a document beside its file: versions, and who has edited it."""

import shutil
import time
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from anypage.core.files import write_atomically
from anypage.server.studio.versions import Pictures, Version

_FORMAT = 1
_UNDO_STEPS = 100
_RECENT = 20  # revisions whose versions stay, since another tab may still show one
_KEPT_S = 30 * 24 * 3600  # how long the history of a design that has no file is kept
_IN_MEMORY = 16


class Turn(Struct):
    """An author's latest edit: its number, and the revision and version that it led to."""

    number: int
    revision: int
    version: int


class Journal(Struct):
    """`revision` counts changes, undoing included. A version has the revision that made it."""

    key: str
    format: int
    file: str = ""  # inside the workspace; empty for a design that has not been picked
    digest: str = ""  # of the file as last read or written
    coming: str = ""  # of what the file is about to hold
    protected: bool = False  # the file has something that saving would drop
    revision: int = 0
    steps: list[int] = []  # the versions that undo and redo go through
    place: int = -1
    group: str = ""  # a further edit of this group joins the last step
    turns: dict[str, Turn] = {}
    copies: dict[str, str] = {}  # the keys of the copies in which some authors' edits go on
    pictures: set[str] = set()

    @property
    def version(self) -> int:
        """The number of the present version."""
        return self.steps[self.place]


class Journals:
    """A folder for each document, which holds its journal and its versions."""

    def __init__(self, folder: Path, pictures: Pictures) -> None:
        self._folder, self._pictures = folder, pictures
        self._decoded = lru_cache(_IN_MEMORY)(pictures.decode)

    def new(self, key: str, version: Version, revision: int = 0) -> Journal:
        """A journal that starts with a version. It is not yet saved."""
        journal = Journal(key, _FORMAT, revision=revision - 1)
        self.add(journal, version)
        return journal

    def get(self, key: str) -> Journal | None:
        """The journal with a key, if it can be read."""
        try:
            journal = msgspec.json.decode(self._path(key).read_bytes(), type=Journal)
        except (OSError, msgspec.MsgspecError):
            return None
        return journal if journal.format == _FORMAT else None

    def of_file(self, file: str) -> Journal | None:
        """The latest journal of a file."""
        own = (journal for journal in self._all() if journal.file == file)
        return max(own, key=lambda j: self._path(j.key).stat().st_mtime_ns, default=None)

    def version(self, journal: Journal, number: int) -> Version | None:
        """A version, if it and its pictures are still kept."""
        try:
            return self._decoded((self._folder / journal.key / str(number)).read_bytes())
        except (OSError, zlib.error, msgspec.MsgspecError):
            return None

    def add(self, journal: Journal, version: Version, group: str = "") -> None:
        """Make a version the present one. That counts once the journal is saved."""
        journal.revision += 1
        data, pictures = self._pictures.encode(version)
        write_atomically(self._folder / journal.key / str(journal.revision), data)
        is_joined = bool(group) and group == journal.group
        journal.steps = [*journal.steps[: journal.place + (not is_joined)], journal.revision]
        journal.steps = journal.steps[-_UNDO_STEPS - 1 :]
        journal.place, journal.group = len(journal.steps) - 1, group
        journal.pictures |= pictures

    def save(self, journal: Journal) -> None:
        """Write a journal, and drop the versions that nothing leads to."""
        write_atomically(self._path(journal.key), msgspec.json.encode(journal))
        for path in (self._folder / journal.key).glob("[0-9]*"):
            if int(path.name) not in journal.steps and int(path.name) < journal.revision - _RECENT:
                path.unlink()

    def tidy(self, workspace: Path) -> None:
        """Drop old journals that have no file, and old pictures that no journal uses."""
        used: set[str] = set()
        for journal in list(self._all()):
            if (workspace / journal.file).is_file() or not _is_old(self._path(journal.key)):
                used |= journal.pictures
            else:
                shutil.rmtree(self._folder / journal.key)
        for path in self._pictures.folder.glob("*"):
            if path.name not in used and _is_old(path):
                path.unlink()

    def _all(self) -> Iterator[Journal]:
        return filter(None, (self.get(folder.name) for folder in self._folder.glob("*")))

    def _path(self, key: str) -> Path:
        return self._folder / key / "journal.json"


def _is_old(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > _KEPT_S
