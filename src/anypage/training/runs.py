"""A stage's output folder, which remembers its settings so that the stage can resume."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from anypage.core.errors import InputError
from anypage.core.files import read_bytes, write_atomically
from anypage.core.run_folder import LocalFiles, RunFolder
from anypage.training.settings import Stage

T = TypeVar("T")
Summary = dict[str, Any]

FORMAT_VERSION = 1
_SUMMARY_FILE = "summary.json"
# These change how a run proceeds, but not what it is.
_FREE_TO_CHANGE = (
    "output", "micro_batch", "save_every", "samples", "concurrency", "base_url", "vllm", "shard",
    "judge",
)  # fmt: skip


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


class Run(RunFolder):
    """A stage's folder: new, empty, or holding a run with the same settings."""

    def __init__(self, settings: Stage) -> None:
        self.folder = Path(settings.output)
        fields = [f for f in msgspec.structs.fields(settings) if f.name not in _FREE_TO_CHANGE]
        super().__init__(
            LocalFiles(self.folder),
            {"stage": type(settings).__name__.lower()}
            | {field.name: getattr(settings, field.name) for field in fields},
            defaults={field.name: field.default for field in fields if not field.required},
        )
        self.refuse_changes()

    def remembered(self, name: str, kind: type[T], compute: Callable[[], T]) -> T:
        """The value stored under `name`. If there is none it is computed, which begins the run."""
        path = self.folder / name
        if not path.exists():
            value = compute()
            self.begin()
            write_record(path, value)
        return read_record(path, kind)

    def finish(self, summary: object) -> Summary:
        """Write summary.json, and mark the run as finished."""
        write_record(self.folder / _SUMMARY_FILE, summary)
        return super().finish(summary)
