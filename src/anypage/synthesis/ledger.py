"""What a run has committed, so that it resumes to the same rows.

A shard counts once its record is written. Whatever a killed run left of a later shard is written
again, under the same names.
"""

import hashlib
from collections import Counter

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from anypage.core.run_folder import RunFolder
from anypage.dataset.diversity import Diversity
from anypage.dataset.folder import Folder
from anypage.dataset.writing import Entry
from anypage.quality.goal import words_in
from anypage.synthesis.attempts import Attempt
from anypage.synthesis.journal import CALLS

MANIFEST = "synthesis.json"
_RECORDS = ".work/shards"
_OUTPUTS = ("data", "renders", "assets", "rejected", "gallery", "README.md", _RECORDS)
# Each ten new subjects in turn: even five rows then fill all three splits.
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
    diversity: Diversity | None = None


class _Record(Struct):
    """What one shard added."""

    attempted: int = 0
    kept: int = 0
    repaired: int = 0
    splits: dict[int, str] = field(default_factory=dict)
    subjects: dict[int, str] = field(default_factory=dict)  # the split of each, by its digest
    followers: int = 0  # pages that took the split of a subject, and not their turn's
    bands: list[int] = field(default_factory=list)
    structures: list[str] = field(default_factory=list)
    tallies: Tallies = field(default_factory=dict)


class Ledger:
    """Decides, in attempt order, which pages are new and which split each belongs to."""

    def __init__(self, folder: Folder, *, deduplicates: bool) -> None:
        self._folder, self._deduplicates = folder, deduplicates
        self.shards = self.attempted = self.kept = self._repaired = self._followers = 0
        self._splits: dict[int, str] = {}
        self._subjects: dict[int, str] = {}
        self._bands: set[int] = set()
        self._structures: set[str] = set()
        self._tallies: dict[str, Counter[str]] = {}
        self._open = _Record()
        for name in folder.names(_RECORDS):
            record = msgspec.json.decode(folder.read(f"{_RECORDS}/{name}"), type=_Record)
            self.attempted += record.attempted
            self.kept += record.kept
            self._splits |= record.splits
            self._subjects |= record.subjects
            self._followers += record.followers
            self._bands.update(record.bands)
            self._absorb(record)

    def admit(self, attempt: Attempt) -> Attempt:
        """Count an attempt. It comes back rejected, or with an entry whose row names its split."""
        self.attempted += 1
        self._open.attempted += 1
        entry, traits = attempt.entry, attempt.traits
        subjects = [_digest(words) for words in map(words_in, attempt.subjects) if words]
        bound = {self._splits.get(attempt.page), *map(self._subjects.get, subjects)} - {None}
        if entry and traits and self._deduplicates and not self._bands.isdisjoint(traits.bands):
            attempt = attempt.rejected("duplicate", "an earlier page is nearly the same")
        elif entry and len(bound) > 1:
            attempt = attempt.rejected("crossing", "its subjects are in two splits")
        if attempt.reasons or not entry or not traits:
            self._count("reason", next(iter(attempt.reasons)))
            self._count("rule", *attempt.reasons)
            return attempt
        split = self._assign(attempt.page, subjects, next(iter(bound), None))
        self.kept += 1
        self._bands.update(traits.bands)
        record, row = self._open, entry.row
        record.kept += 1
        record.repaired += row.repaired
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

    def _assign(self, page: int, subjects: list[int], bound: str | None) -> str:
        """The split that a page or its subjects are `bound` to, or else the next in turn."""
        split = bound or _SPLIT_CYCLE[(len(self._splits) - self._followers) % len(_SPLIT_CYCLE)]
        if bound and page not in self._splits:
            self._followers += 1
            self._open.followers += 1
        self._splits[page] = self._open.splits[page] = split
        new = {subject: split for subject in subjects if subject not in self._subjects}
        self._subjects |= new
        self._open.subjects |= new
        return split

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


def claim(folder: Folder, settings: dict[str, object], *, restart: bool) -> RunFolder:
    """The folder's run. Refuses other people's files, and work done under other settings."""
    run = RunFolder(folder, settings, defaults={"cleaning": "all"}, manifest=MANIFEST)
    if not restart and (run.summary or folder.names(CALLS) or folder.names(_RECORDS)):
        run.refuse_changes("choose another folder, or add --restart to discard its rows")
    if restart or run.changes:
        run.forget()
        for path in reversed(_OUTPUTS):
            folder.remove(path)
    if not run.summary:
        run.begin()
    return run


def _digest(words: list[str]) -> int:
    return int.from_bytes(hashlib.blake2b(" ".join(words).encode(), digest_size=7).digest())
