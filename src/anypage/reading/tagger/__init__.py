"""The trained reader: marks the spans of a text that belong on a page (docs/reader.md)."""

from anypage.core.errors import AnypageError
from anypage.reading.tagger.labels import Span, Tagging

__all__ = ["EncoderMissing", "Span", "Tagging", "tag", "warm_up"]


class EncoderMissing(AnypageError):
    """The pretrained encoder is not on this machine and could not be fetched."""


def tag(text: str) -> Tagging:
    """The spans of `text` and the kind of page that it asks for."""
    raise EncoderMissing("The reader has not been trained; run `anypage train reader`.")


def warm_up() -> None:
    """Start loading the model in the background, so that `tag` finds it ready."""
