"""An evaluation's folder, from which an interrupted run goes on.

run.json                  which cases and systems it holds
pages/SYSTEM/ID.html      what each system generated
records/SYSTEM/ID.json    its scores, and ID.jpg, a thumbnail
"""

from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from anypage.core.files import write_atomically
from anypage.core.run_folder import LocalFiles, RunFolder
from anypage.evaluation.cases import Selection
from anypage.evaluation.metrics import Scores
from anypage.evaluation.outputs import file_stem


class Record(Struct, frozen=True, omit_defaults=True):
    """One system's result on one case. A failed generation has an `error` and no scores."""

    system: str
    case: str
    digest: str  # of the case
    revision: str  # of the system, or of the file that the output came from
    scored: str = ""  # changes with the metrics, judge and encoder; empty until it is scored
    error: str = ""
    scores: Scores = {}
    faults: tuple[str, ...] = ()  # each kind once


class Store:
    """Refuses a folder that holds anything but the same evaluation, so nothing is overwritten.

    Further systems may join it.
    """

    def __init__(self, folder: Path, selection: Selection, systems: Mapping[str, str]) -> None:
        self.folder = folder
        named = {f"system {name}": identity for name, identity in systems.items()}
        run = RunFolder(LocalFiles(folder), {"stage": "eval", **asdict(selection), **named})
        run.refuse_changes("choose another folder; a system may take a new name, as NAME=SYSTEM")
        run.begin()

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
