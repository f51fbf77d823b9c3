"""Reading the user's pictures into upright, browser-ready assets."""

import base64
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from anypage.core import limits
from anypage.core.document import Asset
from anypage.core.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

SVG = "image/svg+xml"
# Enough for a full-bleed A3 page at 240 dpi; more only slows every render.
MAX_SIDE = 4096
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP", "AVIF")
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx")
_HEIC_DECODERS = ("pillow_heif", "pi_heif")
_SUBFILE_TYPE, _IS_THUMBNAIL = 254, 1  # a TIFF tag, and one of its bits
_KEPT_AS_IS = {"PNG": "image/png", "JPEG": "image/jpeg", "WEBP": "image/webp"}
_SVG_NAMESPACE = "http://www.w3.org/2000/svg"
_SVG_ACTIVE = {"script", "foreignObject", "set", "animate", "handler"}
ElementTree.register_namespace("", _SVG_NAMESPACE)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def open_image(data: bytes, name: str = "The picture", frame: int = 0) -> "Image":
    """Decode a raster picture to upright RGB, or RGBA if it has transparency."""
    from PIL import ImageOps

    image = _decode(data, name, frame)
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda level: level / 257).convert("L")
    if image.mode == "CMYK" or image.mode == "L":
        image.info.pop("icc_profile", None)
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def encode_image(image: "Image", *, lossy: bool = False) -> Asset:
    """An RGB or RGBA image as a PNG asset, or as JPEG if `lossy` and opaque."""
    buffer = io.BytesIO()
    profile = image.info.get("icc_profile")
    if lossy and image.mode == "RGB":
        image.save(buffer, "JPEG", quality=92, icc_profile=profile)
        return Asset.of(buffer.getvalue(), "image/jpeg", *image.size)
    image.save(buffer, "PNG", compress_level=3, icc_profile=profile)
    return Asset.of(buffer.getvalue(), "image/png", *image.size)


def read_picture(data: bytes, name: str = "The picture") -> Asset:
    """A picture as an asset, without camera metadata: that would leak where a photo was taken."""
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return _read_svg(data, name)
    image = _decode(data, name)
    kind = image.format or ""
    plain = image.mode in ("RGB", "RGBA", "L", "LA", "P") and max(image.size) <= MAX_SIDE
    if kind in _KEPT_AS_IS and plain and not image.getexif() and "xmp" not in image.info:
        return Asset.of(data, _KEPT_AS_IS[kind], *image.size)
    upright = open_image(data, name)
    upright.thumbnail((MAX_SIDE, MAX_SIDE))
    return encode_image(upright, lossy=kind not in ("PNG", "GIF", "BMP"))


def data_uri(asset: Asset) -> str:
    """An asset as a `data:` URI."""
    return f"data:{asset.mime};base64,{base64.b64encode(asset.data).decode()}"


def page_frames(data: bytes, name: str) -> list[int]:
    """The frames of a picture that are pages: a scanner's TIFF may have many, and others one."""
    with _opened(data, name) as image:
        if image.format != "TIFF":
            return [0]
        frames = []
        for frame in range(getattr(image, "n_frames", 1)):
            image.seek(frame)
            if not image.getexif().get(_SUBFILE_TYPE, 0) & _IS_THUMBNAIL:
                frames.append(frame)
        return frames or [0]


def _decode(data: bytes, name: str, frame: int = 0) -> "Image":
    with _opened(data, name) as image:
        if frame:
            image.seek(frame)
        pixels = image.width * image.height
        limits.enforce(pixels, limits.MAX_IMAGE_PIXELS, f"pixels in {name}", "scale it down")
        image.load()
        return image


@contextmanager
def _opened(data: bytes, name: str) -> Iterator["Image"]:
    from PIL import Image

    formats: tuple[str, ...] = _FORMATS
    if data[4:8] == b"ftyp" and any(brand in data[8:40] for brand in _HEIC_BRANDS):
        _register_heic(name)
        formats = ("HEIF",)
    try:
        yield Image.open(io.BytesIO(data), formats=formats)
    except Image.DecompressionBombError as error:
        raise InputError(f"{name} has too many pixels; scale it down.") from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:
        raise InputError(f"{name} is not a readable image; supply PNG, JPEG or WebP.") from error


def _register_heic(name: str) -> None:
    """HEIC decoders are under the GPL or LGPL, so none is a dependency."""
    decoder = next(filter(find_spec, _HEIC_DECODERS), None)
    if decoder is None:
        raise InputError(
            f"{name} is a HEIC picture, and no decoder is installed; "
            "run `pip install pillow-heif`, or export it as JPEG."
        )
    import_module(decoder).register_heif_opener()


def _read_svg(data: bytes, name: str) -> Asset:
    try:
        root = ElementTree.fromstring(data.strip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{name} is not a readable SVG ({error}); export it again.") from error
    if root.tag not in ("svg", f"{{{_SVG_NAMESPACE}}}svg"):
        raise InputError(f"{name} is not a readable image; supply PNG, JPEG, WebP or SVG.")
    if root.tag == "svg":
        root.set("xmlns", _SVG_NAMESPACE)
    for element in root.iter():
        element[:] = [child for child in element if child.tag.split("}")[-1] not in _SVG_ACTIVE]
        for key, value in list(element.attrib.items()):
            outside = key.endswith("href") and not value.startswith(("#", "data:image/"))
            if outside or key.lower().startswith("on"):
                del element.attrib[key]
    width, height = _svg_size(root)
    # Without both a size and a view box, an SVG in an img has no shape or does not scale.
    root.attrib.setdefault("viewBox", f"0 0 {width} {height}")
    root.attrib.update(width=str(width), height=str(height))
    try:
        return Asset.of(ElementTree.tostring(root), SVG, width, height)
    except RecursionError as error:
        raise InputError(f"{name} is nested too deeply; export it again as PNG.") from error


def _svg_size(root: ElementTree.Element) -> tuple[int, int]:
    number = r"-?\d{0,9}\.?\d{1,20}"
    stated = [
        re.fullmatch(f"({number})(?:px)?", root.get(side, "")) for side in ("width", "height")
    ]
    sides = [match[1] for match in stated if match]
    if len(sides) != 2:
        sides = re.findall(number, root.get("viewBox", ""))[2:]
    width, height = sides if len(sides) == 2 else ("300", "150")
    return max(1, round(float(width))), max(1, round(float(height)))
