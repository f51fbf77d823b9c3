"""What training adds to the encoder, and the file that holds it.

The adapter has a low-rank change (LoRA) for each matrix of the upper layers, one vector that marks
capitals, and the heads. Each head is a matrix whose rows are named in `Heads`.
"""

import os
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from anypage.core.errors import InputError

FORMAT_VERSION = 1
FILE_NAME = "reader.safetensors"
SHIPPED = Path(__file__).with_name(FILE_NAME)
#: A layer's matrices, by our name and the encoder's. Query, key and value are stacked as one.
MATRICES = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "gather": ("attention.output.dense",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
}
#: Heads that judge the whole text. Row 0 of each weighs the tokens, and the others name classes.
WHOLE = ("category", "lang", "mood", "subject")
#: The size of the vectors that match a title's first token with its last.
PAIRING = 16
#: The most tokens in a title.
LONGEST_TITLE = 40

Floats = NDArray[np.float32]
#: The names of each head's rows.
Heads = dict[str, tuple[str, ...]]


class Stamp(msgspec.Struct, frozen=True):
    """What an adapter's file says of itself."""

    version: int
    frozen_layers: int = 0  # the lowest layers, which have no adapter
    heads: Heads = {}


def adapter_path() -> Path:
    """The adapter in the folder that `ANYPAGE_READER` names, or else ours."""
    folder = os.environ.get("ANYPAGE_READER")
    return Path(folder, FILE_NAME) if folder else SHIPPED


def read_stamp(path: Path) -> Stamp:
    """The stamp of an adapter that this version can use."""
    advice = "name a folder that `anypage train reader` wrote"
    try:
        with safe_open(path, "numpy") as file:
            stamp = msgspec.json.decode((file.metadata() or {}).get("anypage", ""), type=Stamp)
    except (OSError, SafetensorError, msgspec.DecodeError) as error:
        raise InputError(f"{path} is not a trained reader; {advice}.") from error
    if stamp.version != FORMAT_VERSION:
        raise InputError(f"{path} is in format {stamp.version}; upgrade anypage or train it again.")
    return stamp


def check_fit(path: Path, width: int) -> None:
    """Refuse an adapter that was trained on an encoder of another `width`."""
    with safe_open(path, "numpy") as file:
        if file.get_slice("capitals").get_shape() != [width]:
            raise InputError(
                f"{path} was trained on another encoder; unset ANYPAGE_ENCODER, "
                "or run `anypage train reader --start none`."
            )


def title_scores(outputs: Any) -> Any:
    """At [i, j], how much likelier the title is tokens i to j than that there is none, as a log.

    `outputs` is the title head's, an array or a tensor, with the start token's row first.
    """
    none, rows = outputs[..., :1, :1], outputs[..., 1:, :]
    inside = rows[..., 1].cumsum(-1)
    first, last = rows[..., 2] + rows[..., 1] - inside, rows[..., 3] + inside
    pairs = rows[..., 4 : 4 + PAIRING] @ rows[..., 4 + PAIRING :].swapaxes(-1, -2)
    return first[..., :, None] + last[..., None, :] + pairs / PAIRING**0.5 - none
