"""What an exporter gives back."""

from collections.abc import Mapping
from typing import NamedTuple


class Exported(NamedTuple):
    """A file's contents, what the user should know about it, and its fonts as files to install."""

    data: bytes
    notes: tuple[str, ...] = ()
    fonts: Mapping[str, bytes] = {}
