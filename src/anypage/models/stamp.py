"""How a checkpoint folder states the prompts that it was trained on."""

from pathlib import Path

import msgspec
from msgspec import Struct

from anypage.core.errors import InputError
from anypage.core.files import StrPath, read_bytes, write_atomically
from anypage.core.requests import Task
from anypage.models.chat import PromptForm

FILE_NAME = "anypage.json"
FORMAT_VERSION = 1


class Stamp(Struct, frozen=True):
    """The contents of a checkpoint's anypage.json. No `tasks` means that none is ruled out."""

    prompt_form: PromptForm = "bare"
    tasks: tuple[Task, ...] = ()
    format: int = FORMAT_VERSION
    max_pixels: int = 0  # the area that its pictures were scaled down to; 0 if it is not known
    max_tokens: int = 0  # enough for the longest answer that it was taught


def write_stamp(folder: StrPath, stamp: Stamp) -> None:
    """Mark a checkpoint or adapter folder, so that `hf:` prompts it as it was trained."""
    data = msgspec.json.format(msgspec.json.encode(stamp)) + b"\n"
    write_atomically(Path(folder) / FILE_NAME, data)


def read_stamp(folder: StrPath) -> Stamp | None:
    """The stamp of a checkpoint folder, or None if it has none."""
    path = Path(folder) / FILE_NAME
    if not path.is_file():
        return None
    try:
        stamp = msgspec.json.decode(read_bytes(path), type=Stamp)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not readable ({error}); mend or delete it.") from error
    if stamp.format > FORMAT_VERSION:
        raise InputError(f"{path} is in format {stamp.format}; upgrade anypage to use it.")
    return stamp
