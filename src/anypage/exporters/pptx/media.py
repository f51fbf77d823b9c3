"""Pictures in the two formats that every office program reads: PNG and JPEG."""

import math
from collections.abc import Iterable

from anypage.browser.vectors import rasterise_each
from anypage.core.document import Asset
from anypage.core.pictures import MAX_SIDE, SVG, encode_image, open_image
from anypage.exporters.painted.scene import Photo

_READABLE = ("image/png", "image/jpeg")
_SHARP_SIDE = 512  # a drawing smaller than this gets more pixels than it covers, up to fourfold


class Media:
    """Converts each picture once, however many slides have it."""

    def __init__(self) -> None:
        self._converted: dict[tuple[str, int], Asset] = {}

    def prepare(self, photos: Iterable[Photo]) -> None:
        """Convert the pictures of a batch of slides."""
        keyed = (
            (_key(photo), photo.asset) for photo in photos if photo.asset.mime not in _READABLE
        )
        new = {key: asset for key, asset in keyed if key not in self._converted}
        drawings = {key: (asset, key[1]) for key, asset in new.items() if asset.mime == SVG}
        self._converted |= zip(drawings, rasterise_each([*drawings.values()]), strict=True)
        for key in new.keys() - drawings.keys():
            self._converted[key] = encode_image(open_image(new[key].data), lossy=True)

    def readable(self, photo: Photo) -> Asset:
        """The picture of a prepared photo."""
        return self._converted.get(_key(photo), photo.asset)


def _key(photo: Photo) -> tuple[str, int]:
    """The picture and, for a drawing, the longer side to draw it with."""
    if photo.asset.mime != SVG:
        return photo.asset.digest, 0
    (left, top, right, bottom), frame = photo.crop, photo.geometry.frame
    side = max(frame.w / (1 - left - right), frame.h / (1 - top - bottom))
    return photo.asset.digest, min(MAX_SIDE, math.ceil(max(side, min(4 * side, _SHARP_SIDE))))
