"""An evaluation's folder, from which an interrupted run goes on.

run.json                  which cases and systems it holds
pages/SYSTEM/ID.html      what each system generated
records/SYSTEM/ID.json    its scores, and ID.jpg, a thumbnail
"""

from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from anypage.core.errors import InputError
from anypage.core.files import read_bytes, write_atomically
from anypage.evaluation.cases import Selection
from anypage.evaluation.metrics import Scores
from anypage.evaluation.outputs import file_stem

FORMAT_VERSION = 1


class Record(Struct, frozen=True, omit_defaults=True):
    """One system's result on one case. A failed generation has an `error` and no scores."""

    system: str
    case: str
    digest: str  # of the case
    revision: str  # of the system, or of the file that the output came from
    scored: str = ""  # changes with the judge and the encoder; empty until it has been scored
    error: str = ""
    scores: Scores = {}
    faults: tuple[str, ...] = ()  # each kind once


class _Run(Struct):
    format_version: int
    selection: Selection
    systems: dict[str, str]


class Store:
    """Refuses a folder that holds anything but the same evaluation, so nothing is overwritten."""

    def __init__(self, folder: Path, selection: Selection, systems: Mapping[str, str]) -> None:
        self.folder = folder
        run = self._earlier_run() or _Run(FORMAT_VERSION, selection, {})
        fields = Selection.__struct_fields__
        changed = [f for f in fields if getattr(run.selection, f) != getattr(selection, f)]
        if changed:
            raise InputError(
                f"{folder} holds an evaluation with another {changed[0]} "
                f"({getattr(run.selection, changed[0])}); choose another folder."
            )
        for name, identity in systems.items():
            if run.systems.setdefault(name, identity) != identity:
                raise InputError(
                    f"{folder} holds a system {name!r} with other settings; give this one a name "
                    "of its own, as in --system NAME=..., or choose another folder."
                )
        write_atomically(folder / "run.json", msgspec.json.format(msgspec.json.encode(run)))

    def record(self, system: str, case: str) -> Record | None:
        """The stored result, if there is a readable one."""
        try:
            data = self._path("records", system, case, ".json").read_bytes()
            return msgspec.json.decode(data, type=Record)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def keep(self, record: Record) -> None:
        """Store a result."""
        path = self._path("records", record.system, record.case, ".json")
        write_atomically(path, msgspec.json.encode(record))

    def page_path(self, system: str, case: str, suffix: str) -> Path:
        """Where a generated page or picture is kept."""
        return self._path("pages", system, case, suffix)

    def thumbnail_path(self, system: str, case: str) -> Path:
        """Where an output's thumbnail is kept."""
        return self._path("records", system, case, ".jpg")

    def reference_path(self, digest: str) -> Path:
        """Where the thumbnail of the case with this digest is kept."""
        return self.folder / "records" / f"{digest}.jpg"

    def _path(self, kind: str, system: str, case: str, suffix: str) -> Path:
        return self.folder / kind / file_stem(system) / (file_stem(case) + suffix)

    def _earlier_run(self) -> _Run | None:
        path = self.folder / "run.json"
        if not path.exists():
            if self.folder.is_file() or any(self.folder.glob("[!.]*")):
                raise InputError(f"{self.folder} holds other files; name a new or empty folder.")
            return None
        try:
            run = msgspec.json.decode(read_bytes(path), type=_Run)
        except msgspec.DecodeError:
            run = None
        if run is None or run.format_version != FORMAT_VERSION:
            raise InputError(f"{path} is not from this version of `eval`; choose another folder.")
        return run
