"""File names made from a sheet's cells: inside their folder, valid anywhere, and all different."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from anypage.core.files import StrPath
from anypage.core.sheets import Row, column_key

#: Stands for the row's number, unless the sheet has a column of this name.
ROW_FIELD = "row"
_FIELD = re.compile(r"\{\{?([^{}/\\]+)\}\}?")
_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|\u202a-\u202e\u2066-\u2069]+')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_NAME_BYTES = 180  # file systems allow 255; the rest is for the pattern's own text


def fields_in(pattern: StrPath) -> dict[str, str]:
    """The column key of each `{column}` in a path, with its name as written."""
    return {column_key(name): name.strip() for name in _FIELD.findall(str(pattern))}


class FileNamer:
    """Hands out paths. None is given twice or is one of `inputs`, even where case is ignored."""

    def __init__(self, inputs: Iterable[Path]) -> None:
        self._copies = dict.fromkeys(map(_identity, inputs), 1)

    def paths_for(self, pattern: StrPath, row: Row, count: int = 1) -> list[Path]:
        """`pattern` with a row's cells in it, and `-2`, `-3` and so on if that is taken.

        A `count` of several pictures end in `-page-1`, `-page-2` and so on.
        """
        room = _NAME_BYTES // max(1, len(_FIELD.findall(str(pattern))))

        def cell(field: re.Match[str]) -> str:
            value = row.cells.get(column_key(field[1]), str(row.number))
            return _plain(value, room) or f"row-{row.number}"

        path = self._free(Path(_FIELD.sub(cell, str(pattern))))
        if count == 1:
            return [path]
        return [self._free(path.with_stem(f"{path.stem}-page-{n + 1}")) for n in range(count)]

    def _free(self, wanted: Path) -> Path:
        path, key = wanted, _identity(wanted)
        while _identity(path) in self._copies:
            self._copies[key] += 1
            path = wanted.with_stem(f"{wanted.stem}-{self._copies[key]}")
        self._copies[_identity(path)] = 1
        return path


def _plain(value: str, room: int) -> str:
    name = _FORBIDDEN.sub("-", " ".join(unicodedata.normalize("NFC", value).split()))
    name = name.lstrip(". -").encode(errors="ignore")[:room].decode(errors="ignore").rstrip(". ")
    return f"_{name}" if _DEVICE.fullmatch(name) else name


def _identity(path: Path) -> str:
    return unicodedata.normalize("NFC", str(path.resolve())).casefold()
