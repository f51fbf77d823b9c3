"""What is seen in a user's picture: its kind, its subject and its colours."""

import io
from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from anypage import browser, dialect
from anypage.core.canvas import Canvas
from anypage.core.colors import contrast
from anypage.core.document import Asset
from anypage.core.layout import RGB
from anypage.core.pictures import SVG
from anypage.design.palette import chroma

if TYPE_CHECKING:
    from PIL.Image import Image

_SIDE = 48


class Traits(NamedTuple):
    """A summary of a picture. A `cutout` is a photo with a clear background."""

    kind: Literal["photo", "cutout", "logo"] = "photo"
    aspect: float = 1.0
    colors: tuple[tuple[RGB, float], ...] = ()  # with their shares, commonest first
    ground: RGB | None = None  # the colour of an opaque picture's corner
    across: tuple[float, ...] = (1.0,)  # how much of the subject lies in each column
    down: tuple[float, ...] = (1.0,)  # and in each row

    def lost_on(self, ground: RGB) -> float:
        """The share of the picture that cannot be told from `ground`."""
        least = 2.2 + 2 * chroma(ground)  # colours clash on a colour before they fade into it
        return sum(share for color, share in self.colors if contrast(color, ground) < least)

    def position(self, aspect: float) -> tuple[int, int]:
        """The `object-position`, in percent, that keeps the subject in a box of this shape."""
        return _window(self.across, aspect / self.aspect), _window(self.down, self.aspect / aspect)


@lru_cache(maxsize=64)
def traits_of(asset: Asset) -> Traits:
    """Look at a picture."""
    import numpy as np
    from PIL import Image

    image = _decoded(asset)
    exact = np.asarray(image.resize((_SIDE, _SIDE), Image.Resampling.NEAREST)).reshape(-1, 4)
    opaque = exact[exact[:, 3] > 128, :3]
    clear = len(opaque) < 0.97 * len(exact)
    bins = Counter(map(tuple, (opaque // 24 * 24 + 8).tolist()))
    colors = tuple((color, count / len(opaque)) for color, count in bins.most_common(24))
    shades = Counter(map(tuple, (opaque // 4).tolist()))
    flat = sum(count for _, count in shades.most_common(6)) >= 0.78 * len(opaque)
    varied = len(shades) > 160 and not clear
    logo = asset.mime == SVG or (flat and not varied)
    red, green, blue = exact[0, :3].tolist()
    return Traits(
        "logo" if logo else "cutout" if clear else "photo",
        asset.width / max(1, asset.height),
        colors,
        None if clear else (red, green, blue),
        *_subject(image),
    )


def _decoded(asset: Asset) -> "Image":
    from PIL import Image

    data = asset.data
    if asset.mime == SVG:
        html = f'<body style="margin:0"><img src="logo" width="{_SIDE * 2}" height="{_SIDE * 2}">'
        page = dialect.parse(html, Canvas(_SIDE * 2, _SIDE * 2), assets={"logo": asset})
        data = next(browser.screenshots([page], transparent=True))
    image = Image.open(io.BytesIO(data))
    image.draft("RGB", (_SIDE * 4, _SIDE * 4))
    return image.convert("RGBA")


def _subject(image: "Image") -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Interest by column and by row: focus, colour unlike the edges', skin, and a high centre."""
    import numpy as np
    from PIL import Image

    fine = np.asarray(
        image.resize((4 * _SIDE,) * 2, Image.Resampling.BOX).convert("YCbCr"), dtype=float
    )
    cells = fine.reshape(_SIDE, 4, _SIDE, 4, 3)
    pixels = cells.mean(axis=(1, 3))
    # What is in focus changes from one pixel to the next; the blur around it does not.
    sharp = abs(np.diff(cells[..., 0], 2, axis=1)).mean(axis=(1, 3))
    edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    unlike = np.linalg.norm(pixels - np.median(edge, axis=0), axis=2)
    detail = np.hypot(*np.gradient(pixels[..., 0]))
    light, blue, red = pixels.transpose(2, 0, 1)
    skin = (light > 90) & (abs(blue - 110) < 13) & (abs(red - 150) < 13)
    interest = unlike / (unlike.mean() + 1) + 0.5 * detail / (detail.mean() + 1)
    interest += 0.8 * sharp / (sharp.mean() + 1)
    if skin.mean() < 0.2:  # more than that is wood or sand
        face = skin * np.minimum(1, sharp / (sharp.mean() + 1)) ** 2  # and not a blurred arm
        interest += 8 * face + 4 * np.pad(face[4:], ((0, 4), (0, 0)))  # with the hair above it
    steps = np.linspace(0, 1, _SIDE)
    interest = interest**2 * np.outer(
        np.exp(-5 * (steps - 0.4) ** 2), np.exp(-4 * (steps - 0.5) ** 2)
    )
    return tuple(interest.sum(axis=0).tolist()), tuple(interest.sum(axis=1).tolist())


def _window(interest: tuple[float, ...], share: float) -> int:
    """Where a window over `share` of a side holds the most interest near its middle, in percent."""
    span = max(1, round(share * len(interest)))
    if span >= len(interest) or not any(interest):
        return 50
    weights = [1 - 0.6 * abs(2 * (i + 0.5) / span - 1) ** 2 for i in range(span)]
    starts = range(len(interest) - span + 1)
    best = max(
        starts, key=lambda s: sum(w * v for w, v in zip(weights, interest[s:], strict=False))
    )
    return round(100 * best / starts[-1])
