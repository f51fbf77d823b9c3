"""An `img` as a picture that keeps its whole image, with a crop and a shape."""

from anypage.core.css_values import split
from anypage.core.document import Asset
from anypage.core.layout import Box, Picture
from anypage.exporters.painted import css, outlines
from anypage.exporters.painted.boxes import PaintedBox
from anypage.exporters.painted.outlines import Rounded
from anypage.exporters.painted.scene import NoNativeFormError, Photo


def photo_of(element: PaintedBox, picture: Picture, asset: Asset) -> Photo | None:
    """None if nothing of it shows. Raises NoNativeFormError if it has to be drawn as it looks."""
    if element.effect or not element.rigid:
        raise NoNativeFormError(element.effect or "skewed or mirrored pictures")
    room = element.content
    if not room.box.area:
        return None
    image = _placed(picture, room.box, element.style["object-position"])
    whole = room.ring()
    ring = outlines.cut(whole, Rounded(image).ring())
    geometry = element.geometry(room) if ring is whole else element.path(ring)
    if geometry is None:
        return None
    shown = outlines.bounds(element.visible(ring))
    crop = (
        (shown.x - image.x) / image.w,
        (shown.y - image.y) / image.h,
        (image.right - shown.right) / image.w,
        (image.bottom - shown.bottom) / image.h,
    )
    return Photo(element.name, geometry, asset, picture.alt, crop, element.opacity, element.link)


def _placed(picture: Picture, room: Box, position: str) -> Box:
    """Where `object-fit` and `object-position` put the whole image."""
    if picture.fit == "fill":
        return room
    ratios = room.w / picture.natural_width, room.h / picture.natural_height
    scales = {"cover": max(ratios), "contain": min(ratios), "scale-down": min(1, *ratios)}
    scale = scales.get(picture.fit, 1)
    width, height = picture.natural_width * scale, picture.natural_height * scale
    x, y = map(css.length, split(position), (room.w - width, room.h - height))
    return Box(room.x + x, room.y + y, width, height)
