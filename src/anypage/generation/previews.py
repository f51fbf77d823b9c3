"""Pictures as a model is shown them."""

import io
from typing import TYPE_CHECKING

from anypage.browser import screenshots
from anypage.browser.vectors import rasterise
from anypage.core.document import Asset, Page
from anypage.core.pictures import encode_image, open_image
from anypage.models import Conversation, Message

if TYPE_CHECKING:
    from PIL.Image import Image

_PREVIEW_SIDE = 640  # enough to see what a picture shows; more only costs tokens
_BACKDROP = "#b8b8b8"  # both a white logo and a black one show on it
_THUMBNAIL = (48, 48)


def with_previews(conversation: Conversation, *, shrink: bool) -> list[Message]:
    """The conversation with raster pictures only; with `shrink`, small and opaque ones."""

    def shown(picture: Asset) -> Asset:
        raster = rasterise(picture, _PREVIEW_SIDE)
        return _preview(raster) if shrink else raster

    return [
        Message(m.role, tuple(p if isinstance(p, str) else shown(p) for p in m.parts))
        for m in conversation
    ]


def without_pictures(conversation: Conversation) -> list[Message]:
    """The conversation for a model that reads only text; names and sizes remain."""
    return [
        Message(m.role, ("".join(p if isinstance(p, str) else "not shown" for p in m.parts),))
        for m in conversation
    ]


def unlikeness(source: "Image", page: Page) -> float:
    """The mean difference in colour, 0 to 255, between thumbnails of a page and its source."""
    from PIL import Image, ImageChops, ImageStat

    shot = Image.open(io.BytesIO(next(screenshots([page], scale=0.25, kind="jpeg"))))
    first, second = (image.resize(_THUMBNAIL, Image.Resampling.BOX) for image in (source, shot))
    return sum(ImageStat.Stat(ImageChops.difference(first, second)).mean) / 3


def _preview(picture: Asset) -> Asset:
    from PIL import Image

    image = open_image(picture.data)
    image.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, _BACKDROP), image)
    return encode_image(image.convert("RGB"), lossy=True)
