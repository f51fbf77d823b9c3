"""Compact pages for the demonstration: one-column notices whose type is sized to fill the canvas.

The size comes from a rough estimate of the text's length, as a designer's or a large model's would.
Notices that turn out to overflow are left for the cleaning stage of `synth` to reject.
"""

import bisect
import random
import textwrap
from functools import cache
from importlib.resources import files
from string import Template

import msgspec
from msgspec import Struct

from anypage.core.canvas import Canvas
from anypage.synthesis import Metadata, Page

_WIDTHS = (320, 400, 480)
_HEIGHTS = range(200, 441, 40)
_PADDINGS = (16, 24, 32)
_GAPS = (6, 10, 14)
_SIZES = range(10, 41)
_LINE_COUNTS = (2, 6)
# These three describe notice.html and its typeface.
_LEADING = 1.25
_TITLE_EM = 1.6
_GLYPH_EM = 0.5


class _Words(Struct, frozen=True):
    titles: tuple[str, ...]
    footers: tuple[str, ...]
    lines: tuple[str, ...]


def draw_notice(number: int, seed: int) -> Page:
    """A notice with a random amount of text on a random canvas: a page source for `synth`."""
    rng = random.Random(f"{number} {seed}")
    words, template = _material()
    title, footer = rng.choice(words.titles), rng.choice(words.footers)
    lines = sorted(rng.sample(words.lines, rng.randint(*_LINE_COUNTS)), key=words.lines.index)
    canvas = Canvas(rng.choice(_WIDTHS), rng.choice(_HEIGHTS))
    padding, gap = rng.choice(_PADDINGS), rng.choice(_GAPS)
    room_px = canvas.height - 2 * padding - gap * (len(lines) + 1)
    size = _largest_size(title, [*lines, footer], canvas.width - 2 * padding, room_px)
    html = template.substitute(
        msgspec.structs.asdict(canvas),
        padding=padding,
        gap=gap,
        size=size,
        title=title,
        lines="\n".join(f"<p>{line}</p>" for line in lines),
        footer=footer,
    )
    return Page(html, Metadata(canvas.width, canvas.height, "schedule", intention=title))


def _largest_size(title: str, texts: list[str], width_px: int, height_px: int) -> int:
    def estimate_px(text: str, size: float) -> float:
        return len(textwrap.wrap(text, int(width_px / size / _GLYPH_EM))) * size * _LEADING

    def overflows(size: int) -> bool:
        body_px = sum(estimate_px(text, size) for text in texts)
        return estimate_px(title, size * _TITLE_EM) + body_px > height_px

    return _SIZES[max(0, bisect.bisect(_SIZES, False, key=overflows) - 1)]


@cache
def _material() -> tuple[_Words, Template]:
    folder = files(__package__)
    words = msgspec.toml.decode((folder / "notices.toml").read_bytes(), type=_Words)
    return words, Template((folder / "notice.html").read_text("utf-8"))
