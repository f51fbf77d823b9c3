"""A folder on this machine or on any fsspec file system, whose files appear whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from anypage.core.errors import InputError
from anypage.core.extras import require
from anypage.core.files import StrPath

_UNFINISHED = ".work/unfinished"


class WriteError(InputError):
    """The destination is full, or may not be written to."""


class Folder:
    """Paths are relative to the folder and use forward slashes."""

    def __init__(self, location: StrPath) -> None:
        require("synth", "fsspec", "pyarrow")
        from fsspec.core import url_to_fs

        self.location = os.fspath(location)
        try:
            self._files, self._root = url_to_fs(self.location)
        except (ImportError, ValueError) as error:
            raise InputError(
                f"Cannot open {self.location}: {error}; give a path, or install the fsspec "
                "package for that kind of address."
            ) from error

    def __str__(self) -> str:
        return self.location

    @property
    def address(self) -> str:
        """The same for every spelling of the folder's location."""
        local = getattr(self._files, "local_file", False)
        return str((os.path.realpath if local else self._files.unstrip_protocol)(self._root))

    def exists(self, path: str) -> bool:
        return bool(self._files.exists(self._full(path)))

    def names(self, path: str = "") -> list[str]:
        """The sorted names in a subfolder; none if it does not exist."""
        if not self._files.isdir(self._full(path)):
            return []
        entries = self._files.ls(self._full(path), detail=False)
        return sorted(entry.rstrip("/").rsplit("/", 1)[-1] for entry in entries)

    def open(self, path: str) -> IO[bytes]:
        """A seekable file to read from."""
        file: IO[bytes] = self._files.open(self._full(path), "rb")
        return file

    def read(self, path: str) -> bytes:
        return bytes(self._files.cat_file(self._full(path)))

    @contextmanager
    def writing(self, path: str) -> Iterator[IO[bytes]]:
        """A file that takes its name only if the block ends without an error."""
        target, temporary = self._full(path), self._full(f"{_UNFINISHED}/{uuid.uuid4().hex}")
        try:
            for name in (temporary, target):
                self._files.makedirs(name.rsplit("/", 1)[0], exist_ok=True)
            with self._files.open(temporary, "wb") as file:
                yield file
            self._files.mv(temporary, target)
        except BaseException as error:
            with suppress(OSError):
                self._files.rm_file(temporary)
            if not isinstance(error, OSError):
                raise
            raise WriteError(
                f"Cannot write to {self}: {error.strerror or error}; free some space or check its "
                "permissions, then run the same command again."
            ) from error

    def write(self, path: str, data: bytes) -> None:
        with self.writing(path) as file:
            file.write(data)

    def remove(self, path: str) -> None:
        """Delete a file or subfolder, if it is there."""
        if self.exists(path):
            self._files.rm(self._full(path), recursive=True)

    def discard_unfinished(self) -> None:
        """Delete what a killed writer left."""
        self.remove(_UNFINISHED)

    def _full(self, path: str) -> str:
        return f"{self._root}/{path}".rstrip("/")
