"""The trained reader: marks the spans of a text that belong on a page (docs/reader.md)."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock, Thread
from typing import TYPE_CHECKING

from anypage.core import limits
from anypage.core.errors import AnypageError
from anypage.reading.tagger.encoder import EncoderMissing, encoder_name
from anypage.reading.tagger.labels import Span, Tagging

if TYPE_CHECKING:
    from anypage.reading.tagger.model import Model

__all__ = ["EncoderMissing", "Span", "Tagging", "tag", "warm_up"]

_loading = Lock()


def tag(text: str) -> Tagging:
    """The spans of `text`, and what it is as a whole. Threads may call this at once.

    The first call on a machine downloads the encoder, or raises `EncoderMissing`.
    """
    limits.enforce(len(text), limits.MAX_TEXT_CHARS, "characters to read", "split the text")
    return _model().tag(text)


def warm_up() -> None:
    """Start loading the model in the background. This never downloads, and never fails."""

    def load_if_prepared() -> None:
        from anypage.reading.tagger.adapter import adapter_path
        from anypage.reading.tagger.model import is_prepared

        with suppress(AnypageError):  # `tag` will raise it, if the reader is needed after all
            if is_prepared(adapter_path()):
                _model()

    Thread(target=load_if_prepared, name="anypage-reader").start()


def _model() -> "Model":
    from anypage.reading.tagger.adapter import adapter_path

    with _loading:
        return _load(adapter_path(), encoder_name())


@lru_cache(maxsize=1)
def _load(adapter: Path, encoder: str) -> "Model":
    """`encoder` is only part of the key: naming another one loads afresh."""
    from anypage.reading.tagger.model import Model

    return Model(adapter)
