"""Repairs that touch only the element at fault. Each is a proposal, to be measured."""

from collections.abc import Iterator

from anypage.core.layout import Text
from anypage.fitting.css.source import Edit
from anypage.fitting.css.values import length
from anypage.fitting.editable import Editable
from anypage.fitting.geometry import AXES, ENDS, SIZE, X, Y, extent, ink_of
from anypage.fitting.mends import Mend, croppable, mend
from anypage.fitting.overflows import Overflows, overflows_of, unaccepted
from anypage.fitting.repairs.type_sizes import least_legible

_TYPE_SHARES = tuple(0.92**step for step in range(1, 12))
# To spare the others, a culprit may end this much smaller than if all gave way.
_SACRIFICE = 0.64
# One space or box that takes this share of the canvas is the cause of an overflow, not a part.
_OUTSIZE = 0.7
_FULL = 0.9  # of its box; shorter lines are not what makes the box too wide


def _culprits(page: Editable, accepted: Overflows) -> list[Text]:
    """The texts that are too wide, or too tall for a box of their own, with their like."""
    blocks = set()
    for found in unaccepted(page, accepted, page.errors):
        if found.axis == X and (found.node or not found.hard):
            inside = {text.block for text in page.texts_in(found.node)}
            blocks |= {block for block in inside if _fills_its_width(page, block)}
        elif found.axis == Y and found.scope:
            blocks |= {text.block for text in page.texts_in(found.scope)}
    kinds = {page.layout.describe(node) for node in blocks if page.nodes[node].classes}
    alike = (n for n in page.paragraphs if n in blocks or page.layout.describe(n) in kinds)
    return [text for node in alike for text in page.paragraphs[node] if not text.decorative]


def _fills_its_width(page: Editable, block: int) -> bool:
    texts = page.paragraphs.get(block)
    return bool(texts and ink_of(texts).w > _FULL * page.room(block, X))


def smaller_culprits(page: Editable, accepted: Overflows, shrunk: Editable) -> Iterator[list[Edit]]:
    """Edits that reduce the culprits alone, more and more, if `shrunk` reduces other texts too."""
    sizes = {text.node: text.size for text in shrunk.texts}
    kept = {text.node: sizes.get(text.node, 0) / text.size for text in page.texts}
    texts = _culprits(page, accepted) if min(kept.values(), default=1) < 1 else []
    if not texts or all(kept[text.node] >= 1 for text in page.texts if text not in texts):
        return
    least = max(
        _SACRIFICE * min(kept[text.node] for text in texts),
        least_legible(page.page.canvas) / min(text.size for text in texts),
    )
    nodes = {node for text in texts for node in (text.node, text.block)}
    for share in (share for share in _TYPE_SHARES if share >= least):
        yield [Edit([n], "font-size", length(page.font_size(n) * share)) for n in nodes]


def cut_outsize(page: Editable) -> Iterator[Mend]:
    """A single huge margin, padding or box gives up all that the page lacks."""
    overflows = overflows_of(page, page.layout, page.errors)
    for axis in AXES:
        excess = max((px for o, px in overflows.items() if o.axis == axis), default=0)
        spaces = [f"{box}-{side}" for box in ("margin", "padding") for side in ENDS[axis]]
        for node in range(1, len(page.nodes)) if excess else ():
            is_too_long = extent(page.nodes[node].box, axis) > page.size[axis] + 1
            is_free = is_too_long and not page.is_compared(node, SIZE[axis])
            sizes = [SIZE[axis]] if is_free and (axis == X or node not in page.worded) else []
            for name in () if page.is_positioned(node) or node in page.drawn else spaces + sizes:
                px = page.stated_px(node, name)
                if px > max(_OUTSIZE * page.size[axis], excess):
                    edits = [Edit([node], name, length(px - excess)), *croppable(page, node)]
                    yield Mend(f"reduced the {name} of {page.layout.describe(node)}", edits)


def generated_text_repairs(page: Editable) -> Iterator[list[Mend]]:
    """Ways to show the words of form controls, `::before` and `::after`, gentlest first."""
    places = {(fault.node, fault.box) for fault in page.errors}
    texts = [text for text in page.layout.generated if (text.node, text.box) in places]
    yield [m for text in texts for m in _grow_control(page, text)]
    for share in (1.0, *_TYPE_SHARES):
        yield [m for text in texts for m in _wrap_generated(page, text, share)]


def _grow_control(page: Editable, text: Text) -> Iterator[Mend]:
    node, box = text.node, page.nodes[text.node].box
    change = f"made room in {page.layout.describe(node)} for its text"
    more = text.clipped + text.size
    if page.nodes[node].tag == "textarea":
        yield mend(change, node, height=length(box.h + more), box_sizing="border-box")
    elif page.nodes[node].tag == "input":
        width = f"min(100%, {length(box.w + more)})"
        yield mend(change, node, width=width, box_sizing="border-box")


def _wrap_generated(page: Editable, text: Text, share: float) -> Iterator[Mend]:
    size = max(text.size * share, least_legible(page.page.canvas))
    values = {"white-space": "normal"} | ({"font-size": length(size)} if size != text.size else {})
    contents = {p: page.source.value(text.node, "content", p) for p in ("::before", "::after")}
    worded = [part for part, content in contents.items() if content.strip("\"' ")]
    for part in [part for part in worded if text.text in contents[part]] or worded:
        change = f"let {page.layout.describe(text.node)}{part} wrap at {length(size)}"
        yield Mend(change, [Edit([text.node], *pair, part) for pair in values.items()])
