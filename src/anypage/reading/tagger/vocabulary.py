"""A SentencePiece model cut down to the tokens that occur in a text.

Loading all 250,000 tokens takes longer than reading a brief. A token that is not in the text can
play no part in splitting it, so a model without those splits it in the same way.
"""

import hashlib
import json
import re
import sqlite3
import struct
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock
from typing import Any

from anypage.core.errors import AnypageError
from anypage.core.files import cache_dir, write_atomically

# Field numbers and a value from sentencepiece_model.proto.
_PIECE, _TEXT, _SCORE, _TYPE, _NORMAL = 1, 1, 2, 3, b"\x01"
_WORD = re.compile("▁?[^▁]*")
_ALWAYS = ""  # in place of its text, for a token that every model needs
_TOKENS = "CREATE TABLE tokens (text, id, record, PRIMARY KEY (text, id)) WITHOUT ROWID"
_RECORDS = "SELECT id, record FROM tokens WHERE text IN (SELECT value FROM json_each(?))"


class Vocabulary:
    """The tokens of a model file, indexed once in the cache. Threads may share it."""

    def __init__(self, model: Path) -> None:
        self._lock = Lock()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.deserialize(_index_of(model.read_bytes()))
        self._settings, self._longest = self._index.execute("SELECT * FROM model").fetchone()
        self._normaliser, _ = self._model_of([])

    def model_for(self, texts: Iterable[str]) -> tuple[Any, list[int]]:
        """A processor that can split `texts`, and the whole model's id for each of its ids."""
        words = {word for text in texts for word in _WORD.findall(self._normaliser.normalize(text))}
        return self._model_of(
            {
                word[start:end]
                for word in words
                for start in range(len(word))
                for end in range(start + 1, min(start + self._longest, len(word)) + 1)
            }
        )

    def _model_of(self, tokens: Iterable[str]) -> tuple[Any, list[int]]:
        from sentencepiece import SentencePieceProcessor

        with self._lock:
            rows = sorted(self._index.execute(_RECORDS, [json.dumps([_ALWAYS, *tokens])]))
        proto = b"".join(record for _, record in rows) + self._settings
        return SentencePieceProcessor(model_proto=proto), [number for number, _ in rows]


def _index_of(model: bytes) -> bytes:
    path = cache_dir("reader") / f"tokens-{hashlib.sha256(model).hexdigest()[:16]}.sqlite"
    with suppress(OSError):
        return path.read_bytes()
    index = _indexed(model)
    with suppress(AnypageError):  # a cache that cannot be written only costs time
        write_atomically(path, index)
    return index


def _indexed(model: bytes) -> bytes:
    rows: list[tuple[str, int, bytes]] = []
    settings, scores = b"", {}
    for number, value, record in _fields(model):
        if number != _PIECE:
            settings += record
            continue
        token = {field: own for field, own, _ in _fields(value)}
        text, is_normal = token[_TEXT].decode(), token.get(_TYPE, _NORMAL) == _NORMAL
        if is_normal:
            scores[len(rows)] = struct.unpack("<f", token.get(_SCORE, bytes(4)))
        rows.append((text if is_normal and _WORD.fullmatch(text) else _ALWAYS, len(rows), record))
    longest = max(len(text) for text, _, _ in rows)
    # Unknown and user-defined tokens are scored from the least and the most likely one.
    for extreme in (min(scores, key=scores.__getitem__), max(scores, key=scores.__getitem__)):
        rows[extreme] = (_ALWAYS, *rows[extreme][1:])
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(_TOKENS)
        index.executemany("INSERT INTO tokens VALUES (?, ?, ?)", sorted(rows))
        index.execute("CREATE TABLE model AS SELECT ? settings, ? longest", (settings, longest))
        index.commit()
        return index.serialize()


def _fields(message: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """The number, value and whole encoding of each field of a Protocol Buffers message."""
    end = 0
    while (first := end) < len(message):
        key, start = _varint(message, first)
        if key & 7 == 0:
            _, end = _varint(message, start)
        elif key & 7 == 2:
            length, start = _varint(message, start)
            end = start + length
        else:
            end = start + (4 if key & 7 == 5 else 8)
        yield key >> 3, message[start:end], message[first:end]


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number at `at`, and the place after it."""
    value = shift = 0
    while data[at] & 0x80:
        value, shift, at = value | (data[at] & 0x7F) << shift, shift + 7, at + 1
    return value | data[at] << shift, at + 1
