"""A piece of text as runs: its fonts, colour, spacing and effects."""

import re
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from anypage.core.css_values import split
from anypage.exporters.office.typefaces import by_font, has_only_capitals, stack_of
from anypage.exporters.painted import css
from anypage.exporters.painted.boxes import PaintedBox
from anypage.exporters.painted.scene import (
    Color,
    Fill,
    Font,
    NoNativeFormError,
    Run,
    Shadow,
    Stroke,
)

_JOINED = re.compile("[\u0600-\u06ff]")  # the browser never spaces the letters of Arabic
_LEANING = -0.08
_SMALL_CAPS = 0.7
# A run's language picks its shaping and line-breaking rules, and a fallback font.
_SCRIPTS = {
    re.compile("[\u3040-\u30ff]"): ("ja",),
    re.compile("[\uac00-\ud7af]"): ("ko",),
    re.compile("[\u3400-\u9fff]"): ("zh", "ja", "ko"),
    re.compile("[\u0600-\u06ff]"): ("ar", "fa", "ur", "ps"),
    re.compile("[\u0590-\u05ff]"): ("he", "yi"),
    re.compile("[\u0900-\u097f]"): ("hi", "mr", "ne"),
    re.compile("[\u0e00-\u0e7f]"): ("th",),
}


def fonts_of(element: PaintedBox) -> tuple[Font, ...]:
    """An element's fonts, in order of preference."""
    style = element.style
    weight = round(float(style["font-weight"]))
    stack = stack_of(style["font-family"], weight, style["font-style"] != "normal")
    # Italics are the nearest that slides come to text that is skewed forwards.
    return tuple(f._replace(italic=True) for f in stack) if element.shear < _LEANING else stack


def size_of(element: PaintedBox) -> float:
    """An element's type size on the page."""
    return css.length(element.style["font-size"]) * element.scale


def runs_of(
    text: str, element: PaintedBox, seen: Color, size: float, language: str
) -> Iterator[Run]:
    """`seen` is the colour on the page, for text whose own paint has no native form."""
    style, stack = element.style, fonts_of(element)
    if style["text-transform"] == "lowercase":
        text = text.lower()
    elif style["text-transform"] == "capitalize":
        text = re.sub(r"(?<![\w'’])\w", lambda letter: letter[0].upper(), text)
    try:
        fill, stroke, shadow = _fill(element, seen), _stroke(element), _shadow(element)
    except NoNativeFormError:
        fill, stroke, shadow = seen, None, None
    lines = " ".join(ancestor.style["text-decoration-line"] for ancestor in element.lineage())
    is_upper = style["text-transform"] == "uppercase"
    small_caps = "small-caps" in style["font-variant-caps"] and not is_upper
    plain = Run(
        text,
        stack[0],
        size,
        fill,
        spacing=css.length(style["letter-spacing"]) * element.scale,
        capitals=small_caps or is_upper,
        underline="underline" in lines,
        strike="line-through" in lines,
        stroke=stroke,
        shadow=shadow,
        link=element.link,
    )
    between_words = css.length(style["word-spacing"]) * element.scale

    def look(character: str) -> tuple[float, float]:
        # Slides have no word spacing, and each program has its own size for small capitals.
        spacing = 0.0 if _JOINED.match(character) else plain.spacing
        shrunk = small_caps and character.islower()
        return size * _SMALL_CAPS if shrunk else size, spacing + between_words * (character == " ")

    for stretch, font in by_font(text, stack):
        run = replace(plain, text=stretch, font=font, language=_language(stretch, language))
        if has_only_capitals(font):
            run = replace(run, capitals=True)
        if stretch.isascii() and not (small_caps or between_words):
            yield run
            continue
        for (own_size, spacing), part in groupby(stretch, look):
            yield replace(run, text="".join(part), size=own_size, spacing=spacing)


def _fill(element: PaintedBox, seen: Color) -> Fill:
    if any(ancestor.tag == "svg" for ancestor in element.lineage()):
        return seen
    own = css.color(element.style["-webkit-text-fill-color"] or element.style["color"])
    for ancestor in element.lineage() if not own.alpha else ():
        if "text" in ancestor.style["background-clip"]:
            box, layers = ancestor.outline.box, ancestor.style["background-image"]
            if layers == "none":
                return css.color(ancestor.style["background-color"])
            return css.gradient(split(layers, ",")[0], box.w, box.h, element.opacity)
    return own.faded(element.opacity)


def _stroke(element: PaintedBox) -> Stroke | None:
    if not (width := css.length(element.style["-webkit-text-stroke-width"])):
        return None
    color = css.color(element.style["-webkit-text-stroke-color"])
    return Stroke(color.faded(element.opacity), width * element.scale)


def _shadow(element: PaintedBox) -> Shadow | None:
    return next(iter(css.shadows(element.style["text-shadow"])), None)


def _language(text: str, declared: str) -> str:
    for script, languages in () if text.isascii() else _SCRIPTS.items():
        if script.search(text):
            return declared if declared[:2].lower() in languages else languages[0]
    return declared
