"""Mends for text that is there but cannot be read."""

from collections.abc import Iterable, Iterator

from anypage.core.colors import contrast, to_hex
from anypage.core.layout import RGB, Text
from anypage.fitting.css.source import Edit
from anypage.fitting.css.values import length, number_of, unit_of
from anypage.fitting.editable import Editable
from anypage.fitting.geometry import X, Y, ink_of
from anypage.fitting.mends import Mend, mend
from anypage.fitting.repairs.type_sizes import least_legible
from anypage.quality.collisions import collisions

_FAINT = 0.5  # an opacity below this is taken for the cause of invisible text


def legibility_mends(page: Editable) -> list[Mend]:
    """Mends for invisible and microscopic text, and for lines that run into one another."""
    invisible = page.faulty("text-invisible")
    unveiled = [mend for text in invisible for mend in _unveil(page, text)]
    at_home = (text for text in invisible if _is_at_home(page, text))
    return [*(unveiled or recolour(page, at_home)), *_enlarge(page), *_open_lines(page)]


def _unveil(page: Editable, text: Text) -> Iterator[Mend]:
    for node in page.lineage(text.node):
        opacity = page.source.value(node, "opacity")
        if unit_of(opacity) == "" and number_of(opacity) < _FAINT:
            yield mend(f"made {page.layout.describe(node)} visible", node, opacity="1")


def recolour(page: Editable, texts: Iterable[Text]) -> Iterator[Mend]:
    """Texts that vanish into their background get a colour that reads on it."""
    for text in texts:
        if text.backdrop:
            colour = to_hex(_readable_on(page, text.backdrop))
            names = ["fill" if text.node in page.drawn else "color"]
            if page.source.setting(text.node, "-webkit-text-fill-color"):
                names.append("-webkit-text-fill-color")
            owner = next((n for n in page.lineage(text.node) if page.source.value(n, names[0])), 0)
            alike = all(other.backdrop == text.backdrop for other in page.texts_in(owner))
            edits = [Edit([owner if alike else text.node], name, colour) for name in names]
            yield Mend(f"recoloured {page.layout.describe(text.node)} to {colour}", edits)


def _is_at_home(page: Editable, text: Text) -> bool:
    """Text that has run off its own background needs room, not another colour."""
    ground = next((n for n in page.lineage(text.node) if page.nodes[n].painted), 0)
    ink = ink_of([text])
    home = page.nodes[ground].box.intersection(page.nodes[0].box)
    adrift = page.anchor(text.node) > ground
    return not adrift and ink.intersection(home).area >= 0.95 * ink.area


def _readable_on(page: Editable, backdrop: RGB) -> RGB:
    """The best of the page's own text colours if it is good enough, else near-black or white."""
    own = max((text.color for text in page.texts), key=lambda c: contrast(c, backdrop))
    if contrast(own, backdrop) >= 4.5:
        return own
    return max((17, 17, 17), (255, 255, 255), key=lambda colour: contrast(colour, backdrop))


def _enlarge(page: Editable) -> Iterator[Mend]:
    """Microscopic text becomes comfortable, but no larger than the smallest legible text."""
    small = page.faulty("text-too-small")
    floor = least_legible(page.page.canvas)
    comfortable = max(floor, (page.size[X] * page.size[Y]) ** 0.5 / 32)
    others = [text.size for text in page.texts if text not in small]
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


def _open_lines(page: Editable) -> Iterator[Mend]:
    if any(fault.code == "text-collision" for fault in page.errors):
        for first, second, _ in collisions(page.texts):
            for text in (first, second):
                if page.leading(text.block) < (1 if first.block == second.block else 0.7):
                    change = f"opened the line spacing of {page.layout.describe(text.block)}"
                    yield mend(change, text.block, line_height="1.15")
