"""Tables that are slow to work out, kept on disk so that the next command starts quickly."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import msgspec

from anypage.core.errors import AnypageError
from anypage.core.files import cache_dir, write_atomically

T = TypeVar("T")


def remembered(key: str, kind: type[T], work_out: Callable[[], T]) -> T:
    """What `work_out` gives. `key` must hold all that the result depends on."""
    path = cache_dir("tables") / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"
    with suppress(OSError, msgspec.MsgspecError):
        return msgspec.json.decode(path.read_bytes(), type=kind)
    table = work_out()
    with suppress(OSError, AnypageError):  # a cache that cannot be written only costs time
        write_atomically(path, msgspec.json.encode(table))
    return table
