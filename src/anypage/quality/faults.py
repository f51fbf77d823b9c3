"""Inspection: every way in which a page can be unsound. All thresholds are our own."""

import math
from collections.abc import Iterator

from anypage.core.canvas import Canvas
from anypage.core.colors import LEAST_CONTRAST, contrast, vanishes
from anypage.core.fault import Fault, Severity
from anypage.core.layout import Box, Layout, Picture, Text
from anypage.quality.collisions import collisions
from anypage.quality.missing import missing_faults
from anypage.resources import fonts

_SLACK_PX = 1.0  # fractional lengths add up to about this much
_SLACK_EM = 0.1  # ink boxes are estimates
_SPILL_EM = 0.3  # a descender or letter-spacing may hang out of a tight panel
_STRETCH = 1.15
_LOGO_CUT = 0.04  # of its shorter side
_SEEN_AT_ONCE = 1.8  # widths; a taller page is scrolled, and not shrunk until it all shows
_EMPTY_SHARE = 0.5


def inspect(layout: Layout) -> list[Fault]:
    """Every fault of a page, errors before warnings."""
    faults = [*missing_faults(layout), *_page_faults(layout)]
    smallest = min_text_size(layout.canvas)
    texts = [text for text in (*layout.texts, *layout.generated) if not text.decorative]
    for text in texts:
        faults += _placement_faults(layout, text)
        faults += _legibility_faults(layout, text, smallest)
    for first, second, depth in collisions([t for t in texts if not _is_scrolled_away(layout, t)]):
        other = "its own lines" if first is second else _quote(first)
        message = f"{_quote(second)} runs {depth:.0f} px into {other}"
        faults.append(_fault(layout, "text-collision", second, message, depth))
    for picture in layout.pictures:
        faults += _picture_faults(layout, picture)
    return sorted(faults, key=lambda fault: fault.severity)


def is_sound(layout: Layout) -> bool:
    """Whether a page has no errors. It may have warnings."""
    return not any(fault.severity == "error" for fault in inspect(layout))


def min_text_size(canvas: Canvas) -> float:
    """The smallest readable type in pixels: 7 px, 3 pt in print, or 1/160 of the mean side."""
    height = min(canvas.height, _SEEN_AT_ONCE * canvas.width)
    return max(7.0, 3 * canvas.dpi / 72, math.sqrt(canvas.width * height) / 160)


def required_contrast(text: Text, canvas: Canvas) -> float:
    """WCAG AA: 3 for large text (18 pt, or 14 pt bold), otherwise 4.5."""
    size_pt = text.size * 72 / canvas.dpi
    return 3.0 if size_pt >= (14 if text.weight >= 700 else 18) else 4.5


def empty_share(layout: Layout) -> float:
    """The share of a page's height that its tallest band without text or picture takes."""
    canvas, shown = layout.canvas, _shown_pictures(layout)
    spans = sorted(
        [(b.y, b.bottom) for b in shown]
        + [
            (n.box.y, n.box.bottom) for n in layout.nodes if n.tag == "tr"
        ]  # blank rows are to fill in
        + [(t.lines[0].y, t.lines[-1].bottom) for t in layout.texts]
    )
    reached = widest = 0.0
    for top, bottom in [*spans, (canvas.height, 0)]:
        widest = max(widest, min(top, canvas.height) - reached)
        reached = max(reached, bottom)
    return widest / canvas.height if spans else 0.0


def _shown_pictures(layout: Layout) -> list[Box]:
    page = Box(0, 0, layout.canvas.width, layout.canvas.height)
    return [box for p in layout.pictures if (box := p.visible.intersection(page)).area]


def _is_scrolled_away(layout: Layout, text: Text) -> bool:
    """What a form control has no room for is not drawn, so it can run into nothing."""
    return text.clipped > 0 and layout.nodes[text.node].tag in ("input", "textarea")


def _quote(text: Text) -> str:
    return f'"{text.text}"' if len(text.text) <= 40 else f'"{text.text[:39]}…"'


def _fault(
    layout: Layout,
    code: str,
    subject: Text | Picture,
    message: str,
    amount: float,
    unit: str = "px",
    severity: Severity = "error",
) -> Fault:
    element = layout.describe(subject.node)
    return Fault(
        code, message, severity, subject.node, element, round(amount, 2), unit, subject.box
    )


def _page_faults(layout: Layout) -> Iterator[Fault]:
    canvas = layout.canvas
    page = Box(0, 0, canvas.width, canvas.height)
    if not (layout.texts or layout.generated or _shown_pictures(layout)):
        yield Fault("blank", "the page shows no text and no picture", box=page)
    for code, excess, word in (
        ("page-too-tall", layout.flow_height - canvas.height, "taller"),
        ("page-too-wide", layout.flow_width - canvas.width, "wider"),
    ):
        if excess > _SLACK_PX:
            message = f"the page is {excess:.0f} px {word} than its {canvas} canvas"
            yield Fault(code, message, amount=round(excess, 2), box=page)
    for asked, used in layout.substituted:
        yield Fault("font-substituted", f"{used} stands in for {asked}", "warning", unit="")
    if (share := empty_share(layout)) > _EMPTY_SHARE:
        message = f"a band of {share:.0%} of the page's height is empty"
        yield Fault("half-empty", message, "warning", amount=round(share, 2), unit="share")


def _placement_faults(layout: Layout, text: Text) -> Iterator[Fault]:
    width, height = layout.canvas.width, layout.canvas.height
    slack = max(_SLACK_PX, _SLACK_EM * text.size)
    boxes = map(_turned, text.ink, [text.angle] * len(text.ink)) if text.angle else text.ink
    beyond, side = slack, ""
    for box in boxes:
        if box.x < 0 or box.y < 0 or box.x + box.w > width or box.y + box.h > height:
            sides = (-box.y, "top"), (-box.x, "left"), (box.right - width, "right")
            beyond, side = max((beyond, side), *sides, (box.bottom - height, "bottom"))
    if text.clipped > slack:
        message = (
            f"{_quote(text)} is cut by {text.clipped:.0f} px by {layout.describe(text.clipper)}"
        )
        yield _fault(layout, "text-clipped", text, message, text.clipped)
    elif side:
        message = f"{_quote(text)} runs {beyond:.0f} px off the {side} of the canvas"
        yield _fault(layout, "text-off-canvas", text, message, beyond)
    elif text.spilled > max(slack, _SPILL_EM * text.size):
        message = f"{_quote(text)} runs {text.spilled:.0f} px out of {layout.describe(text.panel)}"
        yield _fault(layout, "text-spills", text, message, text.spilled)
    if text.covered:
        message = f"{text.covered:.0%} of {_quote(text)} lies under {layout.describe(text.coverer)}"
        yield _fault(layout, "text-covered", text, message, text.covered, "share")


def _turned(box: Box, angle: float) -> Box:
    sin, cos = abs(math.sin(math.radians(angle))), abs(math.cos(math.radians(angle)))
    w, h = box.w * cos + box.h * sin, box.w * sin + box.h * cos
    return Box(box.x + (box.w - w) / 2, box.y + (box.h - h) / 2, w, h)


def _legibility_faults(layout: Layout, text: Text, smallest: float) -> Iterator[Fault]:
    if text.size < smallest - 0.01:
        message = (
            f"{_quote(text)} is set at {text.size:g} px; {smallest:.1f} px is the least legible"
        )
        yield _fault(layout, "text-too-small", text, message, smallest - text.size)
    if text.missing:
        message = f"no font has {text.missing[:12]!r}; install {_font_for(text.missing)}"
        yield _fault(layout, "missing-glyphs", text, message, len(text.missing), "characters")
    if text.contrast:
        ratio, is_lost = text.contrast, text.contrast < LEAST_CONTRAST
    elif text.backdrop is None or text.outlined:
        return
    else:
        ratio, is_lost = contrast(text.color, text.backdrop), vanishes(text.color, text.backdrop)
    if is_lost:
        message = f"{_quote(text)} vanishes into its background (contrast {ratio:.2f})"
        yield _fault(layout, "text-invisible", text, message, ratio, "ratio")
    elif ratio < 4.5 and ratio < (needed := required_contrast(text, layout.canvas)):
        message = f"{_quote(text)} has a contrast of {ratio:.2f}; WCAG AA asks for {needed:g}"
        yield _fault(layout, "low-contrast", text, message, ratio, "ratio", "warning")


def _font_for(characters: str) -> str:
    if fonts.CJK_CHARACTERS.search(characters):
        return "Noto Sans CJK (the `cjk` extra of anypage)"
    if any(c >= "\U0001f000" or "\u2600" <= c <= "\u27bf" for c in characters):
        return "Noto Color Emoji (Debian: fonts-noto-color-emoji)"
    return "the Noto font for that script (Debian: fonts-noto-core)"


def _is_logo(layout: Layout, picture: Picture) -> bool:
    """A photo may bleed or be cropped, but a logo must show whole."""
    return "logo" in layout.nodes[picture.node].classes.split()


def _picture_faults(layout: Layout, picture: Picture) -> Iterator[Fault]:
    box, name = picture.box, picture.src[:80] or picture.alt[:40] or "the picture"
    if layout.nodes[picture.node].tag == "svg":
        return  # inline SVG is mostly decoration, which may bleed or hold only definitions
    if not picture.natural_width:
        message = f"{name} cannot be shown; put it beside the page as PNG, JPEG, WebP or SVG"
        yield _fault(layout, "picture-missing", picture, message, 1, "pictures")
        return
    shown = picture.visible.intersection(Box(0, 0, layout.canvas.width, layout.canvas.height))
    cut = max(box.w - shown.w, box.h - shown.h)
    least = min(6.0, picture.natural_width / 2, picture.natural_height / 2)
    if min(shown.w, shown.h) < least and (picture.alt or not box.area):
        message = f"{name} shows as {shown.w:.0f}x{shown.h:.0f} px"
        yield _fault(layout, "picture-collapsed", picture, message, min(shown.w, shown.h))
    elif _is_logo(layout, picture) and cut > max(_SLACK_PX, _LOGO_CUT * min(box.w, box.h)):
        message = f"the logo {name} is cut by {cut:.0f} px by the edge of the page or of its box"
        yield _fault(layout, "logo-cut", picture, message, cut)
    elif picture.fit == "fill" and box.area:
        ratio = box.w / box.h * picture.natural_height / picture.natural_width
        if (stretch := max(ratio, 1 / ratio)) > _STRETCH:
            message = f"{name} is stretched {stretch:.2f} times; set object-fit"
            yield _fault(layout, "picture-stretched", picture, message, stretch, "ratio", "warning")
