"""What a deck's slides have in common, so that a slide added later looks like the others."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.canvas import Canvas
from anypage.core.layout import Box
from anypage.exporters.office.theme import Theme
from anypage.exporters.painted.scene import (
    Color,
    Fill,
    Frame,
    Item,
    Paragraph,
    Photo,
    Role,
    Run,
    Shape,
    TextBox,
)

# As shares of the slide: the margin, the title's height and the sizes of type, where none is known.
_MARGIN, _TITLE_HEIGHT, _TITLE_SIZE, _BODY_SIZE = 0.06, 0.14, 0.06, 0.036


class Drawn(NamedTuple):
    """A finished slide."""

    canvas: Canvas
    background: Fill
    items: list[Item]


class Master(NamedTuple):
    """The usual background, placeholders, and the ornament that most slides have."""

    background: Fill
    title: TextBox
    body: TextBox
    ornament: list[Item]

    def without_ornament(self, slide: Drawn) -> list[Item] | None:
        """A slide's own items; None unless it has all the ornament, with nothing beneath it."""
        own: list[Item] = []
        pending = list(self.ornament)
        for item in slide.items:
            if not (pending and item == pending[0]):
                own.append(item)
            elif any(_bounds(lower).intersection(_bounds(item)).area for lower in own):
                return None
            else:
                del pending[0]
        return None if pending else own


def master_of(slides: Sequence[Drawn], theme: Theme) -> Master:
    """The master of slides that have the first one's size."""
    canvas = slides[0].canvas
    slides = [slide for slide in slides if slide.canvas == canvas]
    background = Counter(slide.background for slide in slides).most_common(1)[0][0]
    slides = [slide for slide in slides if slide.background == background]
    boxes = [item for slide in slides for item in slide.items if isinstance(item, TextBox)]
    width, height = canvas.width, canvas.height
    margin = _MARGIN * min(width, height)
    heading = Run("Title", theme.heading, _TITLE_SIZE * height, Color(*theme.ink))
    title = _usual(boxes, "title", heading, Frame(margin, margin, 0, _TITLE_HEIGHT * height))
    x = min(max(title.frame.x, 0), margin * 2)
    top = min(title.frame.y + title.frame.h + margin, height / 2)
    text = Run("Text", theme.body, _BODY_SIZE * height, Color(*theme.ink))
    body = _usual(boxes, "body", text, title.frame)
    return Master(
        background,
        replace(title, frame=Frame(x, title.frame.y, width - 2 * x, title.frame.h)),
        replace(body, frame=Frame(x, top, width - 2 * x, max(margin, height - top - 2 * margin))),
        _ornament(slides),
    )


def _usual(boxes: list[TextBox], role: Role, plain: Run, frame: Frame) -> TextBox:
    """A placeholder in the style and the place that most boxes of its role have."""
    own = [box for box in boxes if box.role == role and not box.frame.angle]
    if not own:
        return TextBox(frame, (Paragraph(((plain,),), "l"),), role=role)
    common = Counter(round(box.frame.y) for box in own).most_common(1)[0][0]
    box = next(box for box in own if round(box.frame.y) == common)
    first = box.paragraphs[0]
    run = replace(first.lines[0][0], text=plain.text, link="", rise=0)
    before = box.paragraphs[-1].before
    return replace(box, paragraphs=(replace(first, lines=((run,),), before=before),))


def _ornament(slides: Sequence[Drawn]) -> list[Item]:
    counts = Counter(key for slide in slides for key in {_key(item) for item in slide.items})

    def is_shared(item: Item) -> bool:
        return isinstance(item, Shape | Photo) and counts[_key(item)] > max(1, len(slides) / 2)

    return max(([*filter(is_shared, slide.items)] for slide in slides), key=len)


def _key(item: Item) -> str:
    if isinstance(item, Photo):
        return f"{item.asset.digest}{item.geometry}"
    return repr(item) if isinstance(item, Shape) else ""


def _bounds(item: Item) -> Box:
    x, y, w, h, angle = item.geometry.frame if isinstance(item, Shape | Photo) else item.frame
    reach = max(w, h) if angle else 0
    return Box(x - reach, y - reach, w + 2 * reach, h + 2 * reach)
