"""Putting a page back together from its text and its text-free pixels."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from anypage.browser import measure
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Page
from anypage.core.fault import errors
from anypage.core.layout import Box, Layout
from anypage.derendering.frames import apart
from anypage.derendering.graphics.bullets import with_bullets
from anypage.derendering.graphics.cutouts import Cutout, find_cutouts
from anypage.derendering.graphics.overlays import with_overlays, without_overlays
from anypage.derendering.graphics.panels import Copy, as_frames, find_panels
from anypage.derendering.graphics.pictures import cut_picture
from anypage.derendering.graphics.rules import find_rules
from anypage.derendering.graphics.shapes import Panel
from anypage.derendering.lettering import Line, is_right_to_left
from anypage.derendering.markup.flow import Flow
from anypage.derendering.markup.styling import Roles
from anypage.derendering.markup.tags import Tag, to_page
from anypage.derendering.source import Source
from anypage.derendering.structure.arranging import arrange
from anypage.derendering.structure.paragraphs import Paragraph, find_paragraphs, join_fragments
from anypage.derendering.structure.regions import Region, nest
from anypage.derendering.structure.setting import align_lone_lines, set_measure, set_paragraphs
from anypage.derendering.structure.wording import in_reading_order
from anypage.dialect import parse
from anypage.quality import inspect

_SQUEEZES = 5
_SQUEEZE_EM = 0.006  # of letter-spacing, each round that a paragraph takes a line too many


def assemble(source: Source, canvas: Canvas) -> tuple[Page, list[Box]]:
    """The page, and the places of any paragraphs that are unsound on it."""
    lines, copy = source.lines, Copy(source.plate, source.noise)
    texts = [line.core for line in lines]
    find_panels(copy, texts)
    find_rules(copy)
    cutouts = find_cutouts(copy, texts)
    panels = as_frames(copy.panels)
    lines, dots = with_bullets(lines, [*cutouts, *panels], source.plate)
    cutouts = [cutout for cutout in cutouts if cutout not in dots]
    panels = [panel for panel in panels if panel not in dots]
    panels, overlays = with_overlays(panels, cutouts, texts, copy)
    paragraphs = _paragraphs(lines, panels, cutouts)
    page = Box(0, 0, canvas.width, canvas.height)
    content = _arranged(nest(panels, cutouts, paragraphs), page)
    images, assets = _images(cutouts, paragraphs, source, overlays)
    flow = Flow(images, Roles(paragraphs))
    title = _caption(max(paragraphs, key=lambda p: p.style.size)) if paragraphs else "Page"
    squeezes: Counter[Paragraph] = Counter()
    for _ in range(_SQUEEZES + 3):
        body = flow.body(content, copy.ground, canvas)
        built = parse(to_page(body, title), canvas, assets=assets)
        (layout,) = measure([built])
        if not _corrected(body, layout, squeezes):
            break
    return built, _unsound(body, layout)


def _paragraphs(lines: list[Line], panels: list[Panel], cutouts: list[Cutout]) -> list[Paragraph]:
    boxes = [panel.box for panel in panels] + [cutout.box for cutout in cutouts]
    x, y, right, bottom = np.reshape([(b.x, b.y, b.right, b.bottom) for b in boxes], (-1, 4)).T

    def parted(gap: Box) -> bool:
        meets = (x < gap.right) & (right > gap.x) & (y < gap.bottom) & (bottom > gap.y)
        if gap.w < gap.h:
            return bool(np.any(meets & ((x > gap.x) | (right < gap.right))))
        wide = np.minimum(right, gap.right) - np.maximum(x, gap.x) > 0.6 * gap.w
        return bool(np.any(meets & wide & ((y > gap.y) | (bottom < gap.bottom))))

    paragraphs = find_paragraphs(join_fragments(lines, parted), parted)
    set_paragraphs(paragraphs)
    return paragraphs


def _arranged(regions: list[Region], within: Box) -> list[Region]:
    """Regions that lie side by side, and in turn those on each of them, as one region."""
    for region in regions:
        region.children = _arranged(region.children, region.box)
    texts = [region.paragraph for region in regions if region.paragraph]
    align_lone_lines(texts, [region.box for region in regions if not region.paragraph], within)
    return [arrange(regions)] if regions else []


def _images(
    cutouts: list[Cutout], paragraphs: list[Paragraph], source: Source, overlays: list[Panel]
) -> tuple[dict[Cutout, dict[str, str]], dict[str, Asset]]:
    """Each cutout's `src` and `alt`, and the assets. Equal pictures share one."""
    sharp = source.sharp() if cutouts else source.plate
    scale = sharp.shape[1] / source.plate.shape[1]
    sharp = without_overlays(sharp, scale, overlays)
    captions = [(p.core, _caption(p)) for p in paragraphs if sum(map(str.isalpha, p.text)) > 2]
    images, names = {}, dict[Asset, str]()
    for cutout in sorted(cutouts, key=lambda cutout: (cutout.box.y, cutout.box.x)):
        near = min(((apart(box, cutout.box), text) for box, text in captions), default=(0, ""))
        asset, alt = cut_picture(cutout, sharp, scale, near[1])
        name = f"picture-{len(names) + 1}.{'jpg' if asset.mime == 'image/jpeg' else 'png'}"
        images[cutout] = {"src": names.setdefault(asset, name), "alt": alt}
    return images, {name: asset for asset, name in names.items()}


def _caption(paragraph: Paragraph) -> str:
    """Its first words, as they are read."""
    words = in_reading_order(paragraph.lines[:1], is_right_to_left(paragraph.text))
    return "".join(("" if word.glued else " ") + word.text for word in words[:8])[:60]


def _line_counts(body: Tag, layout: Layout) -> Iterator[tuple[Paragraph, int]]:
    tops: dict[int, list[float]] = {}
    for text in layout.texts:
        tops.setdefault(text.block, []).extend(line.bottom for line in text.lines)
    for index, element in enumerate(body.walk()):
        if element.paragraph and not element.paragraph.angle and index in tops:
            height = max(tops[index]) - min(tops[index])
            yield element.paragraph, round(height / element.paragraph.line_height) + 1


def _corrected(body: Tag, layout: Layout, squeezes: Counter[Paragraph]) -> bool:
    """Tighten paragraphs that wrapped late, allow for the rest, and say if anything changed."""
    changed = False
    for paragraph, count in _line_counts(body, layout):
        if count > len(paragraph.lines) and squeezes[paragraph] <= _SQUEEZES:
            # If it takes the extra line even at its tightest, it may as well be easy to read.
            _squeeze(paragraph, 1 if squeezes[paragraph] < _SQUEEZES else -_SQUEEZES)
            squeezes[paragraph] += 1
            changed = True
        elif count != paragraph.line_count:
            paragraph.line_count, changed = count, True
    return changed


def _squeeze(paragraph: Paragraph, steps: int) -> None:
    sides, step = (paragraph.left, paragraph.right), steps * _SQUEEZE_EM * paragraph.style.size
    paragraph.letter_spacing = round(paragraph.letter_spacing - step, 4)
    paragraph.word_spacing = round(paragraph.word_spacing - 2 * step, 4)
    set_measure(paragraph)
    paragraph.left, paragraph.right = sides
    paragraph.widest = max(paragraph.widest, sides[1] - sides[0])


def _unsound(body: Tag, layout: Layout) -> list[Box]:
    """The places of the paragraphs that have errors."""
    elements, blocks = list(body.walk()), {text.node: text.block for text in layout.texts}
    faulty = {blocks[fault.node] for fault in errors(inspect(layout)) if fault.node in blocks}
    return [p.core for block in sorted(faulty) if (p := elements[block].paragraph)]
