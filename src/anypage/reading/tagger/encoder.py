"""Finding the pretrained encoder: in a named folder, in the hub's cache, or by one download."""

import os
from pathlib import Path

from anypage.core.errors import AnypageError
from anypage.core.progress import log

REPOSITORY = "FacebookAI/xlm-roberta-base"
REVISION = "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
CONFIG, VOCABULARY, WEIGHTS = FILES = "config.json", "sentencepiece.bpe.model", "model.safetensors"

_BY_HAND = (
    f"put {', '.join(FILES)} from https://huggingface.co/{REPOSITORY}/tree/{REVISION} in a folder "
    "and name it in ANYPAGE_ENCODER"
)


class EncoderMissing(AnypageError):
    """The pretrained encoder is not on this machine and could not be fetched."""


def encoder_name() -> str:
    """What tells this encoder from another, without looking for its files."""
    folder = os.environ.get("ANYPAGE_ENCODER")
    return str(Path(folder).resolve()) if folder else REVISION


def encoder_folder() -> Path:
    """A folder that holds the encoder's `FILES`. Only missing ones are asked of the hub."""
    if folder := os.environ.get("ANYPAGE_ENCODER"):
        if missing := [name for name in FILES if not Path(folder, name).is_file()]:
            raise EncoderMissing(f"The encoder's folder {folder} has no {missing[0]}; {_BY_HAND}.")
        return Path(folder)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(REPOSITORY, WEIGHTS, revision=REVISION), str):
        log.info("Fetching the reader's encoder, %s (1.1 GB). This happens once.", REPOSITORY)
    try:
        paths = [hf_hub_download(REPOSITORY, n, revision=REVISION, token=False) for n in FILES]
    # The hub's client, its HTTP library and its transfer library share no base class.
    except Exception as error:
        raise EncoderMissing(
            f"The reader's encoder could not be downloaded ({type(error).__name__}); "
            f"try again when online and with 1.5 GB free, or {_BY_HAND}."
        ) from error
    return Path(paths[0]).parent
