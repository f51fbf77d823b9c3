"""Repairs that take no search: releasing what holds content back, and making text legible."""

from collections.abc import Iterator
from typing import NamedTuple

from anypage.core.colors import contrast, to_hex
from anypage.core.layout import RGB, Text
from anypage.fitting.dials import edge_distances
from anypage.fitting.page import AXES, ENDS, SIZE, Axis, Page, X, Y, ends, extent, ink_of, span
from anypage.fitting.source import Edit
from anypage.fitting.strains import strains_of
from anypage.fitting.typesetting import least_legible
from anypage.fitting.values import is_scalable, length, number_of
from anypage.quality.collisions import collisions

# A photograph cropped to less than this share of its height no longer shows its subject.
_SLIVER = 0.3


class Mend(NamedTuple):
    """Edits with one purpose, and what to tell the user."""

    change: str
    edits: list[Edit]


def mend(change: str, node: int, **values: str) -> Mend:
    """A mend that sets properties of one element; underscores stand for hyphens."""
    return Mend(change, [Edit([node], n.replace("_", "-"), value) for n, value in values.items()])


def mends_for(page: Page) -> list[Mend]:
    """What to put right before any pressure is applied. Later mends may follow from these."""
    if frame := list(_match_canvas(page)):
        return frame
    spills = {(s.node, s.axis) for s in strains_of(page, page.layout, ()) if not s.hard}
    if first := [*_reveal(page), *_enlarge(page), *_unwrap(page, spills), *_open_lines(page)]:
        return first
    return [
        *_release_heights(page, {node for node, axis in spills if axis == Y}),
        *_uncrush(page),
        *_crop_to_canvas(page),
        *_add_margins(page),
    ]


def _match_canvas(page: Page) -> Iterator[Mend]:
    """The body, and a wrapper that stands in for it, must be the size of the canvas."""
    width, height = (f"{side}px" for side in page.size)
    body = page.nodes[0].box
    if max(abs(body.x), abs(body.y), abs(body.w - page.size[X]), abs(body.h - page.size[Y])) > 1:
        values = {"width": width, "height": height, "box_sizing": "border-box"}
        values |= {f"min_{side}": "0" for side in SIZE if page.source.value(0, f"min-{side}")}
        if page.style(0, "margin") != "0px":
            values["margin"] = "0"
            values |= {f"margin_{side}": "0" for axis in AXES for side in ENDS[axis]}
            if not page.source.setting(0, "margin-top"):
                values = {k: v for k, v in values.items() if not k.startswith("margin_")}
            else:
                del values["margin"]
        if page.style(0, "display") == "block":
            values["display"] = "flow-root"  # or a heading's margin would move the body
        yield mend(f"sized the body to the {page.document.canvas} canvas", 0, **values)
        return
    node = 0
    while len(page.flow[node]) == 1 and (node := page.flow[node][0]) in page.worded:
        for axis in AXES:
            holder = page.nodes[node].parent
            room = extent(page.nodes[holder].box, axis) - sum(page.insets(holder, axis))
            room -= sum(page.margins(node, axis))
            for name in (SIZE[axis], f"min-{SIZE[axis]}"):
                stated = page.stated_px(node, name) or "%" in page.source.value(node, name)
                size = extent(page.nodes[node].box, axis)
                if stated and size > room + 1 > 1 and page.source.value(node, name) != length(room):
                    values = {name: length(room), "box-sizing": "border-box"}
                    yield mend(f"sized {page.layout.describe(node)} to the canvas", node, **values)


def _faulty(page: Page, code: str) -> list[Text]:
    nodes = {fault.node for fault in page.errors if fault.code == code}
    return [text for text in page.layout.texts if text.node in nodes]


def _reveal(page: Page) -> Iterator[Mend]:
    """Text that vanishes gets its opacity back, or else a colour that reads."""
    for text in _faulty(page, "text-invisible"):
        change = f"made {page.layout.describe(text.node)} visible"
        veils = [
            mend(change, node, **{name: cure})
            for node in page.lineage(text.node)
            for name, cure in (("opacity", "1"), ("visibility", "visible"))
            if _veils(page.source.value(node, name))
        ]
        if veils:
            yield from veils
        elif text.backdrop and _is_at_home(page, text):
            colour = to_hex(_readable_on(page, text.backdrop))
            names = ["fill" if text.node in page.drawn else "color"]
            if page.source.setting(text.node, "-webkit-text-fill-color"):
                names.append("-webkit-text-fill-color")
            owner = next((n for n in page.lineage(text.node) if page.source.value(n, names[0])), 0)
            alike = all(t.backdrop == text.backdrop for t in page.texts_in(owner))
            yield Mend(change, [Edit([owner if alike else text.node], n, colour) for n in names])


def _veils(value: str) -> bool:
    faint = value[:1] in "0." and value != "" and number_of(value) < 0.5
    return faint or value in ("hidden", "collapse")


def _is_at_home(page: Page, text: Text) -> bool:
    """Text that has run off its own background needs room, not another colour."""
    ground = next((n for n in page.lineage(text.node) if page.nodes[n].painted), 0)
    ink = ink_of([text])
    home = ink.intersection(page.nodes[ground].box).intersection(page.nodes[0].box)
    return home.area >= 0.95 * ink.area


def _readable_on(page: Page, backdrop: RGB) -> RGB:
    """The best of the page's own text colours if it is good enough, else near-black or white."""
    own = max((text.color for text in page.layout.texts), key=lambda c: contrast(c, backdrop))
    if contrast(own, backdrop) >= 4.5:
        return own
    return max((17, 17, 17), (255, 255, 255), key=lambda colour: contrast(colour, backdrop))


def _enlarge(page: Page) -> Iterator[Mend]:
    """Microscopic text becomes comfortable, but no larger than the smallest legible text."""
    small = _faulty(page, "text-too-small")
    floor = least_legible(page.document.canvas)
    comfortable = max(floor, (page.size[X] * page.size[Y]) ** 0.5 / 32)
    others = [text.size for text in page.layout.texts if text not in small]
    for text in small:
        if others:
            target = min(max(min(others), floor / 1.2), 1.3 * floor)
        else:
            least = max(0.1, min(t.size for t in small))
            target = max(comfortable * 0.7, floor) * (max(text.size, least) / least) ** 0.7
        own = page.font_size(text.node)
        owner = next((n for n in page.lineage(text.node) if page.source.value(n, "font-size")), 0)
        alike = page.font_size(owner) == own and all(t in small for t in page.texts_in(owner))
        size = length(target * (own / text.size if text.size else 1))
        change = f"enlarged {page.layout.describe(text.node)} to {size}"
        yield mend(change, owner if alike else text.node, font_size=size)


def _unwrap(page: Page, spills: set[tuple[int, Axis]]) -> Iterator[Mend]:
    """Lines that are cut short or run out of their box may wrap, unless a little less type does."""
    for text in page.layout.texts:
        change = f"let {page.layout.describe(text.block)} wrap"
        lineage = list(page.lineage(text.node))
        for node in lineage:
            for name in ("-webkit-line-clamp", "line-clamp"):
                if number_of(page.source.value(node, name)) and text.clipped:
                    yield mend(change, node, **{name: "none"})
        spacing = page.style(text.node, "white-space")
        tight = next((node for node in lineage if (node, X) in spills), None)
        if spacing in ("nowrap", "pre") and tight is not None and " " in text.text:
            room = extent(page.nodes[tight].box, X) - sum(page.insets(tight, X))
            long = ink_of([text]).w > 1.15 * room or len(text.text) > 30
            owner = next((n for n in lineage if page.source.value(n, "white-space")), text.block)
            if long:
                yield mend(
                    change, owner, white_space="normal" if spacing == "nowrap" else "pre-wrap"
                )


def _open_lines(page: Page) -> Iterator[Mend]:
    if any(fault.code == "text-collision" for fault in page.errors):
        for first, second, _ in collisions(page.layout.texts):
            for text in (first, second):
                if page.leading(text.block) < (1 if first.block == second.block else 0.7):
                    change = f"opened the line spacing of {page.layout.describe(text.block)}"
                    yield mend(change, text.block, line_height="1.15")


def _release_heights(page: Page, spilling: set[int]) -> Iterator[Mend]:
    """A box too short for its text may grow, unless it is a shape or the frame of the page."""
    source = page.source
    for node in sorted(spilling & page.worded - {0}):
        box, change = page.nodes[node].box, f"let {page.layout.describe(node)} grow with its text"
        outer = box.h + sum(page.margins(node, Y)) + sum(page.insets(page.nodes[node].parent, Y))
        measured_by = any("%" in source.value(child, "height") for child in page.flow[node])
        if abs(box.w - box.h) < 1 or outer > 0.9 * page.size[Y] or measured_by:
            continue
        if is_scalable(source.value(node, "max-height")):
            yield mend(change, node, max_height="none")
        setting = source.setting(node, "height")
        if setting and is_scalable(setting.value) and not page.is_positioned(node):
            # All that share the height are released together, so that the rule stays one rule.
            peers = [peer for peer in setting.nodes if peer in page.worded]
            stacked = [n for n in peers if page.direction(page.nodes[n].parent) == Y]
            edits = [Edit(peers, "height", "auto"), Edit(stacked, "flex-shrink", "0")]
            if "%" not in setting.value:
                edits.append(Edit(peers, "min-height", setting.value))
            yield Mend(change, edits)
    for node in {page.nodes[child].parent for child in spilling - {0}} | spilling:
        rows = source.value(node, "grid-template-rows") or source.value(node, "grid-auto-rows")
        name = (
            "grid-template-rows" if source.value(node, "grid-template-rows") else "grid-auto-rows"
        )
        if (released := _released_tracks(rows)) != rows and set(page.flow[node]) & spilling:
            change = f"let the rows of {page.layout.describe(node)} grow with their text"
            yield mend(change, node, **{name: released})


def _released_tracks(tracks: str) -> str:
    import re

    fixed = r"minmax\([^)]*\)|[\d.]+(?:px|pt|r?em|mm|cm|in)\b"
    return re.sub(fixed, lambda m: m[0] if "(" in m[0] else f"minmax({m[0]},auto)", tracks)


def _uncrush(page: Page) -> Iterator[Mend]:
    """Rules, shapes and pictures that a crowded flex container has flattened get their size back."""
    collapsed = {fault.node for fault in page.errors if fault.code == "picture-collapsed"}
    for node, element in enumerate(page.nodes):
        if node in page.worded or page.style(node, "display") == "none" or node in page.turned:
            continue
        axis, change = page.direction(element.parent), f"restored {page.layout.describe(node)}"
        name = None if axis is None else page.size_property(node, axis)
        if axis is not None and name and page.source.value(node, "flex-shrink") != "0":
            stated, size = page.stated_px(node, name), extent(element.box, axis)
            shape = axis == Y or abs(stated - element.box.h) < 1 or size < 0.3 * stated
            if size < 0.9 * stated and shape:
                yield mend(change, node, flex_shrink="0")
                continue
        picture = page.pictures.get(node)
        if picture and picture.natural_width and element.tag == "img":
            yield from _restore_picture(page, node, node in collapsed)


def _restore_picture(page: Page, node: int, collapsed: bool) -> Iterator[Mend]:
    picture = page.pictures[node]
    box, shape = picture.box, picture.natural_height / picture.natural_width
    change = f"gave {page.layout.describe(node)} room"
    width = box.w if box.w >= 6 else min(picture.natural_width, 0.3 * page.size[X])
    height = min(width * shape, 0.3 * page.size[Y])
    if collapsed and box.w < 6:
        yield mend(change, node, min_width=length(width))
    # The box to hold open is the outermost that has nothing but the picture to show.
    holder = [n for n in page.lineage(node) if n not in page.worded or n == node][-1] or node
    shown = min(box.h, page.nodes[holder].box.h)
    flexible = not page.stated_px(node, "height") and not page.stated_px(holder, "height")
    if (collapsed and shown < 6) or (flexible and shown < _SLIVER * height):
        target = holder if page.nodes[holder].box.h < height else node
        if not page.stated_px(target, "min-height"):
            yield mend(change, target, min_height=length(height))
    elif picture.fit == "fill" and not page.size_property(node, Y) and shown < page.size[Y]:
        return


def _crop_to_canvas(page: Page) -> Iterator[Mend]:
    """A picture or panel that runs the whole length of the page is cut to just that length."""
    for axis in AXES:
        rooms = {0: float(page.size[axis])}
        for node in range(len(page.nodes)):
            if node not in rooms:
                continue
            name = page.size_property(node, axis)
            stated = page.stated_px(node, name) if name and node else 0
            if name and stated > rooms[node] + 1 > 1:
                values = {name: length(rooms[node])}
                if node in page.pictures and page.pictures[node].fit == "fill":
                    values["object-fit"] = "cover"
                yield mend(f"cut {page.layout.describe(node)} to the canvas", node, **values)
            if axis == X or len(page.bands(node, axis)) == 1:
                for child in page.flow[node] if axis == Y or len(page.bands(node, X)) == 1 else ():
                    spare = sum(page.insets(node, axis)) + sum(page.margins(child, axis))
                    rooms[child] = rooms[node] - spare


def _add_margins(page: Page) -> Iterator[Mend]:
    """Text with nothing between it and the canvas's edge gets padding."""
    for axis in AXES:
        for end, side in enumerate(ENDS[axis]):
            along = edge_distances(page, axis, end)
            bare = {
                node
                for node, outside in along.items()
                if outside + page.margins(node, axis)[end] < page.margin / 4
            }
            bleeding = {n for n in bare if n and (page.nodes[n].painted or n in page.pictures)}
            for node in bare & page.paragraphs.keys():
                reach = span(ink_of(page.paragraphs[node]), axis)[end]
                near = (page.size[axis] - reach if end else reach) < page.margin
                if near and page.insets(node, axis)[end] < page.margin / 4:
                    free = (n for n in page.lineage(node) if not bleeding & {*page.subtree(n)[1:]})
                    holder = [node, *free][-1]
                    if ends(page.style(holder, "padding"), axis)[end] < page.margin / 4:
                        values = {f"padding-{side}": length(round(page.margin * 1.2))}
                        values["box-sizing"] = "border-box"
                        yield mend("added a margin", holder, **values)
