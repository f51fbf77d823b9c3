"""What a run has committed, so that it resumes to the same rows.

A shard counts once its record is written. Whatever a killed run left of a later shard is written
again, under the same names.
"""

from collections import Counter

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from anypage.core.errors import InputError
from anypage.dataset.folder import Folder
from anypage.dataset.schema import FORMAT_VERSION
from anypage.dataset.writing import Entry
from anypage.synthesis.attempts import Attempt
from anypage.synthesis.journal import CALLS

MANIFEST = "synthesis.json"
_RECORDS = ".work/shards"
_OUTPUTS = ("data", "renders", "assets", "rejected", "gallery", "README.md", _RECORDS)
# Each ten pages in turn: even five rows then fill all three splits.
_SPLIT_CYCLE = ("train", "train", "test", "train", "val", *["train"] * 5)

#: Counts by topic (`split`, `category`, `reason`, ...) and then by value.
Tallies = dict[str, dict[str, int]]


class Summary(Struct, frozen=True):
    """A finished run. `tallies` counts rows by split, category, style, rejection reason, etc."""

    kept: int
    attempted: int
    repaired: int
    structures: int  # distinct trees of boxes
    tallies: Tallies


class Manifest(Struct, frozen=True):
    """The settings that decide a dataset's rows and, once it is finished, its summary."""

    format_version: int
    settings: dict[str, object]
    summary: Summary | None = None


class _Record(Struct):
    """What one shard added."""

    attempted: int = 0
    kept: int = 0
    repaired: int = 0
    splits: dict[int, str] = field(default_factory=dict)
    bands: list[int] = field(default_factory=list)
    structures: list[str] = field(default_factory=list)
    tallies: Tallies = field(default_factory=dict)


class Ledger:
    """Decides, in attempt order, which pages are new and which split each belongs to."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.shards = self.attempted = self.kept = self._repaired = 0
        self._splits: dict[int, str] = {}
        self._bands: set[int] = set()
        self._structures: set[str] = set()
        self._tallies: dict[str, Counter[str]] = {}
        self._open = _Record()
        for name in folder.names(_RECORDS):
            record = msgspec.json.decode(folder.read(f"{_RECORDS}/{name}"), type=_Record)
            self.attempted += record.attempted
            self.kept += record.kept
            self._splits |= record.splits
            self._bands.update(record.bands)
            self._absorb(record)

    def admit(self, attempt: Attempt) -> Attempt:
        """Count an attempt. It comes back rejected, or with an entry whose row names its split."""
        self.attempted += 1
        self._open.attempted += 1
        entry, traits = attempt.entry, attempt.traits
        if entry and traits and not self._bands.isdisjoint(traits.bands):
            attempt = attempt.rejected("duplicate", "an earlier page is nearly the same")
        if attempt.reasons or not entry or not traits:
            self._count("reason", next(iter(attempt.reasons)))
            self._count("rule", *attempt.reasons)
            return attempt
        split = self._splits.setdefault(attempt.page, _SPLIT_CYCLE[len(self._splits) % 10])
        self.kept += 1
        self._bands.update(traits.bands)
        record, row = self._open, entry.row
        record.kept += 1
        record.repaired += row.repaired
        record.splits[attempt.page] = split
        record.bands += traits.bands
        record.structures.append(traits.structure)
        self._count("split", split)
        self._count("category", row.category or "none")
        self._count("style", *row.styles)
        self._count("elements", str(traits.elements))
        self._count("aspect", f"{row.width / row.height:.2f}")
        return replace(attempt, entry=Entry(replace(row, split=split), entry.render, entry.assets))

    def commit(self) -> None:
        """Close the shard whose files have just been written."""
        self._folder.write(f"{_RECORDS}/{self.shards:06}.json", msgspec.json.encode(self._open))
        self._absorb(self._open)
        self._open = _Record()

    def summary(self) -> Summary:
        tallies = {topic: dict(counts.most_common()) for topic, counts in self._tallies.items()}
        return Summary(self.kept, self.attempted, self._repaired, len(self._structures), tallies)

    def _count(self, topic: str, *values: str) -> None:
        counts = self._open.tallies.setdefault(topic, {})
        for value in values:
            counts[value] = counts.get(value, 0) + 1

    def _absorb(self, record: _Record) -> None:
        self.shards += 1
        self._repaired += record.repaired
        self._structures.update(record.structures)
        for topic, counts in record.tallies.items():
            self._tallies.setdefault(topic, Counter()).update(counts)


def claim(folder: Folder, settings: dict[str, object], *, restart: bool) -> Manifest:
    """The folder's manifest. Refuses other people's files, and work done under other settings."""
    wanted = Manifest(FORMAT_VERSION, msgspec.json.decode(msgspec.json.encode(settings)))
    if folder.exists(MANIFEST):
        found = _read_manifest(folder)
        if not restart and replace(found, summary=None) == wanted:
            return found
        if not restart and (found.summary or folder.names(CALLS) or folder.names(_RECORDS)):
            raise InputError(
                f"{folder} was started with other settings ({_changes(found, wanted)}); repeat "
                "them to resume, choose another folder, or add --restart to discard its rows."
            )
        # Until the old rows are gone, the manifest matches no settings.
        write_manifest(folder, Manifest(FORMAT_VERSION, {}))
        for path in reversed(_OUTPUTS):
            folder.remove(path)
    elif any(not name.startswith(".") for name in folder.names()):
        raise InputError(f"{folder} holds other files; choose a new or empty folder.")
    write_manifest(folder, wanted)
    return wanted


def write_manifest(folder: Folder, manifest: Manifest) -> None:
    folder.write(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def _read_manifest(folder: Folder) -> Manifest:
    try:
        return msgspec.json.decode(folder.read(MANIFEST), type=Manifest)
    except msgspec.DecodeError as error:
        raise InputError(
            f"{folder}/{MANIFEST} was not written by `anypage synth`; choose another folder."
        ) from error


def _changes(old: Manifest, new: Manifest) -> str:
    before, now = ({"format_version": m.format_version, **m.settings} for m in (old, new))
    changed = (name for name in before | now if before.get(name) != now.get(name))
    return "; ".join(
        f"{name} was {before.get(name)} and is now {now.get(name)}" for name in changed
    )
