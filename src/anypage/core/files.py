"""Reading the user's files within limits, and writing ours atomically."""

import errno
import os
import re
import shutil
import unicodedata
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import chain, count, takewhile
from pathlib import Path

from anypage.core import limits
from anypage.core.errors import InputError

StrPath = str | os.PathLike[str]
# What editors and spreadsheets save. With rarer ones allowed, a short text is often misread.
_ENCODINGS = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253
    cp1254 cp1255 cp1256 cp1257 mac-roman cp932 gb18030 big5 cp949""".split()
# A guess is sure when it is this many times as likely as any that gives other letters.
_SURE_ODDS = 1.5
# UTF-16 and files that are not text may be valid UTF-8 too, but then they have these.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_WRITING_ADVICE = {
    errno.ENOSPC: "free some space or choose another place",
    errno.EDQUOT: "free some space or choose another place",
    errno.EROFS: "choose a place that can be written to",
    errno.EACCES: "close it in other programs, check its permissions or choose another place",
}
_READS: ContextVar[set[Path] | None] = ContextVar("reads", default=None)


class EncodingError(InputError):
    """Text whose encoding cannot be told from its bytes. `cause` shows two readings of it."""

    def __init__(self, name: str, doubt: str) -> None:
        self.cause = f"{name} is not UTF-8, and its encoding is not certain: {doubt}"
        super().__init__(f"{self.cause}; save it as UTF-8.")


@contextmanager
def recording_reads() -> Iterator[set[Path]]:
    """The files that `read_bytes` reads within the block. They count for an outer block too."""
    outer, reads = _READS.get(), set[Path]()
    token = _READS.set(reads)
    try:
        yield reads
    finally:
        _READS.reset(token)
        if outer is not None:
            outer |= reads


def read_bytes(path: StrPath) -> bytes:
    """The contents of a file that is neither empty nor over the size limit."""
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limits.MAX_FILE_BYTES else file.read(limits.MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {reason}; check the path.") from error
    if (reads := _READS.get()) is not None:
        reads.add(Path(path).absolute())
    size = max(size, len(data))
    limits.enforce(size, limits.MAX_FILE_BYTES, f"bytes in {path}", "supply a smaller file")
    if not data:
        raise InputError(f"{path} is empty; supply a file with content.")
    return data


def decode_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """Bytes as text with Unix line ends. Without an `encoding`, a doubtful one is refused."""
    encoding = encoding or _sure_encoding(data, name)
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise InputError(f"{encoding} is not an encoding; try utf-8 or windows-1252.") from error
    except UnicodeError as error:
        raise InputError(f"{name} is not valid {encoding} text; save it as UTF-8.") from error
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _sure_encoding(data: bytes, name: str) -> str:
    with suppress(UnicodeDecodeError):
        if not _CONTROL.search(data.decode()):
            return "utf-8"
    import chardet

    best, *others = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=len(data) or 1, include_encodings=_ENCODINGS
    )
    if (encoding := best["encoding"]) is None:
        raise InputError(f"{name} is not a text file; save it as UTF-8 text.")
    for other in others:
        if (rival := other["encoding"]) and _SURE_ODDS * other["confidence"] > best["confidence"]:
            words = (
                re.split(r'[ \t\r\n,;"]', data.decode(e, "replace")) for e in (encoding, rival)
            )
            differing = [pair for pair in zip(*words, strict=False) if pair[0] != pair[1]]
            if differing and not any(_is_word(a) and not _is_word(b) for a, b in differing):
                ours, theirs = differing[0]
                doubt = f"{encoding} gives {ours[:30]!r} where {rival} gives {theirs[:30]!r}"
                raise EncodingError(name, doubt)
    return encoding


def _is_word(text: str) -> bool:
    """Whether it could have been typed: "café" could, and "cafÈ" and "caf›" could not."""
    return text.isalpha() and (text.islower() or text.istitle() or text.isupper())


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """The text of a file."""
    return decode_text(read_bytes(path), str(path), encoding)


def write_atomically(path: StrPath, data: bytes) -> Path:
    """Write a file so that a reader sees the old contents or the new, never a part."""
    write_all({Path(path): data})
    return Path(path)


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Write files atomically: all of them, or none."""
    with Staging() as staging:
        for path, data in contents.items():
            staging.add(path, data)


class Staging:
    """Files that wait on disk beside their places, and take them when the `with` block ends.

    After any failure every place is as it was. A symbolic link stays, and its target is written.
    """

    def __init__(self) -> None:
        self._waiting: list[tuple[Path, Path]] = []  # each place, and the file that will take it
        self._backups: list[Path] = []
        self._new_folders: list[Path] = []

    def __enter__(self) -> "Staging":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                self._commit()
        finally:
            for leftover in (*self._backups, *(temporary for _, temporary in self._waiting)):
                with suppress(OSError):
                    leftover.unlink()
            for folder in reversed(self._new_folders):
                with suppress(OSError):
                    folder.rmdir()

    def add(self, path: Path, data: bytes) -> None:
        """Put `data` on disk, to be the file at `path`."""
        with _writing(path):
            place = Path(os.path.realpath(path))
            if replaces := os.path.lexists(place):
                if not place.is_file():
                    raise OSError(errno.EINVAL, "It is not an ordinary file")
                if not os.access(place, os.W_OK):
                    raise OSError(errno.EROFS, "It is read-only")
            missing = list(takewhile(lambda folder: not folder.exists(), place.parents))
            self._new_folders += reversed(missing)
            place.parent.mkdir(parents=True, exist_ok=True)
            temporary = _hidden_beside(place)
            self._waiting.append((place, temporary))
            temporary.write_bytes(data)
            if replaces:
                shutil.copymode(place, temporary)

    def _commit(self) -> None:
        # A rename can fail too: Windows refuses to replace a PDF that a viewer has open.
        done: list[tuple[Path, Path | None]] = []
        try:
            for place, temporary in self._waiting:
                with _writing(place):
                    is_last = len(done) == len(self._waiting) - 1
                    backup = None if is_last or not place.exists() else self._backup(place)
                    temporary.replace(place)
                done.append((place, backup))
        except BaseException:
            for place, backup in reversed(done):
                with suppress(OSError):
                    if backup:
                        backup.replace(place)
                    else:
                        place.unlink()
            raise
        self._waiting, self._new_folders = [], []

    def _backup(self, place: Path) -> Path:
        self._backups.append(backup := _hidden_beside(place))
        try:
            backup.hardlink_to(place)
        except OSError:  # FAT and some network drives have no hard links
            shutil.copy2(place, backup)
        return backup


def _hidden_beside(place: Path) -> Path:
    return place.with_name(f".{uuid.uuid4().hex}.tmp")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        advice = _WRITING_ADVICE.get(getattr(error, "errno", 0), "choose another name or place")
        raise InputError(
            f"Cannot write {path}: {reason}. No file was changed; {advice}."
        ) from error


def file_stem(words: str) -> str:
    """A short, plain file name. Marks stay, since Hindi and Thai write their vowels with them."""
    kept = (c if c == "_" or unicodedata.category(c)[0] in "LMN" else " " for c in words.lower())
    return "-".join(unicodedata.normalize("NFC", "".join(kept)).split())[:48].strip("-") or "page"


def unused_path(folder: Path, words: str) -> Path:
    """A path for a new HTML file named after `words`. Its numbered forms are free too."""
    stem = file_stem(words)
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
