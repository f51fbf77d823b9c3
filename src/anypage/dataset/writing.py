"""Writing the DocHTML layout, one shard at a time."""

import io
import tarfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import product

import msgspec
from msgspec import Struct

from anypage.dataset.folder import Folder
from anypage.dataset.schema import SPLITS, Row, arrow_schema

# Small groups keep a shuffled read cheap.
_ROWS_PER_GROUP = 32
_EXTENSIONS = {"data": "parquet", "renders": "tar", "assets": "tar"}


class Entry(Struct, frozen=True):
    """A row with its PNG screenshot, if any, and its PNG pictures in natural order."""

    row: Row
    render: bytes
    assets: tuple[bytes, ...] = ()


class ShardWriter:
    """Streams pictures to their archives as they come; only the rows are held until the end."""

    def __init__(self, folder: Folder, files: ExitStack, number: int, total: int) -> None:
        self._folder, self._files = folder, files
        self._suffix = f"{number:04}-of-{total:04}"
        self._archives: dict[str, tarfile.TarFile] = {}
        self._rows: dict[str, list[Row]] = {}
        # An interrupted try at this shard may have filled a split that this one will not.
        for kind, split in product(_EXTENSIONS, SPLITS):
            folder.remove(self._path(kind, split))

    def add(self, entry: Entry) -> None:
        """Add an entry to the split that its row names."""
        row = entry.row
        self._rows.setdefault(row.split, []).append(row)
        if entry.render:
            self._store("renders", row.split, {f"{row.idx}.png": entry.render})
        names = (f"{row.idx}/{name}" for name in row.image_filenames)
        self._store("assets", row.split, dict(zip(names, entry.assets, strict=True)))

    def write_tables(self) -> None:
        for split, rows in self._rows.items():
            write_table(self._folder, self._path("data", split), rows)

    def _store(self, kind: str, split: str, members: dict[str, bytes]) -> None:
        path = self._path(kind, split)
        if path not in self._archives:
            file = self._files.enter_context(self._folder.writing(path))
            self._archives[path] = self._files.enter_context(tarfile.TarFile(None, "w", file))
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            self._archives[path].addfile(member, io.BytesIO(data))

    def _path(self, kind: str, split: str) -> str:
        return f"{kind}/{split}/{split}-{self._suffix}.{_EXTENSIONS[kind]}"


@contextmanager
def write_shard(folder: Folder, number: int = 0, total: int = 1) -> Iterator[ShardWriter]:
    """Write shard `number` of `total`. Rows appear last, so a row's pictures are always there."""
    with ExitStack() as files:
        writer = ShardWriter(folder, files, number, total)
        yield writer
    writer.write_tables()


def write_table(folder: Folder, path: str, records: Sequence[Struct]) -> None:
    """Write one or more Structs of the same kind as a Parquet file."""
    import pyarrow
    from pyarrow import parquet

    table = pyarrow.Table.from_pylist(msgspec.to_builtins(records), arrow_schema(type(records[0])))
    with folder.writing(path) as file:
        parquet.write_table(table, file, row_group_size=_ROWS_PER_GROUP, compression="zstd")
