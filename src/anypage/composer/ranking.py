"""Judging a measured candidate as a designer would at a glance. All weights are our own."""

import math

from anypage.composer import lettering
from anypage.composer.page import Job
from anypage.core.layout import Layout, Text

#: A page that fills only at a larger scale than this has too little on it for its skeleton.
SPARSE = 1.55
_CELLS = 28
_FILLED = {
    "visual",
    "clear",
    "tile",
    "pill",
    "bar",
    "blank",
    "session",
    "td",
    "leader",
    "seal",
    "boxed",
    "ledger",
}
_SHORT = ("value", "label", "heading", "kicker", "brand", "time", "button", "name")


def spills(layout: Layout) -> bool:
    """Whether a word is wider than its paragraph, or a paragraph than what holds it."""
    nodes = layout.nodes
    for text in layout.texts:
        left, right = min(b.x for b in text.lines), max(b.x + b.w for b in text.lines)
        node, slack = text.block, 1.5 + 0.15 * text.size
        while node >= 0:
            box = nodes[node].box
            if left < box.x - slack or right > box.x + box.w + slack:
                return True
            node = nodes[node].parent
    return False


def merit(job: Job, layout: Layout, scale: float) -> float:
    """A score near 0 for a good page, and lower for each thing that would catch the eye."""
    words = _weak_title(job, layout) + _bad_lines(layout)
    photos = _bad_crops(job, layout) + _hidden_subject(job, layout)
    holes = 0.0 if job.form.packed else _emptiness(layout)  # a short letter is rightly short
    return scale_merit(scale) - words - photos - holes


def scale_merit(scale: float) -> float:
    """The part of `merit` that needs no layout: cramped and padded-out pages both lose."""
    size = 0.9 * math.log(scale) if scale < 1 else 0.25 * math.log(min(scale, 1.25))
    size += 1.6 * min(0.0, math.log(scale / 0.82))
    return size - 1.4 * max(0.0, math.log(scale / SPARSE))


def _emptiness(layout: Layout) -> float:
    """The cost of the largest hole in the page, and of a page that is thinly covered."""
    taken = _occupied(layout)
    covered = sum(row.bit_count() for row in taken) / _CELLS**2
    # Room on both sides of a centred column frames it; only a gap across its axis is a hole.
    if any(node.classes == "titles centred" for node in layout.nodes):
        axis = 0b11 << _CELLS // 2 - 1
        taken = [(1 << _CELLS) - 1 if row & axis else row for row in taken]
        covered += 0.1
    return 4.5 * max(0.0, _largest_hole(taken) - 0.085) + 2.5 * max(0.0, 0.42 - covered)


def _occupied(layout: Layout) -> list[int]:
    """A coarse map of where there is something to see: a bit for each cell, an int for each row."""
    width, height = layout.canvas.width / _CELLS, layout.canvas.height / _CELLS
    backdrop = 0.98 * layout.nodes[0].box.area
    boxes = [line for text in layout.texts for line in text.lines]
    boxes += [p.box for p in layout.pictures if p.box.area < backdrop]
    boxes += [
        n.box for n in layout.nodes if _FILLED & {*n.classes.split()} and n.box.area < backdrop
    ]
    taken = [0] * _CELLS
    for box in boxes:
        first, last = max(0, int(box.x / width)), min(_CELLS - 1, int(box.right / width))
        mask = (1 << max(0, last - first + 1)) - 1 << first
        for row in range(max(0, int(box.y / height)), min(_CELLS, int(box.bottom / height) + 1)):
            taken[row] |= mask
    return taken


def _classes(layout: Layout, text: Text) -> list[str]:
    return layout.nodes[text.block].classes.split()


def _weak_title(job: Job, layout: Layout) -> float:
    """How far the title falls short of its usual size, and of dominating the other text."""
    titles = [t for t in layout.texts if _classes(layout, t)[0] in ("title", "recipient")]
    if not titles or job.form.packed:
        return 0.0
    size = titles[0].size
    rival = max(
        (t.size for t in layout.texts if t not in titles and _classes(layout, t)[0] != "award"),
        default=1,
    )
    heading = max((t.size for t in layout.texts if _classes(layout, t)[0] == "heading"), default=1)
    small = max(0.0, math.log(job.side * job.form.title / size))
    return (
        (0.6 if job.form.display else 0.45) * small
        + 0.5 * max(0.0, math.log(1.25 * rival / size), math.log(1.9 * heading / size))
        + 0.08 * max(0, len(titles[0].lines) - 3)
    )


def _bad_lines(layout: Layout) -> float:
    """Lines too long to follow, columns too narrow for their words, and short texts that wrap."""
    cost = 0.0
    for text in layout.texts:
        lines, kind = len(text.lines), _classes(layout, text)[0]
        if lines == 1 or kind in ("title", "recipient"):
            continue
        ems = max(line.w for line in text.lines) / text.size
        cost += 0.02 * max(0.0, ems - 42)
        if "unbroken" in _classes(layout, text) and " " not in text.text:
            cost += 0.3
        elif kind in _SHORT and len(text.text) < 32:
            cost += 0.12 * (lines - 1)
        elif lines > 2 and len(lettering.words_of(text.text)) < 3 * lines:
            cost += 0.08 * (lines - 2)
    return min(0.8, cost / math.sqrt(max(1.0, len(layout.texts) / 12)))


def _bad_crops(job: Job, layout: Layout) -> float:
    """Photos cut to a sliver, and a main photo with less room than it deserves."""
    photos = {photo.src: photo for photo in job.content.photos}
    shown = [picture for picture in layout.pictures if picture.src in photos and picture.box.area]
    cost = 0.0
    for picture in shown:
        ratio = picture.box.w / picture.box.h / photos[picture.src].traits.aspect
        cost += 1.3 * max(0.0, 0.45 - min(ratio, 1 / ratio)) / math.sqrt(len(shown))
    if shown:
        area = sum(picture.box.area for picture in shown) / (job.canvas.width * job.canvas.height)
        cost += 1.8 * max(0.0, 0.75 * job.form.photo * (1 - 0.5 * job.led_by_data) - area)
    return cost


def _hidden_subject(job: Job, layout: Layout) -> float:
    """How much of the main photo's subject lies under a scrim or a card."""
    covers = [n.box for n in layout.nodes if "scrim" in n.classes or "floating" in n.classes]
    if not covers or not job.content.photos:
        return 0.0
    photo = job.content.photos[0]
    box = next(picture.box for picture in layout.pictures if picture.src == photo.src)
    cover = covers[0].intersection(box)
    if not cover.area:
        return 0.0
    across = (cover.x - box.x) / box.w, (cover.right - box.x) / box.w
    down = (cover.y - box.y) / box.h, (cover.bottom - box.y) / box.h
    return 1.6 * max(0.0, photo.traits.subject_within(box.w / box.h, across, down) - 0.25)


def _largest_hole(taken: list[int]) -> float:
    """The largest rectangle that holds nothing, as a share of the page. Margins do not count."""
    largest = 0
    for top in range(1, _CELLS - 1):
        merged = 1 | 1 << _CELLS - 1
        for bottom in range(top, _CELLS - 1):
            merged |= taken[bottom]
            run = max(map(len, f"{merged:b}".split("1")))
            if run < 5:
                break
            largest = max(largest, run * (bottom - top + 1))
    return largest / _CELLS**2
