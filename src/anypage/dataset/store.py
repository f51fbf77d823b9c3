"""Reading the DocHTML layout, a row group and a picture at a time."""

import bisect
import tarfile
import threading
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, overload

from anypage.core.document import Asset, Page
from anypage.core.errors import InputError
from anypage.core.files import StrPath
from anypage.core.pictures import read_picture
from anypage.dataset.folder import Folder
from anypage.dataset.schema import SPLITS, Row, read_row
from anypage.dialect import parse

_HELD_BYTES = 64 * 2**20  # of decoded rows, so that shuffled epochs over a small split stay cheap


class Dataset:
    """A dataset from `synth`, or the official release, at a path or an fsspec address."""

    def __init__(self, location: StrPath) -> None:
        self.folder = Folder(location)
        self.splits = tuple(name for name in self.folder.names("data") if self._tables(name))
        self._archives: dict[str, _Archives] = {}
        if not self.splits:
            raise InputError(
                f"{self.folder} has no data/SPLIT/*.parquet; give a folder written by "
                "`anypage synth`, or the official DocHTML release."
            )

    def __repr__(self) -> str:
        return f"Dataset({self.folder.location!r})"

    def __iter__(self) -> Iterator[Row]:
        """Every row of train, val and test. Benchmark splits only repeat some of those."""
        for split in SPLITS:
            if split in self.splits:
                yield from self.rows(split)

    def rows(self, split: str) -> "Rows":
        """The rows of one split, read as they are asked for."""
        if split not in self.splits:
            raise InputError(
                f"{self.folder} has no split {split!r}; choose from {', '.join(self.splits)}."
            )
        return Rows(self.folder, self._tables(split), split)

    def render(self, row: Row) -> bytes:
        """The row's screenshot, as PNG."""
        return self._member("renders", row, f"{row.idx}.png")

    def assets(self, row: Row) -> dict[str, Asset]:
        """The row's pictures by file name, in natural order."""
        return {
            name: read_picture(self._member("assets", row, f"{row.idx}/{name}"), name)
            for name in row.image_filenames
        }

    def page(self, row: Row) -> Page:
        """The row's page with its pictures in place."""
        return parse(row.html_with_assets or row.html, row.canvas, assets=self.assets(row))

    def _tables(self, split: str) -> list[str]:
        names = self.folder.names(f"data/{split}")
        return [f"data/{split}/{name}" for name in names if name.endswith(".parquet")]

    def _member(self, kind: str, row: Row, name: str) -> bytes:
        path = f"{kind}/{row.split}"
        if path not in self._archives:
            # A benchmark split, such as test_1000_intention, has its pictures in its parent's.
            holder = path if self.folder.exists(path) else path.split("_")[0]
            self._archives[path] = _Archives(self.folder, holder)
        return self._archives[path].read(name)


class Rows(Sequence[Row]):
    """One split. Only the row groups last used are held in memory."""

    def __init__(self, folder: Folder, tables: list[str], split: str) -> None:
        self._folder, self._split = folder, split
        sizes = {(path, n): size for path in tables for n, size in enumerate(_sizes(folder, path))}
        self._groups = list(sizes)
        self._starts = [0, *accumulate(sizes.values())]

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[position] for position in chosen]
        group = bisect.bisect_right(self._starts, chosen) - 1
        table = _row_groups.get(self._folder, *self._groups[group])
        return read_row(table.slice(chosen - self._starts[group], 1).to_pylist()[0], self._split)


class _RowGroups:
    """The row groups last used, up to `_HELD_BYTES`, and always the very last."""

    def __init__(self) -> None:
        self._held: dict[tuple[Folder, str, int], Any] = {}  # the longest unused first
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, folder: Folder, path: str, number: int) -> Any:
        from pyarrow import parquet

        with self._lock:
            if (table := self._held.pop((folder, path, number), None)) is None:
                with folder.open(path) as file:
                    table = parquet.ParquetFile(file).read_row_group(number, use_threads=False)
                self._bytes += table.nbytes
            while self._held and self._bytes > _HELD_BYTES:
                self._bytes -= self._held.pop(next(iter(self._held))).nbytes
            self._held[folder, path, number] = table
        return table


_row_groups = _RowGroups()


def _sizes(folder: Folder, path: str) -> list[int]:
    import pyarrow
    from pyarrow import parquet

    try:
        with folder.open(path) as file:
            metadata = parquet.read_metadata(file)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{folder}/{path} is not readable Parquet; copy it again.") from error
    return [metadata.row_group(n).num_rows for n in range(metadata.num_row_groups)]


class _Archives:
    """The tar files of one split. Each is indexed only once a search reaches it."""

    def __init__(self, folder: Folder, path: str) -> None:
        self._folder, self._path = folder, path
        self._tars = [f"{path}/{name}" for name in folder.names(path) if name.endswith(".tar")]
        self._indexed = 0
        self._places: dict[str, tuple[str, int, int]] = {}

    def read(self, name: str) -> bytes:
        # Two threads may index the same file; that wastes a moment and skips nothing.
        while (number := self._indexed) < len(self._tars) and name not in self._places:
            self._index(self._tars[number], name.count("/") + 1)
            self._indexed = number + 1
        if name not in self._places:
            raise InputError(f"{self._folder}/{self._path} lacks {name}; copy all its tar files.")
        tar, offset, size = self._places[name]
        with self._folder.open(tar) as file:
            file.seek(offset)
            return file.read(size)

    def _index(self, tar: str, depth: int) -> None:
        try:
            with self._folder.open(tar) as file, tarfile.open(fileobj=file, mode="r:") as archive:
                for member in archive:
                    name = "/".join(member.name.split("/")[-depth:])
                    self._places[name] = (tar, member.offset_data, member.size)
        except tarfile.TarError as error:
            raise InputError(f"{self._folder}/{tar} is damaged; copy it again.") from error
