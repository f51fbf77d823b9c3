"""What every image source shares: the request, cropping to the slot, and the cache."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from anypage.art.motifs import draw_art
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.files import cache_dir, read_bytes, write_atomically
from anypage.core.pictures import encode_image, read_picture
from anypage.core.progress import log

if TYPE_CHECKING:
    from PIL.Image import Image

_CACHE_FORMAT = 1


class Wanted(Struct, frozen=True):
    """A picture to supply. `palette` holds the page's colours as #rrggbb, background first."""

    alt: str
    width: int
    height: int
    seed: int = 0
    palette: tuple[str, ...] = ()
    text_color: str = ""  # of any text that will lie on it


class ImageSource(ABC):
    """Supplies pictures for descriptions."""

    @abstractmethod
    def make(self, wanted: Sequence[Wanted]) -> list[Asset]:
        """One picture of exactly each size. None depends on what else is in the batch."""

    def make_for_page(self, wanted: Sequence[Wanted]) -> list[Asset]:
        """As `make`, for pictures that will be seen together."""
        return self.make(wanted)


class ArtSource(ImageSource):
    """Built-in illustration, as SVG. Drawing is quicker than reading a cache."""

    def make(self, wanted: Sequence[Wanted]) -> list[Asset]:
        return [
            draw_art(w.alt, w.width, w.height, w.palette, w.seed, text_color=w.text_color)
            for w in wanted
        ]


class GeneratingSource(ImageSource):
    """A model that paints. Each picture is kept on disk, so that it is paid for once."""

    #: Tells this model's pictures from any other's in the cache.
    identity: str

    @abstractmethod
    def paint(self, wanted: Sequence[Wanted]) -> Iterator["Image"]:
        """An image for each, of any size near its shape."""

    def make(self, wanted: Sequence[Wanted]) -> list[Asset]:
        keys = [self._key(w) for w in wanted]
        pictures = {key: picture for key in keys if (picture := _cached(key))}
        todo = {key: w for key, w in zip(keys, wanted, strict=True) if key not in pictures}
        if todo:
            log.info("Painting %d picture(s); %d came from the cache", len(todo), len(pictures))
            for key, image in zip(todo, self.paint(list(todo.values())), strict=True):
                pictures[key] = crop_to(image, todo[key])
                write_atomically(cache_dir("images") / key, pictures[key].data)
        return [pictures[key] for key in keys]

    def _key(self, wanted: Wanted) -> str:
        facts = self.identity, wanted.alt, wanted.width, wanted.height, wanted.seed
        return f"v{_CACHE_FORMAT}-{hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:32]}"


def crop_to(image: "Image", wanted: Wanted) -> Asset:
    """An image scaled to cover the slot and cropped to it, keeping a little more of its top.

    A cut-out, such as a logo, is padded and never cropped.
    """
    from PIL import Image, ImageOps

    size = wanted.width, wanted.height
    if image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255):
        return encode_image(ImageOps.pad(image, size, Image.Resampling.LANCZOS))
    cropped = ImageOps.fit(image, size, Image.Resampling.LANCZOS, centering=(0.5, 0.4))
    return encode_image(cropped, lossy=True)


def _cached(key: str) -> Asset | None:
    try:
        return read_picture(read_bytes(cache_dir("images") / key))
    except InputError:  # absent or damaged: it is painted again
        return None
