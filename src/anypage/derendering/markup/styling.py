"""The elements and CSS that give a paragraph or a panel its look."""

from itertools import groupby

from msgspec.structs import replace

from anypage.core.colors import to_hex
from anypage.derendering.glyphs import shape
from anypage.derendering.graphics.shapes import OVAL, Panel, Radii
from anypage.derendering.lettering import Style, Word, is_right_to_left, main_style
from anypage.derendering.markup.tags import Declarations, Tag
from anypage.derendering.structure.paragraphs import NUMBER, Paragraph, numbering
from anypage.derendering.structure.wording import in_reading_order
from anypage.resources import fonts

_GENERIC = {"serif": "serif", "script": "cursive", "mono": "monospace"}


class Roles:
    """Tells a page's title, headings, body text and captions apart by their size."""

    def __init__(self, paragraphs: list[Paragraph]) -> None:
        words = [word for p in paragraphs for line in p.lines for word in line.words]
        self._body = main_style(words) if words else None
        worded = [p for p in paragraphs if sum(map(str.isalpha, p.text)) > 2 and not p.marker]
        self._title = max(worded, key=lambda p: (p.style.size, -p.core.y), default=None)

    def of(self, paragraph: Paragraph) -> tuple[str, str]:
        """A paragraph's tag, and the stem of its class."""
        style = paragraph.style
        body = self._body or style
        ratio, worded = style.size / body.size, sum(map(str.isalpha, paragraph.text))
        if paragraph.marker:
            return "li", "item"
        if worded < len(paragraph.text) / 2:
            return "p", "figure"
        if paragraph is self._title and ratio > 1.15:
            return "h1", "title"
        bolder = style.face.weight > body.face.weight + 100
        if len(paragraph.text) < 70 and ratio > (1.25 if bolder else 1.6):
            return "h2", "heading"
        return "p", "label" if bolder else "caption" if ratio < 0.92 else "text"


def text_element(paragraph: Paragraph, roles: Roles) -> Tag:
    """A paragraph, with its inline emphasis and links, yet to be placed."""
    style, rtl = paragraph.style, is_right_to_left(paragraph.text)
    size, face = style.size, style.face
    leading = f"{size:g}px/{paragraph.line_height / size:.3g}"
    look = {"font": f"{'italic ' * face.italic}{face.weight} {leading} {_family(style)}"}
    look["color"] = to_hex(style.color)
    if paragraph.letter_spacing:
        look["letter-spacing"] = f"{paragraph.letter_spacing / size:.3g}em"
    if paragraph.word_spacing:
        look["word-spacing"] = f"{paragraph.word_spacing / size:.3g}em"
    if style.shadow:
        look["text-shadow"] = style.shadow
    element = Tag(*roles.of(paragraph), look=look, paragraph=paragraph)
    if paragraph.indent:
        look["text-indent"] = f"{paragraph.indent:g}px"
    if paragraph.marker:
        _add_marker(element, paragraph, paragraph.marker)
    if paragraph.align and paragraph.align != ("right" if rtl else "left"):
        element.classes.append(paragraph.align)
    if rtl:
        element.attributes["dir"] = "rtl"
    words = in_reading_order(paragraph.lines, rtl)
    words = [replace(word, style=style) if style.resembles(word.style) else word for word in words]
    element.children = _runs(words, style)
    return element


def panel_look(panel: Panel) -> tuple[str, Declarations]:
    """The stem of a panel's class, and its paint."""
    look = {"background": panel.fill.css} if panel.fill else {}
    borders = {
        f"border-{side}": f"{edge.width}px {edge.pattern} {to_hex(edge.color)}"
        for side, edge in zip(("top", "right", "bottom", "left"), panel.edges, strict=True)
        if edge
    }
    is_frame = len(borders) == 4 and len(set(borders.values())) == 1
    look |= {"border": borders["border-top"]} if is_frame else borders
    look |= rounding(panel.radii)
    if shadow := panel.shadow:
        look["box-shadow"] = f"{shadow.x}px {shadow.y}px {shadow.blur}px {to_hex(shadow.color)}"
    if panel.is_rule:
        return "rule", look
    return "card" if any(panel.radii) else "panel" if panel.fill else "frame", look


def rounding(radii: Radii) -> Declarations:
    """The CSS for some corners."""
    if radii == OVAL:
        return {"border-radius": "50%"}
    shown = radii[:1] if len(set(radii)) == 1 else radii
    return {"border-radius": " ".join(f"{radius}px" for radius in shown)} if any(radii) else {}


def _family(style: Style) -> str:
    family = style.face.family
    return f"'{family}', {_GENERIC.get(fonts.FAMILIES[family], 'sans-serif')}"


def _add_marker(item: Tag, paragraph: Paragraph, marker: Word) -> None:
    style = paragraph.style
    first = paragraph.lines[0]
    room = marker.stop - first.stop if first.is_leftward else first.start - marker.start
    own, space = (shape(style.face, text).advance * style.size for text in (marker.text, " "))
    spaces = max(1, round((room - own) / space))
    kind = f'"{marker.text}{" " * spaces}"'
    if NUMBER.fullmatch(marker.text):
        counter, value = numbering(marker.text)
        item.attributes["value"] = str(value)
        if marker.text.endswith("."):
            kind, spaces = counter, 1
    if paragraph.indent > room / 2:  # later lines run under the marker
        item.look["text-indent"] = f"{round(paragraph.indent - own - spaces * space)}px"
        kind = f"inside {kind}"
    item.look["list-style"] = kind
    if marker.style.color != style.color:
        item.look["--marker"] = to_hex(marker.style.color)


def _runs(words: list[Word], base: Style) -> list[Tag | str]:
    parts: list[Tag | str] = []
    for _, group in groupby(
        words, lambda word: (word.style, word.underlined, word.link, word.rise)
    ):
        first, *rest = group
        text = first.text + "".join(("" if word.glued else " ") + word.text for word in rest)
        parts += [_run(text, first, base)] if first.glued else [" ", _run(text, first, base)]
    return parts


def _run(text: str, word: Word, base: Style) -> Tag | str:
    style, look, tag = word.style, {}, "span"
    if style.face.family != base.face.family:
        look["font-family"] = _family(style)
    if style.size != base.size:
        look["font-size"] = f"{style.size / base.size:.3g}em"
    if style.face.italic != base.face.italic:
        look["font-style"], tag = ("italic", "i") if style.face.italic else ("normal", tag)
    if style.face.weight != base.face.weight:
        look["font-weight"] = str(style.face.weight)
        tag = "b" if style.face.weight > base.face.weight else tag
    if style.color != base.color:
        look["color"] = to_hex(style.color)
    if word.underlined:
        look["text-decoration"] = "underline"
    if word.link:
        return Tag("a", "link", look=look, attributes={"href": word.link}, children=[text])
    tag = "sup" if word.rise > 0 else "sub" if word.rise else tag
    return Tag(tag, "emphasis", look=look, children=[text]) if look or word.rise else text
