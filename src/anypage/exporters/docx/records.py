"""Items as paragraphs and lists.

`write_record` sets every field of an item. A role that sets some field in its own way hands the
rest on to it, so no words are lost, whatever fields an item has.
"""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from anypage.core.content import Item, Text, plain
from anypage.exporters.docx.package import Numbering
from anypage.exporters.docx.story import Span, Story

DOT = "  ·  "
BULLET, NUMBERED = Numbering("•"), Numbering("%.", "decimal")
_PICTURE_HEIGHT_PT = 130
_LIST_LEVELS = 3  # that have a style of their own
_COUNTED = re.compile(r"(\D*?)([1-9]\d{0,3})(\D*)|(\W?)([a-zA-Z])(\W)")
_ENDS_A_PHRASE = tuple(".:!?…—–-,;")


def joined(separator: str, *spans: Text | Span) -> list[Text | Span]:
    """The spans that have text, with a separator between them."""
    own = [span for span in spans if (span.text if isinstance(span, Span) else span)]
    return [part for span in own for part in (separator, span)][1:]


def write_record(
    story: Story,
    item: Item,
    *,
    style: str = "Entry",
    text_style: str = "Detail",
    leader: str = "none",
    depth: int = 0,
) -> None:
    """A line with the title and, at the far margin, the value; then the rest beneath it."""
    write_picture(story, item)
    head = joined("  ", Span(item.label, "Label"), item.title)
    price = joined(" ", Span(item.was, "OldPrice"), Span(item.value, "Value"))
    rest = replace(item, label="", title="", was="", value="", image="")
    line = [*head, "\t", *price] if head and price else head + price
    has_more = bool(item.text or item.note or item.items)
    story.paragraph(
        style, *line, leader=leader if head and price else "", depth=depth, keep=has_more
    )
    story.paragraph(text_style, rest.text, depth=depth, keep=bool(line and item.items))
    story.paragraph("Detail", *joined(DOT, *item.cells), depth=depth)
    story.paragraph("Note", item.note, depth=depth)
    write_list(story, item.items, depth=depth)


def write_picture(story: Story, item: Item, height_pt: float = _PICTURE_HEIGHT_PT) -> None:
    """The item's picture, if it has one."""
    if asset := story.package.pictures.get(item.image):
        story.picture(asset, item.alt, height_pt)
    elif item.image:
        story.package.missing.add(item.image[:60])


def write_list(
    story: Story,
    items: Sequence[Item],
    usual: Numbering = BULLET,
    *,
    depth: int = 0,
    answer_lines: int = 0,
) -> None:
    """A real list. The author's own markers become its numbering where they count up."""
    if not items:
        return
    own = _numbering_of([plain(item.label) for item in items])
    numbering = own or usual
    marker = story.package.new_list(numbering)
    for item in items:
        write_list_item(story, replace(item, label="") if own else item, numbering, marker, depth)
        for _ in range(answer_lines):
            story.paragraph("Answer", "\t", leader="underscore", depth=depth + 1)


def write_list_item(
    story: Story, item: Item, numbering: Numbering, marker: int, depth: int = 0
) -> None:
    """One item of a list, with those nested in it."""
    level = min(depth + 1, _LIST_LEVELS)
    kind = "ListBullet" if numbering.format == "bullet" else "ListNumber"
    price = joined(" ", Span(item.was, "OldPrice"), Span(item.value, "Value"))
    words = [*joined(" ", Span(item.label, "Label"), *run_in(item)[:1]), *run_in(item)[1:]]
    story.paragraph(
        kind + (str(level) if level > 1 else ""),
        *([*words, "\t", *price] if words and price else words + price),
        marker=marker,
        depth=depth,
        keep=bool(item.items),
        leader="dot" if words and price else "",
    )
    write_record(
        story, replace(item, label="", title="", text="", was="", value=""), depth=depth + 1
    )


def run_in(item: Item) -> list[Text | Span]:
    """An item's title in bold and its text: on one line if punctuation parts them."""
    separator = " " if plain(item.title).endswith(_ENDS_A_PHRASE) else "\n"
    return joined(separator, Span(item.title, "Strong"), item.text)


def _numbering_of(labels: Sequence[str]) -> Numbering | None:
    """The numbering that writes exactly these markers, if there is one."""
    if len(set(labels)) == 1 and len(labels[0]) == 1 and not labels[0].isalnum():
        return Numbering(labels[0])
    if "%" in labels[0] or not (first := _COUNTED.fullmatch(labels[0])):
        return None
    before, count, after = first.groups()[:3] if first[2] else first.groups()[3:]
    if count.isdigit():
        numbering = Numbering(f"{before}%{after}", "decimal", int(count))
        counts = [str(int(count) + n) for n in range(len(labels))]
    else:
        case = "lowerLetter" if count.islower() else "upperLetter"
        numbering = Numbering(f"{before}%{after}", case, ord(count.lower()) - ord("a") + 1)
        counts = [chr(ord(count) + n) for n in range(len(labels))]
    return numbering if [before + n + after for n in counts] == list(labels) else None
