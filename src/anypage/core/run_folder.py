"""The folder of a long run, which remembers its settings so that the same command resumes it.

Synthesis, training and evaluation all keep their work in one.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

import msgspec
from msgspec import Struct

from anypage.core.errors import InputError
from anypage.core.files import StrPath, read_bytes, write_atomically

FORMAT_VERSION = 2
Settings = dict[str, Any]


class Files(Protocol):
    """A folder's files, by relative path. Each is written whole or not at all."""

    def exists(self, path: str) -> bool: ...
    def names(self) -> list[str]: ...
    def read(self, path: str) -> bytes: ...
    def write(self, path: str, data: bytes) -> None: ...


class LocalFiles:
    """The `Files` of a folder on this machine, which need not exist yet."""

    def __init__(self, folder: StrPath) -> None:
        self._folder = Path(folder)

    def __str__(self) -> str:
        return str(self._folder)

    def exists(self, path: str) -> bool:
        return (self._folder / path).exists()

    def names(self) -> list[str]:
        if self._folder.is_file():
            raise InputError(f"{self} is a file; give a new or empty folder.")
        return [path.name for path in self._folder.glob("*")]

    def read(self, path: str) -> bytes:
        return read_bytes(self._folder / path)

    def write(self, path: str, data: bytes) -> None:
        write_atomically(self._folder / path, data)


class _Manifest(Struct, frozen=True):
    format_version: int
    settings: Settings
    summary: dict[str, Any] | None = None


class RunFolder:
    """A folder that is new, empty, or holds a run. Opening it writes nothing.

    A setting that the stored run does not have is taken to have had its value in `defaults`, so
    that a new option leaves earlier runs resumable. One that is in neither is simply added.
    """

    def __init__(
        self,
        files: Files,
        settings: Mapping[str, object],
        *,
        defaults: Mapping[str, object] | None = None,
        manifest: str = "run.json",
    ) -> None:
        self._files, self._name = files, manifest
        self._wanted: Settings = _as_stored(settings)
        stored = self._stored()
        self._earlier = stored.settings if stored else {}
        before = (
            self._wanted | _as_stored(defaults or {}) | self._earlier if stored else self._wanted
        )
        #: Each setting that differs from the stored run's, as a phrase.
        self.changes = [
            f"{name.replace('_', '-')} was {before[name]!r} and is now {value!r}"
            for name, value in self._wanted.items()
            if before[name] != value
        ]
        #: What the stored run did, if it has finished.
        self.summary = stored.summary if stored else None

    def refuse_changes(self, otherwise: str = "choose another folder") -> None:
        """Raise an InputError, whose last advice is `otherwise`, if any setting has changed."""
        if self.changes:
            raise InputError(
                f"{self._files} holds a run with other settings ({'; '.join(self.changes)}); "
                f"repeat them to resume it, or {otherwise}."
            )

    def begin(self) -> None:
        """Claim the folder. Call it once the inputs are known to be good."""
        self._write(self._earlier | self._wanted, None)

    def forget(self) -> None:
        """Drop the stored run. Until `begin`, the folder matches no settings."""
        self._write(dict.fromkeys(self._wanted, "(restarting)"), None)
        self._earlier, self.changes = {}, []

    def finish(self, summary: object) -> dict[str, Any]:
        """Mark the run as finished. The summary comes back as a later call would find it."""
        stored = _as_stored(summary)
        self._write(self._earlier | self._wanted, stored)
        return stored

    def _write(self, settings: Settings, summary: dict[str, Any] | None) -> None:
        data = msgspec.json.encode(_Manifest(FORMAT_VERSION, settings, summary))
        self._files.write(self._name, msgspec.json.format(data) + b"\n")
        self.summary = summary

    def _stored(self) -> _Manifest | None:
        # One listing, since another process of the same run may be claiming the folder.
        if self._name not in (names := self._files.names()):
            if any(not name.startswith(".") for name in names):
                raise InputError(f"{self._files} holds other files; give a new or empty folder.")
            return None
        where = f"{self._files}/{self._name}"
        try:
            found = self._decoded(self._name)
            if (version := found.get("format_version", 1)) > FORMAT_VERSION:
                raise InputError(f"{where} is in format {version}; upgrade anypage to use it.")
            return msgspec.convert(found if "settings" in found else self._from_1(found), _Manifest)
        except (msgspec.MsgspecError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{where} is not a run of anypage; choose another folder.") from error

    def _decoded(self, name: str) -> dict[str, Any]:
        return msgspec.json.decode(self._files.read(name), type=dict[str, Any])

    def _from_1(self, found: dict[str, Any]) -> dict[str, Any]:
        """In format 1, evaluation and training each had a manifest of its own shape."""
        if "selection" in found:
            systems = {f"system {name}": identity for name, identity in found["systems"].items()}
            settings = {"stage": "eval", **found["selection"], **systems}
            return {"format_version": 1, "settings": settings}
        is_finished = self._files.exists("summary.json")
        summary = self._decoded("summary.json")["content"] if is_finished else None
        return {"format_version": 1, "settings": found["content"], "summary": summary}


def _as_stored(value: object) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(value), type=dict[str, Any])
