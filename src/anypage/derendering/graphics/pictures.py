"""A cutout's pixels as an asset, with words that describe it."""

import colorsys

import cv2
import numpy as np
from PIL import Image

from anypage.core.document import Asset
from anypage.core.pictures import encode_image
from anypage.derendering.frames import Array, commonest, scaled, window
from anypage.derendering.graphics.cutouts import Cutout

_HUES = ("red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "red")
_HUE_LIMITS = (14, 42, 68, 160, 190, 255, 290, 340)
_ICON_SHARE = 0.07  # of the page's longer side


def cut_picture(cutout: Cutout, sharp: Array, scale: float, near: str) -> tuple[Asset, str]:
    """A picture and its alt text. `sharp` is the page at `scale`; `near` is the closest text."""
    box = cutout.box
    place = scaled(box, scale)
    pixels = np.ascontiguousarray(sharp[window(place, sharp.shape)])
    mask = np.ones(pixels.shape[:2], np.uint8)
    if cutout.mask is not None:
        mask = cv2.resize(cutout.mask.view(np.uint8), pixels.shape[1::-1])
    step = max(pixels.shape) // 100 + 1
    sample = pixels[::step, ::step][mask[::step, ::step] > 0]
    sample = sample if len(sample) else pixels[0]
    counts = np.sort(np.bincount((sample >> 3).astype(np.int32) @ (1024, 32, 1)))
    is_photo = bool(counts[-8:].sum() < 0.6 * counts.sum()) and min(box.w, box.h) >= 40
    if cutout.mask is None:
        asset = encode_image(Image.fromarray(pixels), lossy=is_photo)
    else:
        asset = encode_image(Image.fromarray(np.dstack([pixels * mask[..., None], mask * 255])))
    is_icon = max(place.w, place.h) < _ICON_SHARE * max(sharp.shape)
    kind = "photo" if is_photo else "icon" if is_icon else "graphic"
    is_code = not is_photo and _is_qr_code(pixels)
    alt = "QR code" if is_code else f"{_color_name(sample)} {kind}".capitalize()
    return asset, f"{alt} near “{near}”" if near else alt


def _is_qr_code(pixels: Array) -> bool:
    height, width = pixels.shape[:2]
    if width < 50 or abs(width - height) > 0.1 * width:
        return False
    grey = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (320, 320))
    busy = np.mean(np.diff(grey > grey.mean(), axis=1)) > 0.025
    return bool(busy and cv2.QRCodeDetector().detect(np.pad(grey, 30, constant_values=255))[0])


def _color_name(pixels: Array) -> str:
    """A name for the commonest hue, or for the tone if there is little colour."""
    vivid = pixels[np.ptp(pixels, axis=1) > 40]
    if len(vivid) < 0.15 * len(pixels):
        return "dark" if np.percentile(pixels, 25) < 110 else "pale"
    hue, _, value = colorsys.rgb_to_hsv(*commonest(vivid))
    name = _HUES[int(np.searchsorted(_HUE_LIMITS, hue * 360))]
    return "brown" if name == "orange" and value < 160 else name
