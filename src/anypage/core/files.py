"""Reading the user's files within limits, and writing ours atomically."""

import os
import re
import shutil
import uuid
from collections.abc import Mapping
from itertools import chain, count
from pathlib import Path

from anypage.core import limits
from anypage.core.errors import InputError

StrPath = str | os.PathLike[str]
# What editors and spreadsheets save. With rarer ones allowed, a short text is often misread.
_ENCODINGS = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253
    cp1255 cp1256 mac-roman cp932 gb18030 big5 cp949""".split()


def read_bytes(path: StrPath) -> bytes:
    """The contents of a file that is neither empty nor over the size limit."""
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limits.MAX_FILE_BYTES else file.read(limits.MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {reason}; check the path.") from error
    size = max(size, len(data))
    limits.enforce(size, limits.MAX_FILE_BYTES, f"bytes in {path}", "supply a smaller file")
    if not data:
        raise InputError(f"{path} is empty; supply a file with content.")
    return data


def decode_text(data: bytes, name: str) -> str:
    """Bytes as text with Unix line ends, in whichever encoding they were saved."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)[
        "encoding"
    ]
    if encoding is None:
        raise InputError(f"{name} is not a text file; save it as UTF-8 text.")
    try:
        return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not valid {encoding} text; save it as UTF-8.") from error


def read_text(path: StrPath) -> str:
    """The text of a file."""
    return decode_text(read_bytes(path), str(path))


def write_atomically(path: StrPath, data: bytes) -> Path:
    """Write a file so that a reader sees the old contents or the new, never a part."""
    write_all({Path(path): data})
    return Path(path)


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Write files atomically. None is put in place until all are on disk."""
    staged: dict[Path, Path] = {}
    try:
        for target, data in contents.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            staged[target] = target.with_name(f".{uuid.uuid4().hex}.tmp")
            staged[target].write_bytes(data)
            if target.is_file():
                shutil.copymode(target, staged[target])
        for target, temporary in staged.items():
            temporary.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror}; free some space or choose another place."
        ) from error
    finally:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)


def unused_path(folder: Path, words: str) -> Path:
    """A path for a new HTML file named after `words`. Its numbered forms are free too."""
    stem = "-".join(re.findall(r"\w+", words.lower()))[:48] or "page"
    stems = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    free = (
        s
        for s in stems
        if not any(chain(folder.glob(f"{s}.html"), folder.glob(f"{s}-[0-9]*.html")))
    )
    return folder / f"{next(free)}.html"


def cache_dir(name: str) -> Path:
    """A folder for files that can be made again, under `ANYPAGE_CACHE` if that is set."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("ANYPAGE_CACHE") or user_cache_path("anypage")) / name
