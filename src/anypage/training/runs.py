"""A stage's output folder, which remembers its settings so that the stage can resume."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from anypage.core.errors import InputError
from anypage.core.files import read_bytes, write_atomically
from anypage.training.settings import Stage

T = TypeVar("T")
Summary = dict[str, Any]

FORMAT_VERSION = 1
_SETTINGS_FILE = "run.json"
_SUMMARY_FILE = "summary.json"
# These change how a run proceeds, but not what it is.
_FREE_TO_CHANGE = ("output", "micro_batch", "save_every", "samples", "concurrency", "base_url")


class _Record(Struct, Generic[T]):
    format: int
    content: T


def write_record(path: Path, content: object) -> None:
    """Store a value as JSON, stamped with the format's version."""
    write_atomically(path, msgspec.json.encode(_Record(FORMAT_VERSION, content)) + b"\n")


def read_record(path: Path, kind: type[T]) -> T:
    """The value that `write_record` stored."""
    try:
        record = msgspec.json.decode(read_bytes(path), type=_Record[msgspec.Raw])
        if record.format > FORMAT_VERSION:
            raise InputError(f"{path} is in format {record.format}; upgrade anypage to use it.")
        return msgspec.json.decode(record.content, type=kind)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not readable ({error}); use another folder.") from error


class Run:
    """An output folder that is new, empty, or holds a run with the same settings."""

    def __init__(self, settings: Stage) -> None:
        self.folder = Path(settings.output)
        values = msgspec.json.decode(msgspec.json.encode(settings))
        self._settings = {"stage": type(settings).__name__.lower()} | {
            name: value for name, value in values.items() if name not in _FREE_TO_CHANGE
        }
        if (self.folder / _SETTINGS_FILE).is_file():
            self._check_unchanged(read_record(self.folder / _SETTINGS_FILE, Summary))
        elif self.folder.is_file() or any(self.folder.glob("[!.]*")):
            raise InputError(f"{self.folder} holds other files; give a new or empty folder.")

    def begin(self) -> None:
        """Claim the folder. Call it once the inputs are known to be good."""
        write_record(self.folder / _SETTINGS_FILE, self._settings)

    def remembered(self, name: str, kind: type[T], compute: Callable[[], T]) -> T:
        """The value stored under `name`. If there is none it is computed, which begins the run."""
        path = self.folder / name
        if not path.exists():
            value = compute()
            self.begin()
            write_record(path, value)
        return read_record(path, kind)

    @property
    def summary(self) -> Summary | None:
        """What the run did, if it has finished."""
        path = self.folder / _SUMMARY_FILE
        return read_record(path, Summary) if path.is_file() else None

    def finish(self, summary: Summary) -> Summary:
        """Mark the run as finished."""
        write_record(self.folder / _SUMMARY_FILE, summary)
        return read_record(self.folder / _SUMMARY_FILE, Summary)

    def _check_unchanged(self, earlier: Summary) -> None:
        for name, value in self._settings.items():
            if earlier.get(name) != value:
                raise InputError(
                    f"{self.folder} holds a run whose {name.replace('_', '-')} is "
                    f"{earlier.get(name)!r}, not {value!r}; repeat its settings to resume it, "
                    "or give another folder."
                )
